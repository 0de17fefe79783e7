"""Every command that works on problems. Nothing heavy is imported, so that --help is quick."""

from judge.commands import audit, bench, checker, exhaust, fuzz, gen, run, slowest, spec
from judge.model.command import Command

COMMANDS: dict[str, Command] = {
    folder.COMMAND.name: folder.COMMAND
    for folder in (run, fuzz, bench, exhaust, slowest, audit, spec, gen, checker)
}
