"""English for a proposed premise that links two things said of one subject."""

from collections.abc import Iterable

from logicqa.logic.argument.patterns import has_phrase
from logicqa.logic.formula import Formula, Individual, Proposition, Term, Variable, render_wording
from logicqa.logic.proof.predication import (
    ANYONE,
    get_class_name,
    get_conjuncts,
    is_negative,
    negate_clause,
    replace_subject,
)


def realize_universal(condition: Proposition, consequence: Proposition, personal: bool) -> str | None:
    """As in "Every heron is a bird" or "Anyone who swims is fit". None if the words do not fit such a sentence."""
    first, second = _realize_predicate(condition, personal), _realize_predicate(consequence, personal)
    if first is None or second is None:
        return None
    if (noun := get_class_name(condition)) is None:
        return f"{'Anyone who' if personal else 'Anything that'} {first} {second}."
    if is_negative(consequence) and (affirmed := _realize_predicate(negate_clause(consequence), personal)):
        return f"No {noun} {affirmed}."
    return f"Every {noun} {second}."


def realize_existential(one: Proposition, other: Proposition, personal: bool) -> str | None:
    """As in "Some heron is grey"."""
    if get_class_name(one) is None:
        one, other = other, one
    first, second = _realize_predicate(one, personal), _realize_predicate(other, personal)
    if first is None or second is None:
        return None
    subject = (
        f"Some {noun}"
        if (noun := get_class_name(one))
        else f"{'Someone who' if personal else 'Something that'} {first}"
    )
    return f"{subject} {second}."


def case_phrase(condition: Formula) -> str | None:
    """As in "a visitor that is a child", for the condition of a rule."""
    items = [replace_subject(each, ANYONE) for each in get_conjuncts(condition) if isinstance(each, Proposition)]
    predicates = [_realize_predicate(each, False) for each in items]
    if len(items) < len(get_conjuncts(condition)) or None in predicates:
        return None
    noun = predicates.pop(0) if get_class_name(items[0]) else None
    relative = " that " + " and ".join(filter(None, predicates)) if predicates else ""
    return (noun.partition(" ")[2] if noun else "a case") + relative


def is_personal(subjects: Iterable[Term | None]) -> bool:
    return any(
        each.personal if isinstance(each, Variable) else isinstance(each, Individual) and _is_name(each)
        for each in subjects
    )


def _is_name(individual: Individual) -> bool:
    return not individual.inanimate and individual.text[:1].isupper()


def _realize_predicate(clause: Proposition, personal: bool) -> str | None:
    """What follows the subject, if it agrees with a singular one."""
    subject, *rest = clause.wording
    if isinstance(subject, str) or not rest or not isinstance(rest[0], str):
        return None
    if has_phrase("grammar", "plural_verbs", rest[0].partition(" ")[0]):
        return None
    own, oneself = ("their", "them") if personal else ("its", "it")

    def pronoun(item: str | Term) -> str | Term:
        if isinstance(item, Individual) and item.owner == subject:
            return f"{own} {item.text}"
        return oneself if item == subject else item

    return render_wording(tuple(map(pronoun, rest)))
