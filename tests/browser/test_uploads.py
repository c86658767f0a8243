import os

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.gestures import button, pick_files
from tests.support.server import Server
from tests.support.slide_formats import scene, write_dicom, write_mrxs, write_vms, write_zip

CHUNK_BYTES = 32 * 2**20


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    yield (started := Server(tmp_path_factory.mktemp("uploads") / "served", [], {}).start())
    started.stop()


def test_a_folder_and_a_zip_become_their_slides(server, open_page, tmp_path):
    pixels, folder = scene(768, 512), tmp_path / "scans"
    write_mrxs(folder / f"Müller {'long ' * 20}1.mrxs", pixels)
    write_mrxs(folder / "short.mrxs", pixels)
    (folder / "short" / "Data0001.dat").unlink()
    write_dicom(folder / "series", pixels)
    Image.fromarray(pixels).save(folder / "overview.jpg")
    write_vms(tmp_path / "more" / "zipped.vms", pixels)
    Image.fromarray(pixels).save(tmp_path / "more" / "zipped_thumbnail.jpg")
    cohort = server.api.new_cohort()
    page = open_page(server)
    page.goto(server.link.replace("/#", f"/cohorts/{cohort}/slides#"))

    pick_files(page, "Choose a folder", folder)
    expect(page.get_by_text("it lacks 'short/Data0001.dat'")).to_be_visible()
    pick_files(page, "Choose slides", write_zip(tmp_path / "more.zip", tmp_path / "more"))
    expect(page.get_by_text("2 files passed over")).to_be_visible()
    button(page, "Add anyway: scans/overview.jpg").click()
    expect(page.get_by_text("overview", exact=True)).to_be_visible()
    widths = {name[:6]: slide["width_px"] for name, slide in server.api.checked_slides(cohort).items()}
    assert widths == {"Müller": 768, "series": 768, "zipped": 768, "overvi": 768, "short": None}

    pick_files(page, "Choose a folder", folder)
    expect(page.get_by_text("Skipped 3 slides that the cohort already has.")).to_be_visible()


def test_an_upload_outlasts_a_reload_and_a_restart(server, open_page, complaints, tmp_path):
    (slide := tmp_path / "large.svs").write_bytes(content := os.urandom(2 * CHUNK_BYTES + 1000))
    cohort = server.api.new_cohort()
    page = open_page(server)
    page.goto(server.link.replace("/#", f"/cohorts/{cohort}/slides#"))
    warnings, offsets = [], []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.on("request", lambda request: request.method == "PATCH" and offsets.append(offset_of(request)))

    def upload_until(offset):
        """The chunk at this offset never leaves the browser."""
        page.unroute_all(behavior="ignoreErrors")
        page.route("**/api/v1/uploads/*", lambda r: r.abort() if offset_of(r.request) == offset else r.continue_())
        with page.expect_request(lambda request: offset_of(request) == offset):
            pick_files(page, "Choose slides", slide)

    upload_until(CHUNK_BYTES)
    page.reload()
    assert warnings == ["beforeunload"]

    upload_until(2 * CHUNK_BYTES)
    page.get_by_role("link", name="Outcomes").click()
    expect(page.get_by_role("link", name="Uploading 1 file")).to_be_visible()
    server.stop()
    page.unroute_all(behavior="ignoreErrors")
    page.get_by_role("link", name="Analyses").click()
    expect(page.get_by_text("Waiting for the server")).to_be_visible()
    server.start()

    expect(page.get_by_role("link", name="Slides or features 1 not usable")).to_be_visible()
    expect(page.get_by_text("Waiting for the server")).to_be_hidden()
    assert offsets.count(0) == 1
    assert [path.read_bytes() == content for path in server.data_dir.glob("uploads/*/*.svs")] == [True]
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('tus::'))") == []
    assert all("net::ERR_" in complaint for complaint in complaints)
    complaints.clear()


def offset_of(request):
    return int(request.headers.get("upload-offset", -1))
