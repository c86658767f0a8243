"""Models that are in no catalogue, saved by their own libraries."""

import json
import shutil

import numpy as np
import pytest
import timm
import torch
import transformers
from huggingface_hub import constants
from timm.models._hub import save_for_hf

from slidesage.encoders.catalogue import CATALOGUE
from slidesage.encoders.folders import find_encoder
from slidesage.encoders.towers import load_image_tower, load_text_tower
from slidesage.encoders.weights import fetch, installed_at
from slidesage.errors import EncoderError
from tests.encoders.layouts import WRITERS, write_encoder
from tests.encoders.mock_hub import TOKEN

CPU = torch.device("cpu")
SMALL = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
VISION = SMALL | {"image_size": 64, "patch_size": 16}
PREPROCESSOR = {"size": {"height": 64, "width": 64}, "image_mean": [0.4] * 3, "image_std": [0.2] * 3, "resample": 2}


def saved(model, folder):
    model.eval().save_pretrained(folder)
    (folder / "preprocessor_config.json").write_text(json.dumps(PREPROCESSOR))
    return model


def small_clip(folder):
    config = transformers.CLIPConfig(text_config=SMALL, vision_config=VISION, projection_dim=24)
    model = saved(transformers.CLIPModel(config), folder)
    for file in ("vocab.json", "merges.txt"):
        WRITERS[file](folder / file)
    return model


def assert_embeds_as(spec, folder, network, mean=0.4, std=0.2):
    side = spec.preprocessing.input_px
    patches = np.random.default_rng(0).integers(0, 256, (2, side, side, 3), np.uint8)
    pixels = (torch.from_numpy(patches).permute(0, 3, 1, 2) / 255 - torch.tensor(mean)) / torch.tensor(std)
    assert load_image_tower(spec, folder, CPU)(patches) == pytest.approx(network(pixels).detach().numpy(), abs=1e-4)
    assert spec.trained_on_histology is None


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("test_vit", {"depth": 1}), ("test_resnet", {}), ("swin_tiny_patch4_window7_224", {"depths": [1, 1, 1, 1]})],
)
def test_a_timm_folder(tmp_path, name, arguments):
    model = timm.create_model(name, **arguments).eval()
    save_for_hf(model, tmp_path, model_args=arguments, safe_serialization=True)
    model.reset_classifier(0)
    mean, std = (np.float32(model.pretrained_cfg[key]).reshape(3, 1, 1) for key in ("mean", "std"))

    assert_embeds_as(find_encoder(str(tmp_path)), tmp_path, model, mean, std)


def test_a_timm_model_that_widens_after_pooling_gives_the_width_it_declares(tmp_path):
    save_for_hf(timm.create_model("mobilenetv3_small_050"), tmp_path, safe_serialization=False)
    spec = find_encoder(str(tmp_path))

    assert load_image_tower(spec, tmp_path, CPU)(np.zeros((1, 256, 256, 3), np.uint8)).shape == (1, spec.dimensions)


def test_a_transformers_classifier_gives_its_class_token(tmp_path):
    model = saved(transformers.ViTForImageClassification(transformers.ViTConfig(**VISION)), tmp_path)
    spec = find_encoder(str(tmp_path))

    assert_embeds_as(spec, tmp_path, lambda pixels: model.vit(pixels).last_hidden_state[:, 0])
    assert spec.preprocessing.interpolation == "bilinear"
    with pytest.raises(EncoderError, match="does not read text"):
        load_text_tower(spec, tmp_path, CPU)


def test_a_convolutional_transformers_model_gives_its_pooled_output(tmp_path):
    config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])
    model = saved(transformers.ResNetForImageClassification(config), tmp_path)

    assert_embeds_as(
        find_encoder(str(tmp_path)), tmp_path, lambda pixels: model.resnet(pixels).pooler_output.flatten(1)
    )


def test_a_hub_id_is_looked_up_once_and_its_weights_only_when_fetched(hub, tmp_path):
    model = small_clip(tmp_path / "clip")
    hub.publish("lab/clip", tmp_path / "clip")
    hub.gated.add("lab/clip")
    with pytest.raises(EncoderError, match="gated"):
        find_encoder("lab/clip")

    spec = find_encoder("lab/clip", TOKEN)

    asked = len(hub.requests)
    assert find_encoder("lab/clip") == spec
    assert len(hub.requests) == asked
    assert (spec.name, spec.dimensions, spec.reads_text) == ("lab/clip", 24, True)
    assert installed_at(spec, tmp_path) is None
    folder = fetch(spec, tmp_path, TOKEN)
    assert_embeds_as(spec, folder, lambda pixels: model.get_image_features(pixels).pooler_output)
    assert load_text_tower(spec, folder, CPU)(["necrosis.", "fat"]).shape == (2, 24)

    hub.go_offline()
    shutil.rmtree(constants.HF_ASSETS_CACHE)
    assert find_encoder("lab/clip") == spec, "from the hub's own cache"

    shutil.rmtree(constants.HF_ASSETS_CACHE)
    (folder / spec.files[0]).unlink()
    with pytest.raises(EncoderError, match="cannot be reached"):
        find_encoder("lab/clip")


def test_an_open_clip_folder_may_describe_its_own_text_tower(tmp_path):
    write_encoder("biomedclip", tmp_path)
    known = load_text_tower(CATALOGUE["biomedclip"], tmp_path, CPU)(["necrosis."])
    config = tmp_path / "open_clip_config.json"
    config.write_text(config.read_text().replace("microsoft/BiomedNLP", "lab/Own"))
    (tmp_path / "text_config.json").write_text('{"model_type": "bert"}')

    assert load_text_tower(find_encoder(str(tmp_path)), tmp_path, CPU)(["necrosis."]) == pytest.approx(known)


def test_the_hub_id_of_a_catalogue_encoder_gives_that_encoder(hub):
    assert find_encoder("MahmoodLab/UNI2-h") is CATALOGUE["uni2-h"]
    assert not hub.requests


@pytest.mark.parametrize(
    ("name", "message"),
    [("conc", "Choose one of"), ("/no/such", "Choose one of"), ("../up", "Choose one of"), ("a/b", "no folder 'a/b'")],
)
def test_an_unknown_name_is_explained(hub, name, message):
    with pytest.raises(EncoderError, match=message):
        find_encoder(name)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (None, "needs open_clip_config.json or config.json"),
        ("{", "not valid"),
        ("{}", "not valid"),
        ('{"model_type": "bert", "hidden_size": 8}', "neither a vision model nor CLIP"),
        ('{"model_type": "own", "auto_map": {"AutoModel": "own.Model"}}', "code of its own"),
        ('{"model_type": "clip"}', "no tokenizer"),
    ],
)
def test_a_folder_that_cannot_be_used_is_explained(tmp_path, config, message):
    (tmp_path / "model.safetensors").touch()
    if config:
        (tmp_path / "config.json").write_text(config)

    with pytest.raises(EncoderError, match=message):
        find_encoder(str(tmp_path))


def test_a_tokenizer_of_another_size_is_refused(tmp_path):
    small_clip(tmp_path)
    (tmp_path / "vocab.json").write_text('{"a": 0, "<|startoftext|>": 1, "<|endoftext|>": 2}')

    with pytest.raises(EncoderError, match="the tokenizer has 3 tokens"):
        load_text_tower(find_encoder(str(tmp_path)), tmp_path, CPU)
