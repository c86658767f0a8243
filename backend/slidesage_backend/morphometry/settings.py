"""What a user chooses for measuring a cohort."""

import uuid
from typing import Literal

from slidesage.morphometry.compartments import Thresholds
from slidesage.morphometry.definitions import DEFINITIONS, Definition
from slidesage_backend.schema import Input

DefinitionName = Literal["standard", "lab"]
Statistic = Literal["mean", "median", "sd", "sum", "min", "max"]


class MeasurementSettings(Input):
    definition: DefinitionName = "standard"
    thresholds: Thresholds | None = None
    """On the definition's own scales. Null for its defaults."""
    statistic: Statistic = "mean"
    """How a slide's objects become one value."""
    segmenter: uuid.UUID | None = None
    """It outlines the slides that have no outlines, and the rest of those that have a region marked complete."""
    predict_everywhere: bool = False
    """Leave imported outlines out, so that all slides are outlined alike. Corrections still count."""

    def checked_thresholds(self) -> Thresholds:
        return DEFINITIONS[self.definition].checked(self.thresholds)


class Splitting(Input):
    """A threshold that is not given has the definition's default."""

    definition: DefinitionName = "standard"
    nuclei: float | None = None
    pas: float | None = None
    lumen: float | None = None
    smallest_px: int | None = None

    def resolved(self) -> tuple[Definition, Thresholds]:
        definition = DEFINITIONS[self.definition]
        given = self.model_dump(include=set(vars(definition.thresholds)), exclude_none=True)
        return definition, definition.checked(Thresholds(**vars(definition.thresholds) | given))
