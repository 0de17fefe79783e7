"""Run one program on one case and give the verdict."""

from typing import NamedTuple

from judge.checking.checker import Check, Checker, CheckResult
from judge.checking.compare import Rejection
from judge.checking.excerpt import both_ends, excerpt
from judge.checking.rules import compare_answers
from judge.checking.values import is_value
from judge.grading.failures import FLOOD_BYTES, failure_of
from judge.grading.hints import file_hint, misdirected_output
from judge.model.errors import BrokenProblem
from judge.model.limits import MB, Limits
from judge.model.problem import Blob, Case
from judge.model.results import ANOTHER_ANSWER, CaseResult, Evidence, Streams
from judge.model.scoring import Points
from judge.model.verdict import Verdict
from judge.runtime.program import Call, InteractiveRun, Program, Run, Stop
from judge.runtime.runner import Runner, WorkerLost
from judge.storage.blobs import chunks, read_all, read_at, size_of
from judge.storage.files import UNCONFIRMED, new_folder, write_chunks
from judge.storage.text import first_lines, whole_characters, without_broken_end

_UNFLUSHED = "each side waited for the other: is the output flushed after every line?"
_REPLIES_UNREAD = "it did not read the interactor's replies, so their pipe filled up"


MAX_OUTPUT_BYTES = 16 * 1024
_MIN_OUTPUT_BYTES = 256
_OUTPUT_BUDGET = 32 * MB  # for one solver, over all its cases


class Capture(NamedTuple):
    """How much of a run's output and stderr its result keeps."""

    max_bytes: int = MAX_OUTPUT_BYTES
    if_accepted: bool = False

    @staticmethod
    def for_cases(count: int, *, if_accepted: bool) -> "Capture":
        share = _OUTPUT_BUDGET // max(1, count)
        return Capture(max(_MIN_OUTPUT_BYTES, min(share, MAX_OUTPUT_BYTES)), if_accepted)

    def streams(self, run: Run, verdict: Verdict) -> Streams | None:
        if verdict is Verdict.AC and not self.if_accepted:
            return None
        output, stderr = read_at(run.stdout, 0, self.max_bytes), run.stderr
        if len(stderr) > self.max_bytes:
            ends = stderr[: self.max_bytes // 2], stderr[-(self.max_bytes // 2) :]
            stderr = b"\n...\n".join(map(whole_characters, ends))
        is_cut = max(size_of(run.stdout), run.stdout_bytes) > len(output)
        return Streams(without_broken_end(output) if is_cut else output, stderr, is_cut)

    def is_met_by(self, verdict: Verdict, streams: Streams | None) -> bool:
        if streams is None:
            return verdict is Verdict.AC and not self.if_accepted
        return not streams.is_output_cut or len(streams.output) >= self.max_bytes - 3  # a character


class Task(NamedTuple):
    """A unit of work: plain data that can be sent anywhere."""

    program: Program
    limits: Limits
    case: Case
    check: Check
    capture: Capture = Capture()
    keeps_full_output: bool = False  # in memory, unless it is accepted


class _Finding(NamedTuple):
    verdict: Verdict
    detail: str
    rejection: Rejection | None = None
    points: Points | None = None
    next_input: bytes | None = None


def grade(task: Task, runner: Runner) -> CaseResult:
    """A limit outranks RE, and RE outranks WA. Of several passes, the heaviest counts."""
    result, next_input = _grade_pass(task, task.case, runner)
    max_passes = task.check.max_passes if isinstance(task.check, Checker) else 1
    for number in range(2, max_passes + 1):
        if next_input is None:
            break
        later = task._replace(case=task.case._replace(input=next_input))
        start, earlier = first_lines(next_input).partition("\n")[0][:60], result
        result, next_input = _grade_pass(later, task.case, runner)
        where = f"in pass {number}, whose input begins {start!r}: " * result.verdict.is_failure
        result = result._replace(
            detail=where + result.detail,
            cpu_ms=max(earlier.cpu_ms, result.cpu_ms),
            wall_ms=max(earlier.wall_ms, result.wall_ms),
            memory_kib=max(earlier.memory_kib, result.memory_kib),
        )
    if next_input is not None:
        cause = f"the checker asks for more than {max_passes} passes on {result.name}"
        return result._replace(verdict=Verdict.JE, detail=f"{cause} (see validation_passes)")
    return result


def _grade_pass(task: Task, original: Case, runner: Runner) -> tuple[CaseResult, bytes | None]:
    """Also returns the input of the next pass, if the checker asks for one."""
    case, check = task.case, task.check
    call = Call(task.program, task.limits, case.settings.arguments, case.settings.files)
    interactor = check if isinstance(check, Checker) and check.interacts else None
    is_later = case is not original
    try:
        interaction = interactor and interactor.run_interactive(case, call, runner, is_later)
        run = interaction.solver if interaction else runner.run(*call[:2], case.input, *call[2:])
    except WorkerLost as error:
        return CaseResult(case.name, Verdict.JE, f"{case.name}: {error}"), None
    try:
        if interactor and interaction:
            finding = _judge_interaction(interaction, interactor, task, runner)
        else:
            finding = _judge_output(run, task, runner, is_later)
    except (BrokenProblem, WorkerLost) as error:
        finding = _Finding(Verdict.JE, str(error))
    verdict, detail, rejection, points, next_input = finding
    evidence = None
    if verdict.is_failure and interaction:
        transcript = both_ends(run.stdout)
        evidence = Evidence(
            excerpt(original.input), case.origin, None, transcript, run.stderr, True
        )
    elif verdict.is_failure or (verdict is Verdict.SKIP and not task.keeps_full_output):
        evidence = evidence_of(original, run.stdout, run.stderr, rejection)
    result = CaseResult(
        name=case.name,
        verdict=verdict,
        detail=detail,
        cpu_ms=run.cpu_seconds * 1000,
        wall_ms=run.wall_seconds * 1000,
        memory_kib=run.memory_kib,
        host=runner.host,
        evidence=evidence,
        streams=task.capture.streams(run, verdict),
        written_file=run.written_file,
        points=points,
        full_output=_full_output(run, verdict, task, runner),
    )
    is_blamed = verdict.is_failure and verdict not in (Verdict.JE, Verdict.DIFF)
    if is_blamed and original.origin and UNCONFIRMED in original.origin.parts:
        result = result.as_diff("this unconfirmed case is right")
    return result, next_input


def _judge_output(run: Run, task: Task, runner: Runner, is_later_pass: bool) -> _Finding:
    case, check = task.case, task.check
    if failure := failure_of(run, task.program, task.limits, case):
        return _Finding(*failure)
    if isinstance(check, Checker):
        result = check.check(case, run.stdout, task.program, runner, is_later_pass)
        hint = "" if result.accepts else file_hint(run, task.program)
        return _from_check(result._replace(message=result.message + hint))
    if case.answer is None and (misdirected := misdirected_output(run, task.program)):
        if task.program.named_files.output:
            return _Finding(Verdict.WA, misdirected)
        return _Finding(Verdict.JE, f"{case.name} has no answer, and {misdirected}")
    if case.answer is None:
        return _Finding(Verdict.SKIP, "no answer to check it against")
    if rejection := compare_answers(case, case.answer, run.stdout, check):
        if check.values and not is_value(case.answer):
            raise BrokenProblem(f"{case.name}: {rejection.reason}")
        if rejection.is_free:
            return _Finding(Verdict.DIFF, f"{ANOTHER_ANSWER}: {rejection.reason}", rejection)
        return _Finding(Verdict.WA, rejection.reason + file_hint(run, task.program), rejection)
    return _Finding(Verdict.AC, "")


def _judge_interaction(
    interaction: InteractiveRun, interactor: Checker, task: Task, runner: Runner
) -> _Finding:
    """Blame the side that failed first, not the one that failed as a result."""
    run = interaction.solver
    failure = failure_of(run, task.program, task.limits, task.case)
    if failure and run.stopped is Stop.WALL:
        hint = _REPLIES_UNREAD if interaction.solver_ignored_replies else _UNFLUSHED
        failure = Verdict.TLE, f"{failure[1]}; {hint}"
    if (
        failure
        and interaction.solver_ended_first
        and interaction.interactor.stopped is not Stop.WALL
    ):
        return _Finding(*failure)
    if failure and interactor.has_accepted(interaction.interactor):
        return _Finding(*failure)
    return _from_check(
        interactor.result_of(task.case, interaction.interactor, task.program, runner)
    )


def _from_check(result: CheckResult) -> _Finding:
    verdict = Verdict.AC if result.accepts else Verdict.WA
    return _Finding(verdict, result.message, None, result.points, result.next_input)


def _full_output(run: Run, verdict: Verdict, task: Task, runner: Runner) -> Blob | None:
    if task.keeps_full_output and verdict is not Verdict.AC:
        has_finished = verdict in (Verdict.WA, Verdict.DIFF, Verdict.SKIP)
        return read_all(run.stdout) if has_finished else read_at(run.stdout, 0, FLOOD_BYTES)
    if verdict is Verdict.SKIP:  # for differential testing
        return write_chunks(new_folder(runner.folder) / "output", chunks(run.stdout))
    return None


def evidence_of(case: Case, output: Blob, stderr: bytes, rejection: Rejection | None) -> Evidence:
    where = rejection or Rejection("")
    return Evidence(
        input=excerpt(case.input),
        input_file=case.origin,
        expected=None if case.answer is None else excerpt(case.answer, where.answer_offset),
        actual=excerpt(output, where.output_offset),
        stderr=stderr,
    )
