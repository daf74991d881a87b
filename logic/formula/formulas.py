"""The types of formula. Wordings and spans take no part in equality, so two wordings of one meaning are equal."""

from dataclasses import dataclass, field

from logicqa.logic.formula.terms import Span, Term, Variable, Wording, render_wording


@dataclass(frozen=True, slots=True)
class Atom:
    """A verb, noun or adjective said of its arguments.

    Roles are "subject", "object", "amount" or a preposition, sorted by name. A passive is stored as its
    active, so it may lack a subject. Modality is "", "can", "may", "must", "should" or "might". Tense is "" unless
    the text says the same thing of several times.

    An atom stands for an event or state with these roles and modifiers. `detachable` names the roles and modifiers
    that may be omitted: the atom entails each atom that differs from it only by lacking some of them.
    """

    predicate: str
    roles: tuple[tuple[str, Term], ...] = ()
    modifiers: tuple[str, ...] = ()
    modality: str = ""
    tense: str = ""
    detachable: frozenset[str] = field(default=frozenset(), compare=False, repr=False)


EQUALS = "="  # roles "subject" and "object"
CARDINALITY = "number"  # "subject" is a group, and "amount" the number of its members
MORE = "more "  # prefix of a strict comparative such as "more tall", with roles "subject" and "than"
AT_LEAST_AS = "as "  # prefix of an equative such as "as tall", with the same roles


@dataclass(frozen=True, slots=True)
class Proposition:
    """One clause. `meaning` is a `Not` if the clause is negative. Propositions inside it only word its parts."""

    meaning: Formula
    span: Span = field(compare=False)
    wording: Wording = field(compare=False)
    opposite: Wording = field(compare=False)

    @property
    def text(self) -> str:
        return render_wording(self.wording)


@dataclass(frozen=True, slots=True)
class Not:
    body: Formula


@dataclass(frozen=True, slots=True)
class And:
    items: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Or:
    items: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Implies:
    condition: Formula
    consequence: Formula


@dataclass(frozen=True, slots=True)
class Iff:
    left: Formula
    right: Formula


@dataclass(frozen=True, slots=True)
class Count:
    """Between `least` and `most` of the items hold. Exclusive or is Count(items, 1, 1)."""

    items: tuple[Formula, ...]
    least: int
    most: int


@dataclass(frozen=True, slots=True)
class ForAll:
    variable: Variable
    body: Formula


@dataclass(frozen=True, slots=True)
class Exists:
    variable: Variable
    body: Formula


type Formula = Atom | Proposition | Not | And | Or | Implies | Iff | Count | ForAll | Exists
