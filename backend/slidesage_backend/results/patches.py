"""From a row of a patient's bag to a place on a slide, and to its pixels. The worker and the API share it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from slidesage.arrays import Flags, Floats
from slidesage.concepts.attended import Attended, Found, Patches
from slidesage.features.store import read_grid
from slidesage.findings import GalleryPatch
from slidesage.slides.deep_zoom import as_jpeg
from slidesage.slides.patches import PatchGrid
from slidesage.slides.reader import Box, Slide
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import View
from slidesage_backend.site import Site
from slidesage_backend.slides.files import open_slide

_GALLERY_PATCHES = 12
_HIGH_SCORE = 0.9
_GALLERY_PX = 256


class Places:
    def __init__(self, site: Site, views: Sequence[Sequence[View]]) -> None:
        self._site, self.views = site, views

    @cached_property
    def showable(self) -> Flags:
        """For each patient, whether all their slides are here."""
        return np.array([all(view.files for view in views) for views in self.views])

    def grid(self, patient: int, slide: int) -> PatchGrid:
        view = self.views[patient][slide]
        return read_grid(self._site.artifact(view.features) / files.FEATURES, view.slide_mpp)

    def gallery(self, attended: Attended, direction: Floats) -> list[GalleryPatch]:
        """High score and high attention, as in the paper's Fig. 3, and then high score alone.

        Where the model ignores a concept, the best of its attended patches would show some other tissue.
        """
        high = np.quantile(attended.sample.scores(direction), _HIGH_SCORE)
        found = [patch for patch in self.best(attended.top, direction) if patch.score >= high]
        if len(found) == _GALLERY_PATCHES:
            return found
        of_others = ~np.isin(attended.sample.patient, [patch.patient for patch in found])
        rest = [replace(patch, little_attention=True) for patch in self.best(attended.sample, direction, of_others)]
        return (found + rest)[:_GALLERY_PATCHES]

    def best(self, patches: Patches, direction: Floats, among: Flags | bool = True) -> list[GalleryPatch]:
        """Those that score highest, each from another patient."""
        return self.locate(patches.best(direction, _GALLERY_PATCHES, self.showable[patches.patient] & among))

    def locate(self, found: Iterable[Found]) -> list[GalleryPatch]:
        return [self._locate(*one) for one in found]

    def open(self, patient: int, slide: int) -> Slide:
        return open_slide(self._site, self.views[patient][slide].files)

    def _locate(self, patient: int, row: int, score: float) -> GalleryPatch:
        for slide in range(len(self.views[patient])):
            if row < len(grid := self.grid(patient, slide)):
                x_px, y_px = grid.corners_px[row].tolist()
                return GalleryPatch(patient, slide, x_px, y_px, grid.side_px, score)
            row -= len(grid)
        raise IndexError(row)


def patch_jpeg(slide: Slide, patch: GalleryPatch) -> bytes:
    box = Box(patch.x_px, patch.y_px, patch.side_px, patch.side_px)
    return as_jpeg(slide.display(box, _GALLERY_PX, _GALLERY_PX))
