"""The state that the phrase interpreters share, and the rules through which they call each other."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from logicqa.logic.english.semantics.events import Event
from logicqa.logic.english.semantics.nouns import (
    is_time,
)
from logicqa.logic.english.semantics.scope import Argument, Referents, Role, Scope
from logicqa.logic.english.syntax.clauses import (
    EXCEPT,
    Clause,
    Measure,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Relative,
    Tokens,
)
from logicqa.logic.formula import (
    Formula,
    Individual,
    Term,
    Wording,
    negate,
)


class PhraseInterpreter(ABC):
    def __init__(self, referents: Referents) -> None:
        self.referents = referents

    @abstractmethod
    def interpret_clause(self, clause: Clause, scope: Scope) -> Formula: ...

    @abstractmethod
    def equate(self, term: Term, individual: Term, words: Tokens) -> Formula: ...

    @abstractmethod
    def interpret_existential(self, clause: Clause, scope: Scope) -> Formula: ...

    @abstractmethod
    def interpret_predicate(
        self, predicate: Phrase, subject: Term, said: Wording, scope: Scope, singular: bool = False, lead: Tokens = ()
    ) -> Formula: ...

    @abstractmethod
    def complete_event(
        self, event: Event, complements: Sequence[Phrase], scope: Scope, is_finite: bool = True
    ) -> Formula: ...

    @abstractmethod
    def add_adjuncts(self, event: Event, scope: Scope, frozen: bool) -> None: ...

    @abstractmethod
    def add_complements(
        self, event: Event, complements: Sequence[Phrase], scope: Scope, frozen: bool, is_fronted: bool = False
    ) -> None: ...

    @abstractmethod
    def make_content_key(self, phrase: Phrase, scope: Scope) -> tuple[str, list[Term]]: ...

    @abstractmethod
    def make_constant(self, words: Tokens, event: Event | None, scope: Scope) -> Individual: ...

    @abstractmethod
    def interpret_argument(self, phrase: Phrase, role: Role, scope: Scope) -> Argument: ...

    @abstractmethod
    def interpret_definite(self, phrase: NounPhrase, role: Role, scope: Scope, is_mentioned: bool = True) -> Term: ...

    @abstractmethod
    def interpret_possessor(self, possessor: NounPhrase, scope: Scope) -> Term: ...

    @abstractmethod
    def quantify_noun(self, phrase: NounPhrase, quantifier: str, role: Role, scope: Scope) -> Argument: ...

    @abstractmethod
    def describe(
        self, phrase: NounPhrase, term: Term, scope: Scope, restrictive: bool, light: bool
    ) -> list[Formula]: ...

    @abstractmethod
    def interpret_relative(self, phrase: Phrase, term: Term, scope: Scope) -> Formula: ...


def negate_if(formula: Formula, negated: bool) -> Formula:
    return negate(formula) if negated else formula


def is_separate(phrase: Phrase) -> bool:
    """Whether a postmodifier is a proposition of its own."""
    if isinstance(phrase, PrepositionalPhrase):
        is_amount = (
            isinstance(phrase.complement, Measure)
            and not is_time(phrase.complement)
            and phrase.preposition in ("of", "for")
        )
        return phrase.preposition in ("with", "without", EXCEPT) or is_amount
    return isinstance(phrase, Relative)
