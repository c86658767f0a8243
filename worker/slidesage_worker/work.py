"""What a task is given, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy.orm import Session

from slidesage.progress import Progress
from slidesage_backend.artifacts.files import FEATURES
from slidesage_backend.database import Json
from slidesage_backend.site import Site


@dataclass(frozen=True)
class Work:
    site: Site
    out: Path
    """An empty folder, which becomes the artifact."""
    scratch: Path
    """Outlives a failed or cancelled attempt, so that the next can resume."""
    progress: Progress
    """Raises once the job is cancelled."""

    def features(self, key: str) -> Path:
        return self.site.artifact(key) / FEATURES


@dataclass(frozen=True)
class Made:
    summary: Json = field(default_factory=dict)
    on_publish: Callable[[Session], None] | None = None
    """Runs in the transaction that publishes the artifact."""
