"""`slidesage health`."""

import socket

from slidesage.errors import SlideSageError
from slidesage.wording import listed
from slidesage_cli.options import DataDir


def health(data_dir: DataDir = None) -> None:
    """Fail unless this machine has a worker for each queue. For a container's health check."""
    from sqlalchemy.exc import SQLAlchemyError

    from slidesage_backend.jobs.tables import QUEUES
    from slidesage_backend.operations.workers import present
    from slidesage_backend.site import Site
    from slidesage_cli.opening import read_settings

    site = Site(read_settings(data_dir=data_dir))
    try:
        with site.reading() as db:
            here = [worker for worker in present(db, site) if worker.host == socket.gethostname()]
    except SQLAlchemyError as error:
        raise SlideSageError("The database cannot be read. Run `slidesage doctor`.") from error
    if missing := [queue for queue in QUEUES if not any(queue in worker.queues for worker in here)]:
        raise SlideSageError(f"No worker on this machine takes jobs from {listed(missing)}. See its log.")
    print(f"{len(here)} workers report from this machine.")
