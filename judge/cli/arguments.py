"""The commands and their options. Nothing heavy is imported here, so that --help is quick."""

import argparse
import math
import os
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any, NoReturn

from judge import __version__
from judge.cli.status import Status
from judge.commands.registry import COMMANDS
from judge.model.command import Command, Section
from judge.model.limits import MAX_NUMBER
from judge.model.options import Kind, Option, flag_of, options_of
from judge.reporting.writers import writers_of

# The purpose, operands and examples of each command that works on no problem.
_OTHER_COMMANDS = {
    "init": ("start a workspace", "[DIR]", "judge init mahjong --examples"),
    "new": ("write a small working problem to edit", "PROBLEM", "judge new two-sum"),
    "listen": (
        "receive problems from the Competitive Companion extension",
        "",
        "judge listen --template ~/template.cpp",
    ),
    "completion": (
        "print a script that makes Tab complete commands",
        "SHELL",
        'eval "$(judge completion bash)"    in ~/.bashrc',
        'eval "$(judge completion zsh)"     in ~/.zshrc, after compinit',
        "judge completion fish | source     in ~/.config/fish/config.fish",
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(Status.NOT_JUDGED, f"judge: {message}\nSee '{self.prog} --help'.\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="judge",
        description="A local judge for competitive programming.",
        epilog="example: judge run a.py b.cpp --cases tests",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"judge {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def subparser(
        name: str, purpose: str, operands: str, *examples: str
    ) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            usage=" ".join(filter(None, ["judge", name, operands, "[OPTIONS]"])),
            prog=f"judge {name}",
            epilog="\n  ".join(["examples:", *examples]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def command(name: str) -> argparse.ArgumentParser:
        return subparser(name, *_OTHER_COMMANDS[name])

    for own in COMMANDS.values():
        operands = "[TARGET]" if own.prints_text else "[TARGET...]"
        operands = "SOLVER" if own.starts_a_debugger else operands
        operands = "PROBLEM DIR|FILE.zip" if own.has_destination else operands
        _add_options(subparser(own.name, own.purpose, operands, *own.examples), own)

    add = command("init").add_argument
    add("folder", nargs="?", default=".", metavar="DIR", help="(default: the current folder)")
    add("--examples", action="store_true", help="with the two bundled mahjong problems")

    command("new").add_argument("name", metavar="PROBLEM", help="the name of its folders")

    add = command("listen").add_argument
    add("--port", type=_whole(0, 65535), metavar="N", help="(default: one of the extension's own)")
    add("--template", metavar="FILE", help="each problem's first solver (default: one in Python)")

    command("completion").add_argument("shell", choices=("bash", "zsh", "fish"))
    return parser


def parse(words: list[str] | None) -> argparse.Namespace:
    parser = build_parser()
    if "_ARGCOMPLETE" in os.environ:
        from judge.cli.completion import complete

        complete(parser)
    if not (words := sys.argv[1:] if words is None else words):
        parser.exit(Status.NOT_JUDGED, parser.format_help())
    arguments, rest = parser.parse_known_args(_with_flags_joined(words))
    arguments.command_line = words
    # argparse takes targets only in one run of words; users also put them after options.
    options_end = rest.index("--") if "--" in rest else len(rest)
    if unknown := [word for word in rest[:options_end] if word.startswith("-")]:
        parser.error(f"unknown option {unknown[0]!r}")
    if more := rest[:options_end] + rest[options_end + 1 :]:
        if "targets" not in arguments:
            parser.error(f"{more[0]!r} is one word too many")
        arguments.targets += more
    return arguments


def _with_flags_joined(words: list[str]) -> list[str]:
    """argparse would take the value in `--flags -O3` for an option."""
    joined: list[str] = []
    for word in words:
        joined.append(f"{joined.pop()}={word}" if joined[-1:] == ["--flags"] else word)
    return joined


def _add_options(parser: argparse.ArgumentParser, command: Command) -> None:
    purpose = "a problem, a solver, a folder of solvers or a package (default: all)"
    purpose = "a problem, its folder or a solver of it" if command.prints_text else purpose
    metavar, purpose = (
        ("SOLVER", "in C, C++ or Python") if command.starts_a_debugger else ("TARGET", purpose)
    )
    purpose = "a problem, and then the package to write" if command.has_destination else purpose
    parser.add_argument("targets", nargs="*", metavar=metavar, help=purpose)
    reports = parser.add_argument_group("reports (as FILE, - is standard output)")
    for name, writer in writers_of(command).items():
        reports.add_argument(flag_of(name), metavar="FILE", help=writer.purpose)
    titled = (own for own in Section if own in command.takes and own is not Section.GENERAL)
    groups: dict[Section | None, Any] = {
        own: parser.add_argument_group(own.value) for own in titled
    }
    for name, option in options_of(command).items():
        # A command that cannot use a cluster still parses the option, so that it can say why.
        is_hidden = name == "cluster" and not command.takes_cluster
        groups.get(option.section, parser).add_argument(
            *filter(None, (option.short, flag_of(name))),
            help=argparse.SUPPRESS if is_hidden else option.help,
            **_how_to_parse(option),
        )


def _how_to_parse(option: Option) -> dict[str, Any]:
    if option.kind is Kind.SWITCH:
        return {"action": "store_true"}
    if option.choices:
        return {"choices": option.choices}
    if option.kind in (Kind.PATTERNS, Kind.FLAGS):
        return {"action": "append", "metavar": option.metavar}
    count = _whole(1, option.maximum)
    converters: dict[Kind, Callable[[str], object]] = {
        Kind.NUMBER: _number(),
        Kind.NUMBER_OR_ZERO: _number(may_be_zero=True),
        Kind.INTEGER: int,
        Kind.COUNT: count,
        Kind.SIZE: lambda text: text if text == "max" else count(text),
    }
    return {"type": converters.get(option.kind, str), "metavar": option.metavar}


def _number(*, may_be_zero: bool = False) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not (0 <= value <= MAX_NUMBER and (value or may_be_zero)):
            least = "from 0" if may_be_zero else "above 0, up"
            raise ArgumentTypeError(f"{text!r} is not a plain number {least} to {MAX_NUMBER:,}")
        return value

    return convert


def _whole(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return convert
