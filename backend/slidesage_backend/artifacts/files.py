"""The names of the files inside artifacts, which the worker writes and the API reads."""

from slidesage.findings import GalleryPatch

THUMBNAIL = "thumbnail.jpg"
MASK = "mask.png"
CONTACT_PRINT = "contact-print.jpg"
FEATURES = "features.h5"
VECTORS = "vectors.npy"
TEST_FOLDS = "test-folds.npy"
PREDICTIONS = "predictions.npz"
PROJECTION = "projection.npy"
ATTENTION = "attention.npz"
CONTRIBUTIONS = "contributions.npz"
CURVES = "curves.json"
DIRECTIONS = "directions.npz"
MEASURED = "measured.json"


def gallery_image(patch: GalleryPatch) -> str:
    return f"patch-{'-'.join(map(str, patch.square))}.jpg"
