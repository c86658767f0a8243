from playwright.sync_api import expect

from slidesage.simulation.slide_files import write_slide
from tests.browser.accessibility import check_accessibility
from tests.support.in_process import serving
from tests.support.slides import block_of_tissue


def test_a_cohort_comes_back_from_the_bin_and_a_patient_is_purged(open_page, tmp_path):
    def press(name, within=None):
        (page.get_by_role("dialog") if within else page).get_by_role("button", name=name, exact=True).click()

    def choose(item):
        press("More for this cohort")
        page.get_by_role("menuitem", name=item).click()

    (scans := tmp_path / "scans").mkdir()
    for seed, name in enumerate(("MRN-101_a", "MRN-101_b", "MRN-102")):
        write_slide(scans / f"{name}.tiff", block_of_tissue(512, seed), 0.5)
    with serving(tmp_path / "data", scans) as server:
        api, page = server.api, open_page(server)
        api.post(f"/cohorts/{(cohort := api.new_cohort('Colon'))}/slides", paths=[str(scans)])
        api.add_outcomes(cohort, b"patient,months,died\nMRN-101,4,1\nMRN-102,9,0\n")
        api.request("DELETE", f"/cohorts/{cohort}/slides/{api.checked_slides(cohort)['MRN-102']['id']}")
        api.sign_in(page)

        page.goto(f"{server.url}/cohorts/{cohort}/outcomes")
        choose("Delete")
        expect(page.get_by_role("dialog")).to_contain_text("from the bin for 30 days")
        press("Delete", within="dialog")
        expect(page).to_have_url(f"{server.url}/")
        page.get_by_role("link", name="Bin").click()
        press("Restore Colon")
        expect(page.get_by_role("row", name="MRN-102")).to_contain_text("Colon")
        check_accessibility(page)
        press("Delete for good: MRN-102")
        press("Delete for good", within="dialog")
        expect(page.get_by_text("The bin is empty")).to_be_visible()

        page.goto(f"{server.url}/cohorts/{cohort}/outcomes")
        choose("Purge a patient")
        for typed, answer in (("MRN-10", "These ids are alike"), ("mrn-101", str(scans / "MRN-101_b.tiff"))):
            page.get_by_label("Patient's id").fill(typed)
            page.keyboard.press("Enter")
            expect(page.get_by_text(answer)).to_be_visible()
        check_accessibility(page)
        press("Purge")
        expect(page.get_by_role("button", name="Purge for good")).to_be_disabled()
        page.get_by_label("Type the id to confirm").fill("MRN-101")
        press("Purge for good")
        expect(page.get_by_text("“MRN-101” has been purged")).to_be_visible()
        assert (api.get(f"/cohorts/{cohort}/slides"), len(list(scans.iterdir()))) == ([], 3)
        page.close()
