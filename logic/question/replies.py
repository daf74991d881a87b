"""Applies the answers to earlier follow-up questions to the conditions that those questions asked about.

A question in our own words names its condition exactly. One in other words is matched by its content words. The order
of the answers never matters.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from logicqa.logic.question.clauses import Clause, parse_clause
from logicqa.logic.question.conditions import Group, Leaf, Tree, get_leaves, iter_nodes, map_nodes
from logicqa.logic.question.facts import Finding
from logicqa.logic.question.goal import to_statement
from logicqa.logic.question.lexicon import get_class
from logicqa.logic.question.phrases import Phrase, Terms, get_lower, get_terms, remove_parentheses, trim_phrase

_MIN_SIMILARITY = 0.3
_MIN_COVERAGE = 0.4


@dataclass(frozen=True)
class Reply:
    question: str
    is_yes: bool
    words: Phrase

    @cached_property
    def parsed(self) -> tuple[Clause, bool] | None:
        return parse_clause(to_statement(trim_phrase(self.words)))

    @cached_property
    def terms(self) -> Terms:
        return get_terms(self.words)

    @property
    def because(self) -> str:
        return f"{self.question} {'Yes' if self.is_yes else 'No'}."

    def to_fact(self) -> str | None:
        """What the asker has said, as a sentence in the first person."""
        return self.parsed and self.parsed[0].to_first_person().to_statement(self.parsed[1] == self.is_yes)


def apply_replies(tree: Tree, replies: Sequence[Reply]) -> tuple[Tree, dict[str, Finding]]:
    """The tree with one leaf for each group that a reply decides whole, and the findings."""
    findings: dict[str, Finding] = {}
    by_node: dict[int, list[Reply]] = defaultdict(list)
    nodes = list(iter_nodes(tree))
    exact = {_normalize(leaf.question): leaf for leaf in get_leaves(tree)}
    for reply in replies:
        if leaf := exact.get(_normalize(reply.question)):
            findings[leaf.key] = Finding(reply.is_yes, reply.because)
            continue
        node = max(nodes, key=lambda each: (_compute_similarity(each, reply), isinstance(each, Leaf)), default=None)
        if node is not None and _compute_similarity(node, reply) >= _MIN_SIMILARITY:
            by_node[id(node)].append(reply)

    def decide_node(node: Leaf | Group) -> Leaf | None:
        if not (matched := sorted(by_node.get(id(node), ()), key=lambda reply: reply.question)):
            return None
        if isinstance(node, Group):
            source = tuple(word for leaf in get_leaves(node) for word in leaf.source)
            clause, is_affirmative = matched[0].parsed or (None, True)
            leaf = Leaf(source, clause, node.is_positive)
            findings[leaf.key] = Finding(matched[0].is_yes == is_affirmative, matched[0].because)
            return leaf
        if (finding := _decide_leaf(node, matched)) is not None:
            findings.setdefault(node.key, finding)
        return replace(node, is_presumed=False)

    return map_nodes(tree, decide_node), findings


def _normalize(question: str) -> str:
    return " ".join(question.casefold().replace("’", "'").rstrip("? ").split())


def _compute_similarity(node: Leaf | Group, reply: Reply) -> float:
    """An F-score of the content words. Those that a leaf shares with its siblings count only if in the reply."""
    leaves = get_leaves(node)
    own_terms = [get_terms(remove_parentheses(leaf.source)) or leaf.terms for leaf in leaves]
    if not all(terms & reply.terms or not (terms or reply.terms) for terms in own_terms):
        return 0
    if len(leaves) > 1 and any(
        not terms & reply.terms - frozenset().union(*own_terms[:index]) for index, terms in enumerate(own_terms)
    ):
        return 0
    shared = frozenset().union(*(leaf.terms for leaf in leaves)) & reply.terms
    expected = frozenset().union(*own_terms) | shared
    if not expected:
        return 1
    if isinstance(node, Leaf) and _has_opposite_comparison(node.words, reply.words):
        return 0
    precision, recall = len(shared) / len(reply.terms), len(shared) / len(expected)
    return 3 * precision * recall / (precision + 2 * recall)


def _has_opposite_comparison(first: Phrase, second: Phrase) -> bool:
    directions = [
        {name for name in ("upward", "downward") if any(word.lower in get_class(name) for word in words)}
        for words in (first, second)
    ]
    return all(directions) and directions[0].isdisjoint(directions[1])


def _decide_leaf(leaf: Leaf, replies: Sequence[Reply]) -> Finding | None:
    """Each reply may cover only a part of the leaf: one of its alternatives, or one of its details."""
    words = remove_parentheses(leaf.source)
    alternatives = _find_alternatives(words)
    affirmed = [reply for reply in replies if reply.is_yes == (_is_negative(reply.words) == _is_negative(leaf.words))]
    denied = [reply for reply in replies if reply not in affirmed]
    denied_terms = frozenset().union(*(reply.terms for reply in denied))
    denies_detail = [
        reply
        for reply in denied
        if _find_alternatives(reply.words) or not any(terms & reply.terms for terms in alternatives)
    ]
    if denies_detail or (alternatives and all(terms & denied_terms for terms in alternatives)):
        return Finding(False, " ".join(reply.because for reply in denies_detail or denied))
    terms = get_terms(words) - frozenset().union(*alternatives)
    covered = terms & frozenset().union(*(reply.terms for reply in affirmed))
    if affirmed and len(covered) >= _MIN_COVERAGE * len(terms):
        return Finding(True, " ".join(reply.because for reply in affirmed))
    return None


def _is_negative(words: Phrase) -> bool:
    return sum(word.lower in get_class("negators") for word in remove_parentheses(words)) % 2 == 1


def _find_alternatives(words: Phrase) -> list[Terms]:
    """The content words on each side of the first "or" that joins two of them."""
    for index, word in enumerate(words):
        if word.lower == "or" and get_lower(words, index + 1) not in get_class("comparatives"):
            left, right = get_terms(words[max(index - 2, 0) : index]), get_terms(words[index + 1 : index + 4])
            if left - right and right - left:
                return [left - right, right - left]
    return []
