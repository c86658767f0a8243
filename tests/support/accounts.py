"""A server with accounts, in this process, and browsers that visit it."""

from datetime import timedelta

from fastapi.testclient import TestClient
from sqlalchemy import select

from slidesage_backend.accounts.invitations import invite
from slidesage_backend.app import create_app
from slidesage_cli.opening import open_site

URL = "https://slides.example.org"
PASSWORD = "four unrelated words here"


class Department:
    def __init__(self, data_dir, **settings):
        self.site = open_site(data_dir=data_dir, **{"public_url": URL} | settings)
        self.app = create_app(self.site)

    def browser(self, address="192.0.2.1", url=URL):
        """With cookies of its own."""
        return Browser(self.app, base_url=url, client=(address, 50000), follow_redirects=False)

    def link(self, email, admin=False):
        with self.site.writing() as db:
            return invite(db, URL, email, admin, None)[1]

    def join(self, email, admin=False):
        (browser := self.browser()).accept(self.link(email, admin))
        return browser

    def age(self, table, *columns, **span):
        """As if this much time had passed."""
        with self.site.writing() as db:
            for row in db.scalars(select(table)):
                for column in columns:
                    setattr(row, column, getattr(row, column) and getattr(row, column) - timedelta(**span))
        self.app.state.gate.noted.clear()


class Browser(TestClient):
    def call(self, method, path, status=None, headers=None, **body):
        response = self.request(method, f"/api/v1{path}", json=body or None, headers=headers)
        assert response.status_code == status if status else response.is_success, response.text
        return response.json() if response.content else None

    def accept(self, link, status=None, password=PASSWORD):
        secret = link.partition("#invitation=")[2]
        return self.call("POST", "/invitation/acceptance", status, secret=secret, name="Someone", password=password)

    def sign_in(self, email, password=PASSWORD, status=None, headers=None):
        return self.call("POST", "/session/password", status, headers, email=email, password=password)

    @property
    def me(self):
        """None unless signed in."""
        response = self.get("/api/v1/session")
        return None if response.status_code == 401 else response.json()
