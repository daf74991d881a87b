"""Noun phrases, measures, prepositional phrases and their coordination."""

from dataclasses import replace

from logicqa.logic.english.morphology import (
    can_be,
    is_capitalised,
    is_plural,
)
from logicqa.logic.english.syntax.clauses import (
    EXCEPT,
    Adverb,
    Coordination,
    Measure,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Subordinate,
    Tokens,
)
from logicqa.logic.english.syntax.coordination import (
    BOUNDS,
    PARTNERS,
    Conjunct,
    Separator,
    group_conjuncts,
    match_separator,
    match_tail,
    starts_verb_phrase,
)
from logicqa.logic.english.syntax.counting import ONE, Bounds, match_counting_phrase
from logicqa.logic.english.syntax.noun_groups import (
    EXCEPTIONS,
    LIGHT_NOUNS,
    find_core_end,
    is_time_adverb,
    parse_noun_group,
)
from logicqa.logic.english.syntax.parsing.base import WH_WORDS, PhraseParser, Position, is_reserved
from logicqa.logic.english.syntax.parsing.modifiers import match_preposition, parse_modifier, starts_gerund_phrase
from logicqa.logic.english.syntax.quantities import find_measure_end, read_number
from logicqa.logic.english.syntax.verb_groups import ADDITIONS
from logicqa.logic.english.syntax.verbs import find_main_verb
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_TAGS,
    PREPOSITIONS,
    UnreadableError,
    get_lower,
    get_tag,
    has_any,
    join_words,
)


class NounPhraseParser(PhraseParser):
    def parse_prepositional_phrases(self, words: Tokens, where: Position) -> Phrase:
        first = self.parse_prepositional_phrase(words, where)
        conjuncts, index = [Conjunct(first, first.words)], len(first.words)
        while (separator := match_separator(words[index:])) and separator.conjunction in ("and", "or"):
            rest = words[index + separator.length :]
            is_mixed = any(each.separator and each.separator.conjunction != separator.conjunction for each in conjuncts)
            if is_mixed or rest[0].lower not in PREPOSITIONS or is_reserved(separator, rest, where):
                break
            if self.parse_infinitive(rest, where) or read_number(list(rest), 0):
                break
            phrase = self.parse_prepositional_phrase(rest, where)
            end = index + separator.length + len(phrase.words)
            conjuncts.append(Conjunct(phrase, words[index:end], separator, negated=separator.negates))
            index = end
        tail_length, exclusive = match_tail(words[index:]) if len(conjuncts) > 1 else (0, False)
        return group_conjuncts(conjuncts, words[index : index + tail_length], exclusive)

    def parse_prepositional_phrase(self, words: Tokens, where: Position) -> PrepositionalPhrase:
        end = match_preposition(words)
        preposition = EXCEPT if EXCEPTIONS.match(words) else join_words(words[:end])
        rest, inner = words[end:], where._replace(preposition=preposition)
        complement: Phrase | None
        if not rest or rest[0].lower in CONJUNCTIONS or rest[0].lower == ",":
            complement = None
        elif rest[0].lower in ("which", "whom") or (rest[0].lower in WH_WORDS and len(rest) > 1):
            complement = self.parse_interrogative(rest) if len(rest) > 1 else None
        elif is_time_adverb(rest, 0):
            complement = Adverb(rest[:2], "time")
        elif match_preposition(rest) and not read_number(list(rest), 0):
            complement = self.parse_prepositional_phrase(rest, inner)
        else:
            stands_alone = not read_number(list(rest), 0) and not can_be(rest[0].lower, "NOUN")
            modifier = parse_modifier(rest, is_predicative=False) if stands_alone else None
            complement = modifier or self.parse_object(
                rest, inner._replace(is_greedy=(where.is_greedy and not where.group) or preposition == EXCEPT)
            )
        return PrepositionalPhrase(words[:end] + (complement.words if complement else ()), preposition, complement)

    def parse_object(self, words: Tokens, where: Position) -> Phrase | None:
        """A noun phrase, a measure, or a clause in the position of one."""
        if where.group and not where.preposition:
            where = where._replace(is_greedy=False)
        if infinitive := self.parse_infinitive(words, where):
            return infinitive
        is_clausal = words[0].lower == "that" and find_main_verb(list(words[1:]))
        if is_clausal and not where.group:
            return Subordinate(words, "that", self.parse_embedded(words[1:]))
        if words[0].lower in WH_WORDS - LIGHT_NOUNS and len(words) > 1:
            return self.parse_interrogative(words)
        if starts_gerund_phrase(words[words[0].lower == "not" :] or words) and (len(words) > 1 or where.preposition):
            body = self.parse_verb_phrases(
                words, where._replace(is_nested=True, is_greedy=where.is_greedy and not where.group)
            )
            return Subordinate(body.words, "-ing", body)
        return self.parse_noun_phrases(words, where)

    def parse_noun_phrases(self, words: Tokens, where: Position) -> Phrase | None:
        """One noun phrase or several conjuncts."""
        if (opener := _match_opener(words)) and opener[0] < len(words):
            start, partner, bounds = opener
            inner = where._replace(reserved=partner)
            if phrase := self._parse_noun_phrase(words[start:], inner._replace(is_nested=True)):
                listed = self._parse_noun_list(words, start, phrase, where._replace(reserved=""), bounds)
                if isinstance(listed, Coordination) and partner in ("", listed.conjunction):
                    return listed
        phrase = self._parse_noun_phrase(words, where)
        return phrase and self._parse_noun_list(words, 0, phrase, where, None)

    def _parse_noun_list(
        self, words: Tokens, start: int, first: Phrase, where: Position, bounds: Bounds | None
    ) -> Phrase:
        items, separators, ends = [first], list[Separator](), [start + len(first.words)]
        while (separator := match_separator(words[ends[-1] :])) and self._continues_list(
            words, ends[-1], separator, where
        ):
            if separator.conjunction and any(
                each.conjunction not in ("", separator.conjunction) for each in separators
            ):
                if separator.conjunction == "and" and not (separator.has_comma or start):
                    raise UnreadableError('"and" and "or" can be grouped in several ways')
                break
            rest = words[ends[-1] + separator.length :]
            has_modifier = isinstance(first, NounPhrase) and bool(first.postmodifiers)
            is_complete = has_modifier or rest[0].lower in ("a", "an") or where.is_greedy
            item = self._parse_noun_phrase(rest, where, takes_adjuncts=is_complete)
            if item is None or not _is_conjunct(item, rest, where):
                break
            is_gapped = separator.has_comma and separator.conjunction and len(items) == 1 and where.group
            if is_gapped and get_lower(rest, len(item.words)) in PREPOSITIONS and is_capitalised(item.words[-1]):
                raise UnreadableError("a conjunct may be a clause without its verb")
            is_shared = (
                separator.conjunction != "and" or getattr(items[-1], "quantifier", "") != "no" or not where.is_greedy
            )
            is_shared |= isinstance(item, NounPhrase) and not item.postmodifiers
            items.append(_share_determiner(items[-1], item) if is_shared else item)
            separators.append(separator)
            ends.append(ends[-1] + separator.length + len(item.words))
        tail_length, exclusive = match_tail(words[ends[-1] :]) if separators else (0, False)
        while separators and not separators[-1].conjunction and not tail_length:
            del items[-1], separators[-1], ends[-1]
        if not separators:
            return first
        conjunction = separators[-1].conjunction or "or"
        negated = frozenset(item for item, each in zip(items[1:], separators, strict=True) if each.negates)
        bounds = ONE if exclusive else bounds or BOUNDS[conjunction]
        return Coordination(words[: ends[-1] + tail_length], tuple(items), conjunction, bounds, start > 0, negated)

    def _continues_list(self, words: Tokens, index: int, separator: Separator, where: Position) -> bool:
        rest = words[index + separator.length :]
        if is_reserved(separator, rest, where) or rest[0].lower in PARTNERS or rest[0].lower in WH_WORDS:
            return False
        if not read_number(list(rest), 0) and (match_preposition(rest) or parse_modifier(rest, is_predicative=False)):
            return False
        if where.group and starts_verb_phrase(rest, where.group, self._tree):
            return False
        if not where.is_nested:
            return True
        is_parallel = (
            is_plural(words[index - 1]) and rest[0].lower not in DETERMINERS and not has_any(rest[:4], ("of",))
        )
        return is_parallel or not self._tree.attaches_before(words[index + separator.has_comma], words[:index])

    def _parse_noun_phrase(self, words: Tokens, where: Position, takes_adjuncts: bool = True) -> Phrase | None:
        number = read_number(list(words), 0)
        end = find_measure_end(list(words), 0) or 0
        if end and get_lower(words, end) == "of" and end + 1 < len(words):
            if not (where.group or where.preposition):  # "65% of the voters"
                start = end + 1 + (words[end + 1].lower == "the")
                core = words[start : find_core_end(words, start)]
                group = NounPhrase(words[:start] + core, "most", words[:start], core) if core else None
                return group and self.add_postmodifiers(group, words, where, takes_adjuncts)
            content = self.parse_prepositional_phrase(words[end:], where._replace(is_nested=True))
            return Measure(words[:end] + content.words, content)
        if end and (not get_tag(words, end).startswith("NN") or is_time_adverb(words, end)):
            return Measure(words[:end])
        phrase = parse_noun_group(words)
        if number and words[0].lower != "one" and (phrase is None or len(phrase.words) <= number[0]):
            return Measure(words[: number[0]])
        return phrase and self.add_postmodifiers(phrase, words, where, takes_adjuncts)


def _share_determiner(previous: Phrase, phrase: Phrase) -> Phrase:
    """Read "all cats and dogs" as "all cats and all dogs"."""
    if not isinstance(previous, NounPhrase) or not isinstance(phrase, NounPhrase):
        return phrase
    if phrase.quantifier or not previous.core or previous.quantifier == "number" or is_capitalised(phrase.head):
        return phrase
    if previous.quantifier in ("indefinite", "definite") and is_plural(phrase.head) != is_plural(previous.head):
        return phrase
    return replace(phrase, quantifier=previous.quantifier, determiner=previous.determiner, possessor=previous.possessor)


def _is_conjunct(item: Phrase, words: Tokens, where: Position) -> bool:
    """Whether the noun phrase after a conjunction is parallel to the previous one, and starts no clause."""
    following = words[len(item.words) :]
    if following and following[0].tag in FINITE_TAGS and where.group:
        return False
    if not where.preposition or where.is_nested or not isinstance(item, NounPhrase):
        return True
    repeats = any(each.words[0].lower == where.preposition for each in item.postmodifiers)
    return not repeats and get_lower(following, 0) != where.preposition  # "a car to Tom and a bike to Bill"


def _match_opener(words: Tokens) -> tuple[int, str, Bounds | None] | None:
    """The end of an "either" or a counting phrase, the conjunction that it needs, and its bounds."""
    if not has_any(words, CONJUNCTIONS):
        return None
    if counted := match_counting_phrase(list(words), 0):
        end = find_core_end(words, counted[0] + (get_lower(words, counted[0]) in DETERMINERS))
        is_partitive = is_plural(words[end - 1]) and not is_capitalised(words[end - 1])  # "two of the cats"
        return None if is_partitive else (counted[0], "", counted[1])
    if words[0].lower == "not" and get_lower(words, 1) == "both":
        return 2, "and", (0, 1)
    if addition := ADDITIONS.match(words):
        return addition[0], "but", None
    return (1, PARTNERS[words[0].lower], None) if words[0].lower in PARTNERS and get_lower(words, 1) != "of" else None
