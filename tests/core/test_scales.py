import pytest

from slidesage.outcomes.tables import read_table
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.scale import declared_scale, stated_scales, unusual_scales
from slidesage.slides.scale_table import read_scales, suggest_columns
from slidesage.slides.survey import survey_slide
from tests.support.slides import block_of_tissue


@pytest.mark.parametrize(("mpp", "said"), [(0.027, "0.027"), (1000, "1000"), (25_400 / 72, "352.8")])
def test_a_file_with_an_implausible_scale_is_held_and_the_value_is_not_on_offer(tmp_path, mpp, said):
    write_slide(tmp_path / "a.tiff", block_of_tissue(256), mpp)
    survey = survey_slide(tmp_path / "a.tiff")
    assert (survey.status, survey.mpp, survey.stated_mpp) == ("needs_scale", None, {})
    assert f"states {said} µm/px" in survey.problem


def test_tags_contradict_a_description_only_with_a_scale_of_their_own():
    described = {"openslide.mpp-x": "0.25"}
    assert declared_scale(described | {"tiff.mpp": "352.8"}) == declared_scale(described | {"tiff.mpp": "0.251"})
    assert declared_scale(described | {"tiff.mpp": "352.8"}) == (0.25, None)
    assert declared_scale(described | {"tiff.mpp": "0.5"})[0] is None
    assert stated_scales(described | {"tiff.mpp": "0.5"}) == {"pixel_size": 0.25, "tags": 0.5}


@pytest.mark.parametrize(
    ("vendor", "mpp", "believed"),
    [("mirax", 0.2325, True), ("zeiss", 0.22, True), ("mirax", 0.12, False), ("aperio", 0.25, False)],
)
def test_a_20x_lens_agrees_with_the_pixels_of_40x_only_where_scanners_are_built_so(vendor, mpp, believed):
    stated = {"openslide.vendor": vendor, "openslide.mpp-x": str(mpp), "openslide.objective-power": "20"}
    assert declared_scale(stated)[0] == (mpp if believed else None)


@pytest.mark.parametrize(
    ("usual", "unusual"),
    [
        ([0.25, 0.2527, 0.2325, 0.263], [0.5]),
        ([0.25] * 30 + [0.5] * 10, [0.12, 1.0, 1.0]),
        ([0.25, 0.25, 0.5], []),
        ([0.12, 0.25, 0.5, 1, 2], []),
    ],
)
def test_a_scale_that_is_rare_in_its_cohort_is_unusual(usual, unusual):
    assert unusual_scales(usual + unusual).tolist() == [False] * len(usual) + [True] * len(unusual)


def from_table(text, slides):
    table = read_table(text.encode())
    unit, found = read_scales(table, *suggest_columns(table, slides), slides)
    return unit, [found[name].mpp or found[name].problem for name in slides]


def test_a_column_gives_each_slide_its_scale_or_says_why_not():
    text = "Age;File;MPP\n1;1.svs;0,25\n2;10.svs;0,5 µm/px\n3;b.svs;353\n4;c.svs;NA\n5;d.svs;0,25\n6;d.svs;0,5\n"
    assert from_table(text, ["1", "10", "b", "c", "d", "100"]) == (
        "mpp",
        [
            0.25,
            0.5,
            "'353' is not a scale.",
            "Its cell is empty.",
            "Its rows disagree: '0,25', '0,5'.",
            "No row matches it.",
        ],
    )


@pytest.mark.parametrize("column", ["Magnification\nP1,20\nP2,40", "Scale\nP1,20x\nP2,40×", "Resolution\nP1,20\nP2,40"])
def test_a_patients_magnification_is_given_to_each_of_their_slides(column):
    assert from_table(f"Patient,{column}\n", ["P1_a", "P1_b", "P2_a"]) == ("magnification", [0.5, 0.5, 0.25])


def test_wrong_cells_do_not_turn_microns_into_magnifications():
    assert from_table("File,MPP\na,0.46\nb,20\nc,40\n", ["a", "b"]) == ("mpp", [0.46, "'20' is not a scale."])
    assert from_table("File,Scale\na,0.46\nb,353\nc,353\n", ["a"]) == ("mpp", [0.46])
