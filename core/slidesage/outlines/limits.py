"""How much a file of outlines may hold. Each limit is several times what a large biopsy needs."""

MOST_BYTES = 200_000_000
MOST_LAYERS = 1_000
MOST_OUTLINES = 500_000
MOST_VERTICES = 10_000_000
MOST_MASK_PIXELS = 100_000_000
FARTHEST_PX = 1e8
