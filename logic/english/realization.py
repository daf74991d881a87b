"""English for a formula, built from the wordings of its propositions."""

from collections.abc import Sequence

from logicqa.logic.formula import (
    And,
    Atom,
    Count,
    ForAll,
    Formula,
    Iff,
    Implies,
    Individual,
    Not,
    Or,
    Proposition,
    negate,
    render_wording,
    substitute,
)

_VARIABLE_NAMES = "XYZUVW"


def realize_sentence(formula: Formula) -> str:
    """The formula as a sentence, without the final stop."""
    return capitalize_first(realize_clause(formula))


def capitalize_first(words: str) -> str:
    return words[:1].upper() + words[1:]


def make_variable_name(number: int) -> str:
    """A name for an individual that has none."""
    return _VARIABLE_NAMES[number % len(_VARIABLE_NAMES)] + str(number // len(_VARIABLE_NAMES) or "")


def realize_clause(formula: Formula, letters_taken: int = 0) -> str:
    """The formula as words that can stand inside a sentence."""

    def inner(part: Formula) -> str:
        words = realize_clause(part, letters_taken)
        return words if isinstance(part, Proposition | Atom) else f"({words})"

    match formula:
        case Proposition():
            return formula.text
        case Atom():
            return _realize_atom(formula)
        case Not(Proposition() | Not() as body):
            return realize_clause(negate(body), letters_taken)
        case Not(Or(items)):
            return realize_clause(And(tuple(map(negate, items))), letters_taken)
        case Not(And(items)):
            every = "both" if len(items) == 2 else "all of these hold:"
            return f"it is not the case that {every} {realize_clause(And(items), letters_taken)}"
        case Not(body):
            return f"it is not the case that {realize_clause(body, letters_taken)}"
        case And(items):
            return join_with_conjunction([inner(item) for item in items], "and")
        case Or(items):
            return join_with_conjunction([inner(item) for item in items], "or")
        case Implies(condition, consequence):
            return f"if {realize_clause(condition, letters_taken)}, then {realize_clause(consequence, letters_taken)}"
        case Iff(left, right):
            return f"{inner(left)} if and only if {inner(right)}"
        case Count(items):
            return f"{_describe_count(formula)} of these: {'; '.join(map(inner, items))}"
    name = make_variable_name(letters_taken)
    body = substitute(formula.body, {formula.variable: Individual(name, name)})
    opening = f"for every {name}," if isinstance(formula, ForAll) else f"there is some {name} such that"
    return f"{opening} {realize_clause(body, letters_taken + 1)}"


def join_with_conjunction(items: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])}, {conjunction} {items[-1]}"


def _describe_count(count: Count) -> str:
    if count.least == count.most:
        return f"exactly {count.least}"
    if count.most >= len(count.items):
        return f"at least {count.least}"
    return f"from {count.least} to {count.most}" if count.least else f"at most {count.most}"


def _realize_atom(atom: Atom) -> str:
    """An atom that no clause of the text words by itself."""
    roles = dict(atom.roles)
    subject = roles.pop("subject", "")
    rest = [item for role, term in roles.items() for item in ("" if role in ("object", "amount") else role, term)]
    return render_wording((subject, atom.modality, atom.predicate, *rest, *atom.modifiers))
