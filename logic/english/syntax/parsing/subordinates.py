"""Complement, adverbial and non-finite clauses."""

from logicqa.logic.english.morphology import (
    make_implicit_word,
)
from logicqa.logic.english.syntax.clauses import (
    Phrase,
    PrepositionalPhrase,
    Relative,
    Subordinate,
    Tokens,
    Unparsed,
    VerbPhrase,
)
from logicqa.logic.english.syntax.coordination import (
    get_conjunct_head,
)
from logicqa.logic.english.syntax.parsing.base import SUBORDINATORS, WH_WORDS, PhraseParser, Position
from logicqa.logic.english.syntax.parsing.modifiers import is_infinitive, match_preposition, starts_gerund_phrase
from logicqa.logic.english.syntax.tagging import retag
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.syntax.verbs import find_main_verb, has_finite, is_auxiliary
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    FINITE_TAGS,
    PREPOSITIONS,
    UnreadableError,
    get_lower,
    get_word_class,
    has_any,
    join_words,
)

_REPORTING = get_word_class("reporting") | get_word_class("attitudes")


class SubordinateParser(PhraseParser):
    def parse_subordinate(
        self, words: Tokens, group: VerbGroup, before: list[Phrase], where: Position
    ) -> Phrase | None:
        """A finite or non-finite clause that is a complement or an adverbial of the verb."""
        first = words[0]
        if infinitive := self.parse_infinitive(words, where):
            return infinitive
        if first.lower in WH_WORDS and len(words) > 1:
            return self.parse_interrogative(words)
        if first.lower in ("than", "as") and len(words) > 2 and (standard := self._parse_elliptical_standard(words)):
            return standard
        end = 1 if first.lower == "that" else (SUBORDINATORS.match(words) or (0,))[0]
        if 0 < end < len(words) and (body := self._parse_marked_clause(words, end, where)):
            return Subordinate(words[:end] + body.words, join_words(words[:end]), body)
        reports = group.verb in _REPORTING or any(phrase.words[-1].lemma in _REPORTING for phrase in before[:1])
        if (
            reports
            and len(before) < 2
            and first.lower not in PREPOSITIONS
            and first.tag != "JJ"
            and find_main_verb(list(words))
        ):
            return Subordinate(words, "that", self.parse_embedded(words))
        is_bare = first.tag == "VB" and group.verb in get_word_class("bare_infinitive")
        if is_bare or (
            starts_gerund_phrase(words) and not (group.is_copular and not before) and not match_preposition(words)
        ):
            body = self.parse_verb_phrases(words, where._replace(is_nested=True, is_greedy=False))
            return Subordinate(body.words, "to" if is_bare else "-ing", body)
        return None

    def _parse_elliptical_standard(self, words: Tokens) -> Phrase | None:
        """The standard of a comparison whose verb is only an auxiliary: "than Ann does", "than do other owls"."""
        is_inverted = is_auxiliary(words[1]) and words[2].tag != "VBN"
        if not is_inverted and not is_auxiliary(words[-1]):
            return None
        standard = self.parse_argument(words[2:] if is_inverted else words[1:-1])
        return None if isinstance(standard, Unparsed) else PrepositionalPhrase(words, words[0].lower, standard)

    def _parse_marked_clause(self, words: Tokens, start: int, where: Position) -> Phrase | None:
        rest = words[start:]
        if words[0].lower == "that" and words[0].tag == "DT" and not has_finite(list(rest)):
            return None
        verb = find_main_verb(list(rest))
        if verb and not (words[0].lower in PREPOSITIONS and has_any(rest[:verb], CONJUNCTIONS | {","})):
            return self.parse_embedded(rest)
        if words[start - 1].lower in PREPOSITIONS:
            return None
        if rest[0].tag in ("VBG", "VBN", "JJ") or rest[0].lower in PREPOSITIONS:  # "while handling acid"
            return self.parse_reduced(rest, where)
        return None if words[0].lower in ("that", "once") else Unparsed(rest, f'no clause follows "{words[0].text}"')

    def parse_interrogative(self, words: Tokens) -> Phrase:
        rest = words[1:]
        if rest[0].lower == "to" and (infinitive := self.parse_infinitive(rest, Position(is_greedy=True))):
            return Subordinate(words[:1] + infinitive.words, words[0].lower, infinitive)
        is_subject = get_conjunct_head(rest).tag in FINITE_TAGS
        return Subordinate(
            words, words[0].lower, self.parse_predicate(rest) if is_subject else self.parse_embedded(rest)
        )

    def parse_embedded(self, words: Tokens) -> Phrase:
        try:
            return self.parse_clause(words)
        except UnreadableError as error:
            return Unparsed(words, str(error))

    def parse_infinitive(self, words: Tokens, where: Position) -> Subordinate | None:
        start = 1 + (words[0].lower == "not")
        if words[0].lower == "in" and get_lower(words, 1) == "order":
            start = 3
        if get_lower(words, start - 1) != "to" or start == len(words) or not is_infinitive(words[start:]):
            return None
        retag(get_conjunct_head(words[start:]), "VB")
        body = self.parse_verb_phrases(words[start:], where._replace(is_nested=True, is_greedy=False))
        return Subordinate(words[:start] + _get_own_words(body), "not to" if start == 2 else "to", body)

    def parse_reduced(self, words: Tokens, where: Position) -> Phrase:
        """A predicate without its copula: "made of glass", "able to swim"."""
        copula = make_implicit_word("is", "VBZ", words[0])
        if (head := get_conjunct_head(words)).tag == "VBD":
            retag(head, "VBN")
        body = self.parse_verb_phrases(words, where._replace(is_nested=True), lead=(copula,))
        if not (own_words := _get_own_words(body)):
            raise UnreadableError(f'the phrase at "{words[0].text}" could not be parsed')
        return Relative(own_words, "subject", body)


def _get_own_words(phrase: Phrase) -> Tokens:
    return phrase.words[phrase.shared_count :] if isinstance(phrase, VerbPhrase) else phrase.words
