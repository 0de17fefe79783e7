"""A Hypothesis strategy in inputs.py as a source of inputs. It runs in the host, not here."""

import os
import select
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple

from judge.inputs.generators import Recipe, Sample, if_legal
from judge.inputs.host import Inputs
from judge.model.errors import BrokenProblem, Interrupted
from judge.runtime.runner import Runner
from judge.storage.files import display_path

_EXAMPLES_PER_SEED = 100


class StrategyGenerator(NamedTuple):
    inputs: Inputs
    can_be_steered: bool = False

    @property
    def name(self) -> str:
        return display_path(self.inputs.path)

    def samples(self, recipes: Sequence[Recipe], runner: Runner) -> Iterator[Sample]:
        """A run of examples from the first recipe's seed."""
        recipe = Recipe(recipes[0].seed)
        (examples,) = self.inputs.call("examples", [(recipe.seed, _EXAMPLES_PER_SEED)], runner)
        for text, refusal in examples:
            yield from if_legal(Sample(text, recipe), refusal, self.name)

    def shrink(
        self,
        sample: Sample,
        fails: Callable[[bytes], bool],
        pause: Callable[[], None],
        runner: Runner,
    ) -> None:
        """Let Hypothesis shrink a sample, answering its questions. Either callback may raise."""
        with ExitStack() as stack:
            host = stack.enter_context(closing(Runner(runner.folder)))
            pipes = []
            for name in "qa":
                os.mkfifo(host.folder / name)
                pipes.append(os.open(host.folder / name, os.O_RDWR))
                stack.callback(os.close, pipes[-1])
            questions, answers = pipes

            def run_host() -> None:
                call = sample.recipe.seed, _EXAMPLES_PER_SEED, sample.text, str(host.folder)
                with suppress(BrokenProblem, Interrupted):  # the best so far still stands
                    self.inputs.call("shrink", [call], host)

            thread = threading.Thread(target=run_host)
            thread.start()
            stack.callback(thread.join)
            stack.callback(host.interrupt)
            while thread.is_alive():
                pause()
                if select.select([questions], [], [], 0.05)[0]:
                    os.read(questions, 1)
                    os.write(
                        answers, b"y" if fails((host.folder / "candidate").read_bytes()) else b"n"
                    )
