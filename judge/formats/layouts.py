"""One rule for how tools and people name cases: a word in a name says "input" or "answer", and
the rest of the name says which case it is."""

import re
from typing import NamedTuple

_INPUT_WORDS = ("in", "inp", "input", "inputs", "i")
# Where a case has several, the first is the answer: NAME.out is often somebody's output.
_ANSWER_WORDS = (
    *("ans", "answer", "answers", "expected", "exp", "a"),
    *("out", "output", "outputs", "o", "sol", "ok", "res"),
)
_RANKS = dict.fromkeys(_INPUT_WORDS, 0) | {word: at for at, word in enumerate(_ANSWER_WORDS, 1)}
_SHORT = "in|inp|ans|exp|out"
_LONG = "inputs?|answers?|outputs?|expected"
_SEPARATORS = "-_. "

_NEUTRAL_ENDING = re.compile(r"(?:\.txt|\.dat)*\Z", re.IGNORECASE)
_AS_ENDING, *_ELSEWHERE = (
    re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for pattern in (
        rf"(?P<before>.+)\.(?P<word>{_SHORT}|{_LONG}|sol|ok|res)(?P<after>[-_.]?[0-9]+)?",
        r"(?P<before>[0-9]+)\.(?P<word>a)(?P<after>)",  # Polygon
        r"(?P<before>)(?P<word>[io])(?P<after>[-_.][0-9]+)",  # older USACO
        r"(?P<before>.*?)(?P<word>expected)[-_. ]?(?:output|out)(?P<after>(?![a-z])[^.]*)",
        rf"(?P<before>.*)(?P<word>{_LONG}|(?<![a-z])(?:{_SHORT})(?![a-z]))"
        r"(?P<after>(?-i:(?![a-z]))[^.]*)",
    )
)
_LOOKS_LIKE_A_CASE = re.compile(r".\.(in|ans|out)[. (](?!(bak|orig|old|log|swp|tmp)\Z)", re.I)


class Role(NamedTuple):
    """What a file's name says. Files of one shape are named by one habit."""

    case: str
    rank: int  # 0 for an input, and from 1 on for an answer
    shape: tuple[object, ...]
    owner: str = ""  # the program that it may be for, as in a_input0.txt or a.in.1
    has_word: bool = True
    needs_no_answer: bool = False  # it is a case even with no answer

    @property
    def looks_like_a_case(self) -> bool:
        return self.has_word or ".dat" in self.shape or any(map(str.isdigit, self.case))


def role_of(name: str) -> Role | None:
    """A name with no such word, as `01` or `001.dat`, may still be the input of an answer."""
    stem = _NEUTRAL_ENDING.sub("", name, count=1)
    ending = name[len(stem) :].lower()
    for pattern in (_AS_ENDING, *_ELSEWHERE):
        if found := pattern.fullmatch(stem):
            word, is_ending = found["word"].lower(), pattern is _AS_ENDING
            before = found["before"] if is_ending else found["before"].rstrip(_SEPARATORS)
            after = (found["after"] or "").lstrip(_SEPARATORS)
            return Role(
                case="_".join(filter(None, (before, after))),
                rank=_RANKS[word],
                shape=(is_ending, ending, bool(before), bool(after)),
                owner=before if after.isdigit() else "",
                needs_no_answer=is_ending and word == "in" and not (ending or after),
            )
    if stem.isdigit() or (stem and ending):
        return Role(stem, 0, (ending, stem.isdigit()), has_word=False)
    return None


def loose_name(case: str) -> str:
    """What A.in shares with a.out, as on drives that ignore letter case, and input1.in with
    output1.out."""
    return (role.case if (role := role_of(case)) else case).casefold()


def is_misnamed_case(name: str) -> bool:
    """As `1.in.gz` or `1.in (copy)`."""
    return role_of(name) is None and bool(_LOOKS_LIKE_A_CASE.search(name))
