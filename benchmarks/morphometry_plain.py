"""The standard definition as one would first write it with scikit-image: the yardstick for speed and for the tests."""

from typing import Any

import numpy as np
from scipy import ndimage
from skimage import color, feature, filters, measure

from slidesage.arrays import Flags, Pixels
from slidesage.morphometry.definitions import STANDARD

_STAINS = np.array([(0.644211, 0.716556, 0.266844), (0.175411, 0.972178, 0.154589)])
_LEVELS = 32


def plain_compartments(pixels: Pixels, mask: Flags) -> dict[str, Flags]:
    thresholds = STANDARD.thresholds
    haematoxylin, pas = np.moveaxis(-np.log10(np.maximum(pixels, 1) / 255) @ np.linalg.pinv(_STAINS), -1, 0)
    stained = (haematoxylin > thresholds.nuclei) & (haematoxylin > 1.5 * pas) & mask
    nuclei = _at_least(~_at_least(~stained, 10) & mask, thresholds.smallest_px)
    lumen = _at_least((color.rgb2lab(pixels)[..., 0] > thresholds.lumen) & mask & ~nuclei, thresholds.smallest_px)
    rest = mask & ~nuclei & ~lumen
    excess = filters.gaussian((pas - thresholds.pas) * rest, 2, mode="constant")
    positive = _at_least((excess > 0) & rest, thresholds.smallest_px)
    return {"nuclei": nuclei, "pas": positive, "lumen": lumen}


def plain_features(pixels: Pixels, mask: Flags, compartments: dict[str, Flags], mpp: float) -> dict[str, float]:
    """What is missing is left out."""
    whole = measure.regionprops(mask.astype(np.uint8))[0]
    area = whole.area * mpp**2
    found = {
        "object_area_um2": area,
        "object_perimeter_um": whole.perimeter_crofton * mpp,
        "object_aspect_ratio": whole.axis_major_length / whole.axis_minor_length,
        "object_major_axis_um": whole.axis_major_length * mpp,
        "object_minor_axis_um": whole.axis_minor_length * mpp,
    }
    levels = np.rint(color.rgb2gray(pixels) * 255).astype(np.uint8) // (256 // _LEVELS)
    for name, inside in compartments.items():
        own_area = inside.sum() * mpp**2
        own = {"area_um2": own_area, "fraction": own_area / area}
        if own_area:
            own |= _distances(inside, area, mpp) | _texture(levels, inside)
            for channel, values in zip(("red", "green", "blue"), pixels[inside].T, strict=True):
                own |= {f"mean_{channel}": values.mean(), f"sd_{channel}": values.std()}
        found |= {f"{name}_{quantity}": value for quantity, value in own.items()}
    nuclei = measure.regionprops(measure.label(compartments["nuclei"]))
    found["nuclei_count"] = len(nuclei)
    if nuclei:
        ratios = [n.axis_major_length / n.axis_minor_length for n in nuclei if n.axis_minor_length]
        found |= {"nuclei_mean_aspect_ratio": np.mean(ratios), "nuclei_sd_aspect_ratio": np.std(ratios)}
        found["nuclei_mean_area_um2"] = np.mean([nucleus.area for nucleus in nuclei]) * mpp**2
    return found


def _at_least(mask: Flags, pixels: int) -> Any:
    labels = measure.label(mask, connectivity=1)
    return mask & (np.bincount(labels.ravel()) >= pixels)[labels]


def _distances(inside: Flags, object_area: float, mpp: float) -> dict[str, Any]:
    distances = ndimage.distance_transform_edt(np.pad(inside, 1))[1:-1, 1:-1][inside] * mpp
    total, own_area = distances.sum() * mpp**2, inside.sum() * mpp**2
    found = {
        "sum_distance_um3": total,
        "sum_distance_by_object_area_um": total / object_area,
        "sd_distance_um": distances.std(),
    }
    for statistic, value in (("mean", distances.mean()), ("max", distances.max())):
        found[f"{statistic}_distance_um"] = value
        found[f"{statistic}_distance_by_object_area_per_um"] = value / object_area
        found[f"{statistic}_distance_by_own_area_per_um"] = value / own_area
    return found


def _texture(levels: Any, inside: Flags) -> dict[str, Any]:
    """Pixels outside get a level of their own, whose pairs are then dropped."""
    angles = np.arange(4) * np.pi / 4
    pairs = feature.graycomatrix(np.where(inside, levels, _LEVELS), [1], angles, _LEVELS + 1, symmetric=True)
    pooled = pairs[:_LEVELS, :_LEVELS].sum(axis=3, keepdims=True)
    names = ["contrast", "homogeneity", "energy", *(["correlation"] if np.count_nonzero(pooled) > 1 else [])]
    return {name: feature.graycoprops(pooled, name).item() for name in names}
