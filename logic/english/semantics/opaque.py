"""Opaque propositions, which equal only the same words, and terms for the content of embedded clauses."""

from collections.abc import Sequence

from logicqa.logic.english.semantics.scope import Referents, Role, Scope
from logicqa.logic.english.semantics.wording import NOT_THE_CASE, render_words
from logicqa.logic.english.vocabulary import FINITE_TAGS, GIVEN_NAMES, PRONOUN_KINDS, Words, get_span, strip_punctuation
from logicqa.logic.formula import (
    Atom,
    Count,
    Exists,
    ForAll,
    Formula,
    Individual,
    Proposition,
    Term,
    Variable,
    Wording,
    get_parts,
    get_root_term,
)
from logicqa.logic.reading import Word


def make_word_key(words: Sequence[Word], referents: Referents, scope: Scope) -> tuple[str, list[Term]]:
    """The words as a key that ignores inflection, with the referents of their pronouns."""
    keys, terms = [], []
    for word in words:
        if term := _resolve_word(word, referents, scope):
            terms.append(term)
            keys.append("_")
        elif _carries_meaning(word, is_last=word is words[-1]):
            keys.append("a" if word.lower == "an" else word.lemma if word.tag.startswith("VB") else word.lower)
    return " ".join(keys), terms


def _resolve_word(word: Word, referents: Referents, scope: Scope) -> Term | None:
    kind = PRONOUN_KINDS.get(word.lower)
    if word.tag == "NNP" and word.lower in GIVEN_NAMES:  # a later pronoun may refer to it
        referents.resolve_name(Individual(word.lower, word.text), [word], Role())
    if kind == "thing":  # "it" is often expletive
        return referents.find_variable(None)
    return referents.resolve_pronoun(word, Role(), scope) if kind else None


def _carries_meaning(word: Word, is_last: bool) -> bool:
    is_auxiliary = word.lemma == "do" and word.tag in FINITE_TAGS and not is_last
    return word.text not in ",.;:!?\"'" and word.lower not in ("the", "that") and not is_auxiliary


def make_opaque(words: Words, referents: Referents, scope: Scope, reason: str = "") -> Proposition:
    """The words as one proposition. With a `reason` the statement is reported as unread."""
    referents.unread_reasons += [reason] * bool(reason)
    words = strip_punctuation(words) or words
    key, terms = make_word_key([*(word for adjunct in scope.adjuncts for word in adjunct), *words], referents, scope)
    roles = tuple((f"_{index}", term) for index, term in enumerate(terms))
    wording: Wording = (render_words(words),)
    return Proposition(Atom(key, roles), get_span(words), wording, (NOT_THE_CASE, *wording))


def make_formula_key(formula: Formula, terms: list[Term], bound: tuple[Term, ...] = ()) -> str:
    """A canonical form of `formula`. Its free variables and individuals are appended to `terms`, and numbered."""

    def render_term(term: Term) -> str:
        if term in bound:
            return f"_{bound.index(term)}_"
        if isinstance(term, Individual) and term.owner is not None and get_root_term(term) in bound:
            return f"{render_term(term.owner)} {term.key}"
        if not isinstance(term, Individual | Variable):
            return f"{'[('[term.low_open]}{term.low:g} {term.high:g}{'])'[term.high_open]} {term.unit}"
        terms.extend([term] * (term not in terms))
        return "_" * (terms.index(term) + 1)

    match formula:
        case Atom():
            roles = (f"{role}={render_term(term)}" for role, term in formula.roles)
            tense = "past" if "past" in formula.tense else ""
            return " ".join(filter(None, [formula.modality, formula.predicate, *formula.modifiers, tense, *roles]))
        case Proposition():
            return make_formula_key(formula.meaning, terms, bound)
        case ForAll() | Exists():
            bound = (*bound, formula.variable)
    bounds = f" {formula.least} {formula.most}" if isinstance(formula, Count) else ""
    parts = ", ".join([make_formula_key(part, terms, bound) for part in get_parts(formula)])
    return f"{type(formula).__name__.lower()}{bounds}({parts})"
