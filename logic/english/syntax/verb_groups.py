"""A main verb with its auxiliaries: tense, aspect, voice, modality and polarity."""

from collections.abc import Sequence
from typing import NamedTuple

from logicqa.logic.english.morphology import (
    can_be,
    get_verb_lemma,
    is_adjective,
    is_adverb,
    is_base_verb,
    is_gerund,
    is_in_dictionary,
    is_participle,
)
from logicqa.logic.english.syntax.quantities import read_number
from logicqa.logic.english.syntax.verbs import skip_adverbs
from logicqa.logic.english.vocabulary import (
    DETERMINERS,
    TIMES,
    WORDS,
    Phrases,
    UnreadableError,
    Words,
    get_lower,
    get_tag,
    get_word_class,
    has_any,
    join_words,
)
from logicqa.logic.reading import Word

NEGATIONS = Phrases(WORDS["phrases"]["negations"])
VACUOUS_PHRASES = Phrases(WORDS["phrases"]["idle"])
ADDITIONS = Phrases(WORDS["phrases"]["additions"])
_SEMI_MODALS = Phrases(WORDS["semi_modals"], by_lemma=True)
_COPULAS = Phrases(WORDS["phrases"]["copulas"], by_lemma=True)
_DUALS = {"must": "may", "may": "must"}
_FLOATING = get_word_class("floating") | get_word_class("correlatives")


class VerbGroup(NamedTuple):
    words: tuple[Word, ...] = ()
    verb: str = "be"
    tense: str = "present"
    modality: str = ""
    negated: bool = False  # "is not required to pay"
    inner_negated: bool = False  # "is required not to pay"
    under_modality: bool = False  # whether the next negation is an inner one
    stative_modal: bool = False  # the modal precedes "be" or a perfect, so it may be epistemic
    passive: bool = False
    progressive: bool = False
    always: bool = False
    deemed: bool = False  # "counts as", "is regarded as"
    modifiers: tuple[str, ...] = ()

    @property
    def is_copular(self) -> bool:
        return self.verb == "be"

    def add_modifier(self, modifier: str) -> VerbGroup:
        return self._replace(modifiers=(*self.modifiers, modifier))

    def add_adverb(self, lower: str) -> VerbGroup:
        if lower in get_word_class("always") or (self.negated and lower in get_word_class("floating")):
            return self._replace(always=True)
        if lower in get_word_class("hedges"):
            return self._replace(modifiers=(*self.modifiers, *filter(None, [self.modality]), lower), modality="might")
        if positive := WORDS["downward_adverbs"].get(lower):
            return self.negate().add_modifier(positive)
        return self if lower in get_word_class("idle") or lower in _FLOATING else self.add_modifier(lower)

    def negate(self, inner: bool = False) -> VerbGroup:
        group = self._replace(always=False)  # "always fails to pay" is "never pays"
        if self.modifiers:  # "often does not pay" is not the negation of "often pays"
            return group.add_modifier("not")
        if inner or self.under_modality:
            return group._replace(inner_negated=not self.inner_negated)
        return group._replace(negated=not self.negated)

    def raise_negation(self) -> VerbGroup:
        """Move a negation from under the modality to above it: "must not" is "not may"."""
        if not self.inner_negated:
            return self
        group = self._replace(inner_negated=False)
        if self.modality in _DUALS:
            return group._replace(modality=_DUALS[self.modality], negated=not self.negated)
        return group.add_modifier("not") if self.modality else group._replace(negated=not self.negated)


def parse_verb_group(tokens: Sequence[Word]) -> VerbGroup:
    """The verb group at the start of `tokens`. After a copula it includes the adverbs before the complement."""
    words = list(tokens)
    group, index = _parse_adverbs(VerbGroup(), words, 0)
    if get_tag(words, index) == "VBD":
        group = group._replace(tense="past")
    while index < len(words):
        if not (auxiliary := _parse_auxiliary(group, words, index)):
            group, end = _parse_main_verb(group, words, index)
            return group._replace(words=tuple(words[:end]))
        group, index = _parse_adverbs(auxiliary[0], words, auxiliary[1])
    raise UnreadableError("an auxiliary has no main verb")


def _parse_adverbs(group: VerbGroup, words: Words, index: int) -> tuple[VerbGroup, int]:
    """Add the negations and adverbs at `index` to `group`. The last word is never an adverb of the group."""
    while index < len(words):
        if vacuous := VACUOUS_PHRASES.match(words, index) or ADDITIONS.match(words, index):
            index = vacuous[0]
        elif negation := NEGATIONS.match(words, index):
            group, index = group.negate(), negation[0]
        elif index + 1 < len(words) and _is_preverbal(words, index):
            group, index = group.add_adverb(words[index].lower), index + 1
        else:
            break
    return group, index


def _is_preverbal(words: Words, index: int) -> bool:
    word, following = words[index], words[index + 1]
    is_correlated = word.lower != "both" or has_any(words[index:], ("and",)) or following.tag[:2] in ("NN", "DT")
    if word.lower in get_word_class("correlatives") and is_correlated and following.tag[:2] not in ("VB", "MD", "RB"):
        return False
    floats = word.lower in _FLOATING or (word.lower == "first" and following.tag.startswith("VB"))
    return (floats and following.lower != "of") or (is_adverb(word) and not read_number(words, index))


def _skip_preverbal(words: Words, index: int) -> int:
    return _parse_adverbs(VerbGroup(), words, index)[1]


def _parse_auxiliary(group: VerbGroup, words: Words, index: int) -> tuple[VerbGroup, int] | None:
    """Add the word at `index` to `group` if it only serves a later verb, and return the index after it."""
    word = words[index]
    if word.tag == "MD" and word.lower in WORDS["modals"]:
        has_to = word.lower == "ought" and get_lower(words, index + 1) == "to"
        return _add_modal(group, words, index), index + 1 + has_to
    if word.lower in ("is", "are") and get_lower(words, index + 1) == "not" and starts_infinitive(words, index + 2):
        return _add_semi_modal(group, "not may"), index + 3  # "visitors are not to enter"
    phrase = _remove_adverbs(words[index:])
    end, kind = _SEMI_MODALS.match(phrase) or (0, "")
    if end and _verb_follows(phrase, end) and (not group.modality or kind in ("not", "future", "plain")):
        if len(phrase) < len(words) - index:
            group, _ = _parse_adverbs(group, words, index + 1)
        return _add_semi_modal(group, kind), len(words) - len(phrase) + end
    copula = _COPULAS.match(phrase)
    deems = copula and get_lower(phrase, copula[0]) not in ("", "by", "for", "in")
    following = words[_skip_preverbal(words, index + 1) :]
    extended = _add_auxiliary(group, word, following) if following and not deems else None
    return (extended, index + 1) if extended else None


def _remove_adverbs(words: Words) -> Words:
    """Rewrite "is not required to" as "is required to"."""
    return [words[0], *words[_skip_preverbal(words, 1) :]] if words[0].lemma == "be" else words


def _parse_main_verb(group: VerbGroup, words: Words, index: int) -> tuple[VerbGroup, int]:
    verb, phrase = words[index], _remove_adverbs(words[index:])
    copula = _COPULAS.match(phrase)
    if copula and get_lower(phrase, copula[0]) not in ("", "by", "for", "in"):
        group, _ = _parse_adverbs(group, words, index + 1)
        return _parse_adverbs(group._replace(deemed=True, passive=False), words, len(words) - len(phrase) + copula[0])
    if verb.lemma == "be":
        return _parse_adverbs(group._replace(passive=False), words, index + 1)
    if not verb.tag.startswith("VB") and not can_be(verb.lower, "VERB") and is_in_dictionary(verb.lower):
        raise UnreadableError("no main verb follows the auxiliary")
    lemma = verb.lemma if verb.tag.startswith("VB") else get_verb_lemma(verb.lower)
    if (opposite := WORDS["opposite_verbs"].get(lemma)) and get_lower(words, index + 1) not in ("", "in"):
        group, lemma = group.negate(), opposite
    return group._replace(verb=lemma), index + 1


def _add_modal(group: VerbGroup, words: Words, index: int) -> VerbGroup:
    modal = words[index].lower
    entry = WORDS["modals"][modal]
    modality, inner = entry.get("modality", ""), entry.get("inner", False)
    verb_index = skip_adverbs(words, index + 1)
    verb, following = get_lower(words, verb_index), get_lower(words, verb_index + 1)
    stative = (verb == "have" and is_participle(following)) or (verb == "be" and not is_participle(following))
    involuntary = verb in get_word_class("weather") or verb in get_word_class("happenings")
    involuntary |= (verb, following) == ("have", "to")
    if (modal == "may" and (stative or involuntary)) or (modal == "could" and stative and verb_index == index + 1):
        modality, inner = "might", True
    group = group._replace(tense=entry.get("tense", group.tense), under_modality=inner, stative_modal=stative)
    return group.add_modifier(modality) if group.modality == "might" else group._replace(modality=modality)


def _add_semi_modal(group: VerbGroup, kind: str) -> VerbGroup:
    if kind.startswith("not"):
        group = group.negate()
    modality = kind.removeprefix("not").strip()
    if modality == "future":
        return group._replace(tense="future") if group.tense != "past" else group._replace(modality="would")
    return group if modality in ("", "plain") else group._replace(modality=modality, under_modality=True)


def starts_infinitive(words: Words, index: int) -> bool:
    return get_lower(words, index) == "to" and _verb_follows(words, index + 1)


def _verb_follows(words: Words, start: int) -> bool:
    index = skip_adverbs(words, start)
    index += get_lower(words, index) in get_word_class("correlatives")
    if index >= len(words) or words[index].lower in DETERMINERS:
        return False
    word = words[index]
    if words[start - 1].lower != "to":
        return is_gerund(word.lower)
    also_takes_noun = join_words(words[index - 2 : index]) in ("going to", "entitled to")
    return word.tag == "VB" or (not also_takes_noun and (is_base_verb(word.lower) or is_gerund(word.lower)))


def _add_auxiliary(group: VerbGroup, word: Word, following: Words) -> VerbGroup | None:
    """`group` with what "be", "have", "do" or "get" marks, or None if `word` is a main verb."""
    verb, next_tag = following[0], get_tag(following, 1)
    attributive = next_tag in ("NN", "NNS") and following[1].lower not in TIMES
    if word.lemma == "do":
        tagged = verb.tag.startswith("VB") and can_be(verb.lower, "VERB") == is_in_dictionary(verb.lower)
        return group if tagged or (is_base_verb(verb.lower) and verb.index > word.index + 1) else None
    if word.lemma == "have":
        if not is_participle(verb.lower) or verb.tag.startswith("NN") or (attributive and verb.tag == "JJ"):
            return None
        tense = "past" if group.modality else "perfect" if group.tense == "present" else group.tense
        return group._replace(tense=tense)
    in_progress = is_gerund(verb.lower) or (verb.tag == "VBG" and not is_in_dictionary(verb.lower))
    if word.lemma == "be" and in_progress:
        is_verb = not is_adjective(verb) or verb.tag == "VBG" or get_lower(following, 1) in DETERMINERS
        return group._replace(progressive=True) if is_verb else None
    describes = attributive and (next_tag == "NNS" or word.lemma == "get")
    describes &= verb.lemma not in get_word_class("giving")
    describes |= verb.lower.startswith("un") and not can_be(verb.lower, "VERB")  # "unstamped"
    is_passive = word.lemma in ("be", "get") and is_participle(verb.lower) and not describes
    return group._replace(passive=True) if is_passive else None
