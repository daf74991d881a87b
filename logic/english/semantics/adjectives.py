"""Degree words and comparatives."""

from logicqa.logic.dictionary import get_lemmas
from logicqa.logic.english.semantics.events import Event
from logicqa.logic.english.syntax.clauses import Adjective
from logicqa.logic.english.vocabulary import WORDS
from logicqa.logic.formula import AT_LEAST_AS, MORE, Quantity, Term


def parse_degree(adjective: Adjective) -> tuple[str, list[str]]:
    """The adjective, and the degree words before it."""
    return adjective.words[-1].lower, [word.lower for word in adjective.words[:-1]]


def make_comparison(event: Event) -> tuple[list[str], dict[str, Term]] | None:
    """The predicate and roles of "is taller than Di" as an order. Its degree word is removed from `event`."""
    standard_role = "than" if "than" in event.roles else "as"
    if not event.group.is_copular or set(event.roles) != {"subject", standard_role} or len(event.predicate) != 1:
        return None
    subject, standard, adjective = event.roles["subject"], event.roles[standard_role], event.predicate[0]
    base = get_lemmas(adjective).get("ADJ", [adjective])[0]
    degree = next((word for word in event.modifiers if word in ("more", "less", "as")), "more" * (base != adjective))
    if isinstance(standard, Quantity) or not degree or (degree == "as") != (standard_role == "as"):
        return None
    event.modifiers = [word for word in event.modifiers if word != degree]
    if (degree == "less") != (base in WORDS["scale_opposites"]):
        subject, standard = standard, subject
    prefix = AT_LEAST_AS if degree == "as" else MORE
    return [prefix + WORDS["scale_opposites"].get(base, base)], {"subject": subject, "than": standard}
