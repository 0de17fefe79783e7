"""Read the rules for the output: a tolerance, any letter case, any order, or several answers."""

import re
from collections.abc import Iterator, Sequence

from judge.checking.answers import Answer
from judge.model.checking import Checking, Comparison, FixedPart, Mode, Setting
from judge.statements.functions.output import read_answer_rules
from judge.statements.output.fixed_part import Samples, fixed_part_of, optimum_of, sample_answers
from judge.statements.output.tolerance import tolerance_of
from judge.statements.sections import Role
from judge.statements.sentences import Sentence, sentences_of
from judge.statements.statement import Statement

_LETTER = re.compile(rb"[A-Za-z\x80-\xff]")


def read_output_rules(statement: Statement, cases: Samples) -> Checking:
    """`cases` stand in for the samples, if the statement has none."""
    if statement.function:
        return read_answer_rules(statement)
    sentences = [sentence for sentence in sentences_of(statement) if not sentence.is_drawn]
    samples = [(given, answer) for given, answer in statement.samples if answer] or cases
    rules = [sentence for sentence in sentences if sentence.role is not Role.INPUT]
    comparison, stated = Comparison(), dict[Setting, Sentence]()
    has_letters = not samples or any(_LETTER.search(answer) for _, answer in samples)
    if has_letters and (sentence := next(_saying("any_case", rules), None)):
        comparison, stated[Setting.IGNORE_CASE] = comparison._replace(ignores_case=True), sentence
    if tolerance := tolerance_of(rules):
        comparison = comparison._replace(tolerance=tolerance.value, error_kind=tolerance.kind)
        stated[Setting.TOLERANCE] = tolerance.sentence
    orders = list(_saying("any_order", rules))
    # "Any answer within 1e-6" is still one answer.
    others = [sentence for sentence in rules if sentence not in stated.values()]
    several = _allowing_several(others) or _implying_several(others, orders, samples)
    if several or orders:
        part = fixed_part_of(sentences, samples)
        answers = list(sample_answers(samples, part))
        if several:
            part = part._replace(number=optimum_of(sentences, answers))
            comparison, stated[Setting.COMPARE] = comparison._replace(fixed_part=part), several
        elif not answers or any(sum(map(len, answer.rest)) > 1 for answer in answers):
            comparison = _in_any_order(comparison, orders, answers, part)
            stated[Setting.COMPARE] = orders[0]
    return Checking(comparison, stated=tuple((key, rule.text) for key, rule in stated.items()))


def _first_with(sentences: Sequence[Sentence], *words: str) -> Sentence | None:
    """The first word counts most."""
    found = (sentence for word in words for sentence in sentences if sentence.has_word(word))
    return next(found, None)


def _saying(word: str, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Outside the section on the output, a sentence must speak of the output."""
    for sentence in sorted(sentences, key=lambda own: own.role is not Role.OUTPUT):
        is_about_it = sentence.role is Role.OUTPUT or sentence.has_word("print")
        if is_about_it and sentence.has_word(word) and not sentence.has_word(f"not_{word}"):
            yield sentence


def _allowing_several(sentences: Sequence[Sentence]) -> Sentence | None:
    output = [sentence for sentence in sentences if sentence.role is Role.OUTPUT]
    if found := _first_with(output, "any_of_several", "any_answer", "need_not_be_best"):
        return found
    is_settled = _first_with(output, "tie_break", "unique_answer")
    return None if is_settled else _first_with(sentences, "any_answer")


def _implying_several(
    sentences: Sequence[Sentence], orders: Sequence[Sentence], samples: Samples
) -> Sentence | None:
    """As "print the chosen items in any order" and "if it is possible, print the array" do."""
    output = [sentence for sentence in sentences if sentence.role is Role.OUTPUT]
    if _first_with(sentences, "unique_answer", "every_one"):
        return None
    if orders:
        return orders[0] if _first_with(output, "is_chosen") else None
    has_lists = any(re.findall(rb"\d+", answer)[2:] for _, answer in samples)
    if not has_lists or _first_with(
        sentences, "tie_break", "optimal", "several_tests", "each_query"
    ):
        return None
    return _first_with(
        [sentence for sentence in output if not sentence.has_word("each_item")], "witness"
    )


def _in_any_order(
    comparison: Comparison,
    sentences: Sequence[Sentence],
    answers: Sequence[Answer],
    part: FixedPart,
) -> Comparison:
    rests = [answer.rest for answer in answers if answer.rest]
    if any(rest[1:] for rest in rests) and all(map(_is_counted, rests)):
        part, rests = part._replace(number="the count that comes first"), [own[1:] for own in rests]
    is_a_table = any(rest[1:] and any(line[1:] for line in rest) for rest in rests)
    has_rows, within_rows = (bool(_first_with(sentences, word)) for word in ("rows", "within_rows"))
    has_lists = within_rows and not _first_with(sentences, "rows_and_within")
    is_ragged = any(len(set(map(len, rest))) > 1 for rest in rests)
    by_lines = not has_lists and (has_rows or (is_a_table and not is_ragged))
    return comparison._replace(
        mode=Mode.UNORDERED_LINES if by_lines else Mode.UNORDERED_TOKENS,
        fixed_part=part,
        sorts_each_line=by_lines and within_rows,
    )


def _is_counted(lines: list[list[bytes]]) -> bool:
    """Whether the first line has the number of the lines, or of the tokens, that follow."""
    counts = len(lines) - 1, sum(map(len, lines[1:]))
    return lines[0] in ([b"%d" % count] for count in counts) or lines == [[b"-1"]]
