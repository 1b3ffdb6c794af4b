"""The schemes, as the C headers define them."""

from dataclasses import dataclass

from .errors import PqkemError

SECRET_BYTES = 32


@dataclass(frozen=True)
class Scheme:
    name: str
    number: int
    public_key: int
    secret_key: int
    ciphertext: int
    seed: int
    keygen_coins: int
    encaps_coins: int


SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme("ml-kem-512", 1, 800, 1632, 768, 64, 64, 32),
        Scheme("ml-kem-768", 2, 1184, 2400, 1088, 64, 64, 32),
        Scheme("ml-kem-1024", 3, 1568, 3168, 1568, 64, 64, 32),
        Scheme("babybear", 16, 804, 40, 917, 40, 40, 32),
        Scheme("babybear-ephem", 17, 804, 40, 917, 40, 40, 32),
        Scheme("mamabear", 18, 1194, 40, 1307, 40, 40, 32),
        Scheme("mamabear-ephem", 19, 1194, 40, 1307, 40, 40, 32),
        Scheme("papabear", 20, 1584, 40, 1697, 40, 40, 32),
        Scheme("papabear-ephem", 21, 1584, 40, 1697, 40, 40, 32),
        Scheme("mkem128", 32, 432, 928, 576, 64, 64, 16),
        Scheme("mkem128-256", 33, 864, 1792, 720, 64, 64, 32),
        Scheme("mkem128-cpa", 34, 432, 432, 576, 32, 32, 48),
        Scheme("mkem128-256-cpa", 35, 864, 864, 720, 32, 32, 64),
    )
}
DEFAULT = SCHEMES["ml-kem-512"]


def find(name: str) -> Scheme:
    try:
        return SCHEMES[name.strip().lower()]
    except KeyError:
        raise PqkemError(f"there is no scheme '{name}'; choose from {', '.join(SCHEMES)}") from None
