"""Every command that works on problems. Nothing heavy is imported, so that --help is quick."""

from judge.commands import (
    audit,
    bench,
    checker,
    debug,
    exhaust,
    explain,
    export,
    fuzz,
    gen,
    run,
    slowest,
    spec,
)
from judge.model.command import Command

COMMANDS: dict[str, Command] = {
    folder.COMMAND.name: folder.COMMAND
    for folder in (
        run,
        fuzz,
        explain,
        debug,
        bench,
        exhaust,
        slowest,
        audit,
        export,
        spec,
        gen,
        checker,
    )
}
