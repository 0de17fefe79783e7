"""Turn a statement's constraints into rules, one kind of sentence at a time."""

import re
from collections.abc import Iterator
from itertools import combinations

from judge.inputs.infer import formulas, promises
from judge.inputs.infer.counting import counting_rules, without_counts
from judge.inputs.infer.domains import add_stated_domains, subjects_of
from judge.inputs.infer.draft import Draft
from judge.inputs.infer.graphs import add_graph, traits_in
from judge.inputs.infer.lists import distinct, take_list_rules
from judge.inputs.infer.markup import Statement
from judge.inputs.infer.prose import sentences
from judge.inputs.infer.wording import AT_LEAST, AT_MOST, NUMBER_WORDS, VALUE
from judge.spec.layout import Scope

_RANGES = [
    re.compile(pattern)
    for pattern in (
        rf"(?:between|from|length(?= \d+ (?:to|and) \d)) (?P<low>{VALUE})"
        rf" (?:and|to|through) (?P<high>{VALUE})",
        rf"{AT_MOST} (?P<high>{VALUE})(?P<low>)",
        rf"{AT_LEAST} (?P<low>{VALUE})(?P<high>)",
        rf"lengths? (?:of \S+ is |is |of |exactly )?(?P<low>(?P<high>{VALUE}))(?! is| <|,? \|)",
        rf"\b(?P<low>(?P<high>{VALUE}))"
        r"(?:-digit|-character| (?:(?!has |contains )\w+ ){0,2}(?:characters|letters|digits))",
    )
]
_ORDERS = {
    r"non-?decreasing|ascending": "sorted",
    r"non-?increasing|descending": "non-increasing",
    r"(?<!non-)(?<!non)increasing": "increasing",
    r"(?<!non-)(?<!non)decreasing": "decreasing",
}
_CONDITIONALS = [
    re.compile(pattern)
    for pattern in (
        r"(?:[Ii]f|When) (?P<guard>.+?)(?:,? then|(?<=[^_][^{]\S),(?= (?!\S+ !=? -))) (?P<rule>.+)",
        r"(?P<guard>.+) => (?P<rule>.+)",
        r"(?P<rule>.+?),? \(?(?:if|when|for (?:each|all|every) \w such that) (?P<guard>.+)",
    )
]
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
        uppercase value values whose with equals format triples events event none them
        permutations sequences""",
    )
)
_COUNTING_WORDS = frozenset(
    re.findall(
        r"\w+",
        """among appear appears begins containing ends exactly exist exists formed grid has have
        indices last leading occur occurs once starts there three times topmost twice two where
        without zero zeros""",
    )
)
_HEADING = re.compile(r"(For|In) (an?|each|every) [a-z ]+ \w+[:,]")
_PRIMES = [n for n in range(2, 200) if all(n % d for d in range(2, n))] + [
    9973,
    998244353,
    10**9 + 7,
]


def add_constraints(draft: Draft, statement: Statement) -> None:
    listed, told = (sentences(_with_lost_powers(text, statement)) for text in statement[1:])
    add_stated_domains(draft, [*listed, *told], sentences(statement.whole))
    listed = [sentence for sentence in listed if not _HEADING.fullmatch(sentence)]
    unclear = [sentence for sentence in listed if not _Sentence(draft, sentence).is_understood()]
    for sentence in told:
        # In prose, a later "if" most often belongs to the story.
        own = _Sentence(draft, re.sub(r"(?<=[a-z]{2}) if [a-z]{2}[^<=]*$", "", sentence))
        if not (own.is_understood() if promises.is_a_guarantee(sentence) else own.is_covered()):
            unclear.append(sentence)
    others = (own for own in sentences(statement.whole) if own not in (*listed, *told))
    unclear += promises.guarantees_elsewhere(others)
    traits = set(add_graph(draft, statement))
    for sentence in unclear:
        is_of_the_graph = (said := traits_in(sentence)) and traits.issuperset(said)
        if not is_of_the_graph or re.search("[<=]|degree", sentence):
            draft.quote(sentence)


def _with_lost_powers(text: str, statement: Statement) -> str:
    """Pasting turns 10^5 into 105."""
    if "^" in statement.whole:
        return text
    return re.sub(r"(?<=[=*-] )10 ?([4-9]|1[0-8])\b|(?<=-)10([4-9]|18)\b", r"10^\1\2", text)


class _Sentence:
    """Adds its rules to the draft."""

    def __init__(self, draft: Draft, sentence: str) -> None:
        self._draft, self._layout = draft, draft.layout
        self._original = sentence
        self.taken: list[str] = []
        self.failed = False  # some rule could not be taken
        self.counts = False  # it says how often something comes
        self.text, rules = take_list_rules(sentence, draft.layout)
        for rule in rules:
            self._add([rule])
        for options in counting_rules(self.text, draft):
            self.counts = True
            self._add(*options)
        if self.counts and re.search("such that|satisfying|for which", self.text):
            return
        found = next(filter(None, (each.fullmatch(self.text) for each in _CONDITIONALS)), None)
        if not found or not self._read_conditional(found["guard"], found["rule"]):
            self._read(found["rule"] if found else self.text)

    def is_understood(self) -> bool:
        """For a constraint. A word that no rule accounts for may be the one that matters."""
        text = re.sub(r"`[^`]*`|\bhas(?= \w+ (digits|letters|characters))", "", self.text.lower())
        words = set(re.findall(r"[a-z]{3,}", text))
        is_of_types = re.search(r"integers?\b|string|`|letter|graph|tree", self._original)
        are_plain = words <= (_PLAIN_WORDS | _COUNTING_WORDS if self.counts else _PLAIN_WORDS)
        is_read = bool(self.taken or is_of_types or not words)
        return are_plain and is_read and not self._has_a_gap()

    def is_covered(self) -> bool:
        """For prose, most of whose words only say what the values mean."""
        is_of_letters = re.search(r"consist|contain|letters|characters", self._original) and any(
            field.alphabet or field.words for field in self._draft.spec.fields
        )
        is_read = self.taken or is_of_letters or promises.is_of_the_format(self._original)
        return bool(is_read) and not self._has_a_gap()

    def _has_a_gap(self) -> bool:
        if self.failed:
            return True
        domains = (rule for rule in self._draft.rules if re.search(r" in \[|decimals|!= .0", rule))
        return not self.counts and promises.lacks_a_rule(self._original, [*self.taken, *domains])

    def _read_conditional(self, when: str, text: str) -> bool:
        """Returns False if the rule is to be taken as if it always held, which is only stricter."""
        guard = formulas.condition(when, self._layout)
        rule = formulas.condition(text, self._layout)
        if guard and rule and self._draft.add(f"if {guard} then {rule}"):
            self.taken.append(rule)
            return True
        self.failed |= guard is None and not re.search("quer|event|operation", when)
        return False

    def _read(self, text: str) -> None:
        if re.search(r" or \S+ ?[<>=!]", text):
            rule = formulas.condition(text, self._layout)
            self._add([rule] if rule else None)
            return
        for chain in formulas.chains(text, self._layout):
            if not self._try(formulas.translated(chain, self._layout)):
                for link in formulas.links(chain):
                    self._add(
                        formulas.translated(link, self._layout),
                        formulas.translated(link, self._layout, as_items=True),
                    )
        for rules in self._in_words(without_counts(text) if self.counts else text):
            self._add(rules)

    def _try(self, rules: list[str] | None) -> bool:
        is_taken = bool(rules and self._draft.add(*rules))
        self.taken += rules if rules and is_taken else []
        return is_taken or rules == []

    def _add(self, *options: list[str] | None) -> None:
        self.failed |= not any(map(self._try, options))

    def _in_words(self, text: str) -> Iterator[list[str] | None]:
        draft = self._draft
        bare = re.sub(r"\([^()]*[<=][^()]*\)|\b\w (?=lines\b)", "", text)
        if same := re.search(r"lengths of (\w) and (\w) are (equal|the same)", bare):
            yield formulas.translated(f"|{same[1]}| = |{same[2]}|", self._layout)
            return
        strings = [field.name for field in draft.spec.fields if field.alphabet]
        bare = re.sub(
            r"(?<=lengths of )(the |all )*(given )?strings\b(?! \w\b)", "".join(strings[:1]), bare
        )
        verb = re.search(r"\b(is|are|consists?|has|have|contains?|satisfies|does|do)\b", bare)
        subjects = subjects_of(bare[: verb.start()], draft) if verb else []
        if total := re.search(r"sum\(()([^()]+)\)(?=,? [a-z])", text) or re.search(
            rf"(?:sum|total)(?: of)?(?: the)?(?: values of)? (lengths? of )?"
            rf"(?:the |all )?(?:strings? )?({VALUE})",
            bare,
        ):
            limit = re.search(rf"{AT_MOST} ({VALUE})", bare)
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
        lengths = [f"|{field.name}|" for field in fields if field.alphabet]
        # In "at least one x is left", the number is no bound of x.
        is_counted = re.search(rf"{AT_LEAST} one \w\b", bare)
        yield from self._ranges(bare, lengths, numbers if verb and not is_counted else [])
        for name in numbers if verb and subjects_of(bare[: verb.start()], draft) else ():
            yield from _number_rules(name, bare[verb.start() if verb else 0 :], draft)
        is_a_permutation = re.search(r"permutations?\b|rearrang", bare)
        are_letters_permuted = is_a_permutation and "`" in bare and subjects[1:] and not lists
        if self.counts:
            return
        if are_letters_permuted or (
            re.search(r"\b(distinct|different|unique)\b", bare) and subjects
        ):
            if lists:
                yield from self._distinct(
                    lists, bool(re.search(r"\([^()]+,[^()]+\)|pairs? ", bare))
                )
            else:
                yield distinct([subjects]) if subjects[1:] else None
        if is_a_permutation and subjects and not are_letters_permuted:
            yield [f"{name} is a permutation" for name in lists] or None
        for pattern, order in _ORDERS.items():
            if re.search(pattern, bare) and lists:
                yield [f"{name} is {order}" for name in lists]

    def _distinct(self, lists: list[str], are_tuples: bool) -> Iterator[list[str]]:
        rows: dict[Scope, list[str]] = {}
        for name in lists:
            rows.setdefault(self._draft.fields(name)[0].scope, []).append(name)
        groups = list(rows.values()) if are_tuples else [[name] for name in lists]
        yield [rule for group in groups for rule in distinct([[name] for name in group])]
        # It may mean that the lists have nothing in common either.
        for first, second in combinations(groups, 2):
            self._draft.add(f"{second[0]} not in {first[0]}", is_guess=True)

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
