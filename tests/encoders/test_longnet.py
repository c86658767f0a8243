import math

import numpy as np
import pytest
import torch
from torch.nn import functional

from slidesage.encoders import longnet
from slidesage.encoders.catalogue import GIGAPATH_SLIDE
from slidesage.errors import EncoderError
from tests.encoders import layouts
from tests.encoders.references import dense, normed, sub_ln_layer

CPU = torch.device("cpu")
BRANCHES = ((1024, 1), (5792, 2), (32768, 4), (185363, 8), (1048576, 16))


def with_real_padding(q, k, v, branches=BRANCHES):
    """Dilated attention step by step, [16, tokens, width]: pad with zeros, attend in each branch, and then mix."""
    tokens = q.shape[1]
    outputs, masses = torch.zeros(len(branches), *q.shape), torch.full((len(branches), 16, tokens), -1e8)
    for branch, (longest, dilation) in enumerate(branches):
        length = min(longest, tokens)
        for start in range(0, tokens, length):
            for head in range(16):
                places = torch.arange(head // (16 // dilation), math.ceil(length / dilation) * dilation, dilation)
                real = start + places[(places < length) & (start + places < tokens)]
                keys, values = (functional.pad(x[head, real], (0, 0, 0, len(places) - len(real))) for x in (k, v))
                scores = q[head, real] @ keys.T / q.shape[2] ** 0.5
                outputs[branch, head, real], masses[branch, head, real] = (
                    scores.softmax(1) @ values,
                    scores.logsumexp(1),
                )
    return (masses.softmax(0)[..., None] * outputs).sum(0)


@pytest.fixture
def two_layers(tmp_path, monkeypatch):
    monkeypatch.setattr(longnet, "DEPTH", 2)
    tensors = layouts.random_tensors(layouts.longnet(2))
    torch.save({"model": tensors}, tmp_path / "slide_encoder.pth")
    return tensors


@pytest.mark.parametrize("tokens", [2, 15, 64, 101])
def test_dilated_attention_counts_its_padding(tokens, monkeypatch):
    monkeypatch.setattr(longnet, "_SCORES_AT_ONCE", 500)
    branches = (8, 1), (13, 2), (32, 4), (45, 8), (128, 16)
    q, k, v = torch.randn(3, 1, 16, tokens, 48, generator=torch.Generator().manual_seed(0))

    attended = longnet.dilated_attention(q, k, v, branches)

    assert torch.allclose(attended[0], with_real_padding(q[0], k[0], v[0], branches), atol=1e-5)


def test_a_slide_gives_the_mean_of_its_last_layer_in_any_order_and_at_any_scale(two_layers, tmp_path):
    random = np.random.default_rng(0)
    y, x = np.nonzero(random.random((12, 9)) < 0.7)
    features, corners = random.standard_normal((len(x), 1536), np.float32), np.stack([x, y], axis=1)
    w = 10000 ** (-np.arange(192) / 192)
    places = np.hstack([wave(np.outer(step, w)) for step in (y, x) for wave in (np.sin, np.cos)])
    tokens = dense(torch.from_numpy(features), two_layers, "patch_embed.proj") + torch.from_numpy(places).float()
    tokens = torch.cat([two_layers["cls_token"][0], tokens])
    for number in range(2):
        tokens = sub_ln_layer(tokens, two_layers, f"encoder.layers.{number}", "", with_real_padding)
    expected = normed(tokens[1:].mean(0), two_layers, "norm", 1e-6).numpy()
    network, order, shares = longnet.load_slide_encoder(tmp_path, CPU), random.permutation(len(x)), []

    assert network.embed(features, corners * 256, 256, shares.append) == pytest.approx(expected, abs=1e-5)
    assert network.embed(features[order], corners[order] * 512 + 7, 512) == pytest.approx(expected, abs=1e-5)
    assert shares == [0, 0.5]
    assert network.branches == BRANCHES


def test_other_features_and_other_files_are_refused(two_layers, tmp_path, monkeypatch):
    network = longnet.load_slide_encoder(tmp_path, CPU)
    with pytest.raises(EncoderError, match="1024 wide"):
        network.embed(np.zeros((3, 1024)), np.zeros((3, 2), int), 256)
    with pytest.raises(EncoderError, match="at least one patch"):
        network.embed(np.zeros((0, 1536)), np.zeros((0, 2), int), 256)

    monkeypatch.setattr(longnet, "DEPTH", 3)
    with pytest.raises(EncoderError, match="20 tensors missing"):
        longnet.load_slide_encoder(tmp_path, CPU)


def test_it_has_the_published_size():
    with torch.device("meta"):
        tensors = longnet.LongNet(longnet.DEPTH).state_dict()

    assert {name: one.shape for name, one in tensors.items()} == layouts.longnet(12)
    assert (len(tensors), sum(one.numel() for one in tensors.values())) == (247, GIGAPATH_SLIDE.parameters)
    assert GIGAPATH_SLIDE.parameters == 86_330_880
