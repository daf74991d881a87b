"""Parses a sentence's symbols with grammars/sentence.lark. Trees are cached by the sequence of symbols."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedInput
from lark.lexer import Lexer

from logicqa.grammars import DIRECTORY
from logicqa.logic.english.syntax.connectives.symbols import CLOSERS, COORDINATOR_KINDS, Symbol
from logicqa.logic.english.vocabulary import CUES, UnreadableError, Words

_OPERATORS = COORDINATOR_KINDS | {"EITHER", "NEITHER", "COUNT", "ITEM"} | CLOSERS
MAX_SYMBOLS = 80
_TERMINALS = {kind: terminal for terminal, kinds in CUES["terminals"].items() for kind in kinds.split()}


@dataclass(frozen=True, slots=True)
class ConnectiveTree:
    name: str
    children: tuple[Node, ...]


type Node = ConnectiveTree | Symbol


def parse_connectives(symbols: list[Symbol]) -> Node:
    kinds = tuple(_TERMINALS.get(symbol.kind, symbol.kind) for symbol in symbols)
    if kinds == ("CLAUSE",):
        return symbols[0]
    tree = _parse_kinds(kinds) if len(kinds) - 2 * kinds.count("ITEM") <= MAX_SYMBOLS else None
    if tree is None:
        raise UnreadableError
    return _attach_symbols(tree, symbols)


def iter_leaves(node: Node) -> Iterator[Symbol]:
    if isinstance(node, Symbol):
        yield node
    else:
        for child in node.children:
            yield from iter_leaves(child)


def _attach_symbols(tree: Tree[Token] | Token, symbols: list[Symbol]) -> Node:
    if isinstance(tree, Token):
        return symbols[int(tree)]
    return ConnectiveTree(str(tree.data), tuple(_attach_symbols(child, symbols) for child in tree.children))


class _SymbolLexer(Lexer):
    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, kinds: Any) -> Iterator[Token]:  # type: ignore[override]  # Lark passes the input alone
        return (Token(kind, str(index)) for index, kind in enumerate(kinds))


@cache
def _load_parser() -> Lark:
    return Lark((DIRECTORY / "sentence.lark").read_text(encoding="utf-8"), lexer=_SymbolLexer, maybe_placeholders=False)


@lru_cache(maxsize=1 << 14)
def _parse_kinds(kinds: tuple[str, ...]) -> Tree[Token] | None:
    try:
        return _load_parser().parse(kinds)
    except UnexpectedInput:
        return None


def get_items(form: ConnectiveTree) -> list[Node]:
    return [child for child in form.children if not (isinstance(child, Symbol) and child.kind in _OPERATORS)]


def get_operators(form: ConnectiveTree) -> set[str]:
    return {c.kind.removeprefix("COMMA_") for c in form.children if isinstance(c, Symbol) and c.kind in _OPERATORS}


def get_words(node: Node) -> Words:
    return [word for leaf in iter_leaves(node) for word in leaf.words]


def split_frame(form: ConnectiveTree) -> tuple[Symbol, Node]:
    frame, content = form.children
    assert isinstance(frame, Symbol)
    return frame, content
