"""Condition trees in negation normal form, and their three-valued evaluation."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from logicqa.logic.formula import Span
from logicqa.logic.question.clauses import Clause
from logicqa.logic.question.phrases import Phrase, Terms, get_span, get_terms, join_phrase

MAX_REPEATED_LEAVES = 6  # beyond this, further occurrences of one condition are evaluated independently

type Tree = Leaf | Group | bool
type Values = Mapping[str, bool]  # by `Leaf.key`: whether the affirmative clause is true


@dataclass(frozen=True)
class Leaf:
    """One condition: that `clause` is true or, without `is_positive`, false.

    `source` holds the words that are the condition's own, without those that it shares with its siblings. `clause` is
    None if they could not be analysed. A leaf that `is_presumed` holds until the asker says otherwise.
    """

    source: Phrase
    clause: Clause | None
    is_positive: bool = True
    is_presumed: bool = False

    @cached_property
    def words(self) -> Phrase:
        return self.clause.words if self.clause else self.source

    @cached_property
    def key(self) -> str:
        return join_phrase(self.words).lower()

    @cached_property
    def terms(self) -> Terms:
        return get_terms(self.words)

    def with_subject(self, subject: Phrase) -> Leaf:
        """The condition for `subject`, if it is one for "you"."""
        is_about_asker = self.clause is not None and join_phrase(self.clause.subject) == "you"
        return replace(self, clause=self.clause.with_subject(subject)) if self.clause and is_about_asker else self

    @property
    def span(self) -> Span:
        return get_span(self.source) or get_span(self.words) or (0, 0)

    @property
    def text(self) -> str:
        if self.clause:
            return self.clause.to_statement(self.is_positive)
        return f'"{join_phrase(self.source)}" {"applies" if self.is_positive else "does not apply"}'

    @property
    def question(self) -> str:
        """The yes/no question whose answer is the value of `key`."""
        return self.clause.to_question() if self.clause else f'Does this apply: "{join_phrase(self.source)}"?'


@dataclass(frozen=True, slots=True)
class Group:
    """At least `minimum` of the `items` hold. `assumption` says so if the text leaves `minimum` unclear.

    With `is_positive` false, the group is the negation of the one that the text words.
    """

    minimum: int
    items: tuple[Leaf | Group, ...]
    assumption: str = field(default="", compare=False)
    is_positive: bool = field(default=True, compare=False)


def require_count(minimum: int, trees: Iterable[Tree], assumption: str = "") -> Tree:
    """The tree for at least `minimum` of `trees`, with constants folded."""
    trees = list(trees)
    items = tuple(tree for tree in trees if not isinstance(tree, bool))
    minimum -= sum(tree is True for tree in trees)
    if minimum <= 0 or minimum > len(items):
        return minimum <= 0
    return items[0] if len(items) == 1 else Group(minimum, items, assumption)


def require_all(trees: Iterable[Tree]) -> Tree:
    trees = list(trees)
    return require_count(len(trees), trees)


def require_any(trees: Iterable[Tree]) -> Tree:
    return require_count(1, trees)


def negate(tree: Tree) -> Tree:
    match tree:
        case bool():
            return not tree
        case Leaf():
            return replace(tree, is_positive=not tree.is_positive)
    items = tuple(negate(item) for item in tree.items)
    return replace(tree, minimum=len(items) - tree.minimum + 1, items=items, is_positive=not tree.is_positive)  # type: ignore[arg-type]


def iter_nodes(tree: Tree) -> Iterator[Leaf | Group]:
    if not isinstance(tree, bool):
        yield tree
    if isinstance(tree, Group):
        for item in tree.items:
            yield from iter_nodes(item)


def get_leaves(tree: Tree) -> list[Leaf]:
    return [node for node in iter_nodes(tree) if isinstance(node, Leaf)]


def map_nodes(tree: Tree, function: Callable[[Leaf | Group], Tree | None]) -> Tree:
    """Replaces each outermost node for which `function` returns a tree, and folds constants."""
    if isinstance(tree, bool):
        return tree
    if (replacement := function(tree)) is not None:
        return replacement
    if isinstance(tree, Leaf):
        return tree
    items = [map_nodes(item, function) for item in tree.items]
    mapped = require_count(tree.minimum, items, tree.assumption)
    is_same_group = isinstance(mapped, Group) and not any(mapped is item for item in items)
    return replace(mapped, is_positive=tree.is_positive) if is_same_group else mapped  # type: ignore[type-var]


def map_leaves(tree: Tree, function: Callable[[Leaf], Tree]) -> Tree:
    return map_nodes(tree, lambda node: function(node) if isinstance(node, Leaf) else None)


def assign_values(tree: Tree, values: Values) -> Tree:
    """The tree that remains once the leaves in `values` are decided."""
    return map_leaves(tree, lambda leaf: values[leaf.key] == leaf.is_positive if leaf.key in values else leaf)


def evaluate_tree(tree: Tree, values: Values) -> tuple[bool | None, list[Leaf]]:
    """The value of `tree`, or None with the open leaves whose value can change it, in the order of the tree."""
    remainder = assign_values(tree, values)
    leaves = get_leaves(remainder)
    repeated = [key for key, count in Counter(leaf.key for leaf in leaves).items() if count > 1][:MAX_REPEATED_LEAVES]
    cases = {
        case: assign_values(remainder, dict(zip(repeated, case, strict=True)))
        for case in product((False, True), repeat=len(repeated))
    }
    relevant = {leaf.key for case in cases.values() for leaf in get_leaves(case)}
    for index, key in enumerate(repeated):
        if any(result != cases[(*case[:index], True, *case[index + 1 :])] for case, result in cases.items()):
            relevant.add(key)
    if not relevant:
        return next(iter(cases.values())) is True, []
    return None, [leaf for leaf in leaves if leaf.key in relevant]


def describe_tree(tree: Tree, is_nested: bool = False) -> str:
    """The tree as one phrase, with parentheses around nested groups."""
    if not isinstance(tree, Group):
        return tree.text if isinstance(tree, Leaf) else ""
    parts = [describe_tree(item, True) for item in tree.items]
    if tree.minimum in (1, len(parts)):
        text = (" or " if tree.minimum == 1 else " and ").join(parts)
    else:
        text = f"at least {tree.minimum} of these: {'; '.join(parts)}"
    return f"({text})" if is_nested else text


def flatten_tree(tree: Tree, is_conjunction: bool) -> list[Leaf | Group]:
    """The conjuncts of `tree` or, without `is_conjunction`, its disjuncts."""
    if isinstance(tree, Group) and tree.minimum == (len(tree.items) if is_conjunction else 1):
        return [part for item in tree.items for part in flatten_tree(item, is_conjunction)]
    return [] if isinstance(tree, bool) else [tree]
