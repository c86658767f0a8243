from dataclasses import replace

from slidesage.outcomes.mapping import Outcome
from slidesage.outcomes.roster import Candidate, draw_up
from slidesage.outcomes.targets import Observed


def outcome(patient, *slides, problem=None):
    return Outcome(patient, Observed() if problem else Observed(1.0, True), problem, slides, {})


def slide(name, content=None, problem=None):
    return Candidate(name, name, content or name, problem)


def matches(roster):
    return {member.patient: [slide.name for slide in member.slides] for member in roster.members}


def reasons(entries):
    return {entry.name: entry.reason for entry in entries}


def test_by_file_name_a_slide_goes_to_the_longest_whole_id():
    patients = [outcome(name) for name in ("1", "1-2", "007", "TCGA-AB-1234", "lost")]
    names = ["1", "1_b", "10", "1-2-a", "7", "007", "tcga-ab-1234-01Z-00-DX1.79F4"]
    roster = draw_up(patients, [slide(name) for name in names], by_column=False)
    assert matches(roster) == {"007": ["007"], "1": ["1", "1_b"], "1-2": ["1-2-a"], "TCGA-AB-1234": [names[-1]]}
    assert set(reasons(roster.slides_left_out)) == {"10", "7"}
    assert reasons(roster.patients_left_out) == {"lost": "No slide matches this patient."}


def test_the_slide_of_a_patient_who_is_left_out_does_not_fall_to_another():
    roster = draw_up([outcome("1"), outcome("1-2", problem="No time.")], [slide("1-2")], by_column=False)
    assert matches(roster) == {}
    assert reasons(roster.slides_left_out) == {"1-2": "Its patient, '1-2', is left out."}


def test_a_slide_column_may_hold_names_files_or_paths():
    patients = [outcome("a", "s.1", r"D:\scans\s.2.svs"), outcome("b", "scans/S3.ndpi", "both"), outcome("c", "both")]
    roster = draw_up(patients, [slide(name) for name in ("s.1", "s.2", "s3", "both", "a")], by_column=True)
    assert matches(roster) == {"a": ["s.1", "s.2"], "b": ["s3"]}
    assert reasons(roster.slides_left_out)["both"] == "It matches several patients: 'b', 'c'."


def test_one_file_is_never_two_patients_nor_twice_in_a_bag():
    slides = [slide("a", "same"), slide("b", "same"), slide("c_1", "twice"), slide("c_2", "twice")]
    roster = draw_up([outcome(name) for name in "abc"], slides, by_column=False)
    assert matches(roster) == {"c": ["c_1"]}
    assert reasons(roster.slides_left_out)["a"] == "The same file is given for 'a', 'b'."


def test_a_patient_whose_only_slide_is_unusable_is_listed():
    roster = draw_up([outcome("a")], [slide("a", problem="No tissue.")], by_column=False)
    assert reasons(roster.slides_left_out) == {"a": "No tissue."}
    assert list(reasons(roster.patients_left_out)) == ["a"]


def test_the_papers_way_draws_one_slide_for_each_patient():
    roster = draw_up([outcome("a")], [slide(f"a_{number}") for number in range(5)], by_column=False)
    drawn = [matches(roster.one_slide_each(seed))["a"] for seed in (0, 0, 1, 2, 3)]
    assert {len(slides) for slides in drawn} == {1}
    assert drawn[0] == drawn[1] != drawn[2]


def test_two_different_slides_of_one_name_are_not_pooled():
    slides = [Candidate(site, "001", f"scan of {site}") for site in ("site-a", "site-b")]
    roster = draw_up([outcome("alice", "site-a/001.tiff")], slides, by_column=True)
    assert (matches(roster), "same name" in reasons(roster.slides_left_out)["001"]) == ({}, True)


def test_a_barcode_is_found_anywhere_in_a_name_and_a_slide_column_may_lack_the_uuid():
    name = "TCGA-AB-1234-01Z-00-DX1"
    slides = [slide(one) for one in (f"{name}.79F4", "he_tcga_ab_1234_01z", "TCGA-AB-12345")]
    by_name, by_column = (draw_up([outcome("TCGA-AB-1234", name)], slides, by) for by in (False, True))
    assert matches(by_name) == {"TCGA-AB-1234": [f"{name}.79F4", "he_tcga_ab_1234_01z"]}
    assert matches(by_column) == {"TCGA-AB-1234": [f"{name}.79F4"]}


def test_a_cell_may_list_slides_or_feature_files():
    slides = [slide(name) for name in ("s1", "s2", "Jose\u0301", "s10")]
    roster = draw_up([outcome("a", "s1.svs; s2.h5"), outcome("b", "José.pt")], slides, by_column=True)
    assert matches(roster) == {"a": ["s1", "s2"], "b": ["Jose\u0301"]}


def test_a_match_by_hand_comes_first():
    patients = [outcome("a"), replace(outcome("b"), by_hand=("a_2", "scan"))]
    roster = draw_up(patients, [slide(name) for name in ("a_1", "a_2", "scan")], by_column=False)
    assert matches(roster) == {"a": ["a_1"], "b": ["a_2", "scan"]}


def test_an_id_that_lost_its_zeros_is_pointed_out_and_not_matched():
    roster = draw_up([outcome("7")], [slide("007_HE")], by_column=False)
    assert (matches(roster), "The id '7' is alike" in reasons(roster.slides_left_out)["007_HE"]) == ({}, True)


def test_ids_that_were_all_saved_as_floats_still_find_their_slides():
    roster = draw_up([outcome("1.0"), outcome("10.0")], [slide("1_b"), slide("10")], by_column=False)
    assert matches(roster) == {"1.0": ["1_b"], "10.0": ["10"]}
