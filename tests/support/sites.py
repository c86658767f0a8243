"""New installations, without the half second that migrating and measuring the machine take each time."""

import shutil
import tempfile
from functools import cache
from pathlib import Path

from slidesage_cli.opening import open_site
from slidesage_worker.loaded import measure_machine


def new_site(data_dir, **settings):
    """On SQLite. All have the same first user, so a test that tells installations apart calls `open_site`."""
    shutil.copytree(_first().name, data_dir, dirs_exist_ok=True)
    return open_site(data_dir=data_dir, **settings)


@cache
def _first():
    folder = tempfile.TemporaryDirectory()
    measure_machine(open_site(data_dir=Path(folder.name), database_url=""))
    return folder
