"""Forward and backward chaining over whole clauses, which are matched by their content words.

Each clause is one atom, so the chain that this module finds can be put to the prover whether or not the reader could
analyse the clauses.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from logicqa.logic.argument.abduction.noun_phrases import NounPhrase, iter_noun_phrases
from logicqa.logic.argument.patterns import get_pattern, has_phrase, join_words, select_words
from logicqa.logic.argument.shortening import abbreviate_given_phrases, remove_asides
from logicqa.logic.argument.syntax import (
    Clause,
    Words,
    collect_stems,
    find_subjects,
    get_subtree,
    negate_words,
    parse_clause,
    render_embedded,
    strip_punctuation,
)
from logicqa.logic.argument.units import Unit
from logicqa.logic.english.morphology import inflect
from logicqa.logic.formula import Atom, Formula, Iff, Implies, negate
from logicqa.logic.proof import Assumption

_MIN_SIMILARITY = 0.7  # Jaccard index of the stems of two wordings of one clause
_MAX_DEPTH = 2


@dataclass(frozen=True)
class Literal:
    """A clause of the text, or its negation, with what it rests on.

    For a fact, `support` entails `formula`. For a goal, `support` and `formula` together entail the conclusion.
    """

    words: Words
    is_negated: bool = False
    units: tuple[Unit, ...] = ()
    support: tuple[Formula, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    is_abbreviated: bool = False
    is_derived: bool = False  # it is a part of a conditional, and the text does not state it by itself

    @cached_property
    def formula(self) -> Formula:
        atom = Atom(join_words(self.words))
        return negate(atom) if self.is_negated else atom

    @cached_property
    def clause(self) -> Clause | None:
        return parse_clause(self.words)

    @cached_property
    def noun_phrases(self) -> list[NounPhrase]:
        """A negated literal offers only its subject, since its predicate is reworded."""
        phrases = iter_noun_phrases(self.words, self.clause) if self.clause else ()
        return [phrase for phrase in phrases if phrase.is_subject or not self.is_negated]

    @cached_property
    def stems(self) -> frozenset[str]:
        return collect_stems(self.words)

    @cached_property
    def is_negative(self) -> bool:
        negation_count = len(get_pattern("classes", "negation").findall(join_words(self.words)))
        return bool(negation_count % 2) != self.is_negated

    @property
    def text(self) -> str:
        return negate_words(self.words) if self.is_negated else render_embedded(self.words)

    def negate(self) -> Literal:
        return replace(self, is_negated=not self.is_negated)


@dataclass(frozen=True, slots=True)
class Rule:
    condition: Literal
    consequence: Literal
    unit: Unit

    @property
    def formula(self) -> Formula:
        return Implies(self.condition.formula, self.consequence.formula)


@dataclass(frozen=True, slots=True)
class Chains:
    """To prove `target`, it is enough to get from one of `facts` to one of `goals`."""

    target: Formula
    facts: list[Literal]
    goals: list[Literal]


def build_chains(conclusion: Unit, premises: Sequence[Unit]) -> Chains:
    facts: list[Literal] = []
    rules: list[Rule] = []
    for unit in premises:
        whole = _build_literal(unit)
        whole = _remove_epistemic_must(whole) if "insists" in unit.signals else whole
        facts.append(replace(whole, units=(unit,), support=(whole.formula,)))
        if parts := _split_conditional(whole.words):
            rules += [Rule(*parts, unit), Rule(parts[1].negate(), parts[0].negate(), unit)]
    claim = _build_literal(conclusion)
    goals = [claim]
    suppositions = []
    if not claim.is_negated and (parts := _split_conditional(claim.words)):
        # Conditional proof: the consequence of the conclusion may be derived from its condition.
        condition, consequence = parts
        definition = Iff(claim.formula, Implies(condition.formula, consequence.formula))
        goals.append(replace(consequence, support=(definition,)))
        suppositions.append(condition)
    frontier = [*facts, *suppositions]
    for _ in range(_MAX_DEPTH):
        facts += (frontier := [each for fact in frontier for each in _chain_forward(fact, rules)])
    frontier = goals
    for _ in range(_MAX_DEPTH):
        goals += (frontier := [each for goal in frontier for each in _chain_backward(goal, rules)])
    premise_stems = frozenset().union(*(unit.stems for unit in premises))
    facts += [each for fact in facts for each in _abbreviate(fact, conclusion.stems)]
    goals += [each for goal in goals for each in _abbreviate(goal, premise_stems)]
    return Chains(claim.formula, facts, goals)


def is_same_clause(first: Literal, second: Literal) -> bool:
    """Whether the two are wordings of one clause or of its negation."""
    return len(first.stems & second.stems) >= _MIN_SIMILARITY * len(first.stems | second.stems) > 0


def _abbreviate(literal: Literal, given_stems: frozenset[str]) -> Iterator[Literal]:
    if len(words := abbreviate_given_phrases(literal.words, given_stems)) < len(literal.words):
        short = replace(literal, words=words, is_abbreviated=True)
        yield replace(
            short,
            support=(*literal.support, Iff(literal.formula, short.formula)),
            assumptions=(*literal.assumptions, Assumption(literal.text, short.text, "shortened")),
        )


def _remove_epistemic_must(literal: Literal) -> Literal:
    """ "It must be wet" is evidence that it is wet, and a rule's condition should say so."""
    clause = literal.clause
    if clause is None or clause.finite_verb.lower != "must":
        return literal
    index = literal.words.index(clause.finite_verb)
    verb = literal.words[index + 1]
    if verb.tag != "VB":
        return literal
    tag = "VBP" if any(phrase.is_subject and phrase.is_plural for phrase in literal.noun_phrases) else "VBZ"
    text = inflect(verb.lemma, tag)
    plain = replace(
        literal,
        words=[*literal.words[:index], replace(verb, text=text, lower=text, tag=tag), *literal.words[index + 2 :]],
    )
    return replace(plain, assumptions=(*literal.assumptions, Assumption(literal.text, plain.text, "shortened")))


def _build_literal(unit: Unit) -> Literal:
    """The unit's clause, without a frame such as "it is likely that" or "studies show that"."""
    if unit.rejected and unit.denies:
        return Literal(remove_asides(unit.rejected.content), is_negated=True)
    words = remove_asides(unit.words)
    if match := get_pattern("abduction", "transparent_frames").match(join_words(words)):
        content = strip_punctuation(words[len(select_words(words, match)) :])
        if find_subjects(content):
            return Literal(
                content, assumptions=(Assumption(render_embedded(words), render_embedded(content), "shortened"),)
            )
    return Literal(words)


def _split_conditional(words: Words) -> tuple[Literal, Literal] | None:
    """The condition and the consequence, if the run is one conditional."""
    matches = list(get_pattern("abduction", "conditionals").finditer(join_words(words)))
    if len(matches) != 1:
        return None
    cue = select_words(words, matches[0])
    start, end = words.index(cue[0]), words.index(cue[-1]) + 1
    if start:
        subordinate, main = words[end:], words[:start]
    else:
        verb = next((word for word in words if word.index == cue[-1].head), cue[-1])
        boundary = words.index(get_subtree(words, verb)[-1]) + 1
        subordinate, main = words[end:boundary], strip_punctuation(words[boundary:])
        main = main[1:] if main and main[0].lower == "then" else main
    first, second = Literal(strip_punctuation(subordinate)), Literal(strip_punctuation(main))
    if not (first.clause and second.clause) or has_phrase("abduction", "concessives", join_words(words)):
        return None
    if cue[0].lower == "only":
        return second, first
    return (first.negate() if cue[0].lower == "unless" else first), second


def _chain_forward(fact: Literal, rules: Sequence[Rule]) -> Iterator[Literal]:
    for rule in rules:
        if (literal := _apply_rule(fact, rule.condition, rule.consequence, rule)) is not None:
            yield literal


def _chain_backward(goal: Literal, rules: Sequence[Rule]) -> Iterator[Literal]:
    for rule in rules:
        if (literal := _apply_rule(goal, rule.consequence, rule.condition, rule)) is not None:
            yield literal


def _apply_rule(literal: Literal, matched: Literal, result: Literal, rule: Rule) -> Literal | None:
    """`result` with the support of `literal` and of the rule, if `literal` is a wording of `matched`."""
    if rule.unit in literal.units or literal.is_negative != matched.is_negative or not is_same_clause(literal, matched):
        return None
    is_reworded = literal.text != matched.text
    return replace(
        result,
        units=(*literal.units, rule.unit),
        support=(*literal.support, rule.formula, Iff(literal.formula, matched.formula)),
        assumptions=(*literal.assumptions, *[Assumption(literal.text, matched.text, "same clause")] * is_reworded),
        is_derived=True,
    )
