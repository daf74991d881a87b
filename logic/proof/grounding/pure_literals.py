"""Pure-literal elimination, on the predicates and roles of atoms. It changes no verdict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from logicqa.logic.formula import (
    AT_LEAST_AS,
    EQUALS,
    MORE,
    And,
    Atom,
    Count,
    Formula,
    Iff,
    Implies,
    Not,
    get_parts,
    iter_occurrences,
)
from logicqa.logic.proof.premises import Premise
from logicqa.logic.proof.theories.amounts import has_amount, normalize_amounts
from logicqa.logic.proof.theories.comparatives import get_compared_adjective
from logicqa.logic.proof.theories.index import WILDCARD, Pattern, PatternIndex, make_pattern

type Condition[Leaf] = Leaf | tuple[bool, list[Condition[Leaf]]]  # (True, all of these) or (False, any of these)


def compile_condition[Leaf](formula: Formula, value: bool, make_leaf: Callable[[Atom, bool], Leaf]) -> Condition[Leaf]:
    """A sufficient condition for `formula` to have `value`, over atoms that have one sign for all their terms."""
    match formula:
        case Atom():
            return make_leaf(formula, value)
        case Not():
            return compile_condition(formula.body, not value, make_leaf)
        case Iff(left, right):
            return compile_condition(And((Implies(left, right), Implies(right, left))), value, make_leaf)
        case Count():
            return False, []
    items = (Not(formula.condition), formula.consequence) if isinstance(formula, Implies) else get_parts(formula)
    conditions = [compile_condition(item, value, make_leaf) for item in items]
    return conditions[0] if len(conditions) == 1 else (isinstance(formula, And) == value, conditions)


def evaluate_condition[Leaf](condition: Condition[Leaf], holds: Callable[[Leaf], bool]) -> bool:
    if not isinstance(condition, tuple):
        return holds(condition)
    return (all if condition[0] else any)(evaluate_condition(item, holds) for item in condition[1])


class PureLiteralFilter:
    """Numbers the signed atoms of some premises, ignoring their terms, and records which oppose each other."""

    def __init__(self, premises: Sequence[Premise]) -> None:
        self._premises = premises
        self._numbers: dict[Pattern, int] = {}
        self._index = PatternIndex[int]()
        self._conditions = [compile_condition(each.formula, True, self._get_number) for each in premises]
        self._occurrences = [{self._get_number(*pair) for pair in _iter_signed(each.formula)} for each in premises]
        self._opponents = [self._find_opponents(pattern) for pattern in self._numbers]
        self._constrained = self._find_constrained(premise.formula for premise in premises)
        self._premises_by_number = defaultdict(list)
        for index, numbers in enumerate(self._occurrences):
            for number in numbers:
                self._premises_by_number[number].append(index)

    def find_redundant(self, formulas: Sequence[Formula]) -> set[Premise]:
        """The premises that can be made true whatever the other premises and `formulas` require."""
        counts = [len(self._premises_by_number.get(number, ())) for number in range(len(self._numbers))]
        opposition = Counter(each for number, count in enumerate(counts) if count for each in self._opponents[number])
        opposition.update([*self._constrained, *self._find_constrained(formulas)])
        for pattern in {_erase_terms(*pair) for formula in formulas for pair in _iter_signed(formula)}:
            opposition.update(self._find_opponents(pattern))
        redundant: set[int] = set()
        queue = list(range(len(self._premises)))
        for index in queue:
            if index in redundant or not evaluate_condition(self._conditions[index], lambda each: not opposition[each]):
                continue
            redundant.add(index)
            for number in self._occurrences[index]:
                counts[number] -= 1
                for opponent in () if counts[number] else self._opponents[number]:
                    opposition[opponent] -= 1
                    if not opposition[opponent]:
                        queue += self._premises_by_number.get(opponent, ())
        return {self._premises[index] for index in redundant}

    def _get_number(self, atom: Atom, sign: bool) -> int:
        if (pattern := _erase_terms(atom, sign)) not in self._numbers:
            self._numbers[pattern] = len(self._numbers)
            self._index.add(pattern, self._numbers[pattern])
        return self._numbers[pattern]

    def _find_opponents(self, pattern: Pattern) -> list[int]:
        predicate, tense, sign = pattern.key
        return [each for _, each in self._index.find(pattern._replace(key=(predicate, tense, not sign)), not sign)]

    def _find_constrained(self, formulas: Iterable[Formula]) -> list[int]:
        """The atoms that an axiom can oppose: equalities, and the forms of an adjective that `formulas` compare by."""
        atoms = (atom for formula in formulas for atom, _ in iter_occurrences(formula))
        adjectives = set(filter(None, map(get_compared_adjective, atoms)))
        predicates = {EQUALS, *(prefix + each for each in adjectives for prefix in ("", MORE, AT_LEAST_AS))}
        return [number for pattern, number in self._numbers.items() if pattern.key[0] in predicates]


def _iter_signed(formula: Formula) -> Iterator[tuple[Atom, bool]]:
    """Two positive amounts can conflict, so an amount occurs under both signs."""
    for atom, sign in iter_occurrences(formula):
        yield atom, sign
        if has_amount(atom):
            yield atom, not sign


def _erase_terms(atom: Atom, sign: bool) -> Pattern:
    pattern = make_pattern(normalize_amounts(atom), sign)
    return pattern._replace(terms=(WILDCARD,) * len(pattern.terms))
