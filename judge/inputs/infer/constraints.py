"""Turn a statement's constraints into rules, one kind of sentence at a time."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from judge.inputs.infer import formulas
from judge.inputs.infer.domains import add_stated_domains, subjects_of
from judge.inputs.infer.draft import Draft
from judge.inputs.infer.markup import Statement
from judge.inputs.infer.prose import NUMBER_WORDS, sentences

_TERM = r"(?:\d+(?:\.\d+)?[A-Za-z]?|\|?[A-Za-z]{1,2}(?:_\{[^{}]*\})?\|?)(?!\w)"
_VALUE = rf"(?:-? ?{_TERM}(?: ?[-+*^/] ?(?:{_TERM}|\([^()]*\)))*|{'|'.join(NUMBER_WORDS)})"
_AT_MOST = (
    r"(?:at most|no[t]? (?:more|greater|longer) than"
    r"|(?:does not|doesn't|do not|not|won't) exceed(?:ing)?|up to|less than or equal to)"
)
_AT_LEAST = r"(?:at least|no[t]? (?:less|fewer) than|greater than or equal to)"
_RANGES = [
    re.compile(pattern)
    for pattern in (
        rf"(?:between|from|length(?= \d+ (?:to|and) \d)) (?P<low>{_VALUE})"
        rf" (?:and|to|through) (?P<high>{_VALUE})",
        rf"{_AT_MOST} (?P<high>{_VALUE})(?P<low>)",
        rf"{_AT_LEAST} (?P<low>{_VALUE})(?P<high>)",
        rf"lengths? (?:of \S+ is |is |of |exactly )?(?P<low>(?P<high>{_VALUE}))(?! is| <|,? \|)",
        rf"(?P<low>(?P<high>{_VALUE}))"
        rf"(?:-digit|-character| (?:\w+ ){{0,2}}(?:characters|letters|digits))",
    )
]
_ORDERS = {
    r"non-?decreasing|ascending": "sorted",
    r"non-?increasing|descending": "non-increasing",
    r"(?<!non-)(?<!non)increasing": "increasing",
    r"(?<!non-)(?<!non)decreasing": "decreasing",
}
_GRAPHS = {
    "tree": r"\btree\b",
    "simple": r"\bsimple\b|multi(ple|-) ?edges|self-? ?loops",
    "connected": (
        r"(?<!not )(?<!necessarily )\bconnected\b(?! (comp|by|to|with))"
        r"|reach(ed|able)? (from )?(any|every|each)|travel between any"
    ),
    "acyclic": r"acyclic|\bDAG\b|no (directed )?cycles?",
}
# Words that add nothing to the rules that were read from a constraint.
_PLAIN_WORDS = frozenset(
    re.findall(
        r"\w+",
        """across all alphabets and are between both case cases character characters connected
        consisting consists contain contains decreasing different digit digits directed
        distinct does each either element elements empty english equal even every exceed
        except file first for from gcd given graph greater guaranteed inclusive increasing
        input inputs integer integers its kind latin least length lengths less letter letters
        lower lowercase max min most multiple negative non not number numbers numerical odd
        one only operation over pair pairs pairwise permutation positive prime queries query
        satisfies satisfying second sequence sequences simple single strictly string strings
        such sum symbols test tests than that the then third total tree type undirected upper
        uppercase value values whose with""",
    )
)
_PROMISE = re.compile(
    r"(?i)guarantee|assume|\bno (two|pair)|none of|never|always|at (least|most)"
    r"|exactly|distinct|unique|sorted|possible to"
)
_PRIMES = [n for n in range(2, 200) if all(n % d for d in range(2, n))] + [
    9973,
    998244353,
    10**9 + 7,
]


def add_constraints(draft: Draft, statement: Statement) -> None:
    listed, told = (sentences(_with_lost_powers(text, statement)) for text in statement[1:])
    add_stated_domains(draft, [*listed, *told], sentences(statement.whole))
    for sentence in listed:
        taken, failed = _Sentence(draft, sentence).apply()
        words = set(re.findall(r"[a-z]{3,}", re.sub(r"`[^`]*`", "", sentence.lower())))
        is_of_types = re.search(r"integers?\b|string|`|letter|graph|tree", sentence)
        if failed or words - _PLAIN_WORDS or not (taken or is_of_types):
            draft.quote(sentence)
    for sentence in told:
        # In prose, a later "if" most often belongs to the story.
        taken, failed = _Sentence(
            draft, re.sub(r"(?<=[a-z]{2}) if [a-z]{2}[^<=]*$", "", sentence)
        ).apply()
        if failed or (not taken and _PROMISE.search(sentence)):
            draft.quote(sentence)
    _add_graph(draft, statement)


def _with_lost_powers(text: str, statement: Statement) -> str:
    """Pasting turns 10^5 into 105."""
    if "^" in statement.whole:
        return text
    return re.sub(r"(?<=[=*-] )10 ?([4-9]|1[0-8])\b|(?<=-)10([4-9]|18)\b", r"10^\1\2", text)


def _add_graph(draft: Draft, statement: Statement) -> None:
    legend = re.split(r"(?im)^[# ]*output\b", statement.whole)[0]
    said = [word for word, pattern in _GRAPHS.items() if re.search(pattern, legend)]
    if re.search(
        r"(may|can|might) (be|have|contain)[^.]*(multi|loop)|not necessarily simple", legend
    ):
        said = [word for word in said if word != "simple"]
    is_directed = re.search(r"(?<!un)directed|one-way", legend) and "undirected" not in legend
    rows = (scope.fields for scope in draft.spec.scopes if not scope.children)
    pairs = [
        pair for fields in rows for pair in pairwise(fields) if all(end.bounds for end in pair)
    ]
    for u, v in pairs[:2] if said else ():
        if "tree" in said and draft.add(f"{u.name} {v.name} is a tree"):
            return
        others = [word for word in said if word != "tree"]
        for words in (
            words for size in range(len(others), 0, -1) for words in combinations(others, size)
        ):
            if draft.add(
                f"{u.name} {v.name} is a {' '.join(words)} {'directed ' * bool(is_directed)}graph"
            ):
                return


class _Sentence:
    def __init__(self, draft: Draft, text: str) -> None:
        self._draft, self._layout = draft, draft.layout
        self._text, self._list_rules = formulas.take_list_rules(text, draft.layout)
        self._taken = self._failed = False

    def apply(self) -> tuple[bool, bool]:
        """Whether a rule was taken from it, and whether one could not be."""
        text = self._text
        for rule in self._list_rules:
            self._add([rule])
        if re.search(r"\b[Ii]f (?![ij1] [!<])|(?<![ij] )=>| or \S+ [<>=!]", text):
            return self._taken, True  # it holds only sometimes
        for chain in formulas.chains(text, self._layout):
            if not self._add(formulas.translated(chain, self._layout), may_fail=True):
                for link in formulas.links(chain):
                    self._add(formulas.translated(link, self._layout))
        for rules in self._in_words():
            self._add(rules)
        return self._taken, self._failed

    def _add(self, rules: list[str] | None, *, may_fail: bool = False) -> bool:
        if rules == []:
            return True
        is_taken = rules is not None and self._draft.add(*rules)
        self._taken |= is_taken
        self._failed |= not (is_taken or may_fail)
        return is_taken

    def _in_words(self) -> Iterator[list[str] | None]:
        text, draft = self._text, self._draft
        bare = re.sub(r"\([^()]*[<=][^()]*\)|\b\w (?=lines\b)", "", text)
        if same := re.search(r"lengths of (\w) and (\w) are (equal|the same)", bare):
            yield formulas.translated(f"|{same[1]}| = |{same[2]}|", self._layout)
        strings = [field.name for field in draft.spec.fields if field.alphabet]
        bare = re.sub(
            r"(?<=lengths of )(the |all )*(given )?strings\b(?! \w\b)", "".join(strings[:1]), bare
        )
        verb = re.search(r"\b(is|are|consists?|has|have|contains?|satisfies|does|do)\b", bare)
        subjects = subjects_of(bare[: verb.start()], draft) if verb else []
        if total := re.search(
            rf"(?:sum|total)(?: of)?(?: the)?(?: values of)? (lengths? of )?"
            rf"(?:the |all )?(?:strings? )?({_VALUE})",
            bare,
        ):
            limit = re.search(rf"{_AT_MOST} ({_VALUE})", bare)
            term = f"|{total[2]}|" if total[1] else total[2]
            yield limit and formulas.translated(f"sum({term}) <= {limit[1]}", self._layout)
            return
        if not subjects:  # as in "contains a string s of length n", or "n distinct integers a"
            after = re.search(
                r"\b(?:strings?|integers|permutation|sequence|array)\b(.{0,12})", bare
            )
            subjects = subjects_of(after[1], draft)[:1] if after else []
            subjects = (
                strings if len(strings) == 1 and re.search(r"\b(string|word)\b", bare) else subjects
            )
        fields = [field for name in subjects for field in draft.fields(name)[:1]]
        numbers = [field.name for field in fields if field.is_number]
        lists = [field.name for field in fields if field.scope.parent and not field.scope.is_tests]
        yield from self._ranges(
            bare, [f"|{field.name}|" for field in fields if field.alphabet], numbers if verb else []
        )
        for name in numbers if verb and subjects_of(bare[: verb.start()], draft) else ():
            yield from _number_rules(name, bare[verb.start() if verb else 0 :], draft)
        if re.search(r"\b(distinct|different|unique)\b", bare) and subjects:
            if re.search(r"\([^()]+,[^()]+\)|pairs? ", bare) and lists[1:]:
                yield formulas.distinct([[name] for name in lists])
            elif lists:
                yield [rule for name in lists for rule in formulas.distinct([[name]])]
            else:
                yield formulas.distinct([subjects]) if subjects[1:] else None
        if re.search(r"permutations?\b", bare) and subjects:
            yield [f"{name} is a permutation" for name in lists] or None
        for pattern, order in _ORDERS.items():
            if re.search(pattern, bare) and lists:
                yield [f"{name} is {order}" for name in lists]

    def _ranges(
        self, text: str, lengths: list[str], numbers: list[str]
    ) -> Iterator[list[str] | None]:
        terms = lengths or (
            numbers if not re.search(r"number of|degree|there|decimal|digits", text, re.I) else []
        )
        for pattern in _RANGES[: None if lengths else 3] if terms else ():
            if found := pattern.search(text):
                low, high = (
                    self._layout.count(NUMBER_WORDS.get(end, end))
                    for end in (found["low"], found["high"])
                )
                text = text.replace(found[0], "")
                inner = ", ".join(terms)
                if low or high:
                    rule = " <= ".join(filter(None, (low, inner, high)))
                    yield [
                        re.sub(
                            r"\^\((\w+)\)", r"^\1", f"{inner} = {low}" if low == high else rule
                        ).replace(" * ", "*")
                    ]


def _number_rules(name: str, predicate: str, draft: Draft) -> Iterator[list[str]]:
    for pattern, rule in (
        (r"^\w+ (an? |all )?positive", "{} >= 1"),
        (r"^\w+ (an? |all )?non-?negative", "{} >= 0"),
        (r"^\w+ (an? |all )?even\b", "{} % 2 = 0"),
        (r"^\w+ (an? |all )?odd\b", "{} % 2 = 1"),
        (r"none of them is 0|non-?zero", "{} != 0"),
    ):
        if re.search(pattern, predicate):
            yield [rule.format(name)]
    if (
        factor := re.match(r"\w+ (?:an? )?(?:multiples? of|divisible by) (\w+)", predicate)
    ) and draft.layout.count(factor[1]):
        yield [f"{name} % {draft.layout.count(factor[1])} = 0"]
    if choices := re.fullmatch(
        r"\w+ (?:either |one of )?((?:`?-?\d+`?,? )+or `?-?\d+`?)\.?", predicate
    ):
        yield [f"{name} in {{{', '.join(re.findall(r'-?[0-9]+', choices[1]))}}}"]
    if re.match(r"\w+ (an? |all )?primes?\b", predicate):
        field = draft.fields(name)[0]
        primes = sorted(
            n for n in {*_PRIMES, *map(int, draft.seen(name))} if field.low <= n <= field.high
        )
        yield [f"{name} in {{{', '.join(map(str, primes))}}}"]
