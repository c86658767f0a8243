"""Twenty people pan slides and open lists, with 10,000 slides registered, while a cohort is embedded.

Each person asks every two seconds for ten tiles that nobody has seen, over a browser's six connections, and every ten
seconds for a list. A request's time counts from when it was due. The people are threads of this process, on the
server's cores, so they use the lightest client there is.
"""

import argparse
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from http.client import HTTPConnection, HTTPException
from itertools import chain, islice
from select import select
from urllib.parse import urlsplit

import httpx2
import numpy as np
import psutil

from benchmarks.cohorts import Copies, register_copies
from benchmarks.scans import views, write_scan
from benchmarks.serving import Server, call
from benchmarks.sites import empty_site
from slidesage.figures.spreadsheets import as_csv
from slidesage_backend.accounts import credentials
from slidesage_backend.accounts.service import open_account
from slidesage_backend.sharing.tables import Membership
from slidesage_backend.site import Site

_SIZES = {"Archive": 9_000, "Study": 500, "Second study": 460, "Embedded": 40}
_EVERY_S, _TILES, _CONNECTIONS, _PAGE = 2, 10, 6, 100
_TARGET_MS, _TARGET_MB = 250, 500


@dataclass(frozen=True)
class Load:
    people: int
    seconds: int
    list_every_s: int


@dataclass(frozen=True)
class Answer:
    kind: str
    ms: float
    ok: bool


def add_person(site: Site, number: int, cohorts: dict[str, Copies]) -> str:
    """The API token of someone who may see them all."""
    with site.writing() as db:
        user = open_account(db, f"person{number}@example.org", f"Person {number}", is_admin=False)
        db.add_all(Membership(cohort_id=one.cohort_id, user_id=user.id, role="viewer") for one in cohorts.values())
        return credentials.issue(db, user.id, "token", None, "Panning")[1]


def begin_embedding(http: httpx2.Client, cohort: Copies) -> str:
    """The analysis's address, once its first patches are embedded."""
    base = f"/cohorts/{cohort.cohort_id}"
    rows = [{"patient": name, "months": 3 + number, "died": number % 2} for number, name in enumerate(cohort.names)]
    table = call(http, "POST", f"{base}/tables", params={"name": "outcomes.csv"}, content=as_csv(rows))
    mapping = {"patient": "patient", "time": "months", "event": "died", "event_values": ["1"], "time_unit": "months"}
    named = {"name": "Survival"}
    outcomes = call(http, "POST", f"{base}/outcome-sets", json=named | {"table_id": table["id"], "mapping": mapping})
    draft = {"outcome_set_id": outcomes["id"], "settings": {"encoder": "resnet18", "terms": []}}
    analysis = f"/analyses/{call(http, 'POST', f'{base}/analyses', json=named | draft)['id']}"
    call(http, "POST", f"{analysis}/start")
    while not embedded_share(http, analysis):
        time.sleep(1)
    return analysis


def embedded_share(http: httpx2.Client, analysis: str) -> float:
    found = call(http, "GET", analysis)
    assert found["state"] == "running", found["error"]
    return float(next(stage["progress"] or 0 for stage in found["stages"] if stage["title"] == "Embedding patches"))


def lists(cohorts: dict[str, Copies], random: np.random.Generator) -> Iterator[tuple[str, str]]:
    archive, study, embedded = (f"/cohorts/{cohorts[name].cohort_id}" for name in ("Archive", "Study", "Embedded"))
    while True:
        yield "Cohorts", "/cohorts"
        yield f"{_PAGE} of 9,000 slides", f"{archive}/slides?limit={_PAGE}&offset={random.integers(9_000 - _PAGE)}"
        yield "Analyses, one running", f"{embedded}/analyses"
        yield "All of 500 slides", f"{study}/slides"


def work(cohorts: dict[str, Copies], load: Load, url: str, number: int, token: str) -> list[Answer]:
    """One person's, who has a slide of their own, and is out of step with the others."""
    random = np.random.default_rng(number)
    slide, path = f"/slides/{cohorts['Archive'].slide_ids[number]}", chain.from_iterable(views(number))
    tiles = (("Tiles", f"{slide}/tiles/{level}/{column}/{row}") for level, column, row in path)
    listed = islice(lists(cohorts, random), number, None)
    plan = [
        (second, list(islice(requests, count)))
        for requests, count, every_s in ((tiles, _TILES, _EVERY_S), (listed, 1, load.list_every_s))
        for second in np.arange(random.uniform(0, every_s), load.seconds, every_s)
    ]

    @cache
    def connection(thread: int) -> HTTPConnection:
        return HTTPConnection(urlsplit(url).netloc)

    def ask(due: float, kind: str, address: str) -> Answer:
        http = connection(threading.get_ident())
        if http.sock and select([http.sock], [], [], 0)[0]:  # The server has closed an idle one.
            http.close()
        try:
            http.request("GET", f"/api/v1{address}", headers={"Authorization": f"Bearer {token}"})
            ok = bool((response := http.getresponse()).read()) and response.status == 200
        except (OSError, HTTPException):
            ok = False
        return Answer(kind, 1000 * (time.perf_counter() - due), ok)

    asked, start = [], time.perf_counter()
    with ThreadPoolExecutor(_CONNECTIONS) as browser:
        for second, requests in sorted(plan):
            time.sleep(max(0, start + second - time.perf_counter()))
            asked += [browser.submit(ask, start + second, *request) for request in requests]
    return [answer.result() for answer in asked]


def report(answers: list[Answer]) -> None:
    by_kind = defaultdict(list)
    for answer in sorted(answers, key=lambda answer: answer.kind):
        by_kind[answer.kind].append(answer)
    by_kind["All lists"] = [answer for answer in answers if answer.kind != "Tiles"]
    print("| | Requests | Errors | Median | 95th percentile | Slowest | Target |\n|---|---|---|---|---|---|---|")
    for kind, own in by_kind.items():
        times = " | ".join(f"{ms:.0f} ms" for ms in np.percentile([answer.ms for answer in own], [50, 95, 100]))
        errors = sum(not answer.ok for answer in own)
        print(f"| {kind} | {len(own):,} | {errors} | {times} | {_TARGET_MS} ms |")


def main(load: Load) -> None:
    people = range(load.people)
    with empty_site() as site:
        cohorts = register_copies(site, write_scan(site.root.with_name("scan.svs")), _SIZES)
        with Server(site) as server:
            team = site.settings.has_accounts
            tokens = [add_person(site, number, cohorts) if team else server.token for number in people]
            analysis = begin_embedding(server.http, cohorts["Embedded"])
            share, spent = embedded_share(server.http, analysis), server.processor_s
            with ThreadPoolExecutor(load.people) as department:
                answers = list(chain(*department.map(partial(work, cohorts, load, server.url), people, tokens)))
            spent = server.processor_s - spent
            print(f"{site.database.engine.dialect.name}, {psutil.cpu_count()} cores, {load}")
            report(answers)
            print(f"The API's processor time: {1000 * spent / len(answers):.1f} ms a request")
            print(f"The API's peak memory: {server.peak_mb:.0f} MB (target {_TARGET_MB})")
            gained = embedded_share(server.http, analysis) - share
            print(f"Embedded meanwhile: {_SIZES['Embedded'] * gained:.3f} slides")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=20)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--list-every-s", type=int, default=10)
    main(Load(**vars(parser.parse_args())))
