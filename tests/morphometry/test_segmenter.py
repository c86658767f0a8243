from dataclasses import dataclass, replace

import cv2
import numpy as np
import pytest
import shapely
import tifffile
import torch

from slidesage.errors import SegmenterError
from slidesage.outlines.combining import completed
from slidesage.outlines.shapes import Outline, Outlines
from slidesage.segmentation import training
from slidesage.segmentation.cards import Card, Settings, read_card
from slidesage.segmentation.examples import UNKNOWN, Example, labelled_patch, split_examples
from slidesage.segmentation.finding import find_outlines, tissue_region
from slidesage.segmentation.network import load_segmenter, save_segmenter
from slidesage.segmentation.scoring import score
from slidesage.segmentation.training import train_segmenter
from slidesage.slides.reader import Box, Slide

CPU = torch.device("cpu")
SIDE_PX = 160
COLOURS = {"red": (200, 40, 40), "blue": (40, 40, 200)}
DISCS = [("red", 32, 32, 20), ("red", 70, 32, 20), ("blue", 64, 96, 30), ("blue", 128, 128, 14), ("red", 130, 60, 16)]
"""The first two overlap, and the next two lie on the seams of 64 px tiles."""


@dataclass
class ByColour:
    """Stands in for a network that is always right, to test what is made of its answers."""

    card = Card(classes=("red", "blue"), settings=Settings(), smallest_um2=(80, 80), trained_on=(), held_out=())

    def predict(self, pixels):
        red, blue = ((pixels == colour).all(axis=2) for colour in COLOURS.values())
        depth = cv2.distanceTransform((red | blue).astype(np.uint8), cv2.DIST_L2, 5)
        return np.stack([~(red | blue), red, blue]).astype(float), depth > 10


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    objects = [Outline(f"{n}", label, shapely.Point(x, y).buffer(r)) for n, (label, x, y, r) in enumerate(DISCS)]
    pixels, (y, x) = np.full((SIDE_PX, SIDE_PX, 3), 255, np.uint8), np.indices((SIDE_PX, SIDE_PX)) + 0.5
    for outline in objects:
        pixels[shapely.contains_xy(outline.shape, x, y)] = COLOURS[outline.label]
    pixels[150:153, 10:13] = COLOURS["red"]
    tifffile.imwrite(path := tmp_path_factory.mktemp("discs") / "slide.tiff", pixels, tile=(64, 64))
    outlines = Outlines(("red", "blue"), tuple(objects), (shapely.box(0, 0, SIDE_PX, SIDE_PX),))
    return Example("discs", Slide(path), 2.0, outlines)


def changed(example, name, **outlines):
    return replace(example, name=name, outlines=replace(example.outlines, **outlines))


@pytest.mark.parametrize("tile_px", [32, 64, 640])
def test_touching_structures_are_split_and_seams_split_none(example, tile_px):
    found = find_outlines(ByColour(), example.slide, 2.0, tile_px=tile_px)
    assert found.predicted
    assert len(found.objects) == len(DISCS)
    for drawn in example.outlines.objects:
        assert max((o.shape & drawn.shape).area / (o.shape | drawn.shape).area for o in found.of(drawn.label)) > 0.93


def test_only_tiles_with_tissue_are_looked_at(example):
    tissue = np.zeros((10, 10), bool)
    tissue[1, 1] = True
    found = find_outlines(ByColour(), example.slide, 2.0, tissue_region(tissue, example.slide), tile_px=64)
    assert {outline.label for outline in found.objects} == {"red"}


def test_a_class_that_the_segmenter_lacks_is_named(example):
    given = replace(example.outlines, classes=("red", "blue", "green"))
    (note,) = completed(given, find_outlines(ByColour(), example.slide, 2.0)).notes
    assert "not trained on 'Green'" in note


def test_scores_count_only_complete_regions(example):
    without_small_blue = tuple(outline for outline in example.outlines.objects if outline.name != "3")
    blue = score(ByColour(), [changed(example, "a", objects=without_small_blue)])["blue"]
    assert (blue.outlined, blue.found) == (1, 2)
    assert blue.dice == pytest.approx(2 * 30**2 / (2 * 30**2 + 14**2), abs=0.01)
    left = changed(example, "a", objects=without_small_blue, complete=(shapely.box(0, 0, 110, SIDE_PX),))
    blue = score(ByColour(), [left])["blue"]
    assert (blue.found, blue.dice) == (1, pytest.approx(1, abs=0.01))


def test_nothing_is_learnt_outside_complete_regions(example):
    left = changed(example, "a", complete=(shapely.box(0, 0, 110, SIDE_PX),))
    patch = labelled_patch(left, ("red", "blue"), Box(0, 0, SIDE_PX, SIDE_PX), SIDE_PX)
    assert (patch.labels[:, 110:] == UNKNOWN).all()
    assert [patch.labels[at] for at in ((2, 2), (32, 32), (96, 64))] == [0, 1, 2]
    assert cv2.connectedComponents(patch.cores[:55, :110].astype(np.uint8))[0] == 3
    with pytest.raises(SegmenterError, match="marked complete"):
        split_examples([changed(example, "a", complete=())], 0)


def test_a_patient_is_held_out_whole_unless_theirs_is_the_only_example_of_a_class(example):
    red = tuple(example.outlines.of("red"))
    common = [replace(changed(example, f"{p}{n}", objects=red), patient=p) for p in "ab" for n in (1, 2)]
    held_out = {tuple(e.name for e in split_examples([example, *common], seed)[1]) for seed in range(12)}
    assert held_out == {("a1", "a2"), ("b1", "b2")}


def test_a_segmenter_learns_and_is_the_same_once_saved(example, tmp_path):
    settings = Settings(patch_px=64, batch=2, steps=30)
    segmenter = train_segmenter([example, changed(example, "other")], None, settings, CPU)
    assert all(result.dice > 0.7 for result in segmenter.card.scores.values()), segmenter.card.scores
    save_segmenter(segmenter, path := tmp_path / "segmenter.safetensors")
    loaded, pixels = load_segmenter(path, CPU), example.slide.overview(64, 64)
    assert loaded.card == segmenter.card
    np.testing.assert_array_equal(loaded.predict(pixels)[0], segmenter.predict(pixels)[0])
    path.write_bytes(path.read_bytes()[:100_000])
    with pytest.raises(SegmenterError, match="damaged"):
        read_card(path)


def test_training_goes_on_where_it_was_stopped(example, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_CHECKPOINT_STEPS", 2)
    arguments, reported = ([example], None, Settings(patch_px=64, batch=2, steps=3), CPU), []

    def stop_late(done):
        if done > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train_segmenter(*arguments, stop_late, tmp_path / "checkpoint")
    resumed = train_segmenter(*arguments, reported.append, tmp_path / "checkpoint")
    assert reported[0] > 0.5
    assert "accuracy is unknown" in resumed.card.notes[0]
    torch.testing.assert_close(resumed.network.state_dict(), train_segmenter(*arguments).network.state_dict())
