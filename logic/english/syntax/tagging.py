"""Parts of speech from spaCy, mended where closed-class words show the tagger to be wrong."""

from collections.abc import Sequence
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc

from logicqa.logic.english.morphology import (
    can_be,
    get_noun_lemma,
    get_verb_lemma,
    is_adverb,
    is_base_verb,
    is_capitalised,
    is_gerund,
    is_in_dictionary,
    is_indefinite,
    is_nominal,
    is_participle,
)
from logicqa.logic.english.vocabulary import (
    ADVERBS,
    ARTICLES,
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_TAGS,
    GIVEN_NAMES,
    MODALS,
    PREPOSITIONS,
    RELATIVIZERS,
    TIMES,
    WORDS,
    Words,
    get_lower,
    get_tag,
    get_word_class,
)
from logicqa.logic.reading import Word

_EMBEDDING = RELATIVIZERS | get_word_class("embedders")
_BEFORE_NOUN = ARTICLES | (get_word_class("possessives") - {"her"}) | {"every"}
_OPENS_OBJECT = ARTICLES | get_word_class("possessives") | {"him", "them", "us", "me", "no"}
_NEEDS_VERB = get_word_class("subject_pronouns") | {"who"}
_AFTER_LABEL = CONJUNCTIONS | MODALS | {*WORDS["auxiliary_tags"], ",", "'s", "."}
_AFTER_CONJUNCTION_THAT = DETERMINERS | get_word_class("subject_pronouns") | get_word_class("correlatives")
_BATCH_SIZE = 128


def tag_sentences(pipeline: Language, sentences: Sequence[Words]) -> None:
    """Fill in the tag, lemma and dependency of every word."""
    docs = (_make_doc(pipeline, words) for words in sentences)
    for words, doc in zip(sentences, pipeline.pipe(docs, batch_size=_BATCH_SIZE), strict=True):
        for word, token in zip(words, doc, strict=True):
            word.tag, word.dep, word.head, word.index = token.tag_, token.dep_, token.head.i, token.i
        _repair_titles(words)
        _repair_tags(words)
        _repair_agreement(words)


def _make_doc(pipeline: Language, words: Words) -> Doc:
    starts: list[bool | int | None] = [index == 0 for index in range(len(words))]
    return Doc(pipeline.vocab, words=[word.text for word in words], sent_starts=starts)


def retag(word: Word, new: str) -> None:
    word.tag = new
    if new.startswith("VB") and not (new in ("VB", "VBP") and is_base_verb(word.lower)):  # "they lay eggs"
        word.lemma = get_verb_lemma(word.lower)
    else:
        word.lemma = get_noun_lemma(word.lower) if new == "NNS" else word.lower


def get_finite_tag(word: Word) -> str | None:
    """The tag that the word would have as a finite verb."""
    if not can_be(word.lower, "VERB") or is_gerund(word.lower) or (is_capitalised(word) and word.index):
        return None
    return "VBP" if is_base_verb(word.lower) else "VBZ" if word.lower.endswith("s") else "VBD"


def _repair_tags(words: Words) -> None:
    before: Word | None = None  # the last word that is not an adverb
    verb_seen = embedded = False
    for index, word in enumerate(words):
        after = words[index + 1] if index + 1 < len(words) else None
        if word.lower == "'s" and before and before.tag.startswith("NN") and get_tag(words, index + 1) in ("NN", "NNS"):
            word.tag = "POS"
        elif word.lower == "'s" and before and _contracts_verb(word, before):
            word.text = word.lower = "has" if get_lower(words, index + 1) in ("been", "got") else "is"
        better = _get_closed_class_tag(word, before, after)
        if not better and word.lower not in MODALS:
            better = (
                _get_contextual_tag(word, before, after, verb_seen, embedded)
                if before
                else _get_initial_tag(word, after)
            )
        retag(word, better or word.tag)
        maybe_participle = word.tag == "VBD" and get_lower(words, index + 1) in PREPOSITIONS
        verb_seen |= word.tag in FINITE_TAGS | {"TO"} and not maybe_participle
        embedded |= word.lower in _EMBEDDING or (word.tag == "PRP" and index > 0)
        if not is_adverb(word):
            before = word
        if word.text.istitle():
            _repair_capital(word, words[index - 1] if index else None, after)
        elif word.text in GIVEN_NAMES and _stands_as_name(words, index):
            word.text, word.tag, word.lemma = word.text.title(), "NNP", word.lower


def _stands_as_name(words: Words, index: int) -> bool:
    """Whether a given name without its capital is one, as "mark" is in "if mark leaves"."""
    is_subject = get_tag(words, index + 1) in FINITE_TAGS and get_tag(words, index - 1) in ("", ",", "CC", "IN")
    return get_lower(words, index - 1) not in ARTICLES and (is_subject or not is_in_dictionary(words[index].text))


def _repair_titles(words: Words) -> None:
    """The small words of a title are part of a name: "Show Your Love", "Inside Out"."""
    if sum(word.text.islower() for word in words) < 2:
        return
    for before, word in pairwise(words):
        small = word.lower in DETERMINERS or word.lower in PREPOSITIONS or word.lower in get_word_class("particles")
        if small and word.text.istitle() and before.text.istitle() and len(word.text) > 1 and before.tag != "IN":
            before.tag, word.tag = "NNP", "NNP"
            word.lower = word.text  # so that it matches no word class


def _contracts_verb(word: Word, before: Word) -> bool:
    return before.lower != "one" and (word.tag == "VBZ" or before.tag in ("PRP", "EX", "WP", "DT"))


def _get_closed_class_tag(word: Word, before: Word | None, after: Word | None) -> str | None:
    lower, previous = word.lower, before.lower if before else ""
    if lower in WORDS["auxiliary_tags"]:
        return str(WORDS["auxiliary_tags"][lower])
    if lower in MODALS:
        named = word.text.istitle() and (word.index > 0 or (after is not None and _is_inflected_verb(after)))
        if named or previous in _BEFORE_NOUN or previous in PREPOSITIONS:
            return "NNP" if is_capitalised(word) else "NN"
        return None if word.tag.startswith("NNP") else "MD"
    if lower == "that" and word.tag == "DT" and before and after and after.lower in _AFTER_CONJUNCTION_THAT:
        return "IN"
    if lower in get_word_class("present_if_transitive") and word.tag == "VBD" and after and after.tag.startswith("NN"):
        return "VBP"
    if lower == "need" and after and after.lower == "not":
        return "MD"
    if lower in ADVERBS and previous in ARTICLES and (after is None or after.tag in FINITE_TAGS | {".", ",", "IN"}):
        return "NN"  # "the well"
    return "CC" if lower in CONJUNCTIONS else None


def _get_initial_tag(word: Word, after: Word | None) -> str | None:
    if word.tag == "VBD" and is_participle(word.lower) and word.lower != "had":
        return "VBN"
    before_verb = word.tag[:2] in ("RB", "UH", "FW") and after is not None and after.tag in FINITE_TAGS
    is_name = (
        (before_verb or word.tag.startswith("VB")) and not is_in_dictionary(word.lower) and word.lower not in ADVERBS
    )
    return "NNP" if is_name else None


def _get_contextual_tag(word: Word, before: Word, after: Word | None, verb_seen: bool, embedded: bool) -> str | None:
    """The tag that the word before demands."""
    adjacent = before.index + 1 == word.index
    if word.tag in FINITE_TAGS | {"VB"} and before.lower in _BEFORE_NOUN and adjacent:
        return {"VBD": "VBN", "VBZ": "NNS"}.get(word.tag, "NN")
    helps = before.index > 0 and (before.tag == "MD" or (before.lemma == "do" and not adjacent))
    if helps and is_base_verb(word.lower):
        return None if is_adverb(word) else "VB"
    if word.tag == "VBD" and before.lemma in ("be", "have") and is_participle(word.lower):
        return "VBN"
    if word.tag == "VBP" and before.lower == "to":
        return "VB"
    if word.tag == "VBZ":
        return "NNS" if _is_plural_noun(word, before, after, embedded) else None
    if word.tag in FINITE_TAGS or is_adverb(word) or before.lemma in AUXILIARIES:
        return None
    return get_finite_tag(word) if _is_verb(word, before, after, verb_seen) else None


def _is_plural_noun(word: Word, before: Word, after: Word | None, embedded: bool) -> bool:
    """ "100 pounds", "trains apprentices"."""
    if before.tag == "CD":
        is_counted = before.text.isalpha() and before.lower != "one" and can_be(word.lower, "NOUN")
        return (
            is_counted and after is not None and is_base_verb(after.lower) and after.lower not in PREPOSITIONS
        ) or get_noun_lemma(word.lower) in get_word_class("measures")
    full_verbs = before.tag == "VBZ" and AUXILIARIES.isdisjoint((before.lemma, get_verb_lemma(word.lower)))
    return full_verbs and not embedded and can_be(word.lower, "NOUN")


def _is_verb(word: Word, before: Word, after: Word | None, verb_seen: bool) -> bool:
    """Whether a word that the tagger took for a noun stands where only a finite verb can."""
    if before.lower in _NEEDS_VERB and word.tag != "VB" and (before.lower != "i" or before.tag == "PRP"):
        return word.tag.startswith("NN") or word.lower == "like"
    has_object = after is not None and after.lower in _OPENS_OBJECT
    if word.tag in ("NN", "VB") and is_base_verb(word.lower):  # "games made in 2010 support the console"
        rate = before.tag == "CD" and after is not None and after.lower in ("a", "an")
        return has_object and before.tag in ("CD", "NNP", "NNS") and not (verb_seen or rate or word.lower in TIMES)
    if word.tag not in ("NNS", "NN") or get_finite_tag(word) != "VBZ":
        return False
    if is_indefinite(before.lower) or (before.lower in ("that", "which") and after is not None and after.tag == "VBZ"):
        return True
    may_be_subject = is_nominal(before) or before.tag == "CC" or before.lower == "that"
    never_noun = not can_be(get_verb_lemma(word.lower), "NOUN")
    return may_be_subject and (never_noun or (has_object and before.tag not in ("NNS", "CD")))


def _repair_agreement(words: Words) -> None:
    """A plural noun cannot head a phrase that "a" or "every" opens, so in "every clerk signs" it is the verb."""
    for index in range(1, len(words)):
        word = words[index]
        if word.tag != "NNS" or get_finite_tag(word) != "VBZ" or not _ends_singular_subject(words, index):
            continue
        retag(word, "VBZ")
        for after in words[index + 1 : index + 2]:
            if after.tag == "VBP" and can_be(after.lower, "NOUN") and after.lemma not in AUXILIARIES:
                retag(after, "NN")


def _ends_singular_subject(words: Words, end: int) -> bool:
    start = end - 1
    if words[start].lower in GIVEN_NAMES and is_capitalised(words[start]):
        return start == 0 or words[start - 1].lower in ("if", "unless", "when", "then", "because")
    if words[start].tag != "NN":
        return False
    while start and words[start].tag in ("NN", "JJ", "NNP"):
        start -= 1
    following = [word.tag for word in words[end + 1 : end + 3]]
    is_object = start > 0 and words[start - 1].tag[:2] in ("VB", "IN")
    compound = following[:1] == ["NN"] and (is_object or following[1:] in (["VBZ"], ["MD"]))  # "a car sales manager"
    amount = words[start + 1].lower in get_word_class("times") or words[start + 1].lower in WORDS["multipliers"]
    return words[start].lower in get_word_class("singular_determiners") and not (compound or amount or is_object)


def _repair_capital(word: Word, before: Word | None, after: Word | None) -> None:
    """Keep a capital only where it marks a name. The label "A" is kept apart from the article by its `lower`."""
    opens = before is None or before.text in ":•\"'("
    if word.text == "A" and (not opens or after is None or after.lower in _AFTER_LABEL):
        word.lower, word.lemma, word.tag = "A", "A", "NNP"
        return
    maybe_name = word.tag.startswith(("NN", "JJ", "VB", "FW", "UH")) and not is_in_dictionary(word.lower)
    if opens and word.text != "I" and not word.tag.startswith("NNP") and not maybe_name:
        word.text = word.lower


def _is_inflected_verb(word: Word) -> bool:
    """Whether the word shows a "Will" or "May" before it to be a name."""
    inflected = (get_finite_tag(word) in ("VBZ", "VBD") and word.tag != "NNS") or word.lower in MODALS
    return inflected or word.lower in WORDS["auxiliary_tags"]
