"""The two HTML pages, and what each may load and run."""

import secrets
from pathlib import Path

from fastapi import FastAPI
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse

from slidesage_backend.errors import NotFoundError

SWAGGER_FILES = "/api/swagger"

POLICY = "default-src 'none'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
"""For any other answer, should a browser ever take it for a page."""

_OF_PAGES = f"{POLICY}; connect-src 'self'; img-src 'self' data: blob:; font-src 'self'"


def add_pages(app: FastAPI, frontend: Path) -> None:
    """Last, since the frontend takes every address that is left."""

    @app.get("/api/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        page = get_swagger_ui_html(
            openapi_url=str(app.openapi_url),
            title=f"{app.title} API",
            swagger_js_url=f"{SWAGGER_FILES}/swagger-ui-bundle.js",
            swagger_css_url=f"{SWAGGER_FILES}/swagger-ui.css",
            swagger_favicon_url=f"{SWAGGER_FILES}/favicon.png",
        )
        nonce = secrets.token_urlsafe(16)
        html = bytes(page.body).decode().replace("<script>", f'<script nonce="{nonce}">')
        return _served(html, f"script-src 'self' 'nonce-{nonce}'; style-src 'self'")

    @app.get("/{path:path}", include_in_schema=False)
    def screen(path: str) -> HTMLResponse:
        """Every screen is the same page, which reads its own address."""
        if path.startswith("api/"):
            raise NotFoundError("route")
        nonce = secrets.token_urlsafe(16)
        html = (frontend / "index.html").read_text("utf-8")
        html = html.replace("</head>", f'<meta name="style-nonce" nonce="{nonce}" /></head>')
        # Plotly styles the text of its charts through attributes, which cannot carry a nonce.
        return _served(html, f"script-src 'self'; style-src 'self' 'nonce-{nonce}'; style-src-attr 'unsafe-inline'")


def _served(html: str, code: str) -> HTMLResponse:
    return HTMLResponse(html, headers={"Content-Security-Policy": f"{_OF_PAGES}; {code}"})
