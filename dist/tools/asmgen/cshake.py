"""cSHAKE256's state after its first block, for pqkem_sponge_resume()."""

from . import keccak
from .listing import banner, initialiser


def _state(function: bytes, customisation: bytes) -> str:
    """SP 800-185: the block holds the rate, and then each string after its length in bits."""
    strings = (bytes([1, 8 * len(string)]) + string for string in (function, customisation))
    lanes = keccak.permuted(bytes([1, 136]) + b"".join(strings))
    plain = b"".join(lane.to_bytes(8, "little") for lane in lanes)
    return (
        f"{banner(__name__)}\n#ifdef PQKEM_KECCAK_FIXED\n{initialiser(keccak.fast_layout(lanes))}"
        f"#else\n{initialiser(plain)}#endif\n"
    )


def threebears() -> str:
    return _state(b"", b"ThreeBears")


def tuple_hash() -> str:
    return _state(b"TupleHash", b"")
