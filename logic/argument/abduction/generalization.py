"""Words the rule that generalises from a premise and a conclusion over a noun phrase that they share.

From "the dye causes rashes" and "we should ban the dye", the rule is "we should ban any dye that causes rashes". It
links what the conclusion newly says of the shared term to what the premise says of it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from logicqa.logic.argument.abduction.chaining import Literal
from logicqa.logic.argument.abduction.hypothesis import MAX_WORDS
from logicqa.logic.argument.abduction.noun_phrases import NounPhrase, are_related, corefer
from logicqa.logic.argument.patterns import has_phrase, join_words
from logicqa.logic.argument.shortening import truncate_adjuncts
from logicqa.logic.argument.syntax import (
    FINITE_TAGS,
    Clause,
    Words,
    collect_stems,
    negate_predicate,
    render_embedded,
    render_words,
)
from logicqa.logic.english.morphology import inflect
from logicqa.logic.english.realization import capitalize_first
from logicqa.logic.proof import Assumption
from logicqa.logic.reading import Word

# The paths from which a relative pronoun can be extracted with a natural result.
_OBJECT_PATHS = {("dobj",), ("dobj", "xcomp")}
_PREPOSITIONAL_PATHS = {
    ("pobj", "prep"),
    ("pobj", "agent"),
    ("pobj", "prep", "acomp"),
    ("pobj", "prep", "xcomp"),
    ("pobj", "prep", "nsubj"),
    ("pobj", "prep", "nsubjpass"),
}
_POSSESSOR_PATHS = {("poss", "nsubj"), ("poss", "nsubjpass")}


@dataclass(frozen=True, slots=True)
class Generalization:
    text: str
    condition: Words  # what the rule keeps of the premise, without the shared term
    shared: tuple[NounPhrase, NounPhrase]  # in the premise and in the conclusion
    is_indirect: bool  # a conditional, or a rule over subjects that are only related
    assumptions: tuple[Assumption, ...]


def generalize(fact: Literal, goal: Literal, is_about_person: bool) -> Iterator[Generalization]:
    """A rule for each noun phrase that `fact` and `goal` share, if it fits in `MAX_WORDS`.

    `is_about_person` tells whether the text uses "he" or "she", so that a name is taken for a person's.
    """
    for goal_phrase in goal.noun_phrases:
        for fact_phrase in fact.noun_phrases:
            is_same = corefer(fact_phrase, goal_phrase)
            if is_same or are_related(fact_phrase, goal_phrase):
                builder = _RuleBuilder(fact, fact_phrase, goal, goal_phrase, is_about_person, is_same)
                if rule := builder.build_universal() or builder.build_conditional():
                    yield rule


class _RuleBuilder:
    def __init__(
        self,
        fact: Literal,
        fact_phrase: NounPhrase,
        goal: Literal,
        goal_phrase: NounPhrase,
        is_about_person: bool,
        is_same: bool,
    ) -> None:
        assert fact.clause and goal.clause  # or they would have no noun phrases
        self._fact, self._fact_clause, self._fact_phrase = fact, fact.clause, fact_phrase
        self._goal, self._goal_clause, self._goal_phrase = goal, goal.clause, goal_phrase
        self._named = fact_phrase if goal_phrase.is_pronoun else goal_phrase
        phrases = fact_phrase, goal_phrase
        is_personal_name = is_about_person and all(p.is_name and p.words[0].lower != "the" for p in phrases)
        self._is_personal = is_personal_name or any(p.has_head("personal_pronouns") for p in phrases)
        self._is_same = is_same
        self._before, self._after = _split_around(goal.words, goal_phrase)

    def build_universal(self) -> Generalization | None:
        """The conclusion, with "any N that ..." for the shared term."""
        phrase = self._goal_phrase
        is_goal_subject = phrase.head.dep.startswith("nsubj")
        is_shifted = phrase.head.dep == "dobj" and len(self._after) == 1
        # A relative clause reads well only where the sentence ends or pauses.
        is_at_boundary = not self._after or has_phrase("abduction", "clause_boundaries", self._after[0].lower)
        if (
            phrase.head.dep == "poss"
            or phrase.head.lower == "i"
            or not (is_goal_subject or is_shifted or is_at_boundary)
        ):
            return None
        is_plural = self._has_plural_verb() if is_goal_subject else self._named.is_plural
        noun = self._get_class_noun(is_plural)
        if noun is None:
            noun = ("anything", "anyone", "things", "those")[2 * is_plural + self._is_personal]
        elif not (is_plural and is_goal_subject):
            noun = f"any {noun}"
        opening = render_embedded(self._before)
        rest = negate_predicate(self._goal_clause) if self._goal.is_negated else render_words(self._after)
        if is_shifted:  # "keep open any library that ...", not "keep any library that ... open"
            opening, rest = f"{opening} {rest}", ""
        budget = MAX_WORDS - len(f"{opening} {noun} that {rest}".split())
        if not (condition := self._build_relative_clause(budget, is_plural)):
            return None
        return self._build_rule([opening, noun, condition[0], rest], condition[1], is_conditional=False)

    def build_conditional(self) -> Generalization | None:
        """ "If ... an N ..., ... that N ...", where a relative clause would not fit or would confuse.

        The shared term must be what one of the clauses is about, or the rule would be the step itself in other words.
        """
        fact_phrase, goal_phrase, clause = self._fact_phrase, self._goal_phrase, self._fact_clause
        is_topic = (
            goal_phrase.is_subject
            or fact_phrase.is_subject
            or fact_phrase.path in _OBJECT_PATHS | _PREPOSITIONAL_PATHS | _POSSESSOR_PATHS
        )
        is_nested = has_phrase("abduction", "conditionals", f"{self._fact.text} {self._goal.text}")
        if not is_topic or is_nested or self._fact.is_negated or self._goal.is_negated or self._named.is_pronoun:
            return None
        # The rule is in the singular, so a plural may stand only where its verb can be inflected to agree.
        if any(p.is_plural and p.head.dep.startswith("nsubj") and not p.is_subject for p in (fact_phrase, goal_phrase)):
            return None
        if any(
            has_phrase("abduction", "partitives", join_words(words[-2:]))
            for words in (self._before, _split_around(self._fact.words, fact_phrase)[0])
        ):
            return None
        indefinite, definite = self._describe_variable()
        if indefinite == "something" and not (fact_phrase.is_subject or fact_phrase.path in _OBJECT_PATHS):
            return None
        after = [_inflect_for_number(w, self._goal_clause, False) if goal_phrase.is_subject else w for w in self._after]
        consequence = [render_embedded(self._before), definite, render_words(after)]
        budget = MAX_WORDS - len(" ".join(["if", indefinite, *consequence]).split()) + len(fact_phrase.words)
        words = self._fact.words if self._is_restricted() else [*clause.subject, *clause.predicate]
        last_needed = max(clause.verb, fact_phrase.words[-1], key=lambda word: word.index)
        if fact_phrase.head not in words or (kept := truncate_adjuncts(words, last_needed, budget)) is None:
            return None
        start, end = _split_around(kept, fact_phrase)
        inflected = [_inflect_for_number(word, clause, False) if fact_phrase.is_subject else word for word in end]
        parts = ["if", render_embedded(start), indefinite, render_words(inflected), ",", *consequence]
        return self._build_rule(parts, [*start, *end], is_conditional=True)

    def _describe_variable(self) -> tuple[str, str]:
        """The words that introduce the variable of a conditional rule, and those that refer back to it."""
        if not self._get_class_noun(self._named.is_plural):
            return ("someone", "that person") if self._is_personal else ("something", "it")
        noun = self._named.head.lemma
        is_counted = self._named.is_plural or self._named.words[0].tag in ("DT", "PRP$")
        return f"{('an' if noun[0] in 'aeio' else 'a') if is_counted else 'some'} {noun}", f"that {noun}"

    def _has_plural_verb(self) -> bool:
        """The verb outranks the noun, as in "mathematics is"."""
        is_singular = self._goal_phrase.is_subject and self._goal_clause.finite_verb.tag == "VBZ"
        return self._goal_phrase.is_plural and not is_singular

    def _is_restricted(self) -> bool:
        return has_phrase("abduction", "restricting_adjuncts", join_words(self._fact_clause.fronted))

    def _get_class_noun(self, is_plural: bool) -> str | None:
        """The head noun, which keeps the rule weak. If that is the whole term, the rule must range over more."""
        head = self._named.head
        is_usable = self._is_same and len(self._named.words) > 1 and head.tag == ("NNS" if is_plural else "NN")
        return head.lower if is_usable else None

    def _build_relative_clause(self, budget: int, is_plural: bool) -> tuple[str, Words] | None:
        """The premise as a relative clause on its phrase, and the words that this keeps."""
        clause, phrase = self._fact_clause, self._fact_phrase
        words = [word for word in (*clause.subject, *clause.predicate) if word not in phrase.words]
        marker = next((word for word in words if word.index == phrase.head.head and word.tag in ("IN", "TO")), None)
        pronoun = "who" if self._is_personal else "that"
        if phrase.head in clause.fronted:
            return None
        if phrase.path in _POSSESSOR_PATHS:
            pronoun, words = "whose", [word for word in words if word.tag != "POS" or word.head != phrase.head.index]
        elif phrase.path in _PREPOSITIONAL_PATHS and marker and marker.lower not in ("than", "as", "like"):
            words.remove(marker)
            pronoun = f"{marker.lower} {'whom' if self._is_personal else 'which'}"
            if marker.lower == "of" and phrase.head in clause.subject:
                pronoun, words = "whose", words[words[0].lower == "the" :]
        elif not phrase.is_subject and phrase.path not in _OBJECT_PATHS:
            return None
        last_needed = max(clause.verb, phrase.head, key=lambda word: word.index)
        words += clause.fronted if self._is_restricted() else ()
        kept = truncate_adjuncts(words, last_needed, budget - pronoun.count(" "))
        if kept is None or clause.verb not in kept:
            return None
        if self._fact.is_negated:
            is_whole = len(kept) == len(words) and phrase.is_plural == is_plural
            return (f"{pronoun} {negate_predicate(clause)}", kept) if is_whole else None
        if phrase.is_subject and (phrase.is_plural != is_plural or phrase.head.lower == "i"):
            return f"{pronoun} {render_words(_inflect_for_number(word, clause, is_plural) for word in kept)}", kept
        return f"{pronoun} {render_embedded(kept)}", kept

    def _build_rule(self, parts: list[str], condition: Words, is_conditional: bool) -> Generalization | None:
        new_in_conclusion = collect_stems([*self._before, *self._after]) - self._fact.stems
        if not new_in_conclusion or not collect_stems(condition) - self._goal.stems:
            return None
        shared = self._fact_phrase, self._goal_phrase
        assumptions = []
        if join_words(shared[0].words) != join_words(shared[1].words):
            assumptions.append(
                Assumption(render_embedded(shared[1].words), render_embedded(shared[0].words), "same term")
            )
        if self._fact.stems - collect_stems([*condition, *shared[0].words]):
            last_index = max(word.index for word in (*condition, *shared[0].words))
            first_index = self._fact_clause.subject[0].index
            shortened = [word for word in self._fact.words if first_index <= word.index <= last_index]
            assumptions.append(Assumption(self._fact.text, render_embedded(shortened), "shortened"))
        text = " ".join(filter(None, parts)).replace(" ,", ",").replace(" 's", "'s").replace(" it's", " its")
        return Generalization(
            capitalize_first(text) + ".", condition, shared, is_conditional or not self._is_same, tuple(assumptions)
        )


def _split_around(words: Words, phrase: NounPhrase) -> tuple[Words, Words]:
    before = [word for word in words if word.index < phrase.words[0].index]
    return before, [word for word in words if word.index > phrase.words[-1].index]


def _inflect_for_number(word: Word, clause: Clause, is_plural: bool) -> Word:
    """The word, agreeing with a new subject if it is one of the clause's finite verbs."""
    is_conjunct = word.dep == "conj" and word.head == clause.verb.index
    if word.tag not in FINITE_TAGS or not (word is clause.finite_verb or is_conjunct):
        return word
    if word.lower in ("was", "were"):
        return replace(word, text="were" if is_plural else "was")
    return (
        replace(word, text=inflect(word.lemma, "VBP" if is_plural else "VBZ")) if word.tag in ("VBZ", "VBP") else word
    )
