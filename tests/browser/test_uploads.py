import os

from playwright.sync_api import expect

from tests.browser.gestures import pick_files

CHUNK_BYTES = 32 * 2**20


def test_an_upload_outlasts_a_reload_and_a_restart(start_server, open_page, complaints, tmp_path):
    (slide := tmp_path / "large.svs").write_bytes(content := os.urandom(2 * CHUNK_BYTES + 1000))
    server = start_server()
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
