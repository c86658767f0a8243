import io

import imagecodecs
import numpy as np
import pytest
from PIL import Image

from slidesage.simulation.drawing import draw_tile
from slidesage.slides.sources.codestreams import without_detail

IN_LAYERS = {"quality_layers": [40, 10]}


def encoded(**options):
    picture = Image.fromarray(draw_tile("tumour", np.random.default_rng(0)))
    picture.save(stored := io.BytesIO(), "JPEG2000", **{"no_jp2": True} | options)
    return stored.getvalue()


@pytest.mark.parametrize("by", [2, 4])
@pytest.mark.parametrize(
    "options",
    [{}, {"irreversible": True, "mct": 1}, IN_LAYERS | {"progression": "RLCP"}, IN_LAYERS | {"progression": "RPCL"}],
)
def test_it_decodes_to_what_the_decoder_itself_gives_at_that_size(options, by):
    stored = encoded(**options)
    with Image.open(io.BytesIO(stored)) as expected:
        expected.reduce = by // 2
        expected.load()
        assert np.array_equal(imagecodecs.jpeg2k_decode(without_detail(stored, by)), expected)


@pytest.mark.parametrize(
    "options",
    [IN_LAYERS, {"progression": "CPRL"}, {"precinct_size": (64, 64)}, {"num_resolutions": 1}, {"no_jp2": False}],
)
def test_other_arrangements_are_left_alone(options):
    assert without_detail(encoded(**options), 2) is None
