"""ML-KEM's tables, and the proof that the AVR code's lazy reduction cannot overflow.

The proof follows mlkem/avr/*.S with an interval for each pair of coefficients.
"""

from collections.abc import Iterable, Iterator

from .listing import Listing, banner, initialiser

Q = 3329
ZETA = 17
BIAS = 10 * Q
WIDTHS = (1, 4, 5, 10, 11)
FORMS = (1, 2**16, -(2**16))  # in the order of mlkem_form_t

Interval = tuple[int, int]
Butterfly = tuple[int, int, int]  # the two pairs, and the constant


def _reversed_power(index: int) -> int:
    return pow(ZETA, int(f"{index:07b}"[::-1], 2), Q)


def _halves(constant: int) -> tuple[int, int]:
    return (constant << 8) % Q, (constant << 16) % Q


def _encode(constants: Iterable[int]) -> bytes:
    return b"".join(half.to_bytes(2, "little") for w in constants for half in _halves(w))


def _forward_constant(length: int, pair: int) -> int:
    """For the butterflies that join pairs `length` apart."""
    return _reversed_power((128 + pair) // (2 * length))


def _inverse_constant(length: int, pair: int) -> int:
    return pow(ZETA, -(pair % length) * 128 // length, Q)


def _forward_table() -> Iterator[int]:
    yield _forward_constant(64, 0)
    for length in (16, 4, 1):
        for start in range(0, 128, 4 * length):
            yield _forward_constant(2 * length, start)
            yield _forward_constant(length, start)
            yield _forward_constant(length, start + 2 * length)


def _inverse_table() -> Iterator[int]:
    for length in (2, 8, 32):
        for pair in range(length):
            yield _inverse_constant(length, pair)
            yield _inverse_constant(2 * length, pair)
            yield _inverse_constant(2 * length, pair + length)
    yield from (pow(128 * ZETA**pair, -1, Q) for pair in range(128))


def _require(condition: bool, claim: str) -> None:
    if not condition:
        raise ArithmeticError(f"cannot prove that {claim}")


def _product(operand: Interval, constant: int) -> Interval:
    w0, w1 = _halves(constant)
    return ((operand[0] >> 8) * w1 >> 8) - 13 * 255, 255 * w0 + (operand[1] >> 8) * w1 >> 8


def _prove_transform(start: Interval, butterflies: Iterable[Butterfly]) -> None:
    ranges = [start] * 128
    for first, second, constant in butterflies:
        (low, high), (least, most) = ranges[first], _product(ranges[second], constant)
        ranges[first], ranges[second] = (low + least, high + most), (low - most, high - least)
        for low, high in (ranges[first], ranges[second]):
            _require(low >= 0 and high < 2**16, "coefficients fit 16 bits")


def _pairs(lengths: Iterable[int]) -> Iterator[tuple[int, int]]:
    return ((length, pair) for length in lengths for pair in range(128) if not pair & length)


def _reciprocal(bits: int) -> int:
    return ((1 << 32 + bits) + Q // 2) // Q


def _prove_bounds() -> None:
    forward = _pairs(64 >> layer for layer in range(7))
    _prove_transform(
        (BIAS - 3, BIAS + Q), ((p, p + n, _forward_constant(n, p)) for n, p in forward)
    )

    reduced = [x - Q * (20 * (x >> 8) >> 8) for x in range(2**16)]
    low, high = min(reduced), max(reduced)
    inverse = _pairs(2 << layer for layer in range(6))
    _prove_transform(
        (BIAS + min(2 * low, low - high), BIAS + max(2 * high, high - low)),
        ((p, p + n, _inverse_constant(n, p)) for n, p in inverse),
    )

    largest = [_product((0, 2**16 - 1), form)[1] for form in FORMS]
    _require(largest[0] < Q and max(largest) < 2**12, "packed coefficients fit")

    for bits in WIDTHS:
        reciprocal = _reciprocal(bits)
        for x in range(2**16):
            product = x * reciprocal - (x & 255) * (reciprocal & 255)
            exact = ((x << bits) + Q // 2) // Q
            _require(product + 2**31 >> 32 == exact, f"Compress_{bits} is exact")


def _width_row(bits: int, mask: int, step: int) -> bytes:
    return bytes([bits, mask & 255, mask >> 8, step])


def avr_twiddles() -> str:
    _prove_bounds()
    out = Listing(__name__)
    out.table("pqkem_mlkem_forward_twiddles", "In the order of use", _encode(_forward_table()))
    out.table("pqkem_mlkem_inverse_twiddles", "Likewise, then the twist", _encode(_inverse_table()))
    out.table(
        "pqkem_mlkem_gammas",
        "The value of X^2 for each pair",
        _encode(_reversed_power(pair) ** 2 * ZETA for pair in range(128)),
    )
    out.table("pqkem_mlkem_forms", "The scale of each mlkem_form_t", _encode(FORMS))
    out.table(
        "pqkem_mlkem_compress_widths",
        "Bits, mask, step, reciprocal",
        b"".join(
            _width_row(bits, 2**bits - 1, 2 ** (bits % 8)) + _reciprocal(bits).to_bytes(4, "little")
            for bits in WIDTHS
        ),
    )
    out.table(
        "pqkem_mlkem_decompress_widths",
        "Bits, mask, step",
        b"".join(_width_row(bits, 2**16 - 2 ** (16 - bits), 2 ** (-bits % 8)) for bits in WIDTHS),
    )
    return out.text()


def portable_zetas() -> str:
    return f"{banner(__name__)}\n{initialiser([_reversed_power(i) for i in range(128)])}"
