"""Finds the nodes of a context and of an option that have the same proposition, exactly or by a near match."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from logicqa.logic.formula import Proposition
from logicqa.logic.graph.nodes import Nodes
from logicqa.logic.proof.assumptions.mentions import Mention, collect_mentions
from logicqa.logic.proof.assumptions.near_matches import find_near_matches

CONTEXT_SIDE, OPTION_SIDE = 0, 1


def find_echoed_nodes(nodes: Nodes) -> set[int]:
    """The nodes, mentioned or not, whose proposition the other side mentions. `node ^ 1` is the negation of `node`."""
    echoed = {
        node
        for mentioned in nodes.mentions
        for node in (mentioned, mentioned ^ 1)
        if nodes.find_equivalent(node, 1 - nodes.get_side(node)) is not None
    }
    for (left, left_clause), (right, right_clause) in product(
        *(_iter_clauses(nodes, side) for side in (CONTEXT_SIDE, OPTION_SIDE))
    ):
        for match in find_near_matches([left_clause, right_clause])[:1]:
            # Two clauses that exclude each other may both be false, so their negations say nothing.
            for (node, other), negation in product(((left, right), (right, left)), (0,) if match.excludes else (0, 1)):
                if other ^ negation in nodes.mentions:
                    echoed.add(node ^ negation ^ match.excludes)
    return echoed


def _iter_clauses(nodes: Nodes, side: int) -> Iterator[tuple[int, Mention]]:
    """Each affirmative node of `side` that is one clause and is mentioned, itself or negated."""
    for node in dict.fromkeys(node & ~1 for node in nodes.mentions if nodes.get_side(node) == side):
        if isinstance(formula := nodes.get_formula(node), Proposition):
            yield node, _analyze_clause(formula, formula.text)


@lru_cache(maxsize=256)  # the options of a question share the clauses of its context
def _analyze_clause(clause: Proposition, _text: str) -> Mention:
    """`_text` is part of the cache key: propositions are equal whatever their wording, which near matches read."""
    return collect_mentions([], clause, 1)[0]
