"""The steps from slides to a profile."""

import base64
import csv
import io
import time
from pathlib import Path
from typing import Any

from slidesage_client.connection import ApiError, Connection

CHUNK_BYTES = 16 << 20
_POLL_S = 0.5


class AnalysisError(Exception):
    """An analysis ended without results."""


class Client(Connection):
    """Things are named by their ids, which the methods that make them return."""

    def create_cohort(self, name: str) -> str:
        return str(self.post("/cohorts", name=name)["id"])

    def upload(self, cohort: str, file: Path | str, *, feature_set: str | None = None) -> str:
        """A slide, a zip of a slide of many files, or a feature file. After a break it goes on where the server is."""
        path = Path(file)
        size, metadata = path.stat().st_size, {"filename": path.name, "feature_set": feature_set}
        pairs = (f"{key} {base64.b64encode(value.encode()).decode()}" for key, value in metadata.items() if value)
        headers = {"Upload-Length": str(size), "Upload-Metadata": ",".join(pairs)}
        upload = str(self.request("POST", f"/cohorts/{cohort}/uploads", headers).json()["id"])
        with path.open("rb") as content:
            offset = 0
            while offset < size:
                content.seek(offset)
                if not (chunk := content.read(CHUNK_BYTES)):
                    raise OSError(f"{path} became shorter while it was being sent.")
                offset = self._append(f"/uploads/{upload}", offset, chunk)
        return upload

    def add_outcomes(self, cohort: str, table: Path | str, name: str = "Outcome", **mapping: Any) -> str:
        """`mapping` names the columns, such as `patient`, `time`, `event` and `event_values`."""
        path = Path(table)
        stored = self.request(
            "POST", f"/cohorts/{cohort}/tables", params={"name": path.name}, content=path.read_bytes()
        )
        source = {"table_id": stored.json()["id"], "mapping": mapping}
        return str(self.post(f"/cohorts/{cohort}/outcome-sets", name=name, **source)["id"])

    def start_analysis(self, cohort: str, outcomes: str | None, name: str = "Analysis", **settings: Any) -> str:
        analysis = self.post(f"/cohorts/{cohort}/analyses", name=name, outcome_set_id=outcomes, settings=settings)
        return str(self.post(f"/analyses/{analysis['id']}/start")["id"])

    def results(self, analysis: str) -> Any:
        """Waits for as long as it runs."""
        while (status := self.get(f"/analyses/{analysis}"))["state"] == "running":
            time.sleep(_POLL_S)
        if status["state"] != "done":
            raise AnalysisError(status["error"] or f"The analysis is {status['state']}. Start it.")
        return self.get(f"/analyses/{analysis}/results")

    def download(self, analysis: str, name: str) -> bytes:
        """One of the results' `downloads`."""
        return self.request("GET", f"/analyses/{analysis}/downloads/{name}").content

    def table(self, analysis: str, name: str) -> list[dict[str, str]]:
        """The rows of a download that is a CSV file."""
        return list(csv.DictReader(io.StringIO(self.download(analysis, name).decode())))

    def _append(self, upload: str, offset: int, chunk: bytes) -> int:
        """Gives how much the server has. It refuses a chunk of which a broken attempt has left a part."""
        headers = {"Upload-Offset": str(offset), "Content-Type": "application/offset+octet-stream"}
        try:
            answer = self.request("PATCH", upload, headers, content=chunk)
        except ApiError as error:
            if error.status != 409:
                raise
            time.sleep(_POLL_S)
            answer = self.request("HEAD", upload)
        return int(answer.headers["Upload-Offset"])
