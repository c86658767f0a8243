"""As much of the Hugging Face hub as downloading takes, on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "hf_withAccess"
TOKEN_WITHOUT_ACCESS = "hf_withoutAccess"


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}
        self.gated = set()
        self.elsewhere = {}
        """Plain files by their path, which stand for another site."""
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def publish(self, hub_id, folder):
        self.repositories[hub_id] = {file.name: file.read_bytes() for file in folder.iterdir()}

    def go_offline(self):
        self.shutdown()
        self.server_close()

    def __exit__(self, *error):
        self.go_offline()

    def handle_error(self, request, client_address):
        """A cancelled download hangs up."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.server.requests.append((self.command, self.path, token))
        status, headers, content = self._answer(token)
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        return content

    def _answer(self, token):
        if self.path in self.server.elsewhere:
            return 200, {}, self.server.elsewhere[self.path]
        if "/resolve/" not in self.path:
            return 404, {}, b""
        hub_id, rest = self.path[1:].split("/resolve/")
        if token not in ("", TOKEN, TOKEN_WITHOUT_ACCESS):
            return 401, {"X-Error-Message": "Invalid credentials in Authorization header"}, b""
        if hub_id not in self.server.repositories:
            return 404 if token else 401, {"X-Error-Code": "RepoNotFound"}, b""
        if hub_id in self.server.gated and token != TOKEN:
            return 403 if token else 401, {"X-Error-Code": "GatedRepo"}, b""
        commit, content = {"X-Repo-Commit": "a" * 40}, self.server.repositories[hub_id].get(rest.split("/")[1])
        if content is None:
            return 404, commit | {"X-Error-Code": "EntryNotFound"}, b""
        return 200, commit | {"ETag": hashlib.sha256(content).hexdigest()}, content

    def log_message(self, *message):
        pass
