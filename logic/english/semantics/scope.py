"""The immutable context of a phrase, and the interface through which interpretation reaches the discourse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from logicqa.logic.english.syntax.clauses import Coordination, Phrase
from logicqa.logic.english.vocabulary import Words
from logicqa.logic.formula import Formula, Individual, Proposition, Quantity, Term, Variable, Wording
from logicqa.logic.reading import Force, Word

PEOPLE = frozenset({"male", "female"})
RULE_TENSE = "~"  # prefix of the tense of a rule's clause, which a fact of any tense can meet
ANCHORED = "!"  # suffix of the tense of a state or dated event, which holds only at that time


class Scope(NamedTuple):
    """The operators above a phrase."""

    force: Force = Force.ASSERTED
    is_claim: bool = False
    in_rule: bool = False  # under a conditional, a disjunction or a negation
    in_condition: bool = False  # downward monotone
    adjuncts: tuple[Words, ...] = ()  # fronted adverbials, which belong to the main verb
    plain_must: bool = False  # "must" states no duty: "if she is to win, she must", "if he left, he must have"
    gap: tuple[str, Term] | None = None  # the role and term that a relative clause leaves out
    choices: tuple[tuple[Coordination, Phrase], ...] = ()  # the conjunct that stands for each distributed coordination

    def enter_rule(self, condition: bool = False) -> Scope:
        adjuncts = () if condition else self.adjuncts
        return self._replace(in_rule=True, in_condition=condition or self.in_condition, adjuncts=adjuncts)

    def add_adjunct(self, words: Words) -> Scope:
        return self._replace(adjuncts=(*self.adjuncts, words))

    def weaken_force(self, force: Force | None) -> Scope:
        return self._replace(force=force) if force and self.force in (Force.ASSERTED, Force.CONCLUDED) else self

    def select(self, phrase: Phrase) -> Phrase:
        """The chosen conjunct if `phrase` is a distributed coordination, else `phrase`."""
        return next((self.select(item) for coordination, item in self.choices if coordination is phrase), phrase)


class Role(NamedTuple):
    """The grammatical function of a noun phrase, as far as it bears on anaphora."""

    is_subject: bool = False
    preposition: str = ""
    coargument: Term | None = None  # a reflexive refers to it, and a plain pronoun does not
    voice: str = ""  # of a subject's predicate: "passive", "transitive" or ""
    excluded: tuple[Term, ...] = ()  # the other arguments of the verb
    is_plural: bool | None = None  # what the verb's agreement shows


@dataclass(frozen=True, slots=True)
class Argument:
    """A noun phrase's term. `quantifier` binds `variable`, which is `term` or its possessor."""

    term: Term
    quantifier: str = ""
    variable: Variable | None = None
    restrictor: Formula | None = None
    noun: str = ""
    quantity: Quantity | None = None
    label: str = ""  # the predicate that stands for a vague quantifier: "many"
    is_qualified: bool = False  # by a postmodifier
    has_relative: bool = False


@dataclass(frozen=True, slots=True)
class Binder:
    """How a variable was introduced. `quantifier` is that of its argument, or "generic"."""

    quantifier: str
    restrictor: Formula | None
    is_subject: bool
    constant: Individual  # what an anaphor denotes outside the variable's scope
    is_shared: bool = False  # it was the "someone" of a rule, so the condition of a later rule can refer to it


class Referents(Protocol):
    """The discourse referents of a text, and the side effects of interpreting a clause."""

    binders: dict[Variable, Binder]
    resolved: dict[int, tuple[int, Term]]  # start offset of an anaphor -> its end offset and referent
    asides: list[Formula]
    unread_reasons: list[str]
    rule_clauses: dict[str, Proposition]  # the clauses of rules that have an object pronoun, by their words
    quote_offsets: set[int]
    last_subject: tuple[Term, Wording] | None
    last_predicate: Words
    last_condition: tuple[tuple[Term, Wording], Words] | None
    particular_topics: set[tuple[str, str]]  # bare subjects, with their verbs, that were read as "some"
    generic_rules: list[tuple[tuple[str, str], Formula, Formula]]  # topic, rule, and its existential counterpart

    def create_variable(self, text: str, personal: bool = False, inanimate: bool = False) -> Variable: ...

    def add_mention(self, term: Term, pronouns: frozenset[str], role: Role, core: Sequence[Word] = ()) -> None: ...

    def resolve_pronoun(self, pronoun: Word, role: Role, scope: Scope) -> Term: ...

    def resolve_description(self, core: Sequence[Word], scope: Scope) -> Term | None: ...

    def resolve_name(self, individual: Individual, words: Sequence[Word], role: Role) -> Individual: ...

    def find_variable(self, noun: str | None) -> Term | None: ...

    def find_last_noun(self) -> tuple[Word, ...]: ...

    def is_name(self, term: Term) -> bool: ...

    def add_description(self, individual: Individual, formulas: Sequence[Formula]) -> None: ...

    def is_described(self, individual: Individual) -> bool: ...

    def add_identity(self, description: Individual, name: Individual) -> None: ...

    def add_likely_reading(self, formula: Formula, source: str, target: str, kind: str) -> None: ...

    def add_exclusive(self, individual: Individual) -> None: ...

    def set_gender(self, term: Term, noun: str) -> None: ...
