"""Keeps tense only where it distinguishes two facts.

"Was open" and "is not open" do not conflict, but an event of any tense meets a rule's clause. So the tense of each fact
is erased, unless the text states that fact of several times: then only the most current one is erased. A past or future
state, and a dated event, keeps its tense where a present-tense rule has it as a condition.
"""

from collections.abc import Hashable, Iterable

from logicqa.logic.english.semantics.scope import ANCHORED, RULE_TENSE
from logicqa.logic.formula import (
    Atom,
    Formula,
    Variable,
    get_parts,
    get_root_term,
    iter_occurrences,
    replace_parts,
    walk,
)

_MOST_CURRENT = ("present", "future", "perfect", "past")


class Tenses:
    def __init__(self, facts: Iterable[Formula]) -> None:
        self._stated: dict[Hashable, set[str]] = {}
        anchored, conditions = set[str](), set[str]()
        for fact in facts:
            occurrences = list(iter_occurrences(fact))
            is_current_rule = any(atom.tense == RULE_TENSE + "present" for atom, _ in occurrences)
            for atom, is_positive in occurrences:
                if is_current_rule and not is_positive and atom.tense in ("", RULE_TENSE + "present"):
                    conditions.add(atom.predicate)
                if atom.tense and not atom.tense.startswith(RULE_TENSE):
                    self._stated.setdefault(_make_key(atom), set()).add(atom.tense.removesuffix(ANCHORED))
                    if is_positive and atom.tense.endswith(ANCHORED):
                        anchored.add(atom.predicate)
        self._separated = anchored & conditions

    def resolve(self, formula: Formula) -> Formula:
        rule_tenses: dict[Hashable, set[str]] = {}
        for atom in walk(formula):
            if isinstance(atom, Atom) and atom.tense.startswith(RULE_TENSE):
                rule_tenses.setdefault(_make_key(atom), set()).add(_get_plain_tense(atom))
        return self._replace_tenses(formula, rule_tenses)

    def _replace_tenses(self, formula: Formula, rule_tenses: dict[Hashable, set[str]]) -> Formula:
        if not isinstance(formula, Atom):
            return replace_parts(formula, (self._replace_tenses(part, rule_tenses) for part in get_parts(formula)))
        if not formula.tense:
            return formula
        tense = self._select_tense(formula, rule_tenses)
        return Atom(formula.predicate, formula.roles, formula.modifiers, formula.modality, tense, formula.detachable)

    def _select_tense(self, atom: Atom, rule_tenses: dict[Hashable, set[str]]) -> str:
        tense, key = _get_plain_tense(atom), _make_key(atom)
        if atom.tense.endswith(ANCHORED) and atom.predicate in self._separated:
            return tense
        stated = self._stated.get(key) or self._stated.get(_make_key(atom, any_subject=True)) or set()
        if atom.tense.startswith(RULE_TENSE):
            if tense == "past" and rule_tenses[key] - {"past", "perfect"}:
                return tense  # "if it was open, it is open" is no tautology
            if tense not in stated:
                return ""
        if not stated:
            return ""
        current = next(each for each in _MOST_CURRENT if each in stated)
        if atom.predicate in self._separated and current != "present":
            return ""
        if tense == current or ({tense, current} == {"perfect", "past"}):
            return ""
        is_passive = all(role != "subject" for role, _ in atom.roles)
        if is_passive and {tense, current} == {"perfect", "present"}:  # "has been signed" is "is signed"
            return ""
        return "past" if tense == "perfect" else tense


def _get_plain_tense(atom: Atom) -> str:
    return atom.tense.removeprefix(RULE_TENSE).removesuffix(ANCHORED)


def _make_key(atom: Atom, any_subject: bool = False) -> Hashable:
    """The atom without its tense and its detachable parts. Variables match any term."""
    subject_role = "subject" if any(role == "subject" for role, _ in atom.roles) else "object"
    roles = tuple(
        (role, None if isinstance(get_root_term(term), Variable) or (any_subject and role == subject_role) else term)
        for role, term in atom.roles
        if role in ("subject", "object") or role not in atom.detachable
    )
    return atom.predicate, roles, tuple(each for each in atom.modifiers if each not in atom.detachable), atom.modality
