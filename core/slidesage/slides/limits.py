"""How much a slide may be. Each limit is well above what scanners write."""

from slidesage.errors import SlideError

MOST_BYTES = 100_000_000_000
MOST_SIDE_PX = 1_000_000
MOST_PIXELS = 250_000_000_000
MOST_PIXELS_READ_WHOLE = 20_000_000_000
"""Of a level that has to be read from end to end, since the file has no smaller one."""
MOST_UNTILED_WIDTH_PX = 250_000
MOST_DAMAGED_AREA = 0.1


def check_bytes(size_bytes: int) -> None:
    if size_bytes > MOST_BYTES:
        raise SlideError(
            f"The slide has {size_bytes / 1e9:,.0f} GB, and the limit is {MOST_BYTES / 1e9:.0f} GB. "
            "Export it with JPEG compression."
        )


def check_pixels(width_px: int, height_px: int) -> None:
    if min(width_px, height_px) < 1:
        raise SlideError("The image has no pixels. Export it again.")
    if max(width_px, height_px) > MOST_SIDE_PX or width_px * height_px > MOST_PIXELS:
        raise SlideError(
            f"The slide has {width_px:,} × {height_px:,} pixels, and the limits are {MOST_SIDE_PX:,} a side and "
            f"{MOST_PIXELS / 1e9:.0f} billion in all. Export it in parts, or at a lower magnification."
        )
