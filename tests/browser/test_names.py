"""Names that are markup or a spreadsheet's formula stay text."""

import csv
import io
import json
import re
import shutil
import zipfile
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import unquote, urlencode

import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from slidesage.figures.spreadsheets import as_csv
from slidesage.mil import training
from slidesage.morphometry.aggregation import aggregate, slide_rows
from slidesage.morphometry.definitions import STANDARD
from slidesage.morphometry.importing.tables import import_features
from slidesage.morphometry.objects import object_rows
from slidesage.outcomes.mapping import ColumnMapping
from tests.morphometry.test_feature_tables import measured
from tests.support.in_process import serving
from tests.support.regions import geojson, square

MARKUP = "<b><img src=x onerror=alert(1)>"
"""A browser would run the second tag, and Plotly would take the first."""

CLASSES = ("=0<b><img>", "=1<b><img>")


def named(what):
    return f'=1+1&"{what}{MARKUP}'


def check_inert(name, content):
    """Returns the file's text."""
    if name.endswith(".csv"):
        cells = [cell for row in csv.reader(io.StringIO(content.decode())) for cell in row]
        assert not [cell for cell in cells if re.match(r"[=+@]|-(?![\d.e-]+$)", cell)], name
        return " ".join(cells)
    if name.endswith(".xlsx"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            assert not [part for part in archive.namelist() if re.search(rb"<f[ >]", archive.read(part))]
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return str([book.get_sheet_by_name(sheet, load_merged_cells=False).to_python() for sheet in book.sheet_names])
    if name.endswith(".html"):
        assert MARKUP.encode() not in content, name
    return content.decode(errors="replace")


def check_header(response):
    disposition = response.headers["content-disposition"]
    assert re.fullmatch(r"""attachment; filename(\*=utf-8''[\w%.~-]+|="[\w.-]+")""", disposition)
    return unquote(disposition)


@pytest.fixture(scope="module")
def served(tmp_path_factory, cohort_files, tiles, tiny_clip):
    """A finished study, in which all that a user can name is named badly."""
    inbox, quick = tmp_path_factory.mktemp("inbox"), {"encoder": str(tiny_clip), "patch_px": tiles.side_px}
    with serving(tmp_path_factory.mktemp("names"), inbox) as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "MOST_EPOCHS", 2)
        yield SimpleNamespace(server=server, **make_study(server.api, inbox, cohort_files, quick | {"quick": True}))


def make_study(api, inbox, cohort_files, quick):
    rows = [["patient", "slide", named("outcome"), named("column")]]
    for number, slide in enumerate(sorted((cohort_files / "slides").iterdir())[:12]):
        shutil.copy(slide, inbox / f"{named(f'slide{number}')}.tiff")
        rows.append([named(f"patient{number}"), named(f"slide{number}"), CLASSES[number % 2], named(number // 6)])
    rows[-1][1] = named("missing")
    csv.writer(table := io.StringIO()).writerows(rows)
    cohort = api.new_cohort(named("cohort"))
    api.post(f"/cohorts/{cohort}/slides", paths=[str(inbox)])
    mapping = ColumnMapping("patient", label=named("outcome"), slide="slide")
    outcome_set = api.add_outcomes(cohort, table.getvalue().encode(), mapping)
    slide, layer = api.checked_slides(cohort)[named("slide0")], named("layer")
    outlines = {"params": {"name": f"{slide['name']}.geojson"}, "content": geojson((layer, square(300, 300, 200)))}
    api.request("POST", f"/cohorts/{cohort}/outlines/upload", **outlines)
    settings = quick | {"terms": [named("term"), f"@{MARKUP}"], "limit": {"exclude": [layer]}}
    design = {"encoders": [quick["encoder"]], "text_only": False, "settings": settings, "outcome_sets": [outcome_set]}
    study = api.post("/studies", name=named("analysis"), design=design)
    api.results(analysis := study["members"][0]["id"])
    questions = {"covariates": [named("column")], "subgroups": named("column")}
    api.request("PUT", f"/analyses/{analysis}/questions", json=questions)
    upload = {"params": {"name": f"{named('dictionary')}.txt"}, "content": b"necrosis"}
    dictionary = api.request("POST", "/dictionaries/import", **upload).json()["id"]
    return {"cohort": cohort, "slide": slide, "analysis": analysis, "study": study["id"], "dictionary": dictionary}


def test_names_stay_text_in_downloads_and_their_headers(served):
    api, cohort, slide, texts = served.server.api, served.cohort, served.slide, {}
    for owner in (f"/analyses/{served.analysis}", f"/studies/{served.study}"):
        for name in api.get(f"{owner}/results")["downloads"]:
            check_header(response := api.request("GET", f"{owner}/downloads/{name}"))
            texts[owner[1], name] = check_inert(name, response.content)
    for what in ("patient", "slide", "term"):
        assert f'=1+1&"{what}' in texts["a", "tables.xlsx"]
    for what in ("cohort", "analysis", "term", "layer"):
        assert f"{what}&lt;b&gt;" in texts["a", "report.html"]
    assert CLASSES[0] in texts["a", "tables.xlsx"]
    assert f"'{named('patient0')}" in texts["a", "predictions.csv"]
    assert named("layer") in json.loads(texts["a", "summary.json"])["methods"]

    api.get(f"/cohorts/{cohort}/outlines")
    api.wait_for(lambda: api.get(f"/cohorts/{cohort}/outlines")["files"][0]["fitted"])
    key = api.get(f"/cohorts/{cohort}/outlines")["files"][0]["fitted"]["key"]
    assert slide["name"] in check_header(api.request("GET", f"/slides/{slide['id']}/outlines/{key}"))
    assert named("dictionary") in check_header(api.request("GET", f"/dictionaries/{served.dictionary}/file"))


def check_page(page, what):
    """The name is there as it was typed, and neither taken for markup nor escaped twice. So are all the others."""
    # A chart wraps a long label at a space.
    expect(page.locator("body")).to_contain_text(named(what).split()[0], use_inner_text=True)
    expect(page.get_by_role("status", name="Loading")).to_have_count(0)
    expect(page.locator("img[src=x]")).to_have_count(0)
    text = page.evaluate("document.title + document.body.innerText")
    text += " ".join(page.locator(".main-svg text").all_text_contents())
    assert not re.findall(r".{0,40}(?:(?<!<b>)<img|&lt;|&amp;|&quot;|&#)", text), page.url


def test_names_stay_text_in_pages_charts_and_the_report(served, open_page, tmp_path):
    server, cohort = served.server, f"/cohorts/{served.cohort}"
    page, analysis = open_page(server), f"{cohort}/analyses/{served.analysis}"
    page.request.post(f"{server.url}/api/v1/session", data={"token": server.api.token})
    screens = {
        "/": "cohort",
        f"{cohort}/slides": "slide0",
        f"/studies/{served.study}": "analysis",
        f"{cohort}/slides/{served.slide['id']}?analysis={served.analysis}": "patient0",
        f"{analysis}/patient?{urlencode({'name': named('patient0')})}": "term",
        analysis: "layer",
    }
    for path, what in screens.items():
        # Without loading the bundle again.
        go = "path => { history.pushState({}, '', path); dispatchEvent(new PopStateEvent('popstate')) }"
        page.goto(server.url) if path == "/" else page.evaluate(go, path)
        check_page(page, what)
    expect(page.locator(".ytick").filter(has_text="term<b><img").first).to_be_visible()
    for tab, what in {"Beside the clinic": "column", "Methods": "layer"}.items():
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel")).to_contain_text(named(what))
        check_page(page, what)

    (report := tmp_path / "report.html").write_bytes(server.api.download(served.analysis, "report.html").content)
    page.goto(report.as_uri())
    expect(page.locator(".ytick").filter(has_text="term<b><img").first).to_be_visible()
    check_page(page, "cohort")


def test_names_stay_text_in_tables_of_morphometry():
    objects = replace(measured(STANDARD, ("tubules",), 0), names=(f"{named('layer')} #1",))
    for rows in (object_rows({named("slide"): objects}), slide_rows(aggregate({named("slide"): objects}))):
        assert f"'{named('slide')}" in check_inert("table.csv", as_csv(rows))
    imported = import_features({"a.csv": as_csv([{"slide": "a", "+1+1": 1}, {"slide": "b", "+1+1": 2}])})
    assert "'+1+1" in check_inert("slides.csv", as_csv(slide_rows(imported)))
