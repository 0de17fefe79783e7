"""Read the sentences that say how often a letter or a value comes, or where a letter stands."""

import re
from collections.abc import Iterator

from judge.inputs.infer import formulas
from judge.inputs.infer.domains import each_string, subjects_of
from judge.inputs.infer.draft import Draft
from judge.inputs.infer.wording import AT_LEAST, AT_MOST, NUMBER_WORDS, VALUE
from judge.spec.layout import Field

_AMOUNTS = NUMBER_WORDS | {"once": "1", "twice": "2", "thrice": "3", "an": "1", "a": "1"}
_HOW = rf"(?:(?P<least>{AT_LEAST})|(?P<most>{AT_MOST})|(?P<exact>exactly|only|precisely))"
_LETTERS = re.compile(
    rf"(?:{_HOW} |(?=\S+ `.`'?s\b))(?<![\w-])(?P<amount>{VALUE}) "
    r"(?:(?:occurrences?|copies) of )?(?:the )?(?:(?:character|letter|symbol)s? )?`(?P<letter>.)`"
)
_TIMES = re.compile(rf"{_HOW} (?P<amount>once|twice|thrice|{VALUE}(?= times))")
_EXISTS = re.compile(
    rf"[Tt]here (?:is|are|exists?) (?:{_HOW} )?(?:(?P<amount>{VALUE}|an?) )?"
    r".{0,45}?(?:such that|satisfying|for which|with) (?P<test>.+)"
)
_FOR_EACH = re.compile(
    rf"(?i)for (?:each|every|all|any) .{{0,20}}?1 <= (?P<index>\w) <= (?P<last>{VALUE})"
)
_AT_AN_END = re.compile(
    r"(?:(?P<not>does not|do not) )?(?P<end>start|begin|end)s? with `(?P<text>[^`]+)`(?! or|,)"
)
_END_IS = re.compile(
    r"(?P<end>first|last|topmost|leading|initial) (?:\w+ )?(?:character|letter|digit)s?"
    r"(?: (?:of|in) \S+)? (?:is|are) (?P<not>not )?(?:`(?P<text>[^`]+)`|(?P<digit>\d))(?! or|,)"
)

Options = list[list[str]]  # the rules of each reading, the likeliest first


def counting_rules(sentence: str, draft: Draft) -> Iterator[Options]:
    named = [draft.fields(name)[0] for name in subjects_of(sentence, draft)]
    strings = [field for field in named if field.alphabet]
    strings = strings or [field for field in draft.spec.fields if field.alphabet][:1]
    for field in strings:
        yield from _of_letters(sentence, field, draft)
        yield from _of_ends(sentence, field)
    if (found := _EXISTS.search(sentence)) and "`" not in sentence:
        yield _of_a_test(found, draft)
    elif (found := _TIMES.search(sentence)) and "`" not in sentence and not found["least"]:
        lists = [field.name for field in named if field.is_number and not field.is_size]
        amount = _amount(found, draft)
        for name in lists if amount else ():
            once = [[f"{name} is a permutation"]] * bool(found["exact"]) + [[f"{name} is distinct"]]
            yield once if amount == "1" else [[f"{name} repeats at most {amount} times"]]


def without_counts(sentence: str) -> str:
    """So that "at most 3 `x`" is not taken for a length."""
    return _TIMES.sub("", _LETTERS.sub("", sentence))


def _amount(found: re.Match[str], draft: Draft) -> str | None:
    return draft.layout.count(_AMOUNTS.get(written := found["amount"] or "1", written))


def _limit(found: re.Match[str], draft: Draft, default: str = "=") -> str:
    sign = ">=" if found["least"] else "<=" if found["most"] else "=" if found["exact"] else default
    return f"{sign} {_amount(found, draft)}"


def _of_letters(sentence: str, field: Field, draft: Draft) -> Iterator[Options]:
    name, letters = field.name, re.findall(r"`(.)`", sentence)

    def readings(letter: str, limit: str) -> Options:
        each = f'count({name}, "{letter}")'
        options = [[f"{each} {limit}"], [f"sum({each}) {limit}"]]
        is_of_each = f"{name}_{{i}}" in sentence and "among" not in sentence
        return options if is_of_each or each_string(field) == name else options[::-1]

    are_different = re.search(
        r"(?:characters|letters|digits) (?:(?:in|of) \S+ )?are (?:all |pairwise )?(?:distinct|diff)"
        r"|(?:of|with) (?:pairwise )?distinct (?:\w+ ){0,2}(?:characters|letters|digits)",
        sentence,
    )
    times = _TIMES.search(sentence)
    is_a_permutation = re.search(r"(permutation|rearrangement|anagram) of `", sentence) or (
        times and times[0] == "exactly once" and "`, ..." in sentence
    )
    if is_a_permutation and set(draft.seen(name)) <= set(field.alphabet):
        return  # single letters are permuted
    if are_different or is_a_permutation:
        yield [
            [
                f"distinct({name}) = |{name}|",
                *[f"|{name}| = {len(field.alphabet)}"] * bool(is_a_permutation),
            ]
        ]
    elif variety := re.search(
        rf"(?:{_HOW} |of )(?P<amount>{VALUE}) (?:different|distinct)\b", sentence
    ):
        yield [[f"distinct({name}) {_limit(variety, draft)}"]]
    elif counts := list(_LETTERS.finditer(sentence)):
        for count in counts:
            more = re.match(r"(?:,? (?:and )?`.`)+", sentence[count.end() :])
            for letter in (count["letter"], *re.findall("`(.)`", more[0] if more else "")):
                yield readings(letter, _limit(count, draft))
        exact = {c["letter"]: _amount(c, draft) for c in counts if not (c["least"] or c["most"])}
        if exact.keys() == set(field.alphabet):
            yield [[f"|{name}| = {' + '.join(map(str, exact.values()))}"]]
    elif times and letters:
        yield from (readings(letter, _limit(times, draft)) for letter in letters)
    elif (found := _EXISTS.search(sentence)) and len(letters) == 1:
        is_of_columns = _FOR_EACH.search(sentence) and "-th character" in sentence
        yield [] if is_of_columns else readings(letters[0], _limit(found, draft, ">="))[:1]


def _of_ends(sentence: str, field: Field) -> Iterator[Options]:
    name = each_string(field)
    if re.search(r"(no|without|not (have|contain)) (any )?leading (zero|`?0)", sentence):
        yield [[f'{name}[1] != "0"'], [f'{name}[1] != "0" or |{field.name}| = 1']]
    for found in (*_AT_AN_END.finditer(sentence), *_END_IS.finditer(sentence)):
        text, sign = found["text"] or found["digit"], "!=" if found["not"] else "="
        places = [
            f"|{field.name}|{at + 1 - len(text) or ''}"
            if found["end"] in ("end", "last")
            else at + 1
            for at in range(len(text))
        ]
        yield [[f'{name}[{at}] {sign} "{letter}"' for at, letter in zip(places, text, strict=True)]]


def _of_a_test(found: re.Match[str], draft: Draft) -> Options:
    """As in "there is an i such that a_i > 0", also "for each k"."""
    if each := _FOR_EACH.search(found.string[: found.start()]):
        equal = re.fullmatch(rf"(\w+)_\{{\w\}} ?= ?{each['index']}\.?", found["test"])
        for name in draft.layout.lookup(equal[1]) if equal else ():
            if found["most"] or found["exact"]:
                return [[f"{name} repeats at most {_amount(found, draft)} times"]]
            return [[f"distinct({name}) = {draft.layout.count(each['last'])}"]]
        return []
    test = formulas.condition(found["test"], draft.layout)
    is_a_name = found["amount"] and not draft.layout.count(
        _AMOUNTS.get(found["amount"], found["amount"])
    )
    return (
        [[f"count({test}) {'>= 1' if is_a_name else _limit(found, draft, '>=')}"]] if test else []
    )
