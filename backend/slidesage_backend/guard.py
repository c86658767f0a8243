"""What keeps other web pages out. Listening on loopback does not, since any open page can send requests there."""

from urllib.parse import urlsplit

from fastapi import FastAPI
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from slidesage_backend.settings import Settings

DOCS_PATH = "/api/docs"

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'; base-uri 'none'"
)
_MOST_JSON_BYTES = 5_000_000


def protect(app: FastAPI, settings: Settings) -> None:
    app.add_middleware(Guard, allowed_hosts=settings.allowed_hosts)


class Guard:
    def __init__(self, app: ASGIApp, allowed_hosts: list[str]) -> None:
        self._app = app
        self._hosts = {*_LOOPBACK, *(host.lower() for host in allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if refusal := self._refusal(scope["method"], Headers(scope=scope)):
            return await JSONResponse({"detail": refusal[1]}, refusal[0])(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Swagger's page starts itself with an inline script, and shows none of users' text.
                inline = "; script-src 'self' 'unsafe-inline'" if scope["path"] == DOCS_PATH else ""
                headers.setdefault("Content-Security-Policy", _POLICY + inline)
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
                headers.setdefault("Cache-Control", "no-cache" if scope["path"].startswith("/assets/") else "no-store")
            await send(message)

        return await self._app(scope, receive, send_with_policy)

    def _refusal(self, method: str, headers: Headers) -> tuple[int, str] | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name, origin_host = urlsplit(f"//{host}").hostname, origin and urlsplit(origin).netloc.lower()
        except ValueError:
            return 400, "The Host or Origin header is malformed."
        if name not in self._hosts:
            return 400, f"This server does not answer to the name '{name}'. Add it to SLIDESAGE_ALLOWED_HOSTS."
        if method not in ("GET", "HEAD") and origin is not None and origin_host != host:
            return 403, "Requests from other sites are refused. A proxy must pass the Host header on unchanged."
        if "json" in headers.get("content-type", "") and int(headers.get("content-length", 0)) > _MOST_JSON_BYTES:
            return 413, f"A JSON body may have at most {_MOST_JSON_BYTES // 10**6} MB."
        return None
