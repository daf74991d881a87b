"""The entry points, each of which parses all of its words."""

from collections.abc import Sequence
from dataclasses import replace

from logicqa.logic.english.morphology import (
    is_base_verb,
)
from logicqa.logic.english.syntax.clauses import (
    Clause,
    Coordination,
    NounPhrase,
    Phrase,
    Unparsed,
    VerbPhrase,
)
from logicqa.logic.english.syntax.counting import ONE
from logicqa.logic.english.syntax.parsing.base import (
    Position,
    count_words,
)
from logicqa.logic.english.syntax.parsing.noun_phrases import NounPhraseParser
from logicqa.logic.english.syntax.parsing.postmodifiers import PostmodifierParser
from logicqa.logic.english.syntax.parsing.subordinates import SubordinateParser
from logicqa.logic.english.syntax.parsing.verb_phrases import VerbPhraseParser
from logicqa.logic.english.syntax.subjects import find_subject_start, split_subject
from logicqa.logic.english.syntax.verb_groups import VerbGroup, parse_verb_group
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    GIVEN_NAMES,
    TAILS,
    UnreadableError,
    Words,
    has_any,
    strip_punctuation,
)
from logicqa.logic.reading import Word


class ClauseParser(VerbPhraseParser, SubordinateParser, NounPhraseParser, PostmodifierParser):
    def parse_clause(self, words: Sequence[Word]) -> Clause:
        """Parse all of `words`. A predicate that does not parse keeps its verb group, and an `Unparsed` complement."""
        return self.parse_parts(*split_subject(list(words)))

    def parse_parts(self, subject_words: Words, predicate: Words) -> Clause:
        """Parse a clause that is already divided. If that fails, the root of the dependency tree divides it."""
        clause = self._parse_divided(subject_words, predicate)
        if _is_parsed(clause) or not (start := self._tree.find_root_start(predicate)):
            return clause
        if predicate[start - 1].lower == ",":  # "Sue, Tom believes, is rich"
            return clause
        repaired = self._parse_divided(subject_words + predicate[:start], predicate[start:])
        return repaired if _is_parsed(repaired) else clause

    def _parse_divided(self, subject_words: Words, predicate: Words) -> Clause:
        words = subject_words + predicate
        start = find_subject_start(subject_words, self._tree)
        subject = self.parse_argument(subject_words[start:])
        if isinstance(subject, Unparsed) and (start_by_arcs := self._tree.find_subject_start(subject_words)):
            opening = strip_punctuation(subject_words[:start_by_arcs])
            if opening and not isinstance(self.parse_adjuncts(opening)[0], Unparsed):
                start, subject = start_by_arcs, self.parse_argument(subject_words[start_by_arcs:])
        if isinstance(subject, Coordination) and _starts_with_command(subject):
            raise UnreadableError("a command before a prediction may be a condition")
        tail = TAILS.search(predicate) if isinstance(subject, Coordination) else None
        if (
            tail
            and tail[1] == len(predicate)
            and isinstance(subject, Coordination)
            and not has_any(predicate[: tail[0]], CONJUNCTIONS)
        ):
            subject = replace(subject, bounds=ONE if tail[2] == "NOT_BOTH" else subject.bounds)
            predicate = strip_punctuation(predicate[: tail[0]])
        return Clause(
            tuple(words), subject, self.parse_predicate(predicate), tuple(strip_punctuation(subject_words[:start]))
        )

    def parse_argument(self, words: Sequence[Word]) -> Phrase:
        """Parse all of `words` as a noun phrase or as a clause that stands for one."""
        tokens = tuple(words)
        try:
            phrase = self.parse_object(tokens, Position(is_greedy=True)) if tokens else None
        except UnreadableError as error:
            return Unparsed(tokens, str(error))
        if phrase is None or strip_punctuation(list(tokens[len(phrase.words) :])):
            return Unparsed(tokens, "a noun phrase could not be parsed")
        return phrase

    def parse_predicate(self, words: Sequence[Word]) -> Phrase:
        """Parse all of `words` as a verb phrase or a coordination of them."""
        tokens = tuple(words)
        try:
            phrase = self.parse_verb_phrases(tokens, Position(is_greedy=True))
            if len(phrase.words) == len(tokens):
                return phrase
            reason = f'the words from "{tokens[len(phrase.words)].text}" on attach to no phrase'
        except UnreadableError as error:
            reason = str(error)
        group = parse_verb_group(tokens)
        return VerbPhrase(tokens, group, (Unparsed(tokens[len(group.words) :], reason),))

    def parse_adjuncts(self, words: Sequence[Word]) -> tuple[Phrase, ...]:
        """Parse all of `words` as adverbials."""
        tokens = tuple(words)
        try:
            phrases = self.parse_complements(tokens, VerbGroup(verb=""), Position(is_greedy=True))
        except UnreadableError as error:
            return (Unparsed(tokens, str(error)),)
        if count_words(phrases) < len(tokens) or isinstance(phrases[0], NounPhrase | Coordination):
            return (Unparsed(tokens, "an opening phrase could not be parsed"),)
        return phrases


def _is_parsed(clause: Clause) -> bool:
    complements = clause.predicate.complements if isinstance(clause.predicate, VerbPhrase) else ()
    is_existential = clause.subject.words[0].lower == "there"
    return is_existential or not any(isinstance(each, Unparsed) for each in (clause.subject, *complements))


def _starts_with_command(subject: Coordination) -> bool:
    """Whether the subject is really "move and I" of "move and I will shoot"."""
    first, last = subject.items[0].words, subject.items[-1].words
    is_verb = len(first) == 1 and is_base_verb(first[0].lower) and first[0].lower not in GIVEN_NAMES
    return is_verb and last[0].tag == "PRP"
