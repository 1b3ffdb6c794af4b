"""Module-KEM-128's constants and its public matrix."""

import hashlib
import struct

from .listing import Listing, banner, initialiser

Q = 257
MATRIX_SEED = b"pqkem Module-KEM-128 matrix"
TWIDDLES = [pow(3, int(f"{index:07b}"[::-1], 2), Q) for index in range(128)]


def portable_twiddles() -> str:
    return f"{banner(__name__)}\n{initialiser(TWIDDLES)}"


def avr_twiddles() -> str:
    out = Listing(__name__)
    roots = [*range(2, 4), *range(16, 32)]  # of the tree of constants, for each three layers
    nodes = ((root << depth) + i for root in roots for depth in range(3) for i in range(1 << depth))
    out.table("pqkem_mkem_forward_twiddles", "In the order of use", (TWIDDLES[n] for n in nodes))
    out.table("pqkem_mkem_inverse_twiddles", "Likewise", TWIDDLES[:0:-1])
    return out.text()


def matrix() -> str:
    """Row by row, packed. 65535 is a multiple of q, so the words below it are uniform."""
    words = struct.unpack("<1280H", hashlib.shake_256(MATRIX_SEED).digest(2560))
    centred = [(word + 128) % Q - 128 for word in words if word < 65535]
    packed: list[int] = []
    for start in range(0, 9 * 128, 128):
        poly = centred[start : start + 128]
        packed += (value % 256 for value in poly)
        packed += sum((value < 0) << i for i, value in enumerate(poly)).to_bytes(16, "little")
    return f"{banner(__name__)}\n{initialiser(packed)}"
