"""How well each set of features predicts, as plain values, and what may be said of fusion."""

from dataclasses import dataclass

from slidesage.morphometry.metrics import Classifier, Interval, Scored
from slidesage.wording import listed

HANDCRAFTED, FUSION, FUSION_OF_ALL = "Handcrafted features", "Fusion", "Fusion of all dimensions"
FUSIONS = (FUSION, FUSION_OF_ALL)


@dataclass(frozen=True)
class Probe:
    """One classifier on one set of features."""

    features: str
    classifier: Classifier
    auroc: Interval
    """Over the repeated folds."""
    repeated: Scored
    leave_one_out: Scored
    probabilities: list[float]
    """Of each patient, when left out."""


@dataclass(frozen=True)
class Gain:
    """A fusion's AUROC less that of one of its parts, paired by fold."""

    fusion: str
    over: str
    classifier: Classifier
    difference: Interval


@dataclass(frozen=True)
class Comparison:
    probes: list[Probe]
    gains: list[Gain]
    kept: dict[str, float]
    """How many dimensions of each embedding the fusion kept, on average over the repeated folds."""

    @property
    def deciding_gains(self) -> list[Gain]:
        """Logistic regression alone decides: taking the better of two classifiers would flatter fusion."""
        return [gain for gain in self.gains if gain.classifier == "Logistic regression"]

    def not_beaten_by(self, fusion: str) -> list[str]:
        return [gain.over for gain in self.deciding_gains if gain.fusion == fusion and gain.difference.low <= 0]

    def helps(self, fusion: str) -> bool:
        return bool(self.gains) and not self.not_beaten_by(fusion)

    @property
    def fusion_helps(self) -> bool:
        """Either of the two. The verdict says which."""
        return any(map(self.helps, FUSIONS))

    @property
    def verdict(self) -> str:
        if not self.gains:
            return "There is no embedding, so there is nothing to fuse."
        if self.helps(FUSION):
            return "Fusion predicts better than each of its parts."
        if self.helps(FUSION_OF_ALL):
            return (
                "Fusion predicts better than each of its parts only with all dimensions, and not with just those "
                "that go with the handcrafted features."
            )
        return f"Fusion is not shown to predict better than {listed(self.not_beaten_by(FUSION))}."
