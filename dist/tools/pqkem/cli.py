"""The command line."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from . import bench, build, demo, kat, network, provision, schemes
from .errors import PqkemError

Arguments = argparse.Namespace


def _probability(text: str) -> float:
    try:
        value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        value = -1
    if not 0 <= value < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not from 0 to below 1, such as 0.3")
    return value


def number(text: str) -> int:
    """Decimal or 0x hex. Its name is in argparse's message."""
    if not 0 <= (value := int(text, 0)) < 2**32:
        raise ValueError(text)
    return value


def _bench(args: Arguments) -> None:
    chosen = list(schemes.SCHEMES.values())
    if args.kem:
        name = schemes.find(args.kem).name
        chosen = [scheme for scheme in chosen if name in (scheme.name, bench.subject_of(scheme)[0])]
    bench.run(chosen, primitives=not args.kem)


def _kat(args: Arguments) -> None:
    if not kat.run(schemes.find(args.kem), args.file, args.mcu, args.profile):
        sys.exit(1)


def _create(args: Arguments) -> None:
    gateway = network.parse_id(args.gateway) if args.gateway else network.random_id()
    network.Network(gateway=gateway, channel=args.channel, pan=args.pan, allowed=args.allow).save(
        args.network, replace=False
    )
    print(f"{args.network}: a new network with gateway {network.format_id(gateway)}")


def _list(args: Arguments) -> None:
    found = network.load(args.network)
    print(f"gateway {network.format_id(found.gateway)} channel {found.channel} pan {found.pan:#06x}")
    if found.allowed:
        print("allowed", *found.allowed)
    for eui, node in sorted(found.nodes.items()):
        print(f"node {network.format_id(eui)} generation {node.generation} {node.kem}")


def _provision_node(args: Arguments) -> None:
    eui, scheme = network.parse_id(args.id), schemes.find(args.kem)
    generation = provision.provision_node(args.network, eui, scheme, args.output)
    print(f"{args.output}: node {network.format_id(eui)}, {scheme.name}, generation {generation}")
    if generation > 1:
        print("The gateway accepts this node's older keys until it is provisioned again.")


def _provision_gateway(args: Arguments) -> None:
    provision.provision_gateway(args.network, args.output)
    print(f"{args.output}: the gateway, with the network key")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pqkem", description="Post-quantum keys for sensor nodes")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    default = schemes.DEFAULT.name

    commands.add_parser("sim", help="run AVR firmware in the simulator")  # see main()

    command = commands.add_parser("demo", help="connect a simulated MICAz to a gateway")
    command.add_argument("--kem", default=default)
    command.add_argument("--loss", type=_probability, default=0.0, help="of frames, such as 0.3")
    command.add_argument("--seed", type=number, default=1)
    command.set_defaults(run=lambda args: demo.run(schemes.find(args.kem), args.loss, args.seed))

    command = commands.add_parser("bench", help="measure cycles, RAM and flash")
    command.add_argument("--kem", help="this scheme alone")
    command.set_defaults(run=_bench)

    command = commands.add_parser("kat", help="check a known-answer file")
    command.add_argument("--kem", required=True)
    command.add_argument("--file", required=True, type=Path)
    command.add_argument("--mcu", default="host", type=str.lower, choices=("host", *build.MCUS))
    command.add_argument("--profile", default="fast", type=str.lower, choices=build.PROFILES)
    command.set_defaults(run=_kat)

    group = commands.add_parser("network", help="keep a network's key and nodes")
    actions = group.add_subparsers(required=True, metavar="ACTION")
    command = actions.add_parser("create", help="write a new network file")
    command.add_argument("network", type=Path)
    command.add_argument("--gateway", help="its EUI-64 (default: a random one)")
    command.add_argument("--channel", type=number, default=network.DEFAULT_CHANNEL)
    command.add_argument("--pan", type=number, default=network.DEFAULT_PAN)
    command.add_argument("--allow", action="append", default=[], metavar="KEM", help="repeat for each scheme (default: all)")
    command.set_defaults(run=_create)
    command = actions.add_parser("list", help="show the gateway and the nodes")
    command.add_argument("network", type=Path)
    command.set_defaults(run=_list)

    group = commands.add_parser("provision", help="write a device's EEPROM image")
    roles = group.add_subparsers(required=True, metavar="ROLE")
    node = roles.add_parser("node", help="for a node, with a new key")
    node.add_argument("--id", required=True, help="its EUI-64")
    node.add_argument("--kem", default=default)
    node.set_defaults(run=_provision_node)
    gateway = roles.add_parser("gateway", help="for the gateway")
    gateway.set_defaults(run=_provision_gateway)
    for command in (node, gateway):
        command.add_argument("network", type=Path)
        command.add_argument("-o", "--output", required=True, type=Path)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        if arguments[:1] == ["sim"]:
            os.execv(build.simulator(), ["pqkem sim", *arguments[1:]])
        args = _parser().parse_args(arguments)
        args.run(args)
    except PqkemError as error:
        print(f"pqkem: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"pqkem: {error.filename or 'error'}: {error.strerror}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
