"""Verb phrases, their complements and their coordination."""

from dataclasses import replace

from logicqa.logic.english.morphology import (
    can_be,
    is_participle,
    make_implicit_word,
)
from logicqa.logic.english.syntax.clauses import (
    Adverb,
    Aside,
    Coordination,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Subordinate,
    Tokens,
    VerbPhrase,
)
from logicqa.logic.english.syntax.coordination import (
    PARTNERS,
    Conjunct,
    Separator,
    find_shared_words,
    get_conjunct_head,
    group_conjuncts,
    match_separator,
    match_tail,
)
from logicqa.logic.english.syntax.noun_groups import (
    COMPLEX_PREPOSITIONS,
    EXCEPTIONS,
    is_time_adverb,
)
from logicqa.logic.english.syntax.parsing.base import (
    EXAMPLES,
    PhraseParser,
    Position,
    count_words,
    is_reserved,
)
from logicqa.logic.english.syntax.parsing.modifiers import (
    is_duration,
    is_particle,
    match_preposition,
    parse_modifier,
)
from logicqa.logic.english.syntax.quantities import find_measure_end, read_number
from logicqa.logic.english.syntax.verb_groups import ADDITIONS, VACUOUS_PHRASES, VerbGroup, parse_verb_group
from logicqa.logic.english.syntax.verbs import find_main_verb, has_finite
from logicqa.logic.english.vocabulary import (
    ARTICLES,
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_TAGS,
    PREPOSITIONS,
    TIMES,
    find_word,
    get_lower,
    get_word_class,
    has_any,
    join_words,
)


class VerbPhraseParser(PhraseParser):
    def parse_verb_phrases(self, words: Tokens, where: Position, lead: Tokens = ()) -> Phrase:
        """One verb phrase or several conjuncts. `lead` holds implicit auxiliaries."""
        previous = self._parse_verb_phrase(lead, words, where)
        index = len(previous.words) - len(lead)
        conjuncts = [Conjunct(previous, words[:index], None, _get_correlatives(previous))]
        while (separator := match_separator(words[index:])) and (
            conjunct := self._parse_conjunct(previous, words[index:], separator, where, words[:index])
        ):
            assert isinstance(conjunct.phrase, VerbPhrase)
            conjuncts.append(conjunct)
            previous, index = conjunct.phrase, index + len(conjunct.words)
        tail_length, exclusive = match_tail(words[index:]) if len(conjuncts) > 1 else (0, False)
        while not tail_length and (last := conjuncts[-1].separator) and not last.conjunction:
            conjuncts.pop()
        return group_conjuncts(_share_object(conjuncts), words[index : index + tail_length], exclusive)

    def _parse_conjunct(
        self, previous: VerbPhrase, words: Tokens, separator: Separator, where: Position, parsed: Tokens
    ) -> Conjunct | None:
        rest = words[separator.length :]
        rest = rest[where.is_nested and rest[0].lower in ("to", "that") and len(rest) > 1 :]
        if not separator.conjunction and not has_any(rest, CONJUNCTIONS):
            return None
        if is_reserved(separator, rest, where) and not _get_correlatives(previous):
            return None
        if not where.is_greedy and self._tree.attaches_before(words[separator.has_comma], parsed):
            return None
        if separator.conjunction == "but" and rest[0].lower == "to":  # "has no choice but to pay"
            return None
        head = get_conjunct_head(rest)
        first_verb = next((word for word in previous.group.words if word.tag[:2] in ("VB", "MD")), head)
        is_finite = first_verb.tag in FINITE_TAGS and first_verb.end > first_verb.start
        if where.is_nested and not is_finite and head.tag in ("MD", "VBZ", "VBD") and not is_participle(head.lower):
            return None
        shared, has_verb = find_shared_words(previous, rest, self._tree)
        if has_verb and not shared and head.tag == "VBP" and first_verb.tag == "VBZ":
            return None  # it does not agree with the subject, so it continues an infinitive
        if not has_verb and (
            find_main_verb(list(rest)) or (where.is_nested and head.lower in DETERMINERS - {"a", "an"})
        ):
            return None
        if separator.negates or separator.conjunction == "but":
            shared = tuple(word for word in shared if word.lower not in ("not", "never"))
        if not separator.conjunction:  # the last conjunction of the list belongs to this level
            where = where._replace(reserved=next(word.lower for word in rest if word.lower in CONJUNCTIONS))
        phrase = self._parse_verb_phrase(shared, rest, where)
        length = len(phrase.words) - len(shared)
        if length <= 0:
            return None
        consumed = words[: len(words) - len(rest) + length]
        return Conjunct(phrase, consumed, separator, _get_correlatives(phrase), separator.negates)

    def _parse_verb_phrase(self, shared: Tokens, own_words: Tokens, where: Position) -> VerbPhrase:
        words = shared + own_words
        group = parse_verb_group(words)
        reserved = next((PARTNERS[word.lower] for word in group.words if word.lower in PARTNERS), where.reserved)
        inner = Position(group.words, where.is_greedy, reserved=reserved)
        complements = self.parse_complements(words[len(group.words) :], group, inner)
        return VerbPhrase(words[: len(group.words) + count_words(complements)], group, complements, len(shared))

    def parse_complements(self, words: Tokens, group: VerbGroup, where: Position) -> tuple[Phrase, ...]:
        phrases: list[Phrase] = []
        while words and (phrase := self._parse_complement(words, group, phrases, where)):
            phrases.append(phrase)
            words = words[len(phrase.words) :]
            if isinstance(phrase, Adverb) and phrase.words[0].lower in PARTNERS:
                where = where._replace(reserved=PARTNERS[phrase.words[0].lower])
        return tuple(phrases)

    def _parse_complement(
        self, words: Tokens, group: VerbGroup, before: list[Phrase], where: Position
    ) -> Phrase | None:
        first = words[0]
        if first.lower in CONJUNCTIONS or first.lower in (";", ":") or match_tail(words)[0]:
            return None
        if first.lower == ",":
            return self._parse_detached(words, group, before, where)
        if vacuous := VACUOUS_PHRASES.match(words) or ADDITIONS.match(words):
            return Adverb(words[: vacuous[0]], "vacuous")
        if clause := self.parse_subordinate(words, group, before, where):
            return clause
        if (ago := find_word(words[:5], ("ago",))) and is_duration(words[:ago]):
            return Adverb(words[: ago + 1], "time")
        if first.lower.endswith(("self", "selves")) and any(isinstance(each, NounPhrase) for each in before):
            return Adverb(words[:1], "vacuous")
        if is_time_adverb(words, 0) or (first.lower in ("yesterday", "tomorrow") and get_lower(words, 1) in TIMES):
            return Adverb(words[:2], "time")
        if first.lower in PARTNERS:
            return self._parse_correlated(words, where)
        if is_particle(words) and not (group.is_copular and first.lower in PREPOSITIONS and len(words) > 1):
            return Adverb(words[:1], "particle")
        is_amount = read_number(list(words), 0) is not None
        is_amount |= first.lower == "age" and find_measure_end(list(words), 0) is not None
        is_first = all(isinstance(phrase, Adverb) and phrase.kind == "vacuous" for phrase in before)
        if not is_amount and (modifier := parse_modifier(words, is_predicative=group.is_copular and is_first)):
            return modifier
        if not is_amount and match_preposition(words):
            return self.parse_prepositional_phrases(words, where)
        if first.tag in FINITE_TAGS and not (is_first and can_be(first.lower, "NOUN") and first.tag != "MD"):
            return None
        object_count = sum(isinstance(phrase, NounPhrase | Coordination) for phrase in before)
        if (
            object_count > (group.verb in get_word_class("ditransitive"))
            and not is_amount
            and words[:2][-1].lower not in TIMES
        ):
            return None
        return self.parse_object(words, where)

    def _parse_correlated(self, words: Tokens, where: Position) -> Phrase | None:
        """A phrase that starts with "either", "neither" or "both", or that word alone if it belongs to the verb."""
        if len(words) > 1 and (not has_any(words, (PARTNERS[words[0].lower],)) or words[1].lower == "of"):
            return self.parse_object(words, where) or Adverb(words[:1], "vacuous")
        is_nominal_list = len(words) > 1 and words[1].lower not in PARTNERS and not parse_modifier(words[1:], True)
        phrase = self.parse_noun_phrases(words, where) if is_nominal_list else None
        return phrase if isinstance(phrase, Coordination) else Adverb(words[:1], "vacuous")

    def _parse_detached(self, words: Tokens, group: VerbGroup, before: list[Phrase], where: Position) -> Phrase | None:
        """An adverbial after a comma."""
        rest = words[1:]
        if not rest:
            return Adverb(words, "vacuous")
        if rest[0].lower in CONJUNCTIONS:
            return None
        if EXAMPLES.match(rest):
            return Aside(words, None)
        if rest[0].lower == "which":  # it comments on the whole clause
            return Subordinate(words, "which", self.parse_predicate(rest[1:])) if has_finite(list(rest[1:3])) else None
        if join_words(rest[1:3]) in ("of which", "of whom") and has_finite(list(rest[3:6])):
            return Subordinate(words, join_words(rest[:3]), self.parse_predicate(rest[3:]))
        is_nominal_start = rest[0].lower in ARTICLES or rest[0].tag in ("NN", "NNS", "NNP")
        is_listed = any(
            word.lower in CONJUNCTIONS and word.dep == "cc" and word.head <= rest[0].index + 3 for word in rest
        )
        if is_nominal_start and before and not is_listed and not find_main_verb(list(rest)):
            apposition = self.parse_noun_phrases(rest, Position(is_greedy=True))  # it comments on the whole clause
            return apposition and Subordinate(words[:1] + apposition.words, "which", _add_copula(apposition))
        is_adverbial = rest[0].tag == "VBN" and len(rest) > 1 and not has_any(rest, CONJUNCTIONS)
        if is_adverbial and (reduced := self.parse_reduced(rest, where)):
            return Subordinate(words[:1] + reduced.words, "being", reduced)
        if len(rest) > 1 and rest[0].tag == "RB" and rest[1].tag == "VBG":  # ", thereby causing"
            body = self.parse_verb_phrases(rest, where._replace(is_nested=True))
            return Subordinate(words[:1] + body.words, "-ing", body)
        is_adverbial = rest[0].tag in ("VBG", "IN", "TO", "WRB", "RB") or rest[0].lower in PREPOSITIONS
        is_adverbial |= bool(EXCEPTIONS.match(rest) or COMPLEX_PREPOSITIONS.match(rest))
        is_listed = has_any(rest, CONJUNCTIONS) and any(rest[0].tag == word.tag for word in group.words)
        is_listed |= bool(before) and rest[0].lower == before[-1].words[0].lower
        if not is_adverbial or is_listed or not (phrase := self._parse_complement(rest, group, before, where)):
            return None
        if isinstance(phrase, PrepositionalPhrase | Subordinate):
            return replace(phrase, words=words[:1] + phrase.words)
        return Adverb(words[:1], "vacuous")


def _add_copula(phrase: Phrase) -> VerbPhrase:
    copula = make_implicit_word("is", "VBZ", phrase.words[0])
    return VerbPhrase((copula, *phrase.words), VerbGroup((copula,)), (phrase,), 1)


def _get_correlatives(phrase: VerbPhrase) -> tuple[str, ...]:
    """The "either", "neither" and "both" of `phrase` that wait for a conjunction between verb phrases."""
    adverbs = (each.words[0] for each in phrase.complements[:-1] if isinstance(each, Adverb))
    return tuple(word.lower for word in (*phrase.group.words, *adverbs) if word.lower in PARTNERS)


def _share_object(conjuncts: list[Conjunct]) -> list[Conjunct]:
    """Give the first verb of "washed and dried the dishes" the object of the last."""
    *earlier, last = [conjunct.phrase for conjunct in conjuncts if isinstance(conjunct.phrase, VerbPhrase)]
    if not earlier or not last.complements or last.group.is_copular or last.shared_count >= len(last.group.words):
        return conjuncts
    first = last.complements[0]
    is_argument = isinstance(first, NounPhrase | Coordination) or (last.group.passive and first.words[0].lower == "by")
    if not is_argument or any(
        phrase.complements
        or phrase.group.verb in get_word_class("intransitive")
        or phrase.group.passive != last.group.passive
        for phrase in earlier
    ):
        return conjuncts
    tail = last.words[len(last.group.words) :]
    extended = [replace(phrase, words=phrase.words + tail, complements=last.complements) for phrase in earlier]
    return [
        *(replace(conjunct, phrase=phrase) for conjunct, phrase in zip(conjuncts, extended, strict=False)),
        conjuncts[-1],
    ]
