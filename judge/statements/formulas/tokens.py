"""Find where each formula starts and ends among the words and punctuation of a text."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from judge.statements.formulas.lexer import Kind, Lexeme
from judge.statements.formulas.parser import parse_formula
from judge.statements.formulas.series import series_around
from judge.statements.formulas.tree import Chain, Dots, Group, Node, Series, Symbol, is_constant

_CLOSING = dict(zip("([{⦃⟨⌊⌈", ")]}⦄⟩⌋⌉", strict=True))
_RELATIONS = {"<=", ">=", "!=", "<", ">", "=", "∈", "∉", "≡"}
_OPERATORS = {*_RELATIONS, *"+-*/%^_"}
_PREFIXES = {"÷", "∑", "min", "max", "gcd"}
_AS_SHOWN = str.maketrans({"⟨": "|", "⟩": "|", "⦃": "{", "⦄": "}", "…": "...", "÷": "\\frac"})


class Token(NamedTuple):
    """A word, a punctuation mark or a whole formula."""

    text: str  # as it is quoted
    is_spaced: bool = False
    node: Node | None = None  # if it is a formula


def tokens_of(lexemes: Sequence[Lexeme]) -> list[Token]:
    return _with_shared_bounds(_with_series(separate_formulas(lexemes)))


def separate_formulas(lexemes: Sequence[Lexeme]) -> list[Token]:
    """A comma or a gap ends a formula, unless it stands in the formula's own brackets."""
    tokens: list[Token] = []
    for is_prose, run in groupby(lexemes, lambda own: own.kind in (Kind.WORD, Kind.PUNCTUATION)):
        if is_prose:
            tokens += (Token(own.text, own.is_spaced) for own in run)
        else:
            tokens += (token for piece in _pieces(_with_bars(list(run))) for token in _read(piece))
    return tokens


def shown(tokens: Sequence[Token]) -> str:
    return "".join(" " * token.is_spaced + token.text for token in tokens).strip()


def _sign(lexeme: Lexeme) -> str:
    return lexeme.text if lexeme.kind is Kind.SIGN else ""


def _ends_operand(lexeme: Lexeme) -> bool:
    return _sign(lexeme) in ("", "…", *_CLOSING.values())


def _with_bars(run: list[Lexeme]) -> list[Lexeme]:
    """Tell the bars that open from those that close."""
    depth = 0
    for at, own in enumerate(run):
        if _sign(own) == "|":
            closes = bool(depth) and _ends_operand(run[at - 1])
            run[at], depth = own._replace(text="⟨⟩"[closes]), depth + (-1 if closes else 1)
    return run


def _own_brackets(run: list[Lexeme]) -> dict[int, int]:
    """From each opening bracket of a formula to its closing one. The sentence has the others."""
    pairs, opened, compared = {}, list[int](), set[int]()
    for at, own in enumerate(run):
        if _sign(own) in _CLOSING:
            opened.append(at)
        elif opened and _sign(own) == _CLOSING[run[opened[-1]].text]:
            if (start := opened.pop()) not in compared or run[start - 1].text in "_^":
                pairs[start] = at
        elif _sign(own) in _RELATIONS:
            compared.update(opened[-8:])
    return pairs


def _pieces(run: list[Lexeme]) -> Iterator[list[Lexeme]]:
    pairs, piece, at = _own_brackets(run), list[Lexeme](), 0
    while at < len(run):
        own, end = run[at], pairs.get(at, at) + 1
        if at not in pairs and _sign(own) in (",", "~", *_CLOSING, *_CLOSING.values()):
            yield from (piece, [own])
            piece = []
        else:
            starts_operand = _sign(own) not in _OPERATORS
            is_apart = own.is_spaced or Kind.LITERAL in (own.kind, run[at - 1].kind)
            is_denominator = own.text == "{" and any(each.text == "÷" for each in piece)
            is_new = piece and is_apart and starts_operand and not is_denominator
            if is_new and _ends_operand(piece[-1]) and not _is_within_a_string(piece, own):
                yield piece
                piece = []
            piece += run[at:end]
        at = end
    yield piece


def _is_within_a_string(piece: list[Lexeme], following: Lexeme) -> bool:
    """As in s_1s_2 ... s_n, where the spaces around the dots mean nothing."""
    are_joined = any(a.text == "}" and b.kind is Kind.NAME for a, b in pairwise(piece))
    return are_joined and "…" in (piece[-1].text, following.text)


def _read(piece: list[Lexeme]) -> Iterator[Token]:
    """An operator at either end belongs to the sentence, as the hyphen of "i-th" does."""
    start, end = 0, len(piece)
    while start < end and _sign(piece[end - 1]) and not _ends_operand(piece[end - 1]):
        end -= 1
    while start < end and _sign(piece[start]) in _OPERATORS - {"-"}:
        start += 1
    if end - start == 1 and _sign(piece[start]) not in ("", "…"):
        end = start
    yield from (_punctuation(own) for own in piece[:start])
    if formula := piece[start:end]:
        yield Token(_shown(formula), formula[0].is_spaced, parse_formula(formula))
    yield from (_punctuation(own) for own in piece[end:])


def _punctuation(lexeme: Lexeme) -> Token:
    return Token(lexeme.text.translate(_AS_SHOWN), lexeme.is_spaced)


def _shown(formula: list[Lexeme]) -> str:
    words: list[str] = []
    for own in formula:
        if _sign(own) == "}" and words[-3:-1] in (["_", "{"], ["^", "{"]):
            del words[-2]
        elif own.kind is Kind.LITERAL:
            words.append(f'"{own.text}"')
        else:
            words.append(f" {own.text} " if _sign(own) in _RELATIONS else own.text)
    return "".join(words).translate(_AS_SHOWN).strip()


def _joined(tokens: Sequence[Token], node: Node) -> Token:
    return Token(shown(tokens), tokens[0].is_spaced, node)


def _lists(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each run of formulas with only commas between them, and each other token by itself."""
    for is_listed, group in groupby(tokens, lambda token: bool(token.node) or token.text == ","):
        run = list(group)
        yield from [run] if is_listed else ([token] for token in run)


def _with_series(tokens: list[Token]) -> list[Token]:
    """A series may have the rest of a comparison at its ends, as 1 <= a_1, ..., a_n <= 9 has."""
    result: list[Token] = []
    for run in _lists(tokens):
        places = [at for at, token in enumerate(run) if token.node]
        nodes = [token.node for token in run if token.node]
        if Dots() in nodes and (dots := nodes.index(Dots())):
            inner = [_facing(node, at < dots) for at, node in enumerate(nodes)]
            if found := series_around(inner, dots):
                start, end, series = found
                node = _around(nodes[start], series, nodes[end - 1])
                own = slice(places[start], places[end - 1] + 1)
                run = [*run[: own.start], _joined(run[own], node), *_with_series(run[own.stop :])]
        result += run
    return result


def _facing(node: Node, is_before: bool) -> Node:
    return node.terms[-1 if is_before else 0][0] if isinstance(node, Chain) else node


def _around(first: Node, series: Series, last: Node) -> Node:
    before, after = (
        end if isinstance(end, Chain) else Chain(((end,),), ()) for end in (first, last)
    )
    signs = before.signs + after.signs
    return Chain((*before.terms[:-1], (series,), *after.terms[1:]), signs) if signs else series


def _with_shared_bounds(tokens: list[Token]) -> list[Token]:
    """1 <= n, m <= 100 is one formula, and 1 <= n <= 9, m <= 100 is two."""
    result: list[Token] = []
    for token in tokens:
        result.append(token)
        if not isinstance(chain := token.node, Chain):
            continue
        start, items = len(result) - 1, chain.terms[0]
        while start > 1 and result[start - 1].text == "," and not is_constant(items[0]):
            if isinstance(before := result[start - 2].node, Chain):
                if _is_open(before, chain):
                    terms = (*before.terms[:-1], before.terms[-1] + items, *chain.terms[1:])
                    chain, items, start = Chain(terms, before.signs + chain.signs), (), start - 2
                break
            if not before or is_constant(before) or (chain.signs[:1] == ("=",) and start < 4):
                break
            start, items = start - 2, (before, *items)
        if len(set(items)) == len(items):  # in "n, m, m <= 9" the first two are only named
            whole = Chain((items, *chain.terms[1:]), chain.signs) if items else chain
            result[start:] = [_joined(result[start:], whole)]
    return _with_open_ends(result)


def _is_open(before: Chain, after: Chain) -> bool:
    """Whether its last term is a value that awaits its other bound."""
    last, first = before.terms[-1][-1], after.terms[0][0]
    directions = {sign[0] for sign in (*before.signs, *after.signs[:1])}
    if is_constant(last) or directions not in ({"<"}, {">"}) or not is_constant(before.terms[0][0]):
        return False
    inner = [*(term[0] for term in before.terms[1:]), first]
    are_alike = len({bool(node.subscripts) if isinstance(node, Symbol) else None for node in inner})
    is_new = all(first not in term for term in before.terms)
    return not before.signs[1:] or (are_alike == 1 and is_new and is_constant(after.terms[-1][0]))


def _with_open_ends(tokens: list[Token]) -> list[Token]:
    """As in 0 < a, b and in x = 1, 2, 3."""
    result: list[Token] = []
    for token in tokens:
        result.append(token)
        chain = result[-3].node if len(result) > 2 and result[-2].text == "," else None
        if not token.node or not isinstance(chain, Chain) or len(chain.signs) != 1:
            continue
        first, last = chain.terms
        if is_constant(token.node) and (chain.signs == ("∈",) or chain.signs == ("=",)):
            known = last[0].items if isinstance(last[0], Group) else last
            if all(map(is_constant, known)):
                members = Group("{", (*known, token.node))
                result[-3:] = [_joined(result[-3:], Chain((first, (members,)), ("∈",)))]
        elif isinstance(token.node, Symbol) and is_constant(first[0]) and "=" not in chain.signs:
            result[-3:] = [_joined(result[-3:], Chain((first, (*last, token.node)), chain.signs))]
    return result
