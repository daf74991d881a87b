"""Why a claim is left open."""

from collections.abc import Iterable

from logicqa.logic.formula import Atom, iter_individuals, iter_occurrences
from logicqa.logic.proof.lexicon import get_content_words, get_stem
from logicqa.logic.proof.problem import Problem
from logicqa.logic.proof.results import Reason
from logicqa.logic.reading import Claim, Force, Reading

_NOT_ASSERTED = {
    Force.CONCLUDED: "The text draws this as a conclusion, which does not prove it.",
    Force.REPORTED: "The text only reports this as what someone says or believes.",
    Force.HEDGED: "The text says this only with a hedge.",
    Force.ASKED: "The text only asks this.",
    Force.SUPPOSED: "The text only supposes this.",
}


class Vocabulary:
    """The stems that a text uses, and its statements by what they speak of."""

    def __init__(self, reading: Reading) -> None:
        forms = {form for sentence in reading.sentences for word in sentence.words for form in (word.lower, word.lemma)}
        self.used = {get_stem(word) for form in forms for word in (form, *get_content_words(form))}
        self.unread: dict[int, set[str]] = {}
        self.unasserted: dict[frozenset[Atom], Force] = {}
        for index, statement in enumerate(reading.statements):
            if statement.force is not Force.ASSERTED:
                self.unasserted.setdefault(
                    frozenset(atom for atom, _ in iter_occurrences(statement.formula)), statement.force
                )
            elif statement.unread:
                self.unread[index] = set(map(get_stem, get_content_words(reading.text[slice(*statement.span)])))


def explain_unknown(text: Vocabulary, claim: Claim, problem: Problem) -> tuple[Reason, str]:
    """The reason, and a sentence that gives it."""
    if problem.limits:
        return Reason.LIMIT, "No proof was found either way, but the search stopped at a limit."
    if claim.unread:
        return Reason.UNREAD, "The claim could not be fully read, so a proof may have been missed."
    goal_atoms = [atom for atom, _ in iter_occurrences(claim.formula)]
    claim_words = _get_predicate_words(goal_atoms)
    connected_stems = set(
        map(get_stem, _get_predicate_words(atom for premise in problem.active for atom, _ in premise.occurrences))
    )
    missing = [
        word for word in claim_words if get_stem(word) not in text.used and get_stem(word) not in connected_stems
    ]
    for individual in iter_individuals(claim.formula):
        if any(get_stem(word) not in text.used for word in get_content_words(individual.key)):
            missing.append(individual.text)
    if missing:
        quoted = " or ".join(f'"{words}"' for words in dict.fromkeys(missing))
        return Reason.NOT_MENTIONED, f"The text never mentions {quoted}."
    explanation = "The claim does not follow from the text, and neither does its opposite."
    if force := text.unasserted.get(frozenset(goal_atoms)):
        return Reason.DOES_NOT_FOLLOW, f"{explanation} {_NOT_ASSERTED[force]}"
    # An unread rule could lead to the claim, or to the condition of a rule that does.
    relevant_stems = connected_stems | set(map(get_stem, claim_words))
    connected = {premise.statement for premise in problem.active}
    if any(index in connected or not relevant_stems.isdisjoint(stems) for index, stems in text.unread.items()):
        return Reason.UNREAD, "A sentence that bears on the claim could not be fully read, so a proof may be missed."
    return Reason.DOES_NOT_FOLLOW, explanation


def _get_predicate_words(atoms: Iterable[Atom]) -> list[str]:
    return [word for atom in atoms for word in get_content_words(atom.predicate)]
