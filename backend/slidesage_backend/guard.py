"""What keeps other web pages out. Listening on loopback does not, since any open page can send requests there."""

from urllib.parse import urlsplit

from fastapi import FastAPI, HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from slidesage_backend.pages import POLICY
from slidesage_backend.problems import problem
from slidesage_backend.settings import LOOPBACK, Settings

_MOST_JSON_BYTES = 5_000_000
_TOO_LARGE = f"A JSON body may have at most {_MOST_JSON_BYTES // 10**6} MB"
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # A page on another port or a sibling host gets the cookie sent, and could otherwise show a tile.
    "Cross-Origin-Resource-Policy": "same-origin",
}


def protect(app: FastAPI, settings: Settings) -> None:
    app.add_middleware(Guard, settings=settings)
    app.add_middleware(ProxyHeadersMiddleware, trusted_hosts=[str(proxy) for proxy in settings.trusted_proxies])


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._public_url = app, settings.public_url
        public = urlsplit(settings.public_url or "")
        self._hosts = {*LOOPBACK, *settings.allowed_hosts, public.hostname} - {None}
        self._tls_host = public.hostname if public.scheme == "https" else None
        self._headers = _HEADERS | ({"Strict-Transport-Security": "max-age=31536000"} if self._tls_host else {})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in self._headers.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "no-cache" if scope["path"].startswith("/assets/") else "no-store")
                if scope["path"].startswith("/api/"):  # Or a browser would show one person's tiles to the next.
                    headers.add_vary_header("Cookie, Authorization")
            await send(message)

        refusal = self._refusal(scope, Headers(scope=scope))
        return await (problem(*refusal) if refusal else self._app)(scope, _limited(scope, receive), send_with_policy)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            return 400, "The Host header is malformed."
        if name not in self._hosts:
            return 400, f"This server does not answer to the name '{name}'. Add it to SLIDESAGE_ALLOWED_HOSTS."
        own = {self._public_url, f"https://{host}"}
        if scope["scheme"] == "http" and name != self._tls_host:
            own.add(f"http://{host}")
        if scope["method"] not in ("GET", "HEAD") and origin is not None and origin.lower() not in own:
            return 403, "Requests from other sites are refused. Behind a proxy, set SLIDESAGE_PUBLIC_URL."
        if "json" in headers.get("content-type", "") and int(headers.get("content-length", 0)) > _MOST_JSON_BYTES:
            return 413, f"{_TOO_LARGE}."
        return None


def _limited(scope: Scope, receive: Receive) -> Receive:
    """FastAPI reads a JSON route's body whole, whatever its headers say, before it asks who is calling."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        received += len((message := await receive()).get("body", b""))
        if received > _MOST_JSON_BYTES and getattr(scope.get("route"), "body_field", None):
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counting
