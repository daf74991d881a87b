"""One asker's case: a condition tree, with what their facts and answers decide of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from logicqa.logic.proof import Assumption
from logicqa.logic.question.clauses import Clause
from logicqa.logic.question.conditions import (
    Group,
    Leaf,
    Tree,
    evaluate_tree,
    get_leaves,
    iter_nodes,
    map_leaves,
    negate,
)
from logicqa.logic.question.facts import Facts, Finding, Resemblance
from logicqa.logic.question.provisions import Provision
from logicqa.logic.question.replies import Reply, apply_replies
from logicqa.logic.question.resolution import Resolution

MAX_EXPANSION_DEPTH = 3

type Expander = Callable[[Leaf], tuple[Tree, Sequence[Provision]]]


class Case:
    """`expand` gives the conditions that the document sets for a leaf, with their sources, or no sources.

    `get_wordings` gives a clause, then the clauses that imply it by a definition.
    """

    def __init__(
        self,
        resolution: Resolution,
        facts: Facts,
        replies: Sequence[Reply],
        expand: Expander,
        get_wordings: Callable[[Clause], list[Clause]],
    ) -> None:
        self._resolution, self._facts, self._expand, self._get_wordings = resolution, facts, expand, get_wordings
        self.provisions = list(resolution.provisions)
        self.findings: dict[str, Finding] = {}
        self._roles = {
            leaf.key for each in self.provisions for tree in (each.scope, each.party) for leaf in get_leaves(tree)
        }
        self._tried: set[str] = set()
        self._expansions: dict[str, Tree] = {}
        tree, answered = apply_replies(self._decide_tree(resolution.tree, MAX_EXPANSION_DEPTH), replies)
        self.findings |= answered
        self._presumed = [leaf for leaf in get_leaves(tree) if leaf.is_presumed and leaf.key not in self.findings]
        self.tree = map_leaves(tree, lambda leaf: leaf.is_positive if leaf in self._presumed else leaf)
        self._values = {key: finding.value for key, finding in self.findings.items()}
        self.value, self._relevant = evaluate_tree(self.tree, self._values)
        open_leaves = (leaf for leaf in get_leaves(self.tree) if leaf.key not in self.findings)
        self.resemblances: dict[str, Resemblance] = {
            leaf.key: resemblance for leaf in open_leaves if (resemblance := facts.find_resemblance(leaf))
        }

    def _decide_tree(self, tree: Tree, depth: int) -> Tree:
        """Puts the leaves to the facts, and replaces each open one that the document defines by its definition."""
        leaves = [leaf for leaf in get_leaves(tree) if leaf.key not in self._tried]
        self._tried.update(leaf.key for leaf in leaves)
        self.findings |= self._facts.decide(
            {leaf.key: self._get_wordings(leaf.clause) for leaf in leaves if leaf.clause}
        )
        for leaf in leaves if depth else ():
            definition, sources = (
                (True, ()) if leaf.key in self.findings or leaf.key in self._roles else self._expand(leaf)
            )
            if not isinstance(definition, bool) and all(each.key != leaf.key for each in get_leaves(definition)):
                self.provisions += sources
                self._expansions[leaf.key] = self._decide_tree(definition, depth - 1)
        return map_leaves(tree, self._substitute_definition)

    def _substitute_definition(self, leaf: Leaf) -> Tree:
        if (definition := self._expansions.get(leaf.key)) is None:
            return leaf
        return definition if leaf.is_positive else negate(definition)

    def choose_follow_up(self) -> str | None:
        """The question about the first open condition that can change the answer.

        A condition that a fact resembles comes first if confirming the fact settles the answer, and otherwise last.
        """

        def get_rank(leaf: Leaf) -> int:
            if (resemblance := self.resemblances.get(leaf.key)) is None:
                return 1
            value, _ = evaluate_tree(self.tree, {**self._values, leaf.key: resemblance.is_affirmative})
            return 2 if value is None else 0

        return min(self._relevant, key=get_rank).question if self._relevant else None

    def iter_assumptions(self) -> Iterator[Assumption]:
        for leaf in self._presumed:
            yield Assumption("", replace(leaf, is_positive=True).text, "the text addresses no other case")
        for node in iter_nodes(self.tree):
            if isinstance(node, Group) and node.assumption:
                yield Assumption("", node.assumption, "the likelier reading")
            elif isinstance(node, Leaf) and node.key in self.findings:
                yield from self.findings[node.key].assumptions
        for value, assumption in self._resolution.defaults.items():
            if not isinstance(self.tree, bool) and self.value in (None, value):
                yield assumption
