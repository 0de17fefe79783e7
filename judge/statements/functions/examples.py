"""Take the examples from a statement such as `Input: nums = [2,7], target = 9`."""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, takewhile
from typing import NamedTuple

from judge.model.functions import Function
from judge.statements.lexicon.lexicon import any_word
from judge.statements.markup.document import Block, line_of
from judge.statements.samples import Sample
from judge.statements.sections import Role, Section

_DECODER = json.JSONDecoder(parse_int=str, strict=False)
_ASSIGNMENT = re.compile(r"[\s,\uff0c]*([A-Za-z_]\w*)\s*=\s*")
_STRING_OR_SPACE = re.compile(r'("(?:\\.|[^"\\])*")|\s+')
_CHANGED_LIST = re.compile(r"\d+\s*,\s*\w+\s*=\s*(\[.*?)[,_\s]*\]")  # as in 2, nums = [1,2,_]
_AS_TYPED = str.maketrans({"\xa0": " ", "\u200b": "", "“": '"', "”": '"'})


class Examples(NamedTuple):
    function: Function
    samples: list[Sample]
    sections: list[Section]


class _Example(NamedTuple):
    start: int  # in the text
    names: tuple[str, ...]
    arguments: list[str]
    answer: str | None
    returns_length: bool


def read_examples(blocks: list[Block]) -> Examples | None:
    """None if it is no function problem."""
    lines = [block.text.translate(_AS_TYPED) for block in blocks]
    examples = list(_examples("\n".join(lines)))
    class_name = next(filter(None, map(_designed_class, examples)), "")
    # A program's input may be a lone number too.
    if not (class_name or any(own.names or own.arguments[0][0] in '["' for own in examples)):
        return None
    names = max((own.names for own in examples), key=len)
    count = len(names) or len(examples[0].arguments)
    examples = [_in_order(own, names) for own in examples if len(own.arguments) == count]
    function = Function(
        is_expected=True,
        name=class_name,
        is_design=bool(class_name),
        parameter_names=names,
        argument_count=count,
        returns_length=any(own.returns_length for own in examples),
    )
    answers = (_file([own.answer]) if own.answer else None for own in examples)
    samples = map(Sample, (_file(own.arguments) for own in examples), answers)
    first = bisect(list(accumulate(len(line) + 1 for line in lines)), examples[0].start)
    return Examples(function, list(dict.fromkeys(samples)), _sections(blocks, first))


def _examples(text: str) -> Iterator[_Example]:
    input_label, output_label = (
        re.compile(rf"(?:{any_word(name).pattern})[ \t]*[:\uff1a]?\s*", re.IGNORECASE)
        for name in ("input_label", "output_label")
    )
    for label in input_label.finditer(text):
        names, arguments, at = list[str](), [], label.end()
        while True:
            named = _ASSIGNMENT.match(text, at)
            value, end = _value(text, named.end() if named else at)
            if not value or (names and not named):
                break
            names += [named[1]] if named else []
            arguments.append(value)
            at = end
        gap = re.compile(r"[\s,;.]*").match(text, at)
        if not (arguments and gap and (output := output_label.match(text, gap.end()))):
            continue
        changed = _CHANGED_LIST.match(text, output.end())
        answer, end = _value(f"{changed[1]}]", 0) if changed else _value(text, output.end())
        if not changed and re.compile(r"[ \t]*[,\w]").match(text, end) and answer[:1] not in '["':
            answer = ""  # it only began a sentence
        if cycle := any_word("cycle").match(text, output.end()):
            answer = "".join(filter(str.isdigit, cycle[0])) or "-1"
        if len(names) in (0, len(arguments)):
            yield _Example(label.start(), tuple(names), arguments, answer or None, bool(changed))


def _value(text: str, at: int) -> tuple[str, int]:
    """On one line, with where it ends. It is empty if no value begins there."""
    start = at + len(text[at : at + 200]) - len(text[at : at + 200].lstrip())
    if found := re.compile(r"(True|False)\b|'(.)'").match(text, start):
        return found[1].lower() if found[1] else json.dumps(found[2]), found.end()
    try:
        _, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return "", at
    value = _STRING_OR_SPACE.sub(r"\1", text[start:end])
    return value.replace("\n", r"\n").replace("\t", r"\t"), end


def _designed_class(example: _Example) -> str:
    if example.names or len(example.arguments) != 2:
        return ""
    match [_DECODER.decode(each) for each in example.arguments]:
        case [[str(name), *others], [list(), *more]] if len(others) == len(more):
            return name if name.isidentifier() else ""
    return ""


def _in_order(example: _Example, names: tuple[str, ...]) -> _Example:
    if sorted(example.names) != sorted(names) or len(set(names)) < len(names) or not names:
        return example
    return example._replace(arguments=[example.arguments[example.names.index(n)] for n in names])


def _file(values: list[str]) -> bytes:
    return "".join(f"{value}\n" for value in values).encode(errors="replace")


def _sections(blocks: list[Block], first_example: int) -> list[Section]:
    """The notes are the explanations that allow another answer. The rest of a page is left out."""

    def is_a(name: str, block: Block) -> bool:
        return bool(any_word(name).match(block.text.translate(_AS_TYPED).strip().lower()))

    story = [block for block in blocks[:first_example] if not is_a("example_title", block)]
    later = blocks[first_example:]
    titles = (
        at
        for word in ("constraints_title", "note_title")
        for at, own in enumerate(later)
        if is_a(word, own)
    )
    listed = later[next(titles, len(later)) + 1 :]
    constraints = list(takewhile(lambda block: not is_a("after_constraints", block), listed))
    explained = later[: len(later) - len(listed)]
    lines = (line for block in explained for line in block.text.split("\n"))
    notes = [line_of(line) for line in lines if any_word("also_right").search(line.lower())]
    return [
        Section(Role.STORY, story),
        Section(Role.NOTES, notes),
        Section(Role.CONSTRAINTS, constraints),
    ]
