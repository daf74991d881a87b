"""The noun phrases of a clause, and whether two of them name one thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from logicqa.logic.argument.patterns import has_phrase, join_words
from logicqa.logic.argument.syntax import Clause, Words, collect_stems, get_subtree, strip_punctuation
from logicqa.logic.proof import get_stem
from logicqa.logic.reading import Word

_ARGUMENT_LABELS = frozenset({"nsubj", "nsubjpass", "dobj", "pobj", "poss"})
_ROOT_LENGTH = 6


@dataclass(frozen=True)
class NounPhrase:
    head: Word
    words: Words
    path: tuple[str, ...]  # the dependency labels from the head up to the main verb

    @cached_property
    def modifiers(self) -> frozenset[str]:
        return collect_stems(word for word in self.words if word is not self.head)

    @property
    def is_subject(self) -> bool:
        return self.path in (("nsubj",), ("nsubjpass",))

    @property
    def is_pronoun(self) -> bool:
        return self.head.tag == "PRP"

    @property
    def is_name(self) -> bool:
        return self.head.tag.startswith("NNP")

    @property
    def is_plural(self) -> bool:
        is_coordinated = any(word.dep == "conj" and word.head == self.head.index for word in self.words)
        return is_coordinated or self.head.tag in ("NNS", "NNPS") or self.has_head("plural_pronouns")

    def has_head(self, list_name: str) -> bool:
        return has_phrase("abduction", list_name, self.head.lower)

    def has_determiner(self, list_name: str) -> bool:
        return self.words[0] is not self.head and has_phrase("abduction", list_name, self.words[0].lower)


def iter_noun_phrases(words: Words, clause: Clause) -> Iterator[NounPhrase]:
    """The phrases that a rule could generalise over: none under "no" or "few", no amount, and no dummy "it"."""
    by_index = {word.index: word for word in words}
    is_extraposed = has_phrase("abduction", "dummy_subjects", join_words(words))
    for head in words:
        is_nominal = head.tag.startswith("NN") or (head.tag == "PRP" and not head.lower.endswith(("self", "selves")))
        if head.dep not in _ARGUMENT_LABELS or not is_nominal or (head.lower == "it" and is_extraposed):
            continue
        path = [head]
        while path[-1] is not clause.verb and (parent := by_index.get(path[-1].head)) and parent not in path:
            path.append(parent)
        own = [
            word
            for word in strip_punctuation(get_subtree(words, head))
            if word.dep != "case" or word.head != head.index
        ]
        phrase = NounPhrase(head, own, tuple(word.dep for word in path if word is not clause.verb))
        is_amount = phrase.has_head("measure_nouns") and not phrase.is_subject
        if head in own and not (phrase.has_determiner("negative_determiners") or is_amount):
            yield phrase


def corefer(premise: NounPhrase, conclusion: NounPhrase) -> bool:
    """Whether what the premise says of its phrase may be taken to hold of the conclusion's phrase."""
    if premise.is_pronoun or conclusion.is_pronoun:
        return _corefer_by_pronoun(*((premise, conclusion) if premise.is_pronoun else (conclusion, premise)))
    if get_stem(premise.head.lemma) != get_stem(conclusion.head.lemma):
        return False
    if conclusion.has_determiner("demonstratives") or premise.has_determiner("demonstratives"):
        return True
    if premise.has_determiner("partial_determiners") and premise.words[0].lower != conclusion.words[0].lower:
        return conclusion.has_determiner("definite_determiners")  # "some students" is not "students"
    if premise.modifiers <= conclusion.modifiers:
        return True
    if conclusion.modifiers <= premise.modifiers:  # "the mayor's new plan", then "the plan"; not "cheap wines", "wines"
        return conclusion.has_determiner("definite_determiners") or conclusion.is_name
    shared = premise.modifiers & conclusion.modifiers
    return 2 * len(shared) >= min(len(premise.modifiers), len(conclusion.modifiers))


def are_related(premise: NounPhrase, conclusion: NounPhrase) -> bool:
    """Whether two subjects have one topic, as "potters" and "pottery", or "reptiles" and "these animals"."""
    if not (premise.is_subject and conclusion.is_subject) or premise.is_pronoun or conclusion.is_pronoun:
        return False
    if conclusion.has_determiner("demonstratives") and premise.head.start < conclusion.head.start:
        return True
    first, second = ({stem[:_ROOT_LENGTH] for stem in collect_stems(each.words)} for each in (premise, conclusion))
    # One head with other modifiers is a contrast, as in "small countries" and "large countries".
    return not first.isdisjoint(second) and premise.head.lemma != conclusion.head.lemma


def _corefer_by_pronoun(pronoun: NounPhrase, other: NounPhrase) -> bool:
    if other.is_pronoun:
        return pronoun.head.lemma == other.head.lemma and (pronoun.head.lower != "it" or other.is_subject)
    if not (pronoun.has_head("anaphors") and pronoun.head.start > other.head.start and other.is_subject):
        return False
    needs_person = pronoun.has_head("personal_pronouns")
    return pronoun.is_plural == other.is_plural and len(pronoun.path) < 3 and (other.is_name or not needs_person)
