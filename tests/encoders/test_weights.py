import hashlib
import subprocess
import sys
import traceback
from dataclasses import replace

import pytest

from slidesage.encoders.catalogue import CATALOGUE, GIGAPATH_SLIDE, HEST_SEGMENTER
from slidesage.encoders.weights import check_available, fetch, installed_at
from slidesage.errors import EncoderError
from tests.encoders.mock_hub import TOKEN, TOKEN_WITHOUT_ACCESS

MUSK = CATALOGUE["musk"]
FILES = {"model.safetensors": b"w" * 90_000, "tokenizer.spm": b"t" * 10_000}


@pytest.fixture
def conch(hub):
    (pinned,) = CATALOGUE["conch"].pinned
    hub.repositories["MahmoodLab/CONCH"] = {"pytorch_model.bin": b"weights"}
    hub.elsewhere["/tokenizer"] = b"tokens"
    mocked = replace(pinned, url=f"{hub.url}/tokenizer", sha256=hashlib.sha256(b"tokens").hexdigest())
    return replace(CATALOGUE["conch"], pinned=(mocked,))


def test_a_download_reports_its_bytes_and_happens_once(hub, tmp_path):
    hub.repositories[MUSK.hub_id], shares = FILES, []
    check_available(MUSK, tmp_path)
    assert installed_at(MUSK, tmp_path) is None
    assert not [path for method, path, _ in hub.requests if method == "GET" and "/resolve/" in path]

    folder = fetch(MUSK, tmp_path, progress=shares.append)

    assert {name: (folder / name).read_bytes() for name in MUSK.files} == FILES
    assert sorted(set(shares)) == pytest.approx([tenth / 10 for tenth in range(11)])
    assert shares == sorted(shares)
    hub.go_offline()
    assert fetch(MUSK, tmp_path) == installed_at(MUSK, tmp_path) == folder


@pytest.mark.parametrize("error", [RuntimeError, OSError, KeyboardInterrupt])
def test_a_callback_that_raises_cancels_the_download(hub, tmp_path, error):
    hub.repositories[MUSK.hub_id] = FILES

    def cancel(done):
        if done > 0.3:
            raise error("cancelled")

    with pytest.raises(error, match="cancelled"):
        fetch(MUSK, tmp_path, progress=cancel)

    assert installed_at(MUSK, tmp_path) is None
    assert not list(tmp_path.rglob("*.incomplete"))
    assert fetch(MUSK, tmp_path)


@pytest.mark.parametrize("ask", [check_available, fetch])
@pytest.mark.parametrize(
    ("state", "token", "message"),
    [
        ("gated", None, "is gated. Ask for access at huggingface.co/xiangjx/musk"),
        ("gated", TOKEN_WITHOUT_ACCESS, "the token has no access"),
        ("gated", "hf_revoked", "does not accept the token"),
        ("gated", "hf_pasted\nbadly", "Copy the token again"),
        ("offline", TOKEN, "cannot be reached"),
        ("no repository", TOKEN, "has no public model xiangjx/musk"),
        ("no file", TOKEN, "has no file tokenizer.spm"),
    ],
)
def test_each_obstacle_has_its_own_message_and_none_shows_the_token(hub, tmp_path, ask, state, token, message):
    if state != "no repository":
        hub.repositories[MUSK.hub_id] = {"model.safetensors": b""} if state == "no file" else FILES
    hub.gated.add(MUSK.hub_id)
    if state == "offline":
        hub.go_offline()

    with pytest.raises(EncoderError, match=message) as raised:
        ask(MUSK, tmp_path, token)

    assert f"into {tmp_path / 'musk'}" in str(raised.value)
    assert not token or token.split()[0] not in "".join(traceback.format_exception(raised.value))


def test_a_token_opens_a_gated_model_and_goes_to_no_other_site(hub, conch, tmp_path):
    hub.gated.add(conch.hub_id)

    folder = fetch(conch, tmp_path, TOKEN)

    assert [(folder / name).read_bytes() for name in conch.files] == [b"weights", b"tokens"]
    assert installed_at(conch, tmp_path) == folder
    assert {token for _, path, token in hub.requests if path == "/tokenizer"} == {""}


def test_weights_copied_by_hand_get_only_their_tokenizer(hub, conch, tmp_path):
    hub.repositories.clear()
    (tmp_path / "conch").mkdir()
    (tmp_path / "conch" / "pytorch_model.bin").write_bytes(b"copied")

    check_available(conch, tmp_path)

    assert fetch(conch, tmp_path) == installed_at(conch, tmp_path) == tmp_path / "conch"


def test_a_tokenizer_that_is_wrong_or_absent_stops_before_the_weights(hub, conch, tmp_path):
    hub.elsewhere["/tokenizer"] = b"<html>Sign in to this network</html>"
    with pytest.raises(EncoderError, match="wrong file"):
        fetch(conch, tmp_path)

    hub.elsewhere.clear()
    with pytest.raises(EncoderError, match=r"uncased\.json cannot be had from"):
        check_available(conch, tmp_path)
    assert not list(tmp_path.rglob("pytorch_model.bin"))


@pytest.mark.parametrize("model", [GIGAPATH_SLIDE, HEST_SEGMENTER], ids=lambda model: model.name)
def test_models_that_are_not_encoders_are_fetched_alike(hub, tmp_path, model):
    hub.repositories[model.hub_id] = {model.files[0]: b"weights"}

    assert (fetch(model, tmp_path) / model.files[0]).read_bytes() == b"weights"


def test_hf_endpoint_is_obeyed_and_torch_stays_unloaded(hub, tmp_path, monkeypatch):
    hub.repositories["lab/net"] = {
        "config.json": b'{"architecture": "x", "num_features": 8}',
        "model.safetensors": b"w",
    }
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    program = """
import pathlib, sys
from slidesage.encoders import folders, weights
weights.fetch(folders.find_encoder("lab/net"), pathlib.Path("models"))
assert not {"torch", "timm", "open_clip", "transformers"} & set(sys.modules)
"""

    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)

    assert list(tmp_path.rglob("model.safetensors"))
