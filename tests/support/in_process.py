"""The API in this process, also as a server on a thread. Jobs run, in this process too, whenever a test waits."""

import socket
from contextlib import contextmanager
from threading import Thread
from types import SimpleNamespace

import httpx2
import uvicorn
from fastapi.testclient import TestClient

from slidesage_backend.app import create_app
from slidesage_cli.in_process import run_jobs
from slidesage_cli.opening import open_site
from slidesage_worker.loaded import measure_machine
from tests.support.api import Api


def _api(site, app, http):
    def after_the_jobs(condition):
        run_jobs(site)
        assert condition()

    return Api(http, app.state.gate.token, after_the_jobs, site)


@contextmanager
def api_of(site):
    with TestClient(app := create_app(site), base_url="http://127.0.0.1:8642") as http:
        yield _api(site, app, http)


@contextmanager
def serving(data_dir, *slide_folders, **settings):
    site = open_site(data_dir=data_dir, slide_folders=slide_folders, **settings)
    measure_machine(site)

    app, listener = create_app(site), socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=3))
    (thread := Thread(target=server.run, args=[[listener]])).start()
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    try:
        with httpx2.Client(base_url=url, timeout=60, trust_env=False) as http:
            yield SimpleNamespace(url=url, api=_api(site, app, http))
    finally:
        server.should_exit = True
        thread.join()
