"""Streamlined NTRU Prime against pqcrypto, on the host and on AVR."""

import importlib

import pytest
from pqcrypto.kem import sntrup_653

from pqkem import product_form
from pqkem.build import Image
from pqkem.kem import Kem, RefusedError
from pqkem.probe import Probe
from pqkem.schemes import SCHEMES

SMALLEST = SCHEMES["sntrup653"]


def check_both_ways(probe, name):
    other = importlib.import_module(f"pqcrypto.kem.{name.replace('sntrup', 'sntrup_')}")
    kem = Kem(probe, SCHEMES[name])
    probe.call("random_seed", bytes(32), 32)
    pk, sk = kem.keygen(None)
    ct, secret = other.encaps(pk)
    assert kem.decaps(sk, ct) == secret
    pk, sk = other.keygen()
    ct, secret = kem.encaps(pk, None)
    assert other.decaps(sk, ct) == secret
    assert kem.decaps(sk, ct[::-1]) == other.decaps(sk, ct[::-1]) != secret


@pytest.mark.parametrize("name", ["sntrup653", "sntrup761", "sntrup857"])
def test_interoperates_with_pqcrypto(probe, name):
    check_both_ways(probe, name)


def test_karatsuba_on_avr():
    image = Image("probe", "atmega1284p", (SMALLEST.name,), options="pqkem_sntrup_karatsuba")
    with Probe(image) as probe:
        check_both_ways(probe, SMALLEST.name)


def test_an_ordinary_peer_encapsulates_to_a_product_form_key(probe):
    kem = Kem(probe, SCHEMES["sntrup653-pf"])
    probe.call("random_seed", bytes(32), 32)
    pk, sk = kem.keygen(None)
    assert [len(factor) for factor in product_form.factors(sk)] == [18, 16, 8]
    ct, secret = sntrup_653.encaps(pk)
    assert kem.decaps(sk, ct) == secret != kem.decaps(sk, ct[::-1])


@pytest.mark.parametrize("fill", [0x00, 0xFE, 0xFF])
def test_bytes_that_no_encoder_wrote_are_read_as_pqcrypto_reads_them(probe, fill):
    kem = Kem(probe, SMALLEST)
    _, sk = sntrup_653.keygen()
    ct = bytes([fill]) * SMALLEST.ciphertext
    assert kem.decaps(sk, ct) == sntrup_653.decaps(sk, ct)


def test_ciphertext_over_the_public_key(probe):
    pk, sk = sntrup_653.keygen()
    coins = bytes(i * i % 251 for i in range(SMALLEST.encaps_coins))
    ct, secret = Kem(probe, SMALLEST).encaps_in_place(pk, coins)
    assert sntrup_653.decaps(sk, ct) == secret


def test_a_secret_key_of_the_wrong_weight_is_refused(probe):
    _, sk = sntrup_653.keygen()
    with pytest.raises(RefusedError, match="EBADMSG"):
        Kem(probe, SMALLEST).decaps(b"\xaa" * 160 + sk[160:], bytes(SMALLEST.ciphertext))
