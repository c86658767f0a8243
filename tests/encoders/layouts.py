"""The files of each encoder as its makers publish them, with random weights and any number of layers.

Names and shapes are written out, and never asked of the modules under test.
"""

import io
import json
import math
import string
from dataclasses import replace

import sentencepiece
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from slidesage.encoders.catalogue import CATALOGUE

WORDS = ["necrosis", "an", "image", "of", "lymphocytes", "h", "&", "e", "."]
CONCH_TOKENIZER = "conch_byte_level_bpe_uncased.json"


def linear(name, outputs, inputs):
    return {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}


def norm(name, width):
    return {f"{name}.weight": (width,), f"{name}.bias": (width,)}


def prefixed(prefix, shapes):
    return {prefix + name: shape for name, shape in shapes.items()}


def stacked(prefix, depth, layer):
    return {f"{prefix}.{number}.{name}": shape for number in range(depth) for name, shape in layer.items()}


def convolution(name, width, patch):
    return {f"{name}.weight": (width, 3, patch, patch), f"{name}.bias": (width,)}


def timm_vit(depth, width, patch, positions, swiglu=None, registers=0, scale="gamma"):
    hidden, halved = (swiglu, swiglu // 2) if swiglu else (4 * width, 4 * width)
    layer = norm("norm1", width) | linear("attn.qkv", 3 * width, width) | linear("attn.proj", width, width)
    layer |= norm("norm2", width) | linear("mlp.fc1", hidden, width) | linear("mlp.fc2", width, halved)
    layer |= {f"ls1.{scale}": (width,), f"ls2.{scale}": (width,)} if scale else {}
    shapes = {"cls_token": (1, 1, width), "pos_embed": (1, positions, width)}
    shapes |= {"reg_token": (1, registers, width)} if registers else {}
    return (
        shapes | convolution("patch_embed.proj", width, patch) | stacked("blocks", depth, layer) | norm("norm", width)
    )


def resblocks(depth, width):
    layer = norm("ln_1", width) | {"attn.in_proj_weight": (3 * width, width), "attn.in_proj_bias": (3 * width,)}
    layer |= linear("attn.out_proj", width, width) | norm("ln_2", width)
    layer |= linear("mlp.c_fc", 4 * width, width) | linear("mlp.c_proj", width, 4 * width)
    return stacked("transformer.resblocks", depth, layer)


def bert(depth):
    layer = linear("attention.output.dense", 768, 768) | norm("attention.output.LayerNorm", 768)
    for name in ("query", "key", "value"):
        layer |= linear(f"attention.self.{name}", 768, 768)
    layer |= linear("intermediate.dense", 3072, 768) | linear("output.dense", 768, 3072) | norm("output.LayerNorm", 768)
    rows = {"word": 30522, "position": 512, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (count, 768) for name, count in rows.items()}
    return shapes | norm("embeddings.LayerNorm", 768) | stacked("encoder.layer", depth, layer)


def sub_ln_encoder(depth, width, letter=""):
    layer = norm(f"self_attn_layer_norm{letter}", width) | norm(f"final_layer_norm{letter}", width)
    for name in ("q_proj", "k_proj", "v_proj", "out_proj"):
        layer |= linear(f"self_attn.{name}{letter}", width, width)
    layer |= norm(f"self_attn.inner_attn_ln{letter}", width) | norm(f"ffn{letter}.ffn_layernorm", 4 * width)
    layer |= linear(f"ffn{letter}.fc1", 4 * width, width) | linear(f"ffn{letter}.fc2", width, 4 * width)
    return stacked("encoder.layers", depth, layer) | norm(f"encoder.layer_norm{letter}", width)


def conch(depth):
    contrast = {"query": (1, 512), "attn.q_proj_weight": (512, 512), "attn.in_proj_bias": (1536,)}
    contrast |= {"attn.k_proj_weight": (512, 768), "attn.v_proj_weight": (512, 768)}
    contrast |= norm("ln_q", 512) | norm("ln_k", 768) | linear("attn.out_proj", 512, 512)
    caption = {"query": (256, 768), "attn.in_proj_weight": (2304, 768), "attn.in_proj_bias": (2304,)}
    caption |= norm("ln_q", 768) | norm("ln_k", 768) | linear("attn.out_proj", 768, 768)
    visual = prefixed("trunk.", timm_vit(depth, 768, 16, 785, scale=None)) | {"proj_contrast": (512, 512)}
    visual |= prefixed("attn_pool_contrast.", contrast) | norm("ln_contrast", 512)
    visual |= prefixed("attn_pool_caption.", caption) | norm("ln_caption", 768)
    text = {"token_embedding.weight": (32007, 768), "positional_embedding": (128, 768), "cls_emb": (768,)}
    text |= resblocks(depth, 768) | norm("ln_final", 768) | {"text_projection": (768, 512)}
    return {"logit_scale": ()} | prefixed("visual.", visual) | prefixed("text.", text)


def musk(depth):
    beit = {"vision_embed.cls_token": (1, 1, 1024), "vision_embed.mask_token": (1, 1, 1024)}
    beit |= convolution("vision_embed.proj", 1024, 16) | {"text_embed.weight": (64010, 1024)}
    beit |= {"encoder.embed_positions.A.weight": (579, 1024), "encoder.embed_positions.B.weight": (1024, 1024)}
    beit |= sub_ln_encoder(depth, 1024, ".A") | sub_ln_encoder(depth, 1024, ".B")
    heads = {"vision_head.weight": (1024, 1024), "language_head.weight": (1024, 1024), "logit_scale": ()}
    return prefixed("beit3.", beit) | heads


def keep(depth):
    shapes = prefixed("visual.", timm_vit(depth, 1024, 16, 197, scale="weight")) | {"logit_scale": ()}
    shapes |= linear("visual_head.0", 768, 1024) | linear("visual_head.2", 768, 768)
    return shapes | prefixed("text.", bert(depth) | linear("pooler.dense", 768, 768))


def quiltnet(depth):
    visual = {"class_embedding": (768,), "positional_embedding": (50, 768), "conv1.weight": (768, 3, 32, 32)}
    visual |= norm("ln_pre", 768) | resblocks(depth, 768) | norm("ln_post", 768) | {"proj": (768, 512)}
    text = {"token_embedding.weight": (49408, 512), "positional_embedding": (77, 512), "text_projection": (512, 512)}
    return prefixed("visual.", visual) | text | resblocks(depth, 512) | norm("ln_final", 512) | {"logit_scale": ()}


def biomedclip(depth):
    shapes = prefixed("visual.trunk.", timm_vit(depth, 768, 16, 197, scale=None))
    shapes |= {"visual.head.proj.weight": (512, 768), "logit_scale": ()}
    shapes |= {"text.proj.0.weight": (640, 768), "text.proj.2.weight": (512, 640)}
    return shapes | prefixed("text.transformer.", bert(depth) | {"embeddings.position_ids": (1, 512)})


def plip(depth):
    def encoder(width):
        layer = norm("layer_norm1", width) | norm("layer_norm2", width)
        for name in ("q_proj", "k_proj", "v_proj", "out_proj"):
            layer |= linear(f"self_attn.{name}", width, width)
        layer |= linear("mlp.fc1", 4 * width, width) | linear("mlp.fc2", width, 4 * width)
        return stacked("encoder.layers", depth, layer)

    vision = {"class_embedding": (768,), "patch_embedding.weight": (768, 3, 32, 32), "position_ids": (1, 50)}
    vision = prefixed("embeddings.", vision | {"position_embedding.weight": (50, 768)})
    vision |= norm("pre_layrnorm", 768) | encoder(768) | norm("post_layernorm", 768)
    text = {"token_embedding.weight": (49408, 512), "position_embedding.weight": (77, 512), "position_ids": (1, 77)}
    text = prefixed("embeddings.", text) | encoder(512) | norm("final_layer_norm", 512)
    heads = {"visual_projection.weight": (512, 768), "text_projection.weight": (512, 512), "logit_scale": ()}
    return prefixed("vision_model.", vision) | prefixed("text_model.", text) | heads


def dinov2(depth, width, patch, positions, swiglu=False):
    layer = norm("norm1", width) | norm("norm2", width) | linear("attention.output.dense", width, width)
    for name in ("query", "key", "value"):
        layer |= linear(f"attention.attention.{name}", width, width)
    layer |= {"layer_scale1.lambda1": (width,), "layer_scale2.lambda1": (width,)}
    if swiglu:
        layer |= linear("mlp.weights_in", 8192, width) | linear("mlp.weights_out", width, 4096)
    else:
        layer |= linear("mlp.fc1", 4 * width, width) | linear("mlp.fc2", width, 4 * width)
    embeddings = {"cls_token": (1, 1, width), "mask_token": (1, width), "position_embeddings": (1, positions, width)}
    embeddings |= convolution("patch_embeddings.projection", width, patch)
    return prefixed("embeddings.", embeddings) | stacked("encoder.layer", depth, layer) | norm("layernorm", width)


def batch_norm(name, width):
    statistics = {"running_mean": (width,), "running_var": (width,), "num_batches_tracked": ()}
    return norm(name, width) | prefixed(f"{name}.", statistics)


def resnet18(depth):
    shapes, inputs = {"conv1.weight": (64, 3, 7, 7)} | batch_norm("bn1", 64) | linear("fc", 1000, 512), 64
    for stage, width in enumerate((64, 128, 256, 512), 1):
        for number in range(depth):
            block = {"conv1.weight": (width, inputs, 3, 3), "conv2.weight": (width, width, 3, 3)}
            block |= batch_norm("bn1", width) | batch_norm("bn2", width)
            if inputs != width:
                block |= {"downsample.0.weight": (width, inputs, 1, 1)} | batch_norm("downsample.1", width)
            shapes, inputs = shapes | prefixed(f"layer{stage}.{number}.", block), width
    return shapes


def longnet(depth):
    shapes = {"cls_token": (1, 1, 768)} | linear("patch_embed.proj", 768, 1536)
    return shapes | sub_ln_encoder(depth, 768) | norm("norm", 768)


SHAPES = {
    "keep": keep,
    "conch": conch,
    "musk": musk,
    "quiltnet": quiltnet,
    "plip": plip,
    "biomedclip": biomedclip,
    "uni": lambda depth: timm_vit(depth, 1024, 16, 197),
    "uni2-h": lambda depth: timm_vit(depth, 1536, 14, 256, swiglu=8192, registers=8),
    "gigapath": lambda depth: timm_vit(depth, 1536, 16, 197, swiglu=8192),
    "virchow2": lambda depth: timm_vit(depth, 1280, 14, 261, swiglu=6832, registers=4),
    "h-optimus-0": lambda depth: timm_vit(depth, 1536, 14, 256, swiglu=8192, registers=4),
    "h-optimus-1": lambda depth: timm_vit(depth, 1536, 14, 256, swiglu=8192, registers=4),
    "phikon-v2": lambda depth: dinov2(depth, 1024, 16, 197),
    "midnight": lambda depth: dinov2(depth, 1536, 14, 1370, swiglu=True),
    "dinov2-small": lambda depth: dinov2(depth, 384, 14, 1370),
    "resnet18": resnet18,
}


def configuration(name, depth):
    def dino(width, heads, patch, side, **more):
        shape = {"hidden_size": width, "num_attention_heads": heads, "patch_size": patch, "image_size": side}
        return {"model_type": "dinov2", "num_hidden_layers": depth, **shape, **more}

    layers = {"num_hidden_layers": depth}
    pubmed = "microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract"
    return {
        "keep": {"model_type": "keep", "auto_map": {"AutoModel": "modeling_keep.KEEPModel"}, "text_config": layers},
        "plip": {"model_type": "clip", "text_config": layers | {"eos_token_id": 2}, "vision_config": layers},
        "quiltnet": {
            "model_cfg": {
                "embed_dim": 512,
                "vision_cfg": {"image_size": 224, "layers": depth, "width": 768, "patch_size": 32},
                "text_cfg": {"context_length": 77, "vocab_size": 49408, "width": 512, "heads": 8, "layers": depth},
            }
        },
        "biomedclip": {
            "model_cfg": {
                "embed_dim": 512,
                "vision_cfg": {"timm_model_name": "vit_base_patch16_224", "timm_model_kwargs": {"depth": depth}}
                | {"timm_model_pretrained": False, "timm_pool": "", "timm_proj": "linear", "image_size": 224},
                "text_cfg": {"hf_model_name": pubmed, "hf_tokenizer_name": pubmed, "hf_model_config": layers}
                | {"hf_proj_type": "mlp", "hf_pooler_type": "cls_last_hidden_state_pooler", "context_length": 256},
            }
        },
        "phikon-v2": dino(1024, 16, 16, 224),
        "midnight": dino(1536, 24, 14, 518, use_swiglu_ffn=True),
        "dinov2-small": dino(384, 6, 14, 518),
        "resnet18": {
            "architecture": "resnet18",
            "num_features": 512,
            "model_args": {"layers": [depth] * 4},
            "pretrained_cfg": {"classifier": "fc", "num_classes": 1000},
        },
    }[name]


def random_tensors(shapes, seed=0):
    """Sized so that every layer changes the result, and the result stays near 1."""
    random = torch.Generator().manual_seed(seed)

    def drawn(name, shape):
        if name.endswith("position_ids"):
            return torch.arange(shape[1])[None]
        if name.endswith("num_batches_tracked"):
            return torch.tensor(1)
        values = torch.rand(shape, generator=random) - 0.5
        if len(shape) < 2:
            return values + 1 if name.endswith(("weight", "gamma", "lambda1", "running_var")) else values
        return values.mul_(4 / math.prod(shape[1:]) ** 0.5)

    return {name: drawn(name, shape) for name, shape in shapes.items()}


def save_tensors(tensors, path):
    path.unlink(missing_ok=True)  # A network may still have the old file mapped.
    (save_file if path.suffix == ".safetensors" else torch.save)(tensors, path)


def filled_up(tokens, size):
    return [*tokens, *(f"[unused{number}]" for number in range(size - len(tokens)))]


def write_conch_tokenizer(path, size=32007):
    tokens = filled_up(["<pad>", "<start_of_text>", "<end_of_text>", "<unk>", *WORDS], size)
    tokenizer = Tokenizer(models.WordLevel({token: number for number, token in enumerate(tokens)}, "<unk>"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("S $A E", special_tokens=[("S", 1), ("E", 2)])
    tokenizer.save(str(path))


def write_sentencepiece(path, size=64000):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(WORDS),
        model_writer=model,
        model_type="word",
        vocab_size=size,
        control_symbols=filled_up([], size - len(WORDS) - 3),
        minloglevel=2,
    )
    path.write_bytes(model.getvalue())


def write_clip_vocabulary(path):
    letters = [letter + end for letter in string.ascii_lowercase + "&." for end in ("", "</w>")]
    tokens = [*filled_up(letters, 49406), "<|startoftext|>", "<|endoftext|>"]
    path.write_text(json.dumps({token: number for number, token in enumerate(tokens)}))


WRITERS = {
    CONCH_TOKENIZER: write_conch_tokenizer,
    "tokenizer.spm": write_sentencepiece,
    "vocab.json": write_clip_vocabulary,
    "merges.txt": lambda path: path.write_text("#version: 0.2\n"),
    "vocab.txt": lambda path: path.write_text(
        "\n".join(filled_up(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS], 28895))
    ),
    "tokenizer_config.json": lambda path: path.write_text(
        '{"tokenizer_class": "BertTokenizer", "do_lower_case": true}'
    ),
}


def shallow(name, depth=1):
    spec = CATALOGUE[name]
    return replace(spec, vit=spec.vit and replace(spec.vit, depth=depth))


def write_encoder(name, folder, depth=1):
    """Returns the tensors, in float32."""
    weights, *others = CATALOGUE[name].files
    folder.mkdir(parents=True, exist_ok=True)
    tensors = random_tensors(SHAPES[name](depth))
    if name == "musk":
        tensors = {key: tensor.half() for key, tensor in tensors.items()}
    save_tensors(tensors, folder / weights)
    for file in others:
        if file in WRITERS:
            WRITERS[file](folder / file)
        else:
            (folder / file).write_text(json.dumps(configuration(name, depth)))
    return {key: tensor.float() if tensor.is_floating_point() else tensor for key, tensor in tensors.items()}
