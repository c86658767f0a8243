"""The text-only model of the paper's section 4.4, which sees a patch only through the dictionary."""

from dataclasses import dataclass

from slidesage.arrays import Floats, unit
from slidesage.concepts.directions import projected


@dataclass(frozen=True)
class Lens:
    """It is stored with the model, which therefore takes the encoder's ordinary features and needs no text tower."""

    prompts: Floats
    """[concepts × templates, dimensions], each of length one."""
    projection: Floats | None = None

    @property
    def dimensions(self) -> int:
        return self.prompts.shape[1] if self.projection is None else len(self.projection)

    def __call__(self, bag: Floats) -> Floats:
        """Each patch's cosine to each prompt."""
        return unit(projected(bag, self.projection)) @ self.prompts.T
