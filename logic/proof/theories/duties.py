"""A breach: an act that is not permitted, or the omission of one that is required. It is no inconsistency."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from logicqa.grammars import load_lexicon
from logicqa.logic.formula import And, Atom, Formula, Implies, Individual, Not, Proposition, iter_leaves, walk
from logicqa.logic.proof.predication import close_universally, get_subject
from logicqa.logic.proof.premises import Origin, Premise

BREACH = "whoever does what is not permitted, or omits what is required, breaks a rule"


def define_breaches(goal: Formula, premises: Sequence[Premise]) -> Iterator[Premise]:
    """For each clause of `goal` such as "Ann breaks a rule", a premise for each duty or ban that can make it true."""
    for clause, _ in iter_leaves(goal, Proposition):
        meaning = clause.meaning.body if isinstance(clause.meaning, Not) else clause.meaning
        if not (_states_breach(meaning) and (agent := get_subject(clause))):
            continue
        for atom, sign in dict.fromkeys(pair for premise in premises for pair in premise.occurrences):
            if (atom.modality, sign) in (("must", True), ("may", False)) and "subject" in dict(atom.roles):
                norm = replace(
                    atom, roles=tuple((role, agent if role == "subject" else term) for role, term in atom.roles)
                )
                act = replace(norm, modality="")
                violation = And((norm, Not(act)) if sign else (Not(norm), act))
                yield Premise(close_universally(Implies(violation, meaning)), Origin.DEFINITION, text=BREACH)


def _states_breach(formula: Formula) -> bool:
    lexicon = load_lexicon("proof")["background"]
    *nouns, verb = (part for part in walk(formula) if isinstance(part, Atom))
    roles = dict(verb.roles)
    if verb.predicate not in lexicon["breach_verbs"] or verb.modality or verb.modifiers or len(roles) != 2:
        return False
    names = [rule.key] if isinstance(rule := roles.get("object"), Individual) else [each.predicate for each in nouns]
    return len(names) == 1 and names[0] in lexicon["breach_nouns"]
