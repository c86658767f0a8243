"""A timm folder with random weights, whose 96 dimensions still follow colour and grain."""


def write_tiny_encoder(folder):
    import timm
    import torch
    from timm.models._hub import save_for_hf

    torch.manual_seed(0)
    save_for_hf(timm.create_model("test_resnet"), folder, safe_serialization=True)
    return folder
