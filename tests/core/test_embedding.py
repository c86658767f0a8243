import h5py
import numpy as np
import pytest

from slidesage.errors import SlideError
from slidesage.features.embedding import embed_slide
from slidesage.features.store import FeatureSpace, Origin, read_features, read_grid, was_made_from
from slidesage.progress import unwatched
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.patches import patch_grid
from slidesage.slides.reader import Slide
from tests.support.slides import damage_tiles

SPACE = FeatureSpace("mean-colour", "abc", "none", 256, 0.5, in_text_space=False)
ORIGIN = Origin("slide", "def", 0.5, 2560, 2560)


class MeanColour:
    dimensions, batch_size, seen = 3, 8, 0

    def stream(self, batches):
        for patches in batches:
            self.seen += len(patches)
            yield np.mean(patches, axis=(1, 2), dtype=np.float32)


@pytest.fixture
def chequered(tmp_path):
    """Ten by ten patches, each as red as its column and as green as its row."""
    row, column = np.indices((2560, 2560)) // 256
    write_slide(tmp_path / "slide.tiff", np.stack([20 * column, 20 * row, 0 * row + 99], -1).astype(np.uint8), 0.5)
    return tmp_path / "slide.tiff"


def embed(path, encoder, progress=unwatched):
    grid = patch_grid(np.ones((160, 160), bool), 2560, 2560, 0.5, SPACE.patch)
    out, journal = path.with_suffix(".h5"), path.with_suffix(".journal")
    return embed_slide(Slide(path), grid, encoder, SPACE, ORIGIN, out=out, journal=journal, progress=progress), out


def assert_each_row_is_its_patch(out):
    assert read_features(out)[:, :2] == pytest.approx(read_grid(out).corners_px / 256 * 20, abs=2)


@pytest.fixture(autouse=True)
def _several_strips(monkeypatch):
    monkeypatch.setattr("slidesage.slides.patches._STRIP_PX", 1024)


def test_features_are_stored_in_tridents_layout_with_their_space(chequered):
    _, out = embed(chequered, MeanColour())
    assert_each_row_is_its_patch(out)
    with h5py.File(out) as file:
        assert (file["features"].shape, file["coords"].dtype) == ((100, 3), np.int64)
        attributes = dict(file["coords"].attrs)
        assert [attributes[n] for n in ("patch_size", "patch_size_level0", "target_magnification")] == [256, 256, 20]
    assert was_made_from(out, SPACE, ORIGIN)
    assert not was_made_from(out, FeatureSpace(**vars(SPACE) | {"weights_sha256": "other"}), ORIGIN)


def test_embedding_resumes_within_a_slide_even_from_a_torn_write(chequered):
    def interrupt(done):
        if done > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        embed(chequered, MeanColour(), interrupt)
    assert not chequered.with_suffix(".h5").exists()
    with chequered.with_suffix(".journal").open("ab") as journal:
        journal.write(b"half a batch, and no more")
    embedded, out = embed(chequered, encoder := MeanColour())
    assert (embedded.patches, embedded.newly_embedded, encoder.seen) == (100, 44, 44)
    assert_each_row_is_its_patch(out)


def test_a_damaged_patch_is_skipped_and_counted_and_spoils_no_other(chequered):
    damage_tiles(chequered, [37])
    embedded, out = embed(chequered, MeanColour())
    assert (embedded.patches, embedded.damaged) == (99, 1)
    assert [7 * 256, 3 * 256] not in read_grid(out).corners_px.tolist()
    assert_each_row_is_its_patch(out)


def test_a_slide_with_many_damaged_patches_fails(chequered):
    damage_tiles(chequered, range(40, 50))
    with pytest.raises(SlideError, match="10 of the slide's 100 patches are damaged"):
        embed(chequered, MeanColour())
    assert list(chequered.parent.iterdir()) == [chequered]
