"""The network file: the network key, the radio settings, and each node's key generation."""

import fcntl
import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .errors import PqkemError
from .files import write_secret
from .schemes import find

FORMAT = "pqkem-network"
VERSION = 1
SIZE_LIMIT = 16 << 20
KEY_BYTES = 32
GENERATION_MAX = 2**32 - 1
CHANNELS = range(11, 27)
PANS = range(0xFFFF)  # 0xffff is the broadcast PAN
DEFAULT_CHANNEL = 26
DEFAULT_PAN = 0x23
EXAMPLE_ID = "02:00:00:00:00:00:00:01"


def parse_id(text: str) -> bytes:
    digits = re.sub(r"[-:.\s]", "", text.strip().lower().removeprefix("0x"))
    if not re.fullmatch(r"[0-9a-f]{16}", digits):
        raise PqkemError(f"'{text}' is no EUI-64: that has 16 hex digits, as in {EXAMPLE_ID}")
    return bytes.fromhex(digits)


def format_id(eui: bytes) -> str:
    return eui.hex(":")


def random_id() -> bytes:
    """A locally administered address."""
    return b"\x02" + secrets.token_bytes(7)


@dataclass
class Node:
    generation: int
    kem: str


@dataclass
class Network:
    key: bytes = field(default_factory=lambda: secrets.token_bytes(KEY_BYTES), repr=False)
    gateway: bytes = field(default_factory=random_id)
    channel: int = DEFAULT_CHANNEL
    pan: int = DEFAULT_PAN
    nodes: dict[bytes, Node] = field(default_factory=dict)
    allowed: list[str] = field(default_factory=list)  # empty allows every scheme

    def __post_init__(self) -> None:
        if self.channel not in CHANNELS:
            raise PqkemError(f"the channel is 11 to 26, not {self.channel!r}")
        if self.pan not in PANS:
            raise PqkemError(f"the PAN id is 0 to 0xfffe, not {self.pan!r}")
        self.allowed = sorted({find(name).name for name in self.allowed})

    def node_key(self, node: bytes) -> bytes:
        generation = self.nodes[node].generation.to_bytes(4)
        return hashlib.shake_256(b"pqkem node key" + node + generation + self.key).digest(KEY_BYTES)

    def renew(self, node: bytes, kem: str) -> None:
        """Gives a node, new or known, a key generation that it has never had."""
        if node == self.gateway:
            raise PqkemError(f"{format_id(node)} is the gateway's id")
        if self.allowed and kem not in self.allowed:
            raise PqkemError(f"the network does not allow {kem}, only {', '.join(self.allowed)}")
        generation = self.nodes[node].generation if node in self.nodes else 0
        if generation == GENERATION_MAX:
            raise PqkemError(f"{format_id(node)} has used up its key generations")
        self.nodes[node] = Node(generation + 1, kem)

    def save(self, path: Path, *, replace: bool) -> None:
        document = {
            "format": FORMAT,
            "version": VERSION,
            "key": self.key.hex(),
            "gateway": format_id(self.gateway),
            "channel": self.channel,
            "pan": self.pan,
            "allowed": self.allowed,
            "nodes": {format_id(eui): vars(node) for eui, node in sorted(self.nodes.items())},
        }
        write_secret(path, (json.dumps(document, indent=2) + "\n").encode(), replace=replace)


def _member(document: Any, name: str, kind: type) -> Any:
    """Messages never quote a value, which could be the key."""
    if not isinstance(document, dict) or type(document.get(name)) is not kind:
        raise PqkemError(f'"{name}" is missing or of the wrong type')
    return document[name]


def _from_document(document: Any) -> Network:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise PqkemError("not a pqkem network file")
    if (version := _member(document, "version", int)) != VERSION:
        raise PqkemError(f"its format has version {version}, and this release reads {VERSION}")
    if not re.fullmatch(r"[0-9a-fA-F]{64}", key := _member(document, "key", str).strip()):
        raise PqkemError('"key" is not 64 hex digits')
    allowed = _member(document, "allowed", list) if "allowed" in document else []
    if not all(isinstance(name, str) and len(name) < KEY_BYTES for name in allowed):
        raise PqkemError('"allowed" is not a list of scheme names')
    network = Network(
        bytes.fromhex(key),
        parse_id(_member(document, "gateway", str)),
        _member(document, "channel", int),
        _member(document, "pan", int),
        allowed=allowed,
    )
    for name, entry in _member(document, "nodes", dict).items():
        node = Node(_member(entry, "generation", int), _member(entry, "kem", str))
        if not 1 <= node.generation <= GENERATION_MAX:
            raise PqkemError(f"{name} has an impossible generation")
        if network.nodes.setdefault(parse_id(name), node) is not node:
            raise PqkemError(f"{name} is listed twice")
    return network


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would let a second entry hide a node's real generation."""
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise PqkemError(f'"{name}" is listed twice')
        members[name] = value
    return members


def load(path: Path) -> Network:
    with path.open("rb") as file:
        raw = file.read(SIZE_LIMIT + 1)
    try:
        if len(raw) > SIZE_LIMIT:
            raise PqkemError(f"larger than the limit of {SIZE_LIMIT >> 20} MiB")
        return _from_document(json.loads(raw, object_pairs_hook=_without_repeats))
    except json.JSONDecodeError as error:
        raise PqkemError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise PqkemError(f"{path}: not a pqkem network file") from None
    except PqkemError as error:
        raise PqkemError(f"{path}: {error}") from None


@contextmanager
def editing(path: Path) -> Iterator[Network]:
    """Saves the network afterwards. Two commands take turns, so no generation is given twice."""
    path = path.resolve()
    while True:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            # Whoever held the lock before us may have replaced the file.
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                network = load(path)
                yield network
                network.save(path, replace=True)
                return
