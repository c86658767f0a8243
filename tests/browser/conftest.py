import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from slidesage_backend.app import FRONTEND

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 30_000


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium. Not for the whole session: Playwright's event loop would get in other tests' way."""
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not (executable := next(found, None)):
        pytest.skip("There is no Chromium on the PATH")
    assert (FRONTEND / "index.html").exists(), "Build the frontend first: npm ci && npm run build, in frontend/"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture
def complaints():
    """Console errors, uncaught exceptions and requests to other origins. A test clears those that it expects."""
    return []


@pytest.fixture
def open_page(browser, complaints, start_server):
    """Opens a page for a server. The test fails on any complaint. It takes `start_server` so as to close first."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    context.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(str(error.error)))

    def open_for(server):
        own = (f"{server.url}/", f"blob:{server.url}/", "data:", "file:")
        context.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
        return context.new_page()

    yield open_for
    context.close()
    assert complaints == []
