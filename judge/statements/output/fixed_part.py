"""Work out what all right answers begin with, from the statement and the samples."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from judge.checking.answers import EXTENTS, Answer, Splitter, lines_of, test_count
from judge.checking.numbers import NUMBER
from judge.model.checking import Extent, FixedPart
from judge.statements.formulas.tokens import Token, shown
from judge.statements.formulas.tree import Literal
from judge.statements.sections import Role
from judge.statements.sentences import Sentence

Samples = Sequence[tuple[bytes, bytes]]  # inputs and answers

# What solvers print is the same in every language of statements.
_VERDICT = re.compile(
    r"(?<![A-Za-z])(?=[A-Z])(?i:not? (?:solutions?|answer|possible|found)"
    r"|yes|no|impossible|possible|none|tak|nie)(?![A-Za-z])!?"
)
_REFUSING_NUMBERS = re.compile(r"( ?-1)+|0( 0)*")
_MAX_KEYWORD = 60


def fixed_part_of(sentences: Sequence[Sentence], samples: Samples) -> FixedPart:
    told = [own for own in sentences if own.role in (Role.INPUT, Role.OUTPUT)]
    has_tests = any(own.has_word("several_tests") for own in told)
    has_queries = any(own.has_word("each_query") for own in told if own.role is Role.OUTPUT)
    part = FixedPart(tuple(_keywords(sentences, samples)), has_tests=has_tests or has_queries)
    first_lines = (given.strip().partition(b"\n")[0].strip() for given, _ in samples)
    if part.has_tests and all(map(bytes.isdigit, first_lines)):
        part = part._replace(is_count_first=True)
        extents = _extents(samples, part)
        part = part._replace(extents=extents, is_count_first=bool(extents) or not has_queries)
    if part.has_tests and not part.extents:  # a lone 0 may stand anywhere in an answer
        part = part._replace(keywords=tuple(word for word in part.keywords if word != "0"))
    return part


def _extents(samples: Samples, part: FixedPart) -> tuple[Extent, ...]:
    """With no sample of several tests, only keywords can tell where one ends."""
    split = Splitter(part).split
    counted = ((lines_of(answer), test_count(given, part) or 0) for given, answer in samples)
    if not (several := [(lines, count) for lines, count in counted if count > 1]):
        return (Extent(),)
    return tuple(
        own for own in EXTENTS if all(split(lines, own, count) for lines, count in several)
    )


def sample_answers(samples: Samples, part: FixedPart) -> Iterator[Answer]:
    """Those to single tests, as far as they can be told apart."""
    splitter = Splitter(part)
    for given, answer in samples:
        lines, count = lines_of(answer), test_count(given, part)
        ways = (splitter.split(lines, extent, count or 0) for extent in part.extents if count != 1)
        yield from next(filter(None, ways), [splitter.whole(lines)])


def optimum_of(sentences: Sequence[Sentence], answers: Sequence[Answer]) -> str:
    """The words for the number that comes first, if the statement asks for the best one."""
    rests = [answer.rest for answer in answers if answer.rest]
    is_first = all(len(rest[0]) == 1 and NUMBER.fullmatch(rest[0][0]) for rest in rests)
    if not (is_first and any(rest[1:] for rest in rests)):
        return ""
    if any(own.has_word("need_not_be_best") for own in sentences):
        return ""
    output = [own for own in sentences if own.role is Role.OUTPUT]
    for sentence in output:
        later = sentence.lexicon.word("later_line").search(sentence.skeleton.text)
        text = sentence.skeleton.text[: later.start() if later else None]
        found = sentence.lexicon.word("printed_optimum").search(text)
        count = sentence.lexicon.word("printed_count").search(text)
        if found or (count and _is_optimised(count["noun"], sentences)):
            return "the optimum that comes first"
        if later or count:
            break
    return ""


def _is_optimised(noun: str, sentences: Sequence[Sentence]) -> bool:
    """Whether the story asks for the least or the greatest number of these."""
    story = (own for own in sentences if own.role is Role.STORY and own.has_word("task"))
    found = (
        each
        for own in story
        for each in own.lexicon.word("optimised_count").finditer(own.skeleton.text)
    )
    return any(each["noun"] == noun for each in found)


def _keywords(sentences: Sequence[Sentence], samples: Samples) -> list[str]:
    """A word that is printed for each item, such as -1 for a root, is not among them."""
    answers = [answer.decode(errors="replace").strip() for _, answer in samples]
    firsts = (answer.partition("\n")[0].strip() for answer in answers)
    words = {line for line in firsts if _VERDICT.fullmatch(line.capitalize())}
    of_items: set[str] = set()
    for sentence in sentences:
        is_instruction = sentence.has_word("print") and sentence.has_word("output_condition")
        if sentence.role is Role.OUTPUT or (sentence.role is Role.STORY and is_instruction):
            (of_items if _is_of_each_item(sentence) else words).update(_named_in(sentence, answers))
    return sorted(words - of_items)


def _is_of_each_item(sentence: Sentence) -> bool:
    item, verb = (
        sentence.lexicon.word(own).search(sentence.skeleton.text) for own in ("each_item", "print")
    )
    is_first = item is not None and (verb is None or item.start() < verb.start())
    return is_first and not sentence.has_word("no_answer")


def _named_in(sentence: Sentence, answers: Sequence[str]) -> Iterator[str]:
    tokens, is_refusal = sentence.tokens, sentence.has_word("no_answer")
    literals = [
        _text_at(tokens, at) for at, own in enumerate(tokens) if isinstance(own.node, Literal)
    ]
    yield from (own for own in literals if _VERDICT.fullmatch(own.capitalize()))
    if not (is_refusal or sentence.has_word("output_condition")):
        return
    prose = shown([own for own in tokens[1:] if not own.node or own.text.isupper()])
    yield from _VERDICT.findall(prose)
    for printed in _printed(sentence):
        is_a_word = len(printed) <= _MAX_KEYWORD and re.search(r"[^\W\d]{2}", printed)
        is_the_refusal = is_refusal and literals == [printed]
        if _REFUSING_NUMBERS.fullmatch(printed) and (is_refusal or printed[0] == "-"):
            yield " ".join(re.findall(r"-?\d", printed))
        elif is_a_word and (printed in answers or is_the_refusal):
            yield printed


def _printed(sentence: Sentence) -> Iterator[str]:
    """Each literal or number that the sentence says to print."""
    skeleton = sentence.skeleton
    for found in sentence.lexicon.word("printed_text").finditer(skeleton.text):
        yield _text_at(skeleton.tokens, skeleton.span(*found.span("text")).start)


def _text_at(tokens: Sequence[Token], at: int) -> str:
    """A literal of a few short words is read as the form of a line: a word, and then names."""
    if not isinstance(node := tokens[at].node, Literal):
        return tokens[at].text
    words = takewhile(
        lambda own: own.node and len(own.text) > 1 and own.text.isalpha(), tokens[at + 1 :]
    )
    return " ".join([*node.text.split(), *(own.text for own in words)])
