"""A finished analysis whose every map is known. Nothing is embedded or trained: its features and attention are given.

Its first slide, `P00`, is a Leica file whose scanned area starts away from the corner, with a red square on it.
"""

import numpy as np
import tifffile

from slidesage.figures.spreadsheets import as_csv
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.reader import resized
from tests.support.server import slidesage
from tests.support.slides import block_of_tissue, glass

MPP, ORIGIN_PX, SCANNED_PX = 0.25, (1504, 1008), (7488, 5696)
X_PX, Y_PX, SIDE_PX = 7013, 5189, 448
"""The square, far from the origin, where a wrong scale would show most, and on no lattice of tiles."""
MARKER = (200, 0, 0)
CORNERS = [(X_PX, Y_PX)] + [
    (X_PX - 77 + i * SIDE_PX, Y_PX - 999 + j * SIDE_PX) for i in range(-11, 3) for j in range(-6, 1)
]
"""The square's patch has most attention. The others lie on another lattice, as those of CLAM's second contour do."""
TWIN = "P07"
"""The patient whose first patch has the features of the square's."""
PATIENTS = [f"P{number:02}" for number in range(12)]


def write_marked_slide(path):
    (left, top), (width, height), nm = ORIGIN_PX, SCANNED_PX, int(1000 * MPP)
    pixels = glass(width, height)
    pixels[:2048, :2048] = block_of_tissue(2048)
    pixels[Y_PX - top :, X_PX - left :][:SIDE_PX, :SIDE_PX] = MARKER
    sizes = [(width // downsample, height // downsample) for downsample in (1, 4, 16)]
    levels = "".join(f'<dimension sizeX="{w}" sizeY="{h}" r="{n}" ifd="{n}"/>' for n, (w, h) in enumerate(sizes))
    description = f"""<?xml version="1.0"?><scn xmlns="http://www.leica-microsystems.com/scn/2010/10/01">
        <collection sizeX="{(left + width) * nm}" sizeY="{(top + height) * nm}"><image>
        <pixels sizeX="{width}" sizeY="{height}">{levels}</pixels>
        <view sizeX="{width * nm}" sizeY="{height * nm}" offsetX="{left * nm}" offsetY="{top * nm}"/>
        <scanSettings><objectiveSettings><objective>40</objective></objectiveSettings>
        <illuminationSettings><illuminationSource>brightfield</illuminationSource></illuminationSettings></scanSettings>
        </image></collection></scn>"""
    stored = {"resolution": (1e4 / MPP,) * 2, "resolutionunit": "CENTIMETER", "tile": (256, 256), "metadata": None}
    with tifffile.TiffWriter(path) as tiff:
        for size in sizes:
            tiff.write(resized(pixels, *size), description=description, compression="jpeg", **stored)


def write_analysis(folder, encoder, terms):
    """Gives the data folder."""
    random = np.random.default_rng(0)
    for part in ("slides", "features", "model/attention"):
        (folder / part).mkdir(parents=True)
    write_marked_slide(folder / "slides/P00.scn")
    marked = random.normal(size=64)
    for number, name in enumerate(PATIENTS):
        corners = [(x, y) for x in (0, SIDE_PX) for y in (0, SIDE_PX)] if number else CORNERS
        features = random.normal(size=(len(corners), 64))
        if name in ("P00", TWIN):
            features[0] = marked
        if number:
            write_slide(folder / f"slides/{name}.tiff", block_of_tissue(seed=number), 2 * MPP)
        attention = np.r_[len(corners) - 1, np.ones(len(corners) - 1)]
        np.save(folder / f"features/{name}.npy", features.astype(np.float32))
        np.save(folder / f"features/{name}_coords.npy", corners)
        np.save(folder / f"model/attention/{name}.npy", attention / attention.sum())
    (folder / "model/predictions.csv").write_bytes(as_csv([{"patient": p, "risk": -n} for n, p in enumerate(PATIENTS)]))
    (folder / "terms.txt").write_text("\n".join(terms))
    inputs = [folder / "features", "--slides", folder / "slides", "--coords-unit", "px", "--patch-side", SIDE_PX]
    model = ["--model", folder / "model", "--model-outputs", "risk", "--encoder", encoder]
    slidesage("run", *inputs, *model, "--concepts", folder / "terms.txt", "--out", folder / "out")
    return folder / "out/.slidesage"


class Viewed:
    def __init__(self, server, folder):
        self.server, self.folder, api = server, folder, server.api
        self.cohort = api.get("/cohorts")[0]["id"]
        self.analysis = api.get(f"/cohorts/{self.cohort}/analyses")[0]["id"]
        self.slides = {name: slide["id"] for name, slide in api.checked_slides(self.cohort).items()}

    def address(self, slide="P00", model=True):
        """More parameters can follow, each after an `&`."""
        query = f"analysis={self.analysis}" if model else ""
        return f"{self.server.url}/cohorts/{self.cohort}/slides/{self.slides[slide]}?{query}"
