"""Each encoder built a second way, from other libraries' parts or straight from its equations, with full padding."""

import json

import open_clip
import sentencepiece
import timm
import torch
import transformers
from open_clip.transformer import AttentionalPooler, TextTransformer
from PIL import Image
from timm.layers import SwiGLUPacked
from tokenizers import Tokenizer
from torch.nn import functional
from torchvision import transforms

from tests.encoders.layouts import CONCH_TOKENIZER

IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
OPENAI = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
HALF = (0.5, 0.5, 0.5), (0.5, 0.5, 0.5)
BIOPTIMUS = (0.707223, 0.578729, 0.703617), (0.211883, 0.230117, 0.177517)
BICUBIC, BILINEAR = Image.Resampling.BICUBIC, Image.Resampling.BILINEAR

PIXELS = {  # The patch, what it is resized to, what is kept of that, the filter and the normalisation.
    "keep": (256, 224, 224, BICUBIC, IMAGENET),
    "conch": (512, 448, 448, BICUBIC, OPENAI),
    "musk": (384, 384, 384, BICUBIC, HALF),
    "quiltnet": (256, 224, 224, BICUBIC, OPENAI),
    "plip": (256, 224, 224, BICUBIC, OPENAI),
    "biomedclip": (256, 224, 224, BICUBIC, OPENAI),
    "uni": (256, 224, 224, BILINEAR, IMAGENET),
    "uni2-h": (256, 224, 224, BILINEAR, IMAGENET),
    "gigapath": (256, 256, 224, BICUBIC, IMAGENET),
    "virchow2": (224, 224, 224, BICUBIC, IMAGENET),
    "h-optimus-0": (224, 224, 224, BILINEAR, BIOPTIMUS),
    "h-optimus-1": (224, 224, 224, BILINEAR, BIOPTIMUS),
    "phikon-v2": (224, 224, 224, BICUBIC, IMAGENET),
    "midnight": (224, 224, 224, BILINEAR, HALF),
    "dinov2-small": (256, 224, 224, BICUBIC, IMAGENET),
    "resnet18": (224, 224, 224, BICUBIC, IMAGENET),
}

_SWIGLU = {"mlp_layer": SwiGLUPacked, "act_layer": torch.nn.SiLU, "init_values": 1e-5}
_GIANT = {"embed_dim": 1536, "num_heads": 24, "mlp_ratio": 5.33334}
TIMM = {
    "uni": ("vit_large_patch16_224", {"init_values": 1e-5}),
    "uni2-h": ("vit_giant_patch14_224", _GIANT | _SWIGLU | {"no_embed_class": True, "reg_tokens": 8}),
    "gigapath": ("vit_giant_patch14_dinov2", _GIANT | {"patch_size": 16}),
    "virchow2": ("vit_huge_patch14_224", _SWIGLU | {"reg_tokens": 4, "mlp_ratio": 5.3375, "global_pool": ""}),
    "h-optimus-0": ("vit_giant_patch14_reg4_dinov2", {"init_values": 1e-5, "global_pool": "token"}),
    "h-optimus-1": ("vit_giant_patch14_reg4_dinov2", {"init_values": 1e-5, "global_pool": "token"}),
}


def prepared(name, patch):
    _, resized, kept, resample, normalisation = PIXELS[name]
    image = transforms.CenterCrop(kept)(Image.fromarray(patch).resize((resized, resized), resample))
    return transforms.Normalize(*normalisation)(transforms.ToTensor()(image))[None]


def holding(model, tensors, prefix=""):
    own = {name.removeprefix(prefix): one for name, one in tensors.items() if name.startswith(prefix)}
    model.load_state_dict(own, assign=True)
    return model.eval()


def vit(architecture, arguments, tensors, prefix=""):
    with torch.device("meta"):
        model = timm.create_model(architecture, **{"img_size": 224, "num_classes": 0, "depth": 1} | arguments)
    return holding(model, tensors, prefix)


def dense(x, tensors, name):
    return functional.linear(x, tensors[f"{name}.weight"], tensors.get(f"{name}.bias"))


def normed(x, tensors, name, epsilon=1e-5):
    return functional.layer_norm(x, x.shape[-1:], tensors[f"{name}.weight"], tensors[f"{name}.bias"], epsilon)


def sub_ln_layer(x, tensors, layer, letter, attend):
    """x is [tokens, width], and `attend` takes q, k and v as [heads, tokens, width / 16]."""
    y = normed(x, tensors, f"{layer}.self_attn_layer_norm{letter}")
    q, k, v = (
        dense(y, tensors, f"{layer}.self_attn.{n}_proj{letter}").view(len(x), 16, -1).swapaxes(0, 1) for n in "qkv"
    )
    y = normed(attend(q, k, v).swapaxes(0, 1).reshape(x.shape), tensors, f"{layer}.self_attn.inner_attn_ln{letter}")
    x = x + dense(y, tensors, f"{layer}.self_attn.out_proj{letter}")
    y = dense(normed(x, tensors, f"{layer}.final_layer_norm{letter}"), tensors, f"{layer}.ffn{letter}.fc1")
    y = normed(functional.gelu(y), tensors, f"{layer}.ffn{letter}.ffn_layernorm")
    return x + dense(y, tensors, f"{layer}.ffn{letter}.fc2")


def beit(x, tensors, letter, is_pad):
    def attend(q, k, v):
        return (q @ k.mT / 8).masked_fill(is_pad, -torch.inf).softmax(-1) @ v

    x = x + tensors[f"beit3.encoder.embed_positions{letter}.weight"][2 : 2 + len(x)]
    x = sub_ln_layer(x, tensors, "beit3.encoder.layers.0", letter, attend)
    return normed(x, tensors, f"beit3.encoder.layer_norm{letter}")[:1]


def conch(name, tensors, folder, pixels, prompts):
    tokens = vit("vit_base_patch16_224", {"img_size": 448}, tensors, "visual.trunk.").forward_features(pixels)
    pooler = holding(AttentionalPooler(512, 768, 8, 1), tensors, "visual.attn_pool_contrast.")
    stored = normed(pooler(tokens)[:, 0], tensors, "visual.ln_contrast")
    text = TextTransformer(127, 32007, width=768, heads=12, layers=1, output_dim=512, embed_cls=True, pad_id=0)
    tokenizer = Tokenizer.from_file(str(folder / CONCH_TOKENIZER))
    tokenizer.enable_truncation(127)
    tokenizer.enable_padding(length=127)
    ids = torch.tensor([tokenizer.encode(prompt).ids for prompt in prompts])
    return stored, stored @ tensors["visual.proj_contrast"], holding(text, tensors, "text.")(ids)


def musk(name, tensors, folder, pixels, prompts):
    weight, bias = (tensors[f"beit3.vision_embed.proj.{part}"] for part in ("weight", "bias"))
    patches = functional.conv2d(pixels, weight, bias, stride=16)[0].flatten(1).T
    stored = beit(torch.cat([tensors["beit3.vision_embed.cls_token"][0], patches]), tensors, ".A", torch.tensor(False))
    pieces, texts = sentencepiece.SentencePieceProcessor(str(folder / "tokenizer.spm")), []
    for prompt in prompts:
        ids = [0, *[piece + 1 if piece else 3 for piece in pieces.encode(prompt)][:98], 2]
        ids = torch.tensor(ids + [1] * (100 - len(ids)))
        texts.append(beit(tensors["beit3.text_embed.weight"][ids], tensors, ".B", ids == 1))
    return stored, dense(stored, tensors, "vision_head"), dense(torch.cat(texts), tensors, "language_head")


def keep(name, tensors, folder, pixels, prompts):
    scaled = {
        key.replace("ls1.weight", "ls1.gamma").replace("ls2.weight", "ls2.gamma"): v for key, v in tensors.items()
    }
    image = vit(*TIMM["uni"], scaled, "visual.")(pixels)
    image = dense(functional.gelu(dense(image, tensors, "visual_head.0")), tensors, "visual_head.2")
    bert = holding(transformers.BertModel(transformers.BertConfig(num_hidden_layers=1)), tensors, "text.")
    tokenizer = transformers.BertTokenizer.from_pretrained(folder)
    ids = tokenizer(prompts, max_length=256, padding="max_length", truncation=True, return_tensors="pt")
    return functional.normalize(image), image, bert(**ids).pooler_output


def plip(name, tensors, folder, pixels, prompts):
    tokenizer = transformers.CLIPTokenizer.from_pretrained(folder)
    ids = tokenizer(prompts, max_length=77, padding="max_length", truncation=True, return_tensors="pt")
    model = transformers.CLIPModel.from_pretrained(folder)
    output = model(pixel_values=pixels, **ids)
    return model.get_image_features(pixels).pooler_output, output.image_embeds, output.text_embeds


def in_open_clip(name, tensors, folder, pixels, prompts):
    text = json.loads((folder / "open_clip_config.json").read_text())["model_cfg"]["text_cfg"]
    if "hf_model_name" in text:
        transformers.BertConfig().save_pretrained(folder / "bert")
        text |= {"hf_model_name": str(folder / "bert"), "hf_model_pretrained": False}
    model = open_clip.create_model(f"local-dir:{folder}", text_cfg=text, require_pretrained=True).eval()
    image = model.encode_image(pixels)
    return image, image, model.encode_text(open_clip.get_tokenizer(f"local-dir:{folder}")(prompts))


def in_timm(name, tensors, folder, pixels, prompts):
    if name == "resnet18":
        return (
            holding(timm.create_model(name, layers=[1] * 4), tensors).forward_features(pixels).mean((2, 3)),
            None,
            None,
        )
    output = vit(*TIMM[name], tensors)(pixels)
    return torch.cat([output[:, 0], output[:, 5:].mean(1)], 1) if name == "virchow2" else output, None, None


def in_transformers(name, tensors, folder, pixels, prompts):
    tokens = transformers.Dinov2Model.from_pretrained(folder)(pixels).last_hidden_state
    return torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1) if name == "midnight" else tokens[:, 0], None, None


BUILDERS = {"conch": conch, "musk": musk, "keep": keep, "plip": plip}
BUILDERS |= dict.fromkeys(("quiltnet", "biomedclip"), in_open_clip) | dict.fromkeys((*TIMM, "resnet18"), in_timm)
BUILDERS |= dict.fromkeys(("phikon-v2", "midnight", "dinov2-small"), in_transformers)


@torch.no_grad()
def expected(name, tensors, folder, patch, prompts):
    """The stored feature of the patch, the same in the text space, and the prompts' vectors."""
    vectors = BUILDERS[name](name, tensors, folder, prepared(name, patch), prompts)
    return [None if vector is None else vector.numpy() for vector in vectors]
