"""What becomes of corrections when the outlines under them are predicted again."""

import shapely

from slidesage.outlines.corrections import Corrections, corrected
from slidesage.outlines.shapes import Outline, Outlines
from slidesage.segmentation.examples import Example, split_examples


def box(name, x, side=100, label="tubules", predicted=True):
    return Outline(name, label, shapely.box(x, 0, x + side, side), predicted)


def after(objects, **corrections):
    return corrected(Outlines(("tubules",), tuple(objects)), Corrections(**corrections))


def names(outlines):
    return [outline.name for outline in outlines.objects]


def test_a_correction_follows_its_structure_and_not_its_name():
    made = {
        "rejected": (box("rejected", 0),),
        "replaced": (box("", 200),),
        "drawn": (box("redrawn", 200, 40, "arteries", predicted=False),),
    }
    assert names(after([box("#1", 0), box("#2", 200), box("#3", 400)], **made)) == ["#3", "redrawn"]
    again = after([box("#1", 404), box("#2", 5), box("#3", 195)], **made)
    assert names(again) == ["#1", "redrawn"]
    assert "arteries" in again.classes
    assert not again.notes


def test_a_rejection_takes_no_other_structure_and_says_when_it_finds_none():
    neighbour, inside, other_class = box("neighbour", 60), box("inside", 10, 30), box("artery", 5, label="arteries")
    found = after([neighbour, inside, other_class], rejected=(box("rejected", 0),))
    assert names(found) == ["neighbour", "inside", "artery"]
    assert "Rejected earlier" in found.notes[0]

    tuft, capsule = box("tuft", 0, 90, predicted=False), box("capsule", 0, predicted=False)
    assert names(after([tuft, capsule], rejected=(tuft,))) == ["capsule"]


def test_what_was_drawn_stays_and_nothing_under_it_counts_twice():
    drawn = (box("drawn", 0, predicted=False),)
    assert names(after([], drawn=drawn, replaced=(box("", 0),))) == ["drawn"]
    pieces, imported = [box("half", 0, 48), box("other half", 50, 48)], box("nested", 20, 20, predicted=False)
    assert names(after([*pieces, imported, box("touching", 90)], drawn=drawn)) == ["nested", "touching", "drawn"]


def test_a_complete_region_holds_no_prediction():
    objects = [box("in", 0), box("given", 100, predicted=False), box("out", 400)]
    assert names(after(objects, complete=(shapely.box(0, 0, 300, 300),))) == ["given", "out"]


def test_corrections_are_trained_on_and_never_used_as_a_test():
    inside, outside, region = box("a", 0), box("b", 500), (shapely.box(0, 0, 200, 200),)

    def example(name, complete, checked=()):
        return Example(name, None, 0.5, Outlines(("tubules",), (inside, outside), complete), checked=checked)

    examples = [
        example("plain", region),
        example("both", region, (outside.shape,)),
        example("alone", (), (inside.shape,)),
    ]
    assert [[one.name for one in example.within] for example in examples] == [["a"], ["a", "b"], ["a"]]
    assert examples[1].known.area == 200**2 + 100**2
    for seed in range(5):
        assert [one.name for one in split_examples(examples, seed)[1]] == ["plain"]
    assert split_examples(examples[1:], 0)[1] == []
