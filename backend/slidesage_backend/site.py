"""One installation: its settings, its database, and the layout of its data folder."""

import uuid
from collections.abc import Callable
from pathlib import Path

from slidesage.errors import SlideSageError
from slidesage_backend.database import Database
from slidesage_backend.settings import Settings


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.root = settings.data_dir
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SlideSageError(
                f"The data folder {self.root} cannot be made ({error.strerror}). Choose another."
            ) from error
        self.database = Database(settings.database_url or f"sqlite:///{self.root / 'slidesage.sqlite'}")
        self.reading, self.writing = self.database.reading, self.database.writing
        self.send_new_jobs: Callable[[], None] = lambda: None
        """Of the concepts queue, for someone who is waiting. A running sweeper fills it in."""

    def artifact(self, key: str) -> Path:
        return self.root / "artifacts" / key

    def scratch(self, key: str) -> Path:
        """Where an unfinished job keeps what lets it resume."""
        return self.root / "scratch" / key

    def upload(self, upload_id: uuid.UUID) -> Path:
        return self.root / "uploads" / str(upload_id)

    def cohort(self, cohort_id: uuid.UUID) -> Path:
        """Tables and example images."""
        return self.root / "cohorts" / str(cohort_id)

    def stored_path(self, path: Path) -> str:
        """Relative for what lies in the data folder, so that the folder can be moved. `root / stored` undoes it."""
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)
