"""The names of the files inside artifacts, which the worker writes and the API reads."""

THUMBNAIL = "thumbnail.jpg"
MASK = "mask.png"
FEATURES = "features.h5"
VECTORS = "vectors.npy"
TEST_FOLDS = "test-folds.npy"
PREDICTIONS = "predictions.npz"
PROJECTION = "projection.npy"
ATTENDED = "attended.npz"
ATTENTION = "attention.npz"
MEASURED = "measured.json"


def gallery_image(concept: int, rank: int) -> str:
    return f"gallery-{concept}-{rank}.jpg"
