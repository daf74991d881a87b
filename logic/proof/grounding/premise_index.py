"""Premises indexed by their atoms, so that a goal finds the ones that can match it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from logicqa.logic.formula import (
    EQUALS,
    Atom,
    Exists,
    ForAll,
    Formula,
    Individual,
    Term,
    iter_individuals,
    iter_leaves,
    substitute_term,
)
from logicqa.logic.proof import limits
from logicqa.logic.proof.grounding.pure_literals import PureLiteralFilter, compile_condition, evaluate_condition
from logicqa.logic.proof.premises import Premise
from logicqa.logic.proof.theories.amounts import has_amount, has_one_value, normalize_amounts
from logicqa.logic.proof.theories.comparatives import get_compared_adjective
from logicqa.logic.proof.theories.index import WILDCARD, Pattern, PatternIndex, is_ground, make_pattern

_FUTURE_WITNESS = Individual("#witness")  # an existential variable, which unifies only with a variable


class PremiseIndex:
    """Immutable once built, and so shared between goals and threads."""

    def __init__(self, premises: Iterable[Premise]) -> None:
        self.premises = list(premises)
        self.is_long = len(self.premises) > limits.MAX_SHORT_TEXT
        self.patterns = PatternIndex[int]()  # the values are indices into `premises`
        self.adjectives: set[str] = set()  # those used in comparatives
        for index, premise in enumerate(self.premises):
            for pattern in dict.fromkeys(iter_patterns(premise.formula, True, {})):
                self.patterns.add(pattern, index)
            self.adjectives.update(filter(None, (get_compared_adjective(atom) for atom, _ in premise.occurrences)))

    def find_premises(self, demand: Pattern) -> list[Premise]:
        """The premises with an atom that can entail `demand`, in their given order."""
        return [
            self.premises[index] for index in sorted({each for _, each in self.patterns.find(demand, demand.key[2])})
        ]

    @cached_property
    def by_individual(self) -> Mapping[Individual, list[Premise]]:
        premises = defaultdict(list)
        for premise in self.premises:
            for individual in dict.fromkeys(iter_individuals(premise.formula)):
                premises[individual].append(premise)
        return dict(premises)

    @cached_property
    def equalities(self) -> list[Premise]:
        """The premises that can equate two terms."""
        return [
            each for each in self.premises if any(sign and atom.predicate == EQUALS for atom, sign in each.occurrences)
        ]

    @cached_property
    def _pure_literals(self) -> PureLiteralFilter:
        return PureLiteralFilter(self.premises)

    def find_redundant(self, formulas: Sequence[Formula]) -> set[Premise]:
        """Premises that no refutation with `formulas` needs. A short text keeps all, for its counterexamples."""
        return self._pure_literals.find_redundant(formulas) if self.is_long else set()

    def select_constraints(self) -> list[Premise]:
        """Premises that are false where every atom is true, such that each unsatisfiable set has one of them."""
        redundant = self.find_redundant(())
        return [
            premise
            for premise in self.premises
            if premise not in redundant
            and not evaluate_condition(compile_condition(premise.formula, True, self._can_assume), bool)
        ]

    def _can_assume(self, atom: Atom, sign: bool) -> bool:
        """Whether `sign` is positive, and no theory can find the atom in conflict with another positive atom."""
        if not sign or not has_amount(atom):
            return sign and get_compared_adjective(atom) is None
        atom = normalize_amounts(atom)
        demand = make_demand(make_pattern(atom, True))
        return not has_one_value(atom) or len(self.patterns.find(demand, stronger=True)) <= 1


def iter_patterns(formula: Formula, value: bool, witnesses: Mapping[Term, Term]) -> Iterator[Pattern]:
    """Each atom with the sign that helps to give `formula` the truth value `value`. Universal variables stay."""
    for leaf, sign in iter_leaves(formula, (Atom, ForAll, Exists), value):
        if isinstance(leaf, Atom):
            pattern = make_pattern(normalize_amounts(leaf), sign)
            if witnesses:
                pattern = pattern._replace(terms=tuple(substitute_term(term, witnesses) for term in pattern.terms))
            yield pattern
        elif isinstance(leaf, ForAll | Exists):
            inner = {variable: term for variable, term in witnesses.items() if variable != leaf.variable}
            if sign != isinstance(leaf, ForAll):
                inner[leaf.variable] = _FUTURE_WITNESS
            yield from iter_patterns(leaf.body, sign, inner)


def make_demand(pattern: Pattern) -> Pattern:
    """The pattern with a wildcard for each variable and amount."""
    return pattern._replace(terms=tuple(map(_generalize_term, pattern.terms)))


def _generalize_term(term: Term) -> Term:
    if not isinstance(term, Individual):
        return WILDCARD
    return term if term.owner is None or is_ground(term) else Individual(term.key, owner=_generalize_term(term.owner))
