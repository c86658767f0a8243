"""JPEG 2000 at a half or a quarter of its size, for little more than half the work.

Its finest detail is stored last, so a header that does not mention it describes a smaller picture. Pillow can ask the
decoder for the same, but holds the interpreter's lock meanwhile, and with it every other request.
"""

import struct

_START, _CODING = b"\xff\x4f\xff\x51", b"\xff\x52"
_SIZES, _SIZES_AT = struct.Struct(">8I"), 8
_STYLE = struct.Struct(">BBHBB")
_BY_LAYER, _BY_RESOLUTION = 0, (1, 2)


def without_detail(codestream: bytes, by: int) -> bytes | None:
    """Of the picture `by` times smaller, a power of two. None where the detail is not simply at the end."""
    if not codestream.startswith(_START):
        return None
    at = 2
    while codestream[at : at + 2] not in (_CODING, b""):
        at += 2 + int.from_bytes(codestream[at + 2 : at + 4])
    style, order, layers, colours, halvings = _STYLE.unpack_from(codestream, at + 4)
    sizes, dropped = _SIZES.unpack_from(codestream, _SIZES_AT), by.bit_length() - 1
    detail_is_last, has_precincts = order in _BY_RESOLUTION or (order, layers) == (_BY_LAYER, 1), style & 1
    if not detail_is_last or has_precincts or halvings < dropped or any(size % by for size in sizes):
        return None
    smaller = bytearray(codestream)
    _SIZES.pack_into(smaller, _SIZES_AT, *(size // by for size in sizes))
    _STYLE.pack_into(smaller, at + 4, style, order, layers, colours, halvings - dropped)
    return bytes(smaller)
