"""From closed formulas to clauses.

Every closed subformula gets one SAT variable (Tseitin), and a literal gets its defining clauses only once something
could make it true (Plaisted and Greenbaum). Atoms and quantifiers are left to a subclass.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from math import comb

from pysat.card import CardEnc

from logicqa.logic.formula import (
    And,
    Atom,
    Count,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Proposition,
    get_parts,
    negate,
    normalize,
)
from logicqa.logic.proof.cnf import Clause
from logicqa.logic.proof.theories.amounts import normalize_amounts

_MAX_BINOMIAL_CLAUSES = 2_000  # a count that needs more is encoded with a sequential counter


class Encoding(ABC):
    """The first literal of a defining clause is the negation of the literal that it defines."""

    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self.formulas: dict[int, Formula] = {}  # by variable
        self.wordings: dict[int, Proposition] = {}  # by literal
        self.required: set[int] = set()  # the literals that a clause can make true
        self.size = 0
        self._variables: dict[Hashable, int] = {}
        self._operands: dict[int, tuple[int, ...]] = {}
        self._undefined: deque[int] = deque()

    def encode(self, formula: Formula) -> int:
        """The literal of a closed formula. Equal meanings get equal literals."""
        match formula:
            case Atom():
                return self._encode_atom(normalize_amounts(formula))
            case Not():
                return -self.encode(formula.body)
            case Proposition():
                literal = self.encode(formula.meaning)
                self.wordings.setdefault(literal, formula)
                return literal
            case ForAll() | Exists():
                return self._get_variable(normalize(formula), formula)
            case Count(items, least, most) if most < len(items):
                too_many = Count(items, most + 1, len(items))
                bounds = (self.encode(Count(items, least, len(items))), -self.encode(too_many))
                return self._get_variable((And.__name__, bounds), formula, bounds)
        literals = tuple(map(self.encode, get_parts(formula)))
        kind: Hashable = formula.least if isinstance(formula, Count) else type(formula).__name__
        return self._get_variable((kind, literals), formula, literals)

    def get_formula(self, literal: int) -> Formula | None:
        """The formula of a literal, with the text's wording if it has one."""
        if literal in self.wordings:
            return self.wordings[literal]
        if -literal in self.wordings:
            return negate(self.wordings[-literal])
        formula = self.formulas.get(abs(literal))
        return formula if formula is None or literal > 0 else Not(formula)

    def get_operands(self, literal: int) -> tuple[int, ...]:
        return self._operands.get(abs(literal), ())

    def is_universal(self, literal: int) -> bool:
        return isinstance(self.formulas.get(abs(literal)), ForAll if literal > 0 else Exists)

    @abstractmethod
    def _expand_leaf(self, literal: int, formula: Atom | ForAll | Exists) -> None:
        """Called once for each required literal of an atom or a quantifier."""

    def _add_clause(self, clause: Clause) -> None:
        self.clauses.append(clause)

    def _new_variable(self) -> int:
        self.size += 1
        return self.size

    def _get_variable(self, key: Hashable, formula: Formula, operands: tuple[int, ...] = ()) -> int:
        variable = self._variables.setdefault(key, self.size + 1)
        if variable > self.size:
            self.formulas[self._new_variable()] = formula
            self._operands[variable] = operands
        return variable

    def _encode_atom(self, atom: Atom) -> int:
        variable = self._get_variable(atom, atom)
        known = self.formulas[variable]
        if isinstance(known, Atom) and not atom.detachable <= known.detachable:
            self.formulas[variable] = replace(known, detachable=known.detachable | atom.detachable)
        return variable

    def _require(self, literals: Iterable[int]) -> None:
        for literal in literals:
            if literal not in self.required:
                self.required.add(literal)
                self._undefined.append(literal)

    def _define(self, literal: int, *disjunctions: Sequence[int]) -> None:
        """Adds a clause for each disjunction, which says that `literal` implies it."""
        for disjunction in disjunctions:
            self._require(disjunction)
            self._add_clause((-literal, *disjunction))

    def _expand_required(self) -> None:
        while self._undefined:
            self._expand(self._undefined.popleft())

    def _expand(self, literal: int) -> None:
        positive, formula = literal > 0, self.formulas[abs(literal)]
        items = [item if positive else -item for item in self.get_operands(literal)]
        match formula:
            case Atom() | ForAll() | Exists():
                self._expand_leaf(literal, formula)
            case Iff():
                left = self.get_operands(literal)[0]
                self._define(literal, [-left, items[1]], [left, -items[1]])
            case Count() if formula.most >= len(formula.items):
                self._encode_at_least(literal, items, formula.least if positive else len(items) - formula.least + 1)
            case _:
                if isinstance(formula, Implies):
                    items[0] = -items[0]
                is_conjunction = isinstance(formula, And | Count) == positive
                self._define(literal, *([[item] for item in items] if is_conjunction else [items]))

    def _encode_at_least(self, literal: int, items: list[int], least: int) -> None:
        if least <= 0:
            return
        size = max(len(items) - least + 1, 0)  # every subset of this size has a true item
        if comb(len(items), size) <= _MAX_BINOMIAL_CLAUSES:
            self._define(literal, *combinations(items, size))
            return
        counter = CardEnc.atleast(items, least, top_id=self.size)
        self.size = max(self.size, counter.nv)
        self._require(items)
        for clause in counter.clauses:
            self._add_clause((-literal, *clause))
