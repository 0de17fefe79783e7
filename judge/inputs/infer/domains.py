"""Read from a statement which fields are strings or words, and of which letters."""

import re
import string

from judge.inputs.infer.draft import Draft
from judge.inputs.infer.layout import SYMBOL
from judge.inputs.infer.observations import alphabet_rule, is_text, observed_domain
from judge.spec.layout import Field

_CLASSES = {
    r"lower[- ]?case|small (latin|english)": "a-z",
    r"upper[- ]?case|capital": "A-Z",
    r"\bdigits\b|-digit": "0-9",
    r"binary string": "01",
}
_IS_A_STRING = r"(?i)\b(is|are) (an? )?[\w -]{0,20}strings?\b|consists? of|-digit|has \w+ digits\b"


def subjects_of(sentence: str, draft: Draft) -> list[str]:
    text = re.sub(
        r"`[^`]*`|\b[Aa] (?!is\b|and\b|are\b|consists|contains|has\b)(?=[a-z]{2})", "", sentence
    )
    found = (draft.layout.lookup(s["base"], s["sub"] or "") for s in re.finditer(SYMBOL, text))
    return list(dict.fromkeys(name for names in found for name in names))


def add_stated_domains(draft: Draft, own: list[str], others: list[str]) -> None:
    """Which fields are strings or words must be settled before anything is compared."""
    layout, rules = draft.layout, dict[str, bool]()
    counts = {field.name for field in draft.format.fields if field.is_size}
    for name in (name for name in layout.names if name not in counts):
        about = [sentence for sentence in own if name in subjects_of(sentence, draft)]
        starts = [
            s
            for s in about
            if name in subjects_of(re.split(r" (?:is|are|has|consists?|of) ", s)[0], draft)
        ]
        is_said = any(re.search(_IS_A_STRING, s) for s in starts)
        is_said |= any(
            re.search(rf"string {name}\b|\|{name}(_\{{\w\}})?\| <= .*length|length of {name}\b", s)
            for s in about
        )
        if not (is_said or name in layout.strings or is_text(draft.seen(name))):
            rules |= dict.fromkeys(observed_domain(name, draft.seen(name)), True)
            continue
        general = [s for s in own if re.search("string|character|letter|word", s)]
        candidates = (
            _domain(name, sentence, draft) for sentence in (*starts, *about, *general, *others[:40])
        )
        stated = next(filter(None, candidates), None)
        rules |= (
            {stated: False}
            if stated
            else dict.fromkeys(observed_domain(name, draft.seen(name), is_string=True), True)
        )
    if draft.add(*rules):
        draft.rules |= rules
    for name, length in layout.strings.items():
        draft.add(f"|{name}| = {length}")
    for field in (field for field in draft.spec.fields if field.alphabet == string.digits):
        said = " ".join(s for s in own if field.name in subjects_of(s, draft))
        if re.search("integer|number|decimal", said) and not re.search("string|leading", said):
            draft.add(f'{each_string(field)}[1] != "0"', is_guess=True)


def each_string(field: Field) -> str:
    """What stands before the place of a letter."""
    return field.name + "[i]" * any(not scope.is_tests for scope in field.scope.path[1:])


def _domain(name: str, sentence: str, draft: Draft) -> str | None:
    seen = draft.seen(name)
    if word := re.search(r"(?:permutation|rearrangement|anagram) of `(\w\w+)`", sentence):
        return alphabet_rule(name, word[1]) if set("".join(seen)) <= set(word[1]) else None
    if digits := re.fullmatch(rf"(\d) <= {name}_\{{[a-z,]+\}} <= (\d)\.?", sentence):
        allowed = string.digits[int(digits[1]) : int(digits[2]) + 1]
        return alphabet_rule(name, allowed) if set("".join(seen)) <= set(allowed) else None
    words = [
        a or b for a, b in re.findall(r"`([^`\s]+)`|(?<!\w)['\"]([^'\"\s]{1,12})['\"]", sentence)
    ]
    classes = [
        letters for pattern, letters in _CLASSES.items() if re.search(pattern, sentence, re.I)
    ]
    if re.search(r"lower(case)? (and|or) upper|upper(case)? (and|or) lower", sentence):
        classes = ["a-z", "A-Z", *classes]
    spans = re.findall(
        r"`(\w)`(?:, `\w`)* ?(?:to|through|-|,? ?\.\.\. ?,?) ?`(\w)`|`(\w)-(\w)`", sentence
    )
    classes += ["-".join(filter(None, span)) for span in spans]
    if not classes and not words and re.search(r"consist|character|\bis\b", sentence):
        words = re.findall(
            r"(?<![\w^{-])\d(?= and \d\b| or \d\b|, \d\b|, (?:and|or) \d\b|s\b)"
            r"|(?<=and )\d\b|(?<=or )\d\b",
            sentence,
        )
    if not classes and any(len(word) > 1 for word in words):
        is_plain = not any(set(word) & set(',{}"') for word in words)
        return (
            f"{name} in {{{', '.join(dict.fromkeys(words))}}}"
            if is_plain and set(seen) <= set(words)
            else None
        )
    ranges = (range(ord(span[0]), ord(span[-1]) + 1) for span in classes)
    letters = {chr(code) for codes in ranges for code in codes} | {
        word for word in words if len(word) == 1
    }
    letters -= set(
        re.findall(r"(?:none of (?:which|them) is|except|other than) `?(\w)\b", sentence)
    )
    return alphabet_rule(name, letters) if letters and set("".join(seen)) <= letters else None
