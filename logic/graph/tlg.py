"""The raw text logic graph (Li et al. 2022): what a reading says before any rule is applied."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from logicqa.grammars import load_lexicon
from logicqa.logic.formula import And, Atom, Exists, ForAll, Formula, Not, Proposition, normalize
from logicqa.logic.graph.conditionals import Conditional, extract_conditionals
from logicqa.logic.graph.nodes import Nodes, make_opaque_proposition
from logicqa.logic.graph.placement import find_missing_links
from logicqa.logic.graph.rhetoric import Unit
from logicqa.logic.reading import Force, Link, Reading, Statement
from logicqa.logic.rules.closure import Item
from logicqa.logic.rules.syntax import HOLDS, SYMMETRIC

EMBEDDED = "embedded"  # the force of a clause inside a larger proposition


class RawGraph:
    """Nodes, stated facts and stated edges. Each reading is one side."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self.nodes = Nodes()
        self.generals: list[tuple[Conditional, Item]] = []  # asserted, and with variables
        self._items: dict[tuple[str, int, int], Item] = {}
        self._joined: set[frozenset[int]] = set()
        for side, reading in enumerate(readings):
            self._add_reading(reading, side)
        self._add_default_edges()

    @property
    def items(self) -> list[Item]:
        return list(self._items.values())

    def _add_reading(self, reading: Reading, side: int) -> None:
        first_new = 2 * len(self.nodes.meanings)
        main_clauses = [self._add_statement(statement, reading.text, side) for statement in reading.statements]
        for statement in reading.statements:
            taken_apart = statement.force is Force.ASSERTED and not isinstance(statement.formula, Proposition)
            if taken_apart and (node := self.nodes.find_node(statement.formula, side)) is not None:
                self._add(HOLDS, node, node, sound=True)
        for conditional in (each for formula in reading.presupposed for each in extract_conditionals(formula)):
            if conditional.condition is None and not conditional.variables:
                bare = normalize(conditional.consequence)
                for fact in bare.items if isinstance(bare, And) else (conditional.consequence,):
                    node = self.nodes.intern_formula(fact, side)
                    self._add(HOLDS, node, node, sound=True)
        for whole in [whole for whole in self.nodes.compounds if whole >= first_new]:
            self._join_parts(whole)
        for link in reading.links:
            self._add_link(link, main_clauses)
        for *ends, relation in find_missing_links(reading, self.nodes.iter_mentions(side)):
            source, target = (self._add_unit(end, side) if isinstance(end, Unit) else end for end in ends)
            self._relate(source, target, relation)

    def _add_statement(self, statement: Statement, text: str, side: int) -> list[int]:
        """Returns the nodes of the statement's main clauses."""
        asserted = statement.force is Force.ASSERTED
        main_clauses, unconditional = [], []
        for conditional in extract_conditionals(_get_worded_formula(statement, text)):
            condition = conditional.condition
            source = self.nodes.add_mention(condition, side, statement.span) if condition else None
            target = self.nodes.add_mention(conditional.consequence, side, statement.span)
            main_clauses.append(target)
            if source is None:
                unconditional.append(target)
                item = self._add(HOLDS, target, target, sound=True) if asserted else None
                if item and isinstance(whole := conditional.consequence, Proposition) and not conditional.variables:
                    # "Ann likes all dogs" is one node, and still applies to Rex.
                    self.generals += [(each, item) for each in extract_conditionals(whole.meaning) if each.variables]
                    if isinstance(whole.meaning, Atom) and whole.meaning.detachable:
                        core = self.nodes.intern_formula(_remove_adjuncts(whole.meaning), side)
                        self._add(HOLDS, core, core, sound=True)
                if not asserted:
                    self.nodes.forces.setdefault(target, statement.force.value)
            else:
                item = self._add("impl", source, target, asserted, "CONDITION")
            if item and asserted and conditional.variables:
                self.generals.append((conditional, item))
        for source, target in pairwise(unconditional):
            self._add("conj", source, target, asserted, "LIST")
        return main_clauses

    def _join_parts(self, whole: int) -> None:
        compound = self.nodes.compounds[whole]
        if not all(part in self.nodes.mentions for part in compound.parts):
            return
        holds = self._is_stated(whole)
        if compound.connective in ("if", "iff"):
            self._add("impl", compound.parts[0], compound.parts[1], holds, "CONDITION")
            if compound.connective == "iff":
                self._add("impl", compound.parts[1], compound.parts[0], holds, "CONDITION")
            return
        for source, target in pairwise(compound.parts):
            if compound.connective == "and":
                self._add("conj", source, target, holds, "LIST")
            else:
                self._add("disj", source, target, holds and compound.least >= len(compound.parts) - 1, "DISJUNCTION")

    def _add_link(self, link: Link, main_clauses: list[list[int]]) -> None:
        forward = link.source < link.target
        source = main_clauses[link.source][-1 if forward else 0]
        target = main_clauses[link.target][0 if forward else -1]
        self._relate(source, target, link.relation)

    def _add_unit(self, unit: Unit, side: int) -> int:
        node = self.nodes.add_mention(make_opaque_proposition(unit.text, unit.span), side, unit.span)
        self.nodes.forces[node] = EMBEDDED
        return node

    def _relate(self, source: int, target: int, relation: str) -> None:
        label = load_lexicon("relations")["labels"].get(relation)
        if label in ("impl", "rev") and ("conj", source, target) in self._items:  # a reason says more than "and"
            del self._items["conj", source, target]
            self._joined.remove(frozenset((source, target)))
        if label is None or frozenset((source, target)) in self._joined:
            return
        if label == "rev":
            label, source, target = "impl", target, source
        self._add(
            label, source, target, label == "conj" and self._is_stated(source) and self._is_stated(target), relation
        )

    def _add_default_edges(self) -> None:
        """A proposition is joined to its negation by neg, and to a neighbour with no other edge by unk."""
        order = self.nodes.sort_by_position()
        for node in order:
            if node & 1 and node ^ 1 in self.nodes.mentions:
                self._add("neg", node ^ 1, node, sound=True)
            for side in range(self.nodes.get_side(node)):
                if (denial := self.nodes.find_equivalent(node ^ 1, side)) is not None:
                    self._add("neg", denial, node, sound=True)
        for source, target in pairwise(node for node in order if not self.nodes.get_compound(node)):
            if frozenset((source, target)) not in self._joined:
                self._add("unk", source, target, sound=True)

    def _is_stated(self, node: int) -> bool:
        return (HOLDS, node, node) in self._items

    def _add(self, relation: str, source: int, target: int, sound: bool, rhetorical: str | None = None) -> Item | None:
        if relation != HOLDS and source == target:
            return None
        if relation in SYMMETRIC and (relation, target, source) in self._items:
            source, target = target, source
        self._joined.add(frozenset((source, target)))
        new = Item(relation, source, target, sound, rhetorical=rhetorical)
        item = self._items.setdefault((relation, source, target), new)
        item.sound |= sound
        return item


def _remove_adjuncts(atom: Atom) -> Atom:
    """The atom that `atom` entails without its detachable adjuncts: "broke it" for "broke it yesterday"."""
    adjuncts = atom.detachable - {"object"}
    roles = tuple(pair for pair in atom.roles if pair[0] not in adjuncts)
    return replace(atom, roles=roles, modifiers=tuple(each for each in atom.modifiers if each not in adjuncts))


def _get_worded_formula(statement: Statement, text: str) -> Formula:
    """The statement's formula. "Some A are B" and "not all A are B" are one node each, in the text's own words."""
    match statement.formula:
        case Exists() | Not(ForAll()):
            words = " ".join(text[slice(*statement.span)].split())
            return make_opaque_proposition(words, statement.span, normalize(statement.formula))
    return statement.formula
