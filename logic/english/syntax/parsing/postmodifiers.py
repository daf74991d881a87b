"""What follows a noun: phrases, relative clauses and asides. Dependency arcs decide which of them attach."""

from dataclasses import replace

from logicqa.logic.english.morphology import (
    is_adjective,
    is_adverb,
    is_capitalised,
    is_nominal,
    is_participle,
    is_plural,
)
from logicqa.logic.english.syntax.clauses import (
    EXCEPT,
    Adverb,
    Aside,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Relative,
    Subordinate,
    Tokens,
    Unparsed,
)
from logicqa.logic.english.syntax.coordination import (
    get_conjunct_head,
)
from logicqa.logic.english.syntax.dependencies import DependencyTree
from logicqa.logic.english.syntax.noun_groups import (
    EXCEPTIONS,
    UNIVERSAL_QUANTIFIERS,
    is_time_adverb,
)
from logicqa.logic.english.syntax.parsing.base import EXAMPLES, SUBORDINATORS, PhraseParser, Position, count_words
from logicqa.logic.english.syntax.parsing.modifiers import match_preposition
from logicqa.logic.english.syntax.quantities import read_number
from logicqa.logic.english.syntax.tagging import get_finite_tag, retag
from logicqa.logic.english.syntax.verb_groups import VACUOUS_PHRASES
from logicqa.logic.english.syntax.verb_recovery import recover_verb
from logicqa.logic.english.syntax.verbs import find_main_verb, has_finite
from logicqa.logic.english.vocabulary import (
    ARTICLES,
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_TAGS,
    PREPOSITIONS,
    RELATIVIZERS,
    TIMES,
    find_word,
    get_lower,
    get_word_class,
    has_any,
)
from logicqa.logic.reading import Word


class PostmodifierParser(PhraseParser):
    def add_postmodifiers(self, phrase: NounPhrase, words: Tokens, where: Position, takes_adjuncts: bool) -> NounPhrase:
        while len(phrase.words) < len(words):
            rest = words[len(phrase.words) :]
            if not where.group and (vacuous := VACUOUS_PHRASES.match(rest)):
                phrase = replace(phrase, words=phrase.words + rest[: vacuous[0]])
                continue
            if rest[0].lower == "alone" and not where.group:
                phrase = replace(phrase, words=phrase.words + rest[:1], exclusive=True)
                continue
            if not (modifier := self._parse_postmodifier(phrase, rest, where, takes_adjuncts)):
                break
            phrase = replace(
                phrase, words=phrase.words + modifier.words, postmodifiers=(*phrase.postmodifiers, modifier)
            )
        return phrase

    def _parse_postmodifier(
        self, host: NounPhrase, words: Tokens, where: Position, takes_adjuncts: bool
    ) -> Phrase | None:
        first, inner = words[0], where._replace(is_nested=True)
        if first.lower == ",":
            return self._parse_aside(host, words, where)
        if first.lower == "but" and host.quantifier in UNIVERSAL_QUANTIFIERS and not where.group and len(words) > 1:
            excepted = self.parse_noun_phrases(words[1:], inner)
            return excepted and PrepositionalPhrase(words[:1] + excepted.words, EXCEPT, excepted)
        if first.lower in CONJUNCTIONS or (host.quantifier == "pronoun" and first.lower not in ("who", "of")):
            return None
        if EXAMPLES.match(words) and first.lower != "like":
            examples = self.parse_prepositional_phrase(words, inner._replace(is_nested=False))
            return Aside(examples.words, None)
        is_name = bool(host.core) and is_capitalised(host.head) and not is_plural(host.head)
        is_outermost = where.is_greedy and not where.is_nested
        is_attached = is_outermost or self._tree.attaches_inside(
            first, host.words[: len(host.words) - count_words(host.postmodifiers)]
        )
        if relative := self._parse_relative(host, words, where, is_name):
            return relative
        if EXCEPTIONS.match(words):
            is_universal = host.quantifier in UNIVERSAL_QUANTIFIERS or is_outermost
            return self.parse_prepositional_phrase(words, inner) if is_universal and first.lower != "but" else None
        is_predicate = any(word.lemma == "be" for word in where.group[-3:]) and where.group[-1].tag not in (
            "VBN",
            "VBG",
        )
        is_attached |= is_predicate and not where.preposition and not where.is_nested
        if first.lower == "to" and is_attached and (infinitive := self.parse_infinitive(words, inner)):
            return infinitive
        if read_number(list(words), 0) and first.lower != "of":
            return self.parse_reduced(words, inner) if is_attached and first.tag != "CD" else None
        if match_preposition(words):
            is_wanted = first.lower == "of" or (is_attached and takes_adjuncts and not (is_name and not is_outermost))
            has_clause = SUBORDINATORS.match(words) and find_main_verb(list(words[1:]))
            if not is_wanted or has_clause or len(words) == 1 or self.parse_infinitive(words, inner):
                return None
            return self.parse_prepositional_phrases(words, inner)
        head = get_conjunct_head(words)
        if is_outermost and (is_time_adverb(words, 0) or (head is not first and is_adverb(head))):
            return Adverb(words[: 1 + is_time_adverb(words, 0)], "time")
        is_attached |= self._tree.attaches_inside(head, host.core) or (not host.core and head.tag == "JJ")
        is_participial = head.tag in ("VBN", "VBG") or (
            is_participle(head.lower) and (head.tag == "VBD" or is_outermost)
        )
        is_attached |= is_participial and head.tag == "VBN" and not is_name and get_lower(words, 1) in PREPOSITIONS
        if is_attached and (is_participial or (is_adjective(head) and head.tag[:2] in ("JJ", "RB"))):
            return self.parse_reduced(words, where._replace(is_greedy=where.is_greedy and not where.group))
        return Adverb(words[:1], "time") if is_outermost and is_adverb(first) else None

    def _parse_relative(self, host: NounPhrase, words: Tokens, where: Position, is_name: bool) -> Phrase | None:
        first, inner = words[0], where._replace(is_nested=True, is_greedy=where.is_greedy and not where.group)
        is_pied_piped = first.lower in PREPOSITIONS and get_lower(words, 1) in ("which", "whom")
        start = 2 if is_pied_piped else int(first.lower in RELATIVIZERS or first.lower in ("when", "why"))
        rest = words[start:]
        if not rest:
            return None
        if host.head.lower in ("whoever", "whatever") and not start and not host.postmodifiers:
            return self._parse_relative_body(words, 0, inner)
        if not start:
            is_relative = any(word.dep == "relcl" and self._tree.attaches_inside(word, host.words) for word in words)
            has_subject = (
                (is_relative and first.tag[:2] in ("NN", "JJ"))
                or first.tag in ("PRP", "NNP", "PRP$")
                or first.lower in DETERMINERS
            )
            verb_index = find_main_verb(list(words)) if has_subject and not is_name else None
            is_attached = verb_index and (
                is_relative
                or inner.is_greedy
                or self._tree.attaches_inside(words[verb_index], host.core)
                or words[verb_index].dep == "relcl"
            )
            return Relative(words, "object", self.parse_embedded(words)) if is_attached else None
        verb = next((word for word in rest if word.tag in FINITE_TAGS), None)
        if where.is_nested and verb is not None and _belongs_to_outer_noun(host, first, verb, self._tree):
            return None
        if first.lower in ("when", "why"):
            if host.head.lemma not in TIMES and host.head.lemma != "reason":
                return None
            return Relative(words, "at" if first.lower == "when" else "for", self.parse_embedded(rest))
        if is_pied_piped or first.lower in ("where", "whose"):
            gap = "in" if first.lower == "where" else first.lower
            return Relative(words, gap, self.parse_embedded(rest))
        if first.lower == "that" and (is_name or first.tag == "DT") and verb is None:
            return None
        return self._parse_relative_body(words, 1, inner, host)

    def _parse_relative_body(
        self, words: Tokens, start: int, where: Position, host: NounPhrase | None = None
    ) -> Phrase | None:
        rest = words[start:]
        head = get_conjunct_head(rest[get_lower(rest, 0) == "no" :] or rest)
        if not has_finite(list(rest)) and not recover_verb(list(words)) and (tag := get_finite_tag(head)):
            retag(head, tag)
        if head.tag == "VBN" and is_participle(head.lower):
            retag(head, "VBD")
        if head.tag in FINITE_TAGS or head.tag == "VB":
            body = self.parse_verb_phrases(rest, where)
            return Relative(words[:start] + body.words, "subject", body)
        if not find_main_verb(list(rest)):
            return None
        if host and words[0].lower == "that":
            if host.head.lemma in get_word_class("content_nouns"):
                return Subordinate(words, "that", self.parse_embedded(rest))
            if any(word.lemma in get_word_class("informing") for word in where.group[-1:]):
                return None
        return Relative(words, "object", self.parse_embedded(rest))

    def _parse_aside(self, host: NounPhrase, words: Tokens, where: Position) -> Phrase | None:
        """An apposition, a non-restrictive relative or an exception, with its commas."""
        is_subject = where.is_greedy and not where.group
        end = len(words) - 1 if is_subject and words[-1].lower == "," else find_word(words, (",",), 1) or len(words)
        inside, closing = words[1:end], words[end : end + 1]
        if not inside or inside[0].lower in CONJUNCTIONS or (where.is_nested and is_subject and closing):
            return None
        if get_lower(words, end + 1) in CONJUNCTIONS:
            closing = ()
        consumed, first = words[:end] + closing, inside[0]
        if EXCEPTIONS.match(inside):
            if not is_subject and host.quantifier not in UNIVERSAL_QUANTIFIERS:
                return None
            phrase = self.parse_prepositional_phrase(inside, Position(is_greedy=True))
            return replace(phrase, words=consumed) if len(phrase.words) == len(inside) else None
        if EXAMPLES.match(inside):
            return Aside(consumed if is_subject else words, None)
        body: Phrase | None = None
        if first.lower in RELATIVIZERS - {"that"} or (
            get_lower(inside, 1) in ("which", "whom") and first.lower in PREPOSITIONS
        ):
            verb = next((word for word in inside if word.tag in FINITE_TAGS), first)
            if is_subject or first.lower != "which" or self._tree.attaches_inside(verb, host.words):
                body = self._parse_relative(host, inside, Position(is_greedy=True), is_name=False)
        elif is_subject and closing:
            if first.tag in ("VBN", "VBG", "VBD", "JJ") and not is_nominal(
                inside[-1] if first.tag == "JJ" and len(inside) < 3 else first
            ):
                body = self.parse_reduced(inside, Position(is_greedy=True))
            elif first.lower == "not":
                return Aside(consumed, None)
            elif first.lower in PREPOSITIONS or first.tag in ("IN", "RB", "WRB"):
                return Aside(consumed, Subordinate(inside, "", Unparsed(inside, "")))
            else:
                body = self.parse_noun_phrases(inside, Position(is_greedy=True))
        elif not has_any(words, CONJUNCTIONS) and not has_finite(list(inside)):
            is_apposed = first.lower in ARTICLES if is_capitalised(host.head) else all(map(is_capitalised, inside))
            if is_apposed or any(
                word.dep == "appos" and self._tree.attaches_inside(word, host.core) for word in inside
            ):
                body = self.parse_noun_phrases(inside, Position(is_greedy=True))
        return Aside(consumed, body) if body and len(body.words) == len(inside) else None


def _belongs_to_outer_noun(host: NounPhrase, marker: Word, verb: Word, tree: DependencyTree) -> bool:
    """Whether a relative clause skips the nearest noun, as in "members of the club who vote"."""
    if marker.lower in ("who", "whose") and host.head.lemma not in get_word_class("humans"):
        return not is_plural(host.head) or tree.attaches_before(verb, host.words)
    is_identified = host.quantifier == "definite" or is_capitalised(host.head)
    return is_identified and (is_capitalised(host.head) or tree.attaches_before(verb, host.words))
