import io

import numpy as np
import pytest
from PIL import Image

from slidesage.concepts.dictionary import TEMPLATES, TERMS, for_stain, read_lines, tidy_templates, tidy_terms
from slidesage.concepts.examples import find_examples, read_example
from slidesage.errors import ConceptError
from slidesage.files import as_text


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
