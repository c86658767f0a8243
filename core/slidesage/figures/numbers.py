"""Numbers as they are read."""

from slidesage.concepts.profile import Association
from slidesage.outcomes.regression import Effect
from slidesage.resampling import Estimate

NOT_ESTIMABLE = "not estimable"


def format_p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"= {value:.3f}"


def bare_p(value: float | None) -> str:
    return "" if value is None else format_p(value).removeprefix("= ")


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−")


def signed_estimate(estimate: Estimate | None) -> str:
    return "{} ({} to {})".format(*map(signed, vars(estimate).values())) if estimate else NOT_ESTIMABLE


def ratio(effect: Effect | None) -> str:
    return f"{effect.ratio:.2f} ({effect.ci_low:.2f} to {effect.ci_high:.2f})" if effect else NOT_ESTIMABLE


def estimate_of(association: Association) -> Estimate | None:
    r, low, high = association.r, association.ci_low, association.ci_high
    return None if r is None or low is None or high is None else Estimate(r, low, high)


def interval(estimate: Estimate | None) -> tuple[float, float, float] | None:
    return (estimate.value, estimate.ci_low, estimate.ci_high) if estimate else None
