"""Notice that a sentence promises something about the input which no rule says.

A spec that quotes nothing is trusted to give only legal inputs, so this errs towards
quoting.
"""

import re
from collections.abc import Iterable

from judge.inputs.infer.wording import AT_LEAST, AT_MOST

# Words that narrow the input, each with what a rule that accounts for them has in it.
_NEEDS_A_RULE = {
    r"\b(is|are|an) (even|odd)\b|\b(even|odd) (integer|number|length)": r"% ?2",
    r"distinct|different|unique|coincide|not equal|unequal": r"distinct|!=|permutation|not in",
    r"permutation": r"permutation|distinct|!=",
    r"sorted|(in|de)creasing|(a|de)scending|chronolog": r"sorted|creasing|<.*\[",
    r"multiple of|divisible|divisor of": r"%",
    r"non-?zero": r"!=",
    r"zeroe?s and ones|ones and zeroe?s|binary": r"\[01\]|<= 1$",
    r"(no|without|not \w+)( any)? leading zero": r"!= .0",
    r"\breal\b|decimal (point|place)": r"decimals",
    rf"{AT_LEAST}|{AT_MOST}|exactly": r"[<>=]",
}
_NEVER_READ = re.compile(
    r"\bprimes?\b|coprime|power of (2|two)|perfect square|palindrom|(regular|correct|valid) "
    r"(bracket|date|time)|balanced|convex|collinear|clockwise|intersect|overlap|\bexcept\b"
    r"|\b(occurs?|appears?) (\w+ )?(once|twice|times)"
)
_GUARANTEE = re.compile(
    r"(?i)guarante|\bassumed?\b|\bno (two|three|pair)\b|none of|never|always|possible to"
    r"|there (is|are) no\b|\bexists?\b|such that|at (least|most) one\b|exactly one\b"
)
_OF_THE_FORMAT = re.compile(
    r"(?i)\b(lines?|rows?|input|formats?|follows?|separated|spaces?|test ?cases?|tests)\b"
    r"|\b(the|this|these|following) forms?\b|\b(is|are|be) given\b"
    r"|%lld|%I64d|\b(numbered|indexed|denotes?|represents?|stands? for|means?|describes?)\b"
)
_DENIAL = re.compile(r"(?i)(\bno|not|n't)\b(?! (use|necessar|\w* ?spaces))")
_GUARANTEED = re.compile(r"(?i)(?<!if it is )(?<!whether it is )guaranteed? that|is guaranteed\W*$")
_FOLLOWS_FROM_THE_REST = re.compile(
    r"(?i)under the (given )?constraints|constraints( of this problem)? guarantee|prove[dn]|shown"
)


def lacks_a_rule(sentence: str, rules: Iterable[str]) -> bool:
    """`rules` are those that were read from it, and the alphabets."""
    text, written = sentence.lower(), "\n".join(rules)
    needed = (sign for words, sign in _NEEDS_A_RULE.items() if re.search(words, text))
    is_met = all(re.search(sign, written, re.MULTILINE) for sign in needed)
    return not is_met or bool(_NEVER_READ.search(text))


def is_a_guarantee(sentence: str) -> bool:
    return bool(_GUARANTEE.search(sentence))


def is_of_the_format(sentence: str) -> bool:
    """Or it has too few words to be a sentence, as a row of names."""
    if len(re.findall(r"\b[a-z]{2,}\b", sentence)) < 2:
        return True
    return bool(_OF_THE_FORMAT.search(sentence)) and not _DENIAL.search(sentence)


def guarantees_elsewhere(sentences: Iterable[str]) -> list[str]:
    """The story and the Output section may narrow the input too."""
    found = (own for own in sentences if _GUARANTEED.search(own))
    return [own for own in found if not _FOLLOWS_FROM_THE_REST.search(own)]
