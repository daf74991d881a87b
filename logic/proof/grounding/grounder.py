"""Goal-directed grounding.

If the premises are consistent, each clause of a minimal refutation is linked to the goal by a path of complementary
literals (Plaisted and Yahya). Grounding follows these paths from its set of support, and encodes a premise or an
instance only when a path reaches it.

The rules of a long text can still reach far more instances than matter. So after the first few, a path stops at an
atom or a universal until it is selected: until a model of the clauses so far relies on it, as in Inst-Gen (Ganzinger
and Korovin). If `refine` adds nothing for a model, then that model extends to one of all the premises.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import product
from math import inf

from logicqa.logic.formula import (
    Atom,
    Exists,
    ForAll,
    Formula,
    Individual,
    Not,
    Term,
    can_bind,
    get_root_term,
    iter_individuals,
    iter_occurrences,
    substitute,
    walk,
)
from logicqa.logic.proof import limits
from logicqa.logic.proof.cnf import Clause
from logicqa.logic.proof.grounding.encoding import Encoding
from logicqa.logic.proof.grounding.premise_index import PremiseIndex
from logicqa.logic.proof.grounding.relevance import order_by_distance
from logicqa.logic.proof.grounding.triggers import Triggers, get_term_depth
from logicqa.logic.proof.premises import Premise
from logicqa.logic.proof.solver import Deadline
from logicqa.logic.proof.theories.amounts import has_one_value
from logicqa.logic.proof.theories.axioms import generate_background_clauses
from logicqa.logic.proof.theories.comparatives import get_compared_adjective, iter_related_comparisons
from logicqa.logic.proof.theories.equality import (
    REFLEXIVITY,
    SUBSTITUTION,
    SYMMETRY,
    get_equated_terms,
    iter_substitutions,
    make_equality,
)


class Grounding(Encoding):
    """The clauses that can refute `goal`, its negation, or a premise of `support`, given the premises of `indexes`.

    A premise holds when its selector is assumed. `rules` names the clauses that come from a theory. While `folding` is
    assumed, existentials nested more than `max_depth` deep share their witnesses, which makes every model finite.
    """

    def __init__(
        self,
        indexes: Sequence[PremiseIndex],
        goal: Formula | None,
        support: Sequence[Premise],
        deadline: Deadline,
        max_depth: int = limits.MAX_TERM_DEPTH,
        is_lazy: bool = False,
        max_instances: int | None = None,
    ) -> None:
        super().__init__()
        self.rules: dict[Clause, str] = {}
        self.premises: dict[int, Premise] = {}  # by selector, nearest to the goal first
        self.selectors: dict[Premise, int] = {}
        self.premise_literals: dict[Premise, int] = {}
        self.witnesses: dict[int, tuple[Individual, int]] = {}  # by existential literal: its witness and instance
        self.limits: dict[str, None] = {}
        self.folding = self._new_variable()
        self._indexes, self._deadline, self._max_depth = indexes, deadline, max_depth
        self._triggers = Triggers(indexes)
        self._max_eager_instances = limits.MAX_EAGER_INSTANCES if is_lazy else inf
        self._goals: list[int] = []
        self._is_eager = True
        self._stays_eager = not (is_lazy and indexes[0].is_long)  # after a universal has been opened
        self._selected: set[int] = set()
        self._axioms: set[Clause] = set()
        self._instance_count, self._max_instances = 0, max_instances or limits.MAX_INSTANCES
        self._depths: dict[Term, int] = {}
        self._demanded: set[int] = set()  # a path continues through each clause that has one of these literals
        self._unvisited: deque[int] = deque()
        self._clauses_by_literal: dict[int, list[Clause]] = defaultdict(list)
        self._equalities: list[tuple[Term, Term, int]] = []
        self._max_equalities = 0 if indexes[0].is_long else limits.MAX_EQUALITIES
        self._demanded_atoms: list[tuple[int, Atom]] = []
        self._adjectives = set[str]().union(*(index.adjectives for index in indexes))

        goals = [] if goal is None else [goal, Not(goal)]
        # The first index holds the text, and any others the few premises that one goal adds.
        added = [premise.formula for index in indexes[1:] for premise in index.premises]
        self.redundant = indexes[0].find_redundant([*goals, *added])
        self.goal = 0 if goal is None else self.encode(goal)
        for formula in [*goals[:1], *(premise.formula for premise in support)]:
            self._prepare_theories(formula)
        for premise in support:
            self._demand(-self._add_premise(premise))
        # Any atom can depend on an equality, so no path needs to reach one.
        for premise in (premise for index in indexes for premise in index.equalities):
            if not indexes[0].is_long or not any(isinstance(part, ForAll | Exists) for part in walk(premise.formula)):
                self._demand(-self._add_premise(premise))
        self.add_goals([self.goal] if self.goal else [])

    def add_goals(self, literals: Iterable[int]) -> None:
        """Grounds what can refute each literal or its negation."""
        for literal, sign in product(literals, (-1, 1)):
            self._goals.append(sign * literal)
            self._require([sign * literal])
            self._demand(-sign * literal)
        self._saturate()
        self._generate_axioms()

    def refine(self, models: Iterable[set[int]]) -> bool:
        """Selects the literals that each model relies on. Returns whether that added a clause."""
        if self.required <= self._selected or limits.GROUNDING_STOPPED in self.limits:
            return False
        clause_count = len(self.clauses)
        for literal in [literal for model in models for literal in self._justify(model)]:
            self._select(literal)
        self._saturate()
        if is_changed := len(self.clauses) > clause_count:
            self._generate_axioms()
        return is_changed

    def instantiate(self, literals: Iterable[int], terms: Sequence[Term]) -> None:
        """Instantiates each universal of `literals` with each of `terms`, whether or not a path reaches it."""
        for literal, term in product(filter(self.is_universal, literals), terms):
            self._add_instance(literal, term)
        self._expand_required()

    def find_connected(self, start: int) -> list[int]:
        """The variables connected to a literal, nearest first. A rule does not connect the terms that it applies to."""
        goal = abs(start)
        rules = {abs(literal) for literal in self.premise_literals.values() if self.is_universal(literal)} - {goal}
        links = [[abs(literal) for literal in clause] for clause in self.clauses]
        reached = order_by_distance([[each for each in link if each not in rules] for link in links], [goal])
        return list(dict.fromkeys([goal, *(variable for index in reached for variable in links[index])]))

    def _justify(self, model: set[int]) -> list[int]:
        """Literals of `model` that suffice to make its premises and goals true, one for each defining clause."""
        queue = [literal for literal in (*self.premises, *self._goals) if literal in model]
        seen = set(queue)
        for defined in queue:
            for clause in self._clauses_by_literal.get(-defined, ()):
                if clause[0] == -defined and clause not in self.rules and seen.isdisjoint(clause[1:]):
                    queue.append(next(literal for literal in clause[1:] if literal in model))
                    seen.add(queue[-1])
        return queue

    def _select(self, literal: int) -> None:
        if literal not in self._selected:
            self._selected.add(literal)
            self._triggers.release(literal)
            if -literal in self._demanded:
                self._unvisited.append(-literal)

    def _generate_axioms(self) -> None:
        self.clauses = [clause for clause in self.clauses if clause not in self._axioms]
        atoms = {formula: variable for variable, formula in self.formulas.items() if isinstance(formula, Atom)}
        axioms = dict(generate_background_clauses(atoms, self._new_variable))
        self.clauses += axioms
        self.rules |= axioms
        self._axioms = set(axioms)

    def _prepare_theories(self, formula: Formula) -> None:
        for atom, _ in iter_occurrences(formula):
            self._adjectives.update(filter(None, [get_compared_adjective(atom)]))
            if get_equated_terms(atom):
                # An equality has no complementary literal: any statement about either term can refute it.
                for index, individual in product(self._indexes, iter_individuals(atom)):
                    for premise in index.by_individual.get(individual, ()):
                        self._demand(-self._add_premise(premise))

    def _add_premise(self, premise: Premise) -> int:
        if (selector := self.selectors.get(premise)) is None:
            selector = self.selectors[premise] = self._new_variable()
            self.premises[selector] = premise
            self.premise_literals[premise] = self.encode(premise.formula)
            self._define(selector, [self.premise_literals[premise]])
        return selector

    def _add_clause(self, clause: Clause) -> None:
        self.clauses.append(clause)
        for literal in clause:
            self._clauses_by_literal[literal].append(clause)
            if literal in self._demanded:
                self._follow_clause(clause, literal)

    def _demand(self, literal: int) -> None:
        if literal not in self._demanded:
            self._demanded.add(literal)
            self._unvisited.append(literal)

    def _follow_clause(self, clause: Clause, entry: int) -> None:
        for literal in clause:
            if literal != entry:
                self._demand(-literal)

    def _saturate(self) -> None:
        triggers = self._triggers
        while True:
            self._expand_required()
            if self._unvisited:
                self._visit(self._unvisited.popleft())
            elif triggers.literals:
                self._demand(triggers.literals.popleft())
            elif triggers.premises:
                if (premise := triggers.premises.popleft()) not in self.redundant:
                    self._add_premise(premise)
            elif triggers.instances:
                if self._instance_count + len(triggers.instances) > self._max_instances:
                    self.limits[limits.GROUNDING_STOPPED] = None
                    return
                self._add_instance(*triggers.instances.popleft())
            elif not triggers.open_next():
                return

    def _visit(self, literal: int) -> None:
        self._deadline.check()
        for clause in self._clauses_by_literal.get(literal, ()):
            self._follow_clause(clause, literal)
        if -literal in self.required and -literal not in self._selected:
            return
        if isinstance(atom := self.formulas.get(abs(literal)), Atom):
            self._demand_atom(literal, atom)
        elif -literal in self._selected and self.is_universal(-literal):
            self._triggers.open_universal(-literal)
            self._is_eager = self._stays_eager

    def _demand_atom(self, literal: int, atom: Atom) -> None:
        self._triggers.add_demand(atom, literal > 0)
        if terms := get_equated_terms(atom):
            mirrored = self.encode(make_equality(terms[1], terms[0]))
            self._add_rule((literal, -mirrored if literal > 0 else mirrored), SYMMETRY)
        if has_one_value(atom):
            self._select(literal)
            self._demand(-literal)
        for related, sign in product(iter_related_comparisons(atom, self._adjectives), (True, False)):
            self._triggers.add_demand(related, sign)
        self._demanded_atoms.append((literal, atom))
        for equality in self._equalities:
            self._substitute_equals(literal, atom, *equality)

    def _expand_leaf(self, literal: int, formula: Atom | ForAll | Exists) -> None:
        if isinstance(formula, Atom):
            self._triggers.add_atom(literal, formula)
            if terms := get_equated_terms(formula):
                self._add_equality(literal, *terms)
        elif self.is_universal(literal):
            self._triggers.add_universal(literal, formula)
        else:
            self._skolemize(literal, formula)

    def _expand(self, literal: int) -> None:
        super()._expand(literal)
        if self._is_eager and self._instance_count <= self._max_eager_instances + len(self.premises):
            self._select(literal)

    def _add_equality(self, literal: int, left: Term, right: Term) -> None:
        if left == right:
            self._add_rule((abs(literal),), REFLEXIVITY)
        elif literal > 0 and not (self._instance_count and len(self._equalities) >= 2 * self._max_equalities):
            for old, new in ((left, right), (right, left)):
                self._equalities.append((old, new, literal))
                self._triggers.add_alias(old, new)
                for demanded in self._demanded_atoms:
                    self._substitute_equals(*demanded, old, new, literal)

    def _substitute_equals(self, literal: int, atom: Atom, old: Term, new: Term, equality: int) -> None:
        for variant in iter_substitutions(atom, old, new):
            if max(get_term_depth(term) for _, term in variant.roles) <= limits.MAX_TERM_DEPTH:
                variable = self.encode(variant)
                self._add_rule((literal, -equality, -variable if literal > 0 else variable), SUBSTITUTION)
                if (terms := get_equated_terms(variant)) and terms[0] == terms[1]:
                    self._add_rule((variable,), REFLEXIVITY)

    def _add_rule(self, clause: Clause, rule: str) -> None:
        if clause not in self.rules:
            self.rules[clause] = rule
            self._add_clause(clause)
            self._select(clause[-1])

    def _add_instance(self, literal: int, term: Term) -> None:
        self._deadline.check()
        self._instance_count += 1
        formula = self.formulas[abs(literal)]
        assert isinstance(formula, ForAll | Exists)
        if get_term_depth(term) > limits.MAX_TERM_DEPTH:
            self.limits[limits.DEPTH_STOPPED] = None
        elif can_bind(formula.variable, term):
            self._define(literal, [self._encode_instance(literal, formula, term)])

    def _encode_instance(self, literal: int, formula: ForAll | Exists, term: Term) -> int:
        instance = self.encode(substitute(formula.body, {formula.variable: term}))
        return instance if literal > 0 else -instance

    def _skolemize(self, literal: int, formula: ForAll | Exists) -> None:
        atoms = [atom for atom, _ in iter_occurrences(formula)]
        roots = {get_root_term(term) for atom in atoms for _, term in atom.roles}
        depth = 1 + max((self._depths.get(root, 0) for root in roots), default=0)
        is_folded = depth > self._max_depth
        name = f"{formula.variable.name}{[atom.predicate for atom in atoms]}" if is_folded else abs(literal)
        witness = Individual(f"#{name}", formula.variable.text, inanimate=formula.variable.inanimate)
        self._depths[witness] = depth
        if not roots.isdisjoint(self._triggers.generic_terms):
            self._triggers.generic_terms.add(witness)
        instance = self._encode_instance(literal, formula, witness)
        if is_folded:
            self._require([instance])
            self._add_clause((-literal, instance, -self.folding))
        else:
            self.witnesses[literal] = witness, instance
            self._define(literal, [instance])


def is_skolem_constant(individual: Individual) -> bool:
    return individual.key.startswith("#")
