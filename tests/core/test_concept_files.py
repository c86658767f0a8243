import csv
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from slidesage.concepts.dictionary import TEMPLATES, TERMS, for_stain, read_lines, tidy_templates, tidy_terms
from slidesage.concepts.examples import find_examples, read_example
from slidesage.concepts.named import MOST_BYTES, Dictionary, dictionary_json, read_dictionary
from slidesage.errors import ConceptError
from slidesage.figures.spreadsheets import as_workbook
from slidesage.files import as_text
from tests.support.properties import SEEDED, damaged


def test_the_papers_dictionary_is_whole():
    assert (len(tidy_terms(TERMS)), len(tidy_templates(TEMPLATES))) == (25, 22)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_terms_as_people_save_them(tmp_path, encoding):
    (tmp_path / "terms.txt").write_bytes("necrosis \r\n\r\n# mine\r\nMüllerian  cells\r\nNecrosis".encode(encoding))
    assert read_lines(tmp_path / "terms.txt") == ["necrosis", "Müllerian cells"]


@pytest.mark.parametrize("text", ['{"name":"胞核µ"}', "« x\n"])
def test_utf_8_is_read_as_such_however_odd_it_looks(text):
    assert as_text(text.encode()) == text


@pytest.mark.parametrize(
    ("stain", "wanted"),
    [("PAS", "a PAS image"), ("IHC", "an IHC image"), ("Masson's trichrome", "a Masson's trichrome image")],
)
def test_templates_follow_the_stain(stain, wanted):
    assert for_stain(["an H&E image", "X, H&E."], stain) == [wanted, f"X, {stain}."]
    assert for_stain(TEMPLATES, "H&E") == list(TEMPLATES)


def test_a_template_needs_a_place_for_the_term():
    with pytest.raises(ConceptError, match=r"'an image\.' lacks CLASSNAME"):
        tidy_templates(["an image."])


def test_an_example_is_cropped_to_its_centre_and_laid_on_white():
    pixels, saved = np.zeros((10, 30, 4), np.uint8), io.BytesIO()
    pixels[:5, 10:20] = (200, 0, 0, 255)
    Image.fromarray(pixels).save(saved, "PNG")
    example = read_example(saved, "a.png")
    assert (example.shape, example[0, 0].tolist(), example[9, 9].tolist()) == ((10, 10, 3), [200, 0, 0], [255] * 3)


def test_bad_examples_are_named(tmp_path):
    with pytest.raises(ConceptError, match="has no sub-folders"):
        find_examples(tmp_path)
    (tmp_path / "necrosis").mkdir()
    with pytest.raises(ConceptError, match="'necrosis' holds no images"):
        find_examples(tmp_path)
    with pytest.raises(ConceptError, match=r"'a\.jpg' is not an image"):
        read_example(io.BytesIO(b"no image"), "a.jpg")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Terms:\n- necrosis\n• tumour, high grade\n"),
        ("a.txt", "```\n1. necrosis\n2) tumour, high grade\n```"),
        ("a.txt", "Note\tConcept\ndead\tnecrosis\n\ttumour, high grade\n"),
        ("a.csv", 'necrosis,\n"tumour, high grade",\n,\n'),
        ("a.csv", 'term\nnecrosis\n"tumour, high grade"\n'),
        ("a.csv", "Our terms;\n;\nnote;Term\ndead;necrosis\nG3;tumour, high grade\n"),
    ],
)
def test_terms_from_a_list_with_bullets_or_from_a_spreadsheet(name, text):
    assert read_dictionary(text.encode(), name).terms == ("necrosis", "tumour, high grade")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"necrosis,dead\nstroma,pink\n", "several columns"),
        ("a.csv", b"necrosis;dead\nstroma;pink\n", "several columns"),
        ("a.csv", b"term,note\n", "is empty"),
        ("a.txt", b"necrosis, stroma, fat", "one line"),
        ("a.txt", rb"{\rtf1\ansi necrosis}", "not plain text"),
        ("a.xlsx", as_workbook({"a": [{"term": "necrosis"}]}), "not plain text"),
        ("a.txt", b'["necrosis",\n"stroma"]', "not a dictionary"),
        ("a.txt", b"a" * (MOST_BYTES + 1), "over 1 MB"),
    ],
    ids=["commas", "semicolons", "only headings", "one line", "RTF", "Excel", "JSON list", "large"],
)
def test_a_list_that_could_be_misread_is_refused(name, content, cause):
    with pytest.raises(ConceptError, match=f"'{name}'.*{cause}"):
        read_dictionary(content, name)


_TERMS = st.lists(
    st.from_regex(r"x[a-zéµ+,\"]{0,5}[a-z]( [a-z]{1,5})?", fullmatch=True), min_size=2, max_size=6, unique=True
)


@SEEDED
@given(_TERMS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n", "\r"]))
def test_any_terms_come_back_from_text_a_column_and_a_dictionary(terms, encoding, line_end):
    csv.writer(column := io.StringIO(), lineterminator=line_end).writerows([term] for term in terms)
    exported = dictionary_json(Dictionary("a", tuple(terms))).decode()
    for name, text in {"a.txt": line_end.join(terms), "a.csv": column.getvalue(), "a.json": exported}.items():
        assert read_dictionary(text.encode(encoding), name) == Dictionary("a", tuple(terms))


@SEEDED
@given(damaged(dictionary_json(Dictionary("a", TERMS[:3]))) | damaged(b"term,note\nfat,pale\nstroma,pink\n"))
def test_a_damaged_list_gives_terms_or_a_sentence(content):
    with suppress(ConceptError):
        terms = read_dictionary(content, "a.csv").terms
        assert terms
        assert list(terms) == tidy_terms(terms)


@pytest.mark.parametrize(
    "text",
    [
        '"fat"\n"mucus"\n"poorly formed glands"\n',
        "fat,\nmucus\u200b,\npoorly formed glands\n",
        "term,note\nfat,pale\nmucus,blue\npoorly formed glands,\n\nMade by our lab,\n",
    ],
)
def test_no_term_is_lost_as_a_footnote_or_keeps_its_wrapping(text):
    assert read_dictionary(text.encode(), "terms.txt").terms == ("fat", "mucus", "poorly formed glands")
