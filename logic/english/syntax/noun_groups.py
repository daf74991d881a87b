"""The non-recursive part of a noun phrase: determiner, possessor, premodifiers and head."""

from dataclasses import replace

from logicqa.logic.english.morphology import (
    can_be,
    is_adjective,
    is_adverb,
    is_capitalised,
    is_nominal,
    is_participle,
    is_plural,
)
from logicqa.logic.english.syntax.clauses import NounPhrase, PrepositionalPhrase, Tokens
from logicqa.logic.english.syntax.quantities import find_measure_end, read_number, trailing_comparator
from logicqa.logic.english.syntax.verb_groups import VACUOUS_PHRASES
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    CUES,
    DETERMINERS,
    FINITE_TAGS,
    PREPOSITIONS,
    PRONOUN_KINDS,
    RELATIVIZERS,
    SPEAKERS,
    TIMES,
    WORDS,
    Phrases,
    get_lower,
    get_tag,
    get_word_class,
)
from logicqa.logic.reading import Word

LIGHT_NOUNS = get_word_class("light_things") | get_word_class("light_people")
QUANTIFIERS = Phrases(WORDS["quantifiers"])
EXCEPTIONS = Phrases(CUES["exceptions"]["phrases"])
COMPLEX_PREPOSITIONS = Phrases(WORDS["phrases"]["prepositions"])
UNIVERSAL_QUANTIFIERS = ("all", "any", "no")
_KINDS = Phrases(WORDS["phrases"]["kinds"])
_POSSESSIVES = get_word_class("possessives")
_DEFINITE = get_word_class("definite") | _POSSESSIVES
_BOUNDARIES = RELATIVIZERS | get_word_class("embedders") | get_word_class("subordinators") | {"not", ":", ";"}


def parse_noun_group(words: Tokens) -> NounPhrase | None:
    """The noun phrase at the start of `words`, without postmodifiers."""
    first = words[0]
    if first.lower in get_word_class("stressing") and get_tag(words, 1) in ("NNP", "PRP", "PRP$", "DT"):
        return _add_prefix(words, 1)
    if first.lower == "either" and len(words) > 1 and (is_capitalised(words[1]) or words[1].tag in ("DT", "PRP")):
        return _add_prefix(words, 1)  # its "or" starts another sentence
    if first.lower in get_word_class("vague_counts") and get_lower(words, 1) in WORDS["multipliers"]:
        return _parse_core(words, 2, "many")  # "several thousand fish"
    if kind := _KINDS.match(words):
        return _add_prefix(words, kind[0], quantifier="indefinite")
    quantifier = QUANTIFIERS.match(words)
    number = read_number(list(words), 0)
    if first.lower == "such" and get_lower(words, 1) in ("a", "an"):
        return _parse_core(words, 2, "definite")
    phrase = _add_prefix(words, 1) if first.lower in get_word_class("approximators") and not quantifier else None
    if phrase and phrase.quantifier in ("number", "any", "all"):
        return replace(phrase, quantifier="most", determiner=(first, *phrase.determiner), quantity=None)
    if quantifier and quantifier[1] == "only" and not number:
        return _add_prefix(words, quantifier[0], exclusive=True)
    if first.lower == "one" and get_lower(words, 1) == "'s" and _starts_core(words, 2):
        end, possessor = find_core_end(words, 2), NounPhrase(words[:1], "pronoun", words[:1], ())
        return NounPhrase(words[:end], "definite", (), words[2:end], possessor=possessor)
    if _is_pronoun(words):
        end = 1 + (get_lower(words, 1) in get_word_class("after_pronouns"))
        return NounPhrase(words[:end], "pronoun", words[:1], ())
    if number and not (quantifier and quantifier[0] >= number[0]) and _counts(words, number[0]):
        end = number[0] + (get_lower(words, number[0]) == "of")
        end += end > number[0] and get_lower(words, end) == "the"
        phrase = _parse_core(words, end, "number")
        if phrase and (tail_end := trailing_comparator(list(words), len(phrase.words))):  # "two dogs or more"
            number = read_number([*words[: number[0]], *words[len(phrase.words) : tail_end]], 0) or number
            phrase = replace(phrase, words=words[:tail_end])
        return phrase and replace(phrase, quantity=number[1])
    if quantifier and not _is_definite_use(words, quantifier[0]):
        return _parse_core(words, *quantifier)
    return _parse_core(words, 1, "definite") if first.lower in _DEFINITE else _parse_core(words, 0, "")


def _add_prefix(words: Tokens, length: int, quantifier: str = "", exclusive: bool = False) -> NounPhrase | None:
    if length == len(words) or not (phrase := parse_noun_group(words[length:])):
        return None
    return replace(
        phrase,
        words=words[:length] + phrase.words,
        quantifier=phrase.quantifier or quantifier,
        exclusive=exclusive or phrase.exclusive,
    )


def _is_pronoun(words: Tokens) -> bool:
    first = words[0]
    if first.lower in _POSSESSIVES:
        return first.lower in ("her", "his") and not _starts_core(words, 1)
    if first.lower in ("this", "that", "these"):
        return not _starts_core(words, 1)
    is_generic_one = first.lower == "one" and len(words) == 1
    return first.lower in PRONOUN_KINDS or first.lower in SPEAKERS or first.tag == "PRP" or is_generic_one


def _counts(words: Tokens, end: int) -> bool:
    return get_lower(words, end) == "of" or _starts_core(words, end)


def _is_definite_use(words: Tokens, end: int) -> bool:
    """Whether a quantifier word is a plain determiner: "those cars", "the only exit"."""
    first = words[0].lower
    if first == "those":
        return _starts_core(words, 1) and not any(word.lower in ("who", "that") for word in words)
    return first == "the" and words[end - 1].lower == "only" and not is_plural(words[find_core_end(words, end) - 1])


def _parse_core(words: Tokens, start: int, quantifier: str) -> NounPhrase | None:
    last = get_lower(words, start - 1)
    if quantifier not in ("", "definite") and get_lower(words, start) in _DEFINITE - {"that"}:  # "all of her books"
        if (inner := parse_noun_group(words[start:])) is None:
            return None
        return replace(inner, words=words[:start] + inner.words, quantifier=quantifier, determiner=words[:start])
    if last == "of" and start < len(words) and words[start].tag == "PRP":  # "three of them"
        group = NounPhrase(words[start : start + 1], "pronoun", words[start : start + 1], ())
        member = PrepositionalPhrase(words[start - 1 : start + 1], "among", group)
        return NounPhrase(words[: start + 1], quantifier, words[:start], (), (member,))
    is_headless = last in LIGHT_NOUNS and last not in ("one", "those")
    end = start if is_headless or not _starts_core(words, start) else find_core_end(words, start)
    if end == start and not (is_headless or last in get_word_class("headless")):
        return None
    possessor = NounPhrase(words[:1], "pronoun", words[:1], ()) if start == 1 and last in _POSSESSIVES else None
    phrase = NounPhrase(words[:end], quantifier, words[:start], words[start:end], possessor=possessor)
    while get_lower(words, end) == "'s" and _starts_core(words, end + 1):
        start, end = end + 1, find_core_end(words, end + 1)
        phrase = NounPhrase(words[:end], "definite", (), words[start:end], possessor=phrase)
    if phrase.possessor and last == "the" and quantifier != "definite":  # "one of the world's cities"
        owner = phrase.possessor
        phrase = replace(phrase, quantifier=quantifier, determiner=owner.determiner)
        phrase = replace(phrase, possessor=replace(owner, quantifier="definite", determiner=owner.determiner[-1:]))
    if get_lower(words, end) == "'s":  # "at the baker's"
        phrase = replace(phrase, words=words[: end + 1], core=(*phrase.core, words[end]))
    return phrase


def _starts_core(words: Tokens, index: int) -> bool:
    if index >= len(words):
        return False
    word = words[index]
    if _ends_core(words, index) or word.lower in CONJUNCTIONS or word.lower in (",", "'s"):
        return False
    follows_article = get_lower(words, index - 1) in get_word_class("articles")
    if is_adverb(word) or word.tag in ("VBN", "VBD"):
        modifies = get_tag(words, index + 1)[:2] in ("NN", "JJ", "VB", "RB", "CC", ",") or is_capitalised(word)
        modifies |= get_lower(words, index + 1) == "'s"
        return follows_article or modifies
    return True


def _ends_core(words: Tokens, index: int) -> bool:
    word = words[index]
    if word.lower in PREPOSITIONS:
        return not _is_inside_name(words, index)
    if word.lower == "every" and get_lower(words, index - 1) in _POSSESSIVES:
        return False
    if word.lower in _BOUNDARIES or word.lower in DETERMINERS or word.tag == "PRP":
        return True
    if word.tag in FINITE_TAGS and not (word.tag == "VBD" and is_nominal(words[min(index + 1, len(words) - 1)])):
        return word.tag == "MD" or word.lemma in get_word_class("auxiliaries") or index + 1 < len(words)
    return any(table.match(words, index) for table in (COMPLEX_PREPOSITIONS, EXCEPTIONS, VACUOUS_PHRASES))


def find_core_end(words: Tokens, start: int) -> int:
    """The index after the head noun of the premodifiers at `start`."""
    for index in range(start + 1, len(words)):
        word = words[index]
        if word.lower in CONJUNCTIONS or word.lower == ",":
            if not _joins_attributes(words, index, start):
                return index
        elif word.lower == "'s" or _ends_core(words, index) or _follows_head(words, index):
            return index
    return len(words)


def _is_inside_name(words: Tokens, index: int) -> bool:
    """Whether a preposition is inside a noun group: "the past year", "Stratford Upon Avon"."""
    word, following = words[index], get_lower(words, index + 1)
    attributive = get_lower(words, index - 1) in get_word_class("articles") | _POSSESSIVES - {"her"}
    attributive &= following not in DETERMINERS and word.lower != "of"
    return bool(following) and (attributive or (is_capitalised(word) and word.index > 0))


def _joins_attributes(words: Tokens, index: int, start: int) -> bool:
    """Whether the comma or conjunction is between adjectives of one noun: "red or green apples"."""
    previous, rest = words[index - 1], words[index + 1 : index + 7]
    if not rest or rest[0].lower in DETERMINERS or rest[0].lower in PREPOSITIONS:
        return False
    if previous.lower == ",":
        return True
    is_adjective_pair = is_adjective(previous) and is_adjective(rest[0]) and get_tag(rest, 1) == "NNS"
    if words[index].lower == "," and is_adjective_pair:  # the tagger often misses the first of "kind, smart people"
        return True
    is_attribute = previous.tag in ("JJ", "JJR", "JJS", "VBN") or previous.lower in get_word_class("colours")
    if not is_attribute or not (rest[0].tag[:2] in ("JJ", "RB", "CC") or is_participle(rest[0].lower) or start):
        return False
    for word in rest[1:]:
        if word.tag.startswith("NN"):
            return bool(start) or words[index].lower == "," or any(each.tag == "NNS" for each in rest[1:4])
        if word.tag not in ("JJ", "VBN", "VBG", ",", "CC", "RB"):
            break
    return False


def _follows_head(words: Tokens, index: int) -> bool:
    """Whether the word after a noun is outside the noun's group."""
    previous, word = words[index - 1 : index + 1]
    if not (is_nominal(previous) or previous.lower in LIGHT_NOUNS):
        return False
    following = words[index + 1] if index + 1 < len(words) else None
    if word.lower == "ago" or (previous.tag == "NNS" and word.tag == "VB"):
        return True
    if is_time_adverb(words, index) or word.tag in FINITE_TAGS:
        return word.tag != "VBZ" or following is not None
    if read_number(list(words), index):  # "owes Sue ten pounds", but "flight 22"
        is_amount = word.tag != "CD" or (following is not None and following.tag in ("NNS", "JJ", "CD"))
        return is_amount or (previous.tag == "NNS" and find_measure_end(list(words), index) is not None)
    if previous.dep == "dative" or (word.tag == "VB" and word.dep == "ccomp" and previous.dep == "nsubj"):
        return True
    participle = word.tag in ("VBN", "VBG") or (word.lower.endswith("ed") and is_participle(word.lower))
    compares = following is not None and following.lower == "than" and word.tag != "NNS" and is_adjective(word)
    adjective = compares or (word.tag in ("JJ", "JJR") and not is_capitalised(word))
    particle = word.lower in get_word_class("particles") or word.tag in ("RB", "RBR", "RP")
    if not (adjective or is_adverb(word) or particle or (participle and not is_capitalised(word))):
        return False
    if is_plural(previous) or previous.lower in LIGHT_NOUNS or (word.dep == "acl" and word.head == previous.index):
        return True
    if following is None:
        return word.tag != "JJ" or is_capitalised(previous) or not can_be(word.lower, "NOUN")
    return not (is_nominal(following) or following.tag == "JJ") or is_capitalised(following) or following.tag == "CD"


def is_time_adverb(words: Tokens, index: int) -> bool:
    """Whether a two-word time such as "last week" starts at `index`."""
    is_time = words[index].lower in get_word_class("time_determiners") and get_lower(words, index + 1) in TIMES
    return is_time and get_lower(words, index + 2) not in ("'s", "of")


def is_superlative(core: Tokens) -> bool:
    """Whether `core` ranks its noun within a class that the postmodifiers give: "tallest girl", "only exit"."""
    return any(word.tag in ("JJS", "RBS") or word.lower in get_word_class("ranking") for word in core[:-1])


def is_label(core: Tokens) -> bool:
    """Whether `core` is a noun with its code: "room 204", "plan B"."""
    return len(core) > 1 and _is_code(core[-1])


def _is_code(word: Word) -> bool:
    return word.text[0].isdigit() or (len(word.text) == 1 and word.text.isupper())
