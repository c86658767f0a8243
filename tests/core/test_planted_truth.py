"""200 patients built from real tiles, whose hazard follows their shares of debris and of lymphocytes."""

from pathlib import Path

import numpy as np
import pytest
import torch

from slidesage.arrays import unit
from slidesage.concepts.attended import attend, joined
from slidesage.concepts.dictionary import TEMPLATES
from slidesage.concepts.directions import example_direction, prompt_vectors, text_direction
from slidesage.concepts.examples import find_examples, read_example
from slidesage.concepts.missing import missing_clusters
from slidesage.concepts.profile import concept_profile
from slidesage.concepts.structure import Ridge
from slidesage.encoders.folders import find_encoder
from slidesage.encoders.towers import load_image_tower, load_text_tower
from slidesage.encoders.weights import fetch
from slidesage.mil.predictions import predict_by_fold
from slidesage.mil.protocol import QUICK, assign_folds
from slidesage.mil.sweep import sweep
from slidesage.outcomes.concordance import survival_performance
from slidesage.simulation.planted import plant

KINDS = ["debris", "lymphocytes", "mucosa", "stroma", "tumour"]
SEEDS = (0, 1, 2)
EXAMPLES = 20
CPU = torch.device("cpu")


def embed_tiles(data, spec, folder):
    """For each kind, the vectors of its tiles, shuffled so that the first few come from several slides."""
    tower, files = load_image_tower(spec, folder, CPU), find_examples(data / "tiles")
    vectors = []
    for kind in KINDS:
        pixels = np.random.default_rng(0).permutation([read_example(path, path.name) for path in files[kind]])
        vectors.append(np.concatenate([tower(batch) for batch in np.array_split(pixels, 25)]))
    return vectors


@pytest.fixture(scope="module", params=["examples", "text"])
def space(request, data):
    """The tiles that bags are drawn from, and how to get the directions of the first three kinds."""
    if request.param == "examples":
        spec = find_encoder("resnet18")
        vectors = embed_tiles(data, spec, fetch(spec, Path("none")))
        means = np.stack([unit(kind[:EXAMPLES]).mean(axis=0) for kind in vectors[:3]])
        return [kind[EXAMPLES:] for kind in vectors], lambda attended: example_direction(means, attended.background)
    folder = request.getfixturevalue("tiny_clip")
    spec = find_encoder(str(folder))
    tower = load_text_tower(spec, folder, CPU)
    directions = np.stack([text_direction(prompt_vectors(kind, TEMPLATES, tower)) for kind in KINDS[:3]])
    return embed_tiles(data, spec, folder), lambda _: directions


def analyse(space, seed, adverse, favourable):
    vectors, directions = space
    random = np.random.default_rng(seed)
    planted = plant(200, 64, len(KINDS), adverse, favourable, random)
    bags = [np.stack([random.choice(vectors[kind]) for kind in kinds]) for kinds in planted.kinds]
    fold = assign_folds(planted.survival, seed)
    models = sweep(bags, planted.survival, fold, QUICK, seed=seed).models
    predicted = predict_by_fold([model.predict for model in models], fold, bags)
    score, attended = predicted.outputs[:, 0], joined(list(map(attend, range(200), bags, predicted.attention)))
    scores = attended.concept_scores(directions(attended))
    profile = concept_profile(KINDS[:2], scores[:, :2], score, fold, seed)

    def without(left_out):
        """How much is then unexplained, and the kind's share of the first missing cluster."""
        known, kinds = scores[:, [1 - left_out, 2]], planted.kinds[attended.top.patient, attended.top.row]
        clusters = missing_clusters(attended, known, score, fold, seed)
        share = np.mean(kinds[clusters[0].members] == left_out) if clusters else 0
        return 1 - Ridge(known, score, fold).explained(), share

    c_index = survival_performance(planted.survival, score, fold).mean
    return (c_index, *(row.r for row in profile)), (without(0), without(1))


@pytest.mark.parametrize(("adverse", "favourable"), [(0, 1), (1, 0)], ids=["as planted", "reversed"])
def test_the_planted_effect_is_found_with_the_right_signs(space, adverse, favourable):
    found, left_out = zip(*(analyse(space, seed, adverse, favourable) for seed in SEEDS), strict=True)
    (c_index, *r), (unexplained, shares) = np.mean(found, axis=0), np.concatenate(left_out).T
    print(f"C-index {c_index:.3f}, debris r {r[0]:+.2f}, lymphocytes r {r[1]:+.2f}")
    print(f"With a kind left out: unexplained {unexplained.round(2)}, its share of the first cluster {shares.round(2)}")
    assert c_index >= 0.68
    assert r[adverse] <= -0.5
    assert r[favourable] >= 0.5
    # Attention is shared out, so one kind's score often tells the other's, and then little is missing.
    assert (unexplained > 0.15).any()
    assert np.median(shares[unexplained > 0.15]) > 0.7
