"""EEPROM images, in the format of docs/provisioning.md."""

import secrets
import struct
import zlib
from pathlib import Path

from . import network as networks
from .errors import PqkemError
from .files import write_secret
from .network import Network
from .schemes import SCHEMES, Scheme

VERSION = 1
ROLE_NODE, ROLE_GATEWAY = 1, 2
AT_SLOTS, AT_FLOORS = 128, 512
FLOORS_MAX = 0xFFFF
ALLOWED_BYTES = 16


def _image(
    network: Network,
    role: int,
    eui: bytes,
    key: bytes,
    *,
    scheme: int = 0,
    generation: int = 0,
    floors: tuple[bytes, ...] = (),
) -> bytes:
    if len(floors) > FLOORS_MAX:
        raise PqkemError(f"an image holds at most {FLOORS_MAX} re-keyed nodes")
    identity = struct.pack(
        ">4sBBBBHHI8s8s32s",
        *(b"PQKM", VERSION, role, scheme, network.channel, network.pan, len(floors), generation),
        *(eui, network.gateway, key),
    )
    allowed = sum(1 << SCHEMES[name].number for name in network.allowed)
    identity += allowed.to_bytes(ALLOWED_BYTES, "little") if allowed else b"\xff" * ALLOWED_BYTES
    table = b"".join(floors)
    identity += zlib.crc32(identity + table).to_bytes(4)
    slot = bytes(4) + secrets.token_bytes(32)
    slot += zlib.crc32(slot).to_bytes(4)
    return (identity.ljust(AT_SLOTS, b"\xff") + slot).ljust(AT_FLOORS, b"\xff") + table


def node_image(network: Network, eui: bytes, scheme: Scheme) -> bytes:
    generation = network.nodes[eui].generation
    key = network.node_key(eui)
    return _image(network, ROLE_NODE, eui, key, scheme=scheme.number, generation=generation)


def gateway_image(network: Network) -> bytes:
    """A node in its first generation has no older key to refuse, and so needs no entry."""
    floors = tuple(
        eui + node.generation.to_bytes(4)
        for eui, node in sorted(network.nodes.items())
        if node.generation > 1
    )
    return _image(network, ROLE_GATEWAY, network.gateway, network.key, floors=floors)


def provision_node(network_file: Path, eui: bytes, scheme: Scheme, output: Path) -> int:
    """Returns the new generation, which is saved before any image has its key."""
    if output.exists():
        raise PqkemError(f"{output} exists already, and is left as it is")
    if not output.parent.is_dir():
        raise PqkemError(f"{output.parent}: no such folder")
    with networks.editing(network_file) as network:
        network.renew(eui, scheme.name)
    write_secret(output, node_image(network, eui, scheme), replace=False)
    return network.nodes[eui].generation


def provision_gateway(network_file: Path, output: Path) -> None:
    write_secret(output, gateway_image(networks.load(network_file)), replace=False)
