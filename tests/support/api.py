"""The REST API as a program would use it."""

import base64
import csv
import io
import uuid
from dataclasses import asdict

from slidesage.simulation.cohort import MAPPING
from slidesage_backend.accounts.access import Gate
from slidesage_backend.accounts.credentials import issue
from slidesage_backend.accounts.service import open_account, owner_id, with_email


class Api:
    def __init__(self, http, token, wait_for, site=None):
        """Without a token, as on a server with accounts, this is the first administrator."""
        self.http, self.token, self.wait_for = http, token, wait_for
        self.site = site or (http.app.state.gate.site if hasattr(http, "app") else None)
        if token is None:
            self.token = self._token_of("Admin", admin=True)

    def as_person(self, name, admin=False):
        """Someone else on the same server, whose address is the name in lower case, at example.org."""
        return Api(self.http, self._token_of(name, admin), self.wait_for, self.site)

    def _token_of(self, name, admin):
        email = f"{name.lower().replace(' ', '.')}@example.org"
        with self.site.writing() as db:
            # On a laptop nobody may take the owner's place, as a server's first administrator does.
            user = with_email(db, email) or open_account(db, email, name, admin and self.site.settings.has_accounts)
            user.is_admin = admin
            return issue(db, user.id, "token", None, "Tests")[1]

    @property
    def me(self):
        return self.get("/session")

    def sign_in(self, page):
        """Give a browser a session of this person's."""
        user_id = uuid.UUID(self.me["id"])
        with self.site.writing() as db:
            name, (_, secret) = Gate(self.site, owner_id(db), None).cookie(), issue(db, user_id, "session", None)
        page.context.add_cookies([{"name": name, "value": secret, "domain": self.http.base_url.host, "path": "/api"}])

    def request(self, method, path, status=None, headers=None, **arguments):
        """The response, which must have this status, or else a successful one."""
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        response = self.http.request(method, f"/api/v1{path.removeprefix('/api/v1')}", headers=headers, **arguments)
        assert response.status_code == status if status else response.is_success, response.text
        return response

    def get(self, path, /, **query):
        return self.request("GET", path, params=query or None).json()

    def post(self, path, /, **body):
        return self.request("POST", path, json=body or None).json()

    def put(self, path, /, **body):
        return self.request("PUT", path, json=body).json()

    def refusal(self, method, path, status, **arguments):
        return self.request(method, path, status, **arguments).json()["detail"]

    def new_cohort(self, name="Cohort"):
        return self.post("/cohorts", name=name)["id"]

    def share(self, cohort, person, role, status=200):
        return self.request("PUT", f"/cohorts/{cohort}/members/{person.me['id']}", status, json={"role": role})

    def begin_upload(self, cohort, name, size, status=201, **metadata):
        metadata["filename"] = name
        pairs = (f"{key} {base64.b64encode(value.encode()).decode()}" for key, value in metadata.items())
        headers = {"Upload-Length": str(size), "Upload-Metadata": ",".join(pairs)}
        return self.request("POST", f"/cohorts/{cohort}/uploads", status, headers)

    def send(self, location, offset, content, status=204):
        return self.request("PATCH", location, status, {"Upload-Offset": str(offset)}, content=content)

    def upload(self, cohort, path, name=None, **metadata):
        content = path.read_bytes()
        begun = self.begin_upload(cohort, name or path.name, len(content), **metadata)
        for offset in range(0, len(content), 1 << 20):
            self.send(begun.headers["Location"], offset, content[offset : offset + (1 << 20)])
        return begun.json()["id"]

    def checked_slides(self, cohort):
        """By name, once none is still being checked."""
        self.wait_for(lambda: all(slide["status"] != "checking" for slide in self.get(f"/cohorts/{cohort}/slides")))
        return {slide["name"]: slide for slide in self.get(f"/cohorts/{cohort}/slides")}

    def upload_table(self, cohort, content):
        return self.request("POST", f"/cohorts/{cohort}/tables", params={"name": "table.csv"}, content=content).json()

    def add_outcomes(self, cohort, content, mapping=MAPPING):
        table = self.upload_table(cohort, content)["id"]
        return self.post(f"/cohorts/{cohort}/outcome-sets", name="Survival", table_id=table, mapping=asdict(mapping))[
            "id"
        ]

    def add_concept(self, cohort, name, images):
        concept = self.post(f"/cohorts/{cohort}/concepts", name=name)["id"]
        for image in images:
            self.request("POST", f"/concepts/{concept}/images", content=image.read_bytes())
        return concept

    def import_cohort(self, files, name="Cohort"):
        """The ids of a cohort with these slides in place, and of its outcome set."""
        cohort = self.new_cohort(name)
        self.post(f"/cohorts/{cohort}/slides", paths=[str(files / "slides")])
        return cohort, self.add_outcomes(cohort, (files / "outcomes.csv").read_bytes())

    def import_features(self, cohort, path, **described):
        """The feature set, once its files are read."""
        feature_set = self.post(f"/cohorts/{cohort}/feature-sets", name="Features", **described)["id"]
        self.post(f"/feature-sets/{feature_set}/files", paths=[str(path)])
        return self.checked_features(cohort)

    def checked_features(self, cohort):
        def latest():
            return self.get(f"/cohorts/{cohort}/feature-sets")[-1]

        self.wait_for(lambda: all(file["status"] != "checking" for file in latest()["files"]))
        return latest()

    def checked_model(self):
        self.wait_for(lambda: self.get("/models")[-1]["status"] != "checking")
        return self.get("/models")[-1]

    def start_analysis(self, cohort, outcome_set, **settings):
        analysis = self.post(
            f"/cohorts/{cohort}/analyses", name="Analysis", outcome_set_id=outcome_set, settings=settings
        )
        return self.post(f"/analyses/{analysis['id']}/start")["id"]

    def stage(self, analysis, title):
        return next(stage for stage in self.get(f"/analyses/{analysis}")["stages"] if stage["title"] == title)

    def ended(self, analysis):
        self.wait_for(lambda: self.get(f"/analyses/{analysis}")["state"] != "running")
        return self.get(f"/analyses/{analysis}")

    def results(self, analysis):
        ended = self.ended(analysis)
        assert ended["state"] == "done", ended["error"]
        return self.get(f"/analyses/{analysis}/results")

    def first_concept(self, analysis):
        name = self.results(analysis)["concepts"][0]["association"]["concept"]
        return self.get(f"/analyses/{analysis}/concept", name=name)

    def download(self, analysis, name):
        return self.request("GET", f"/analyses/{analysis}/downloads/{name}")

    def table(self, analysis, name):
        return list(csv.DictReader(io.StringIO(self.download(analysis, f"{name}.csv").text)))
