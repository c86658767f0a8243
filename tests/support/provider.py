"""An OpenID Connect provider on loopback. It insists on the client's secret and on PKCE, and can be told to lie."""

import base64
import hashlib
import json
import secrets
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT, SECRET = "slidesage", "only-for-tests"


def new_key():
    return RSAKey.generate_key(2048, {"kid": "1"})


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://localhost:{self.server_port}"
        self.settings = {"oidc_issuer": self.url, "oidc_client_id": CLIENT, "oidc_client_secret": SECRET}
        self.key = self.signing_key = new_key()
        self.id_token, self.userinfo = {}, {}
        """The claims of whoever signs in next. Those in `id_token` win over the right ones."""
        self._asked = {}

    def authorize(self, url):
        """Where the browser is sent back to."""
        self._asked[code := secrets.token_hex()] = asked = dict(parse_qsl(urlsplit(url).query))
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def exchange(self, form, authorization):
        asked = self._asked.pop(form["code"], {})
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode()
        due = {"code_challenge": challenge[:-1], "code_challenge_method": "S256", "redirect_uri": form["redirect_uri"]}
        client = base64.b64decode(authorization.removeprefix("Basic ")).decode()
        if not due.items() <= asked.items() or client != f"{CLIENT}:{SECRET}":
            return 400, {"error": "invalid_grant"}
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT, "iat": now, "exp": now + 60, "nonce": asked["nonce"]} | self.id_token
        id_token = jwt.encode({"alg": "RS256", "kid": "1"}, claims, self.signing_key)
        return 200, {"access_token": "access", "token_type": "Bearer", "id_token": id_token}

    def document(self, path):
        names = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
        return {
            "/.well-known/openid-configuration": {"issuer": self.url} | {name: f"{self.url}/{name}" for name in names},
            "/jwks_uri": {"keys": [self.key.as_dict(private=False)]},
            "/userinfo_endpoint": {"sub": self.id_token.get("sub")} | self.userinfo,
        }.get(path)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/authorization_endpoint"):
            # A page and a click, so that a browser comes back from another site.
            self._answer(200, f'<link rel="icon" href="data:,"><a href="{self.server.authorize(self.path)}">Allow</a>')
        else:
            document = self.server.document(self.path)
            self._answer(200 if document else 404, document)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self._answer(*self.server.exchange(form, self.headers.get("Authorization", "")))

    def _answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def providing():
    with Provider() as provider:
        (thread := Thread(target=provider.serve_forever, args=[0.02])).start()
        try:
            yield provider
        finally:
            provider.shutdown()
            thread.join()
