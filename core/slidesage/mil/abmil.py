"""The model of the SAGE paper, equations 1 and 2, and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Abmil(nn.Module):
    def __init__(self, dimensions: int, hidden: int, outputs: int, gated: bool = False) -> None:
        super().__init__()
        self.V = nn.Linear(dimensions, hidden, bias=False)
        self.U = nn.Linear(dimensions, hidden, bias=False) if gated else None
        self.w = nn.Linear(hidden, 1, bias=False)
        self.head = nn.Linear(dimensions, outputs)

    def forward(self, bag: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 1: a bag [patches, dimensions] to logits [outputs] and attention [patches].

        The gate, σ(U x), is that of Ilse et al. 2018. The paper has none.
        """
        hidden = torch.tanh(self.V(bag))
        attention = self.w(hidden if self.U is None else hidden * torch.sigmoid(self.U(bag))).squeeze(1).softmax(dim=0)
        return self.head(attention @ bag), attention

    @torch.no_grad()
    def start_at(self, logits: Tensor, random: torch.Generator) -> None:
        """The zero start: attend evenly and give everyone these logits, so that training has no noise to unlearn."""
        bound = self.V.in_features**-0.5
        for layer in filter(None, (self.V, self.U)):
            layer.weight.uniform_(-bound, bound, generator=random)
        self.w.weight.zero_()
        self.head.weight.zero_()
        self.head.bias.copy_(logits)


def survival_curve(logits: Tensor) -> Tensor:
    """Equation 2: P_k = Π_{j≤k} (1 − h_j), where h = σ(l). [..., bins] to [..., bins]."""
    return torch.sigmoid(-logits).cumprod(dim=-1)


def prognostic_score(logits: Tensor) -> Tensor:
    """τ = Σ_k P_k. Higher means longer survival."""
    return survival_curve(logits).sum(dim=-1)


def survival_loss(logits: Tensor, time_bin: int, event: bool) -> Tensor:
    """−log P_{y−1} − log h_y for an event in bin y, and −log P_y for a patient censored in it."""
    happened = torch.zeros(time_bin + 1, device=logits.device)
    happened[time_bin] = event
    return functional.binary_cross_entropy_with_logits(logits[: time_bin + 1], happened, reduction="sum")
