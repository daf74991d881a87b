"""Operations on phrases: sequences of tagged words that may come from several places in a document."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from logicqa.logic.english.morphology import can_be, get_noun_lemma
from logicqa.logic.english.vocabulary import Phrases
from logicqa.logic.formula import Span
from logicqa.logic.proof.evidence import get_term
from logicqa.logic.question.lexicon import COORDINATORS, DETERMINERS, PREPOSITIONS, RELATIVIZERS, get_class
from logicqa.logic.reading import Word

type Phrase = tuple[Word, ...]
type Terms = frozenset[str]

LIST_MARKER = "<list>"  # the `lower` of the word that stands for the items of a list
DASHES = frozenset({"-", "--", "—"})
_SEPARATORS = frozenset(",;:.!?•") | DASHES
_NO_SPACE_BEFORE = frozenset({*",;:.!?)]%", "'s"})
_NO_SPACE_AFTER = frozenset("([£$€")
_FUNCTION_WORDS = get_class("stop_words") | DETERMINERS | PREPOSITIONS | {LIST_MARKER}


def make_word(text: str, tag: str, lemma: str = "", offset: int = -1) -> Word:
    """A word that has no characters in the document."""
    lower = text.lower()
    return Word(
        text=text, lower=lower, lemma=lemma or lower, tag=tag, dep="", head=0, index=0, start=offset, end=offset
    )


def respell(word: Word, text: str, tag: str = "") -> Word:
    return replace(word, text=text, lower=text.lower(), tag=tag or word.tag)


def join_phrase(words: Sequence[Word]) -> str:
    parts: list[str] = []
    is_quoted = False
    for index, word in enumerate(words):
        previous = words[index - 1]
        is_adjacent = previous.end == word.start >= 0 and not (previous.text[-1].isalpha() and word.text[0].isalpha())
        is_quote_edge = is_quoted and '"' in (previous.text, word.text)
        is_attached = word.text in _NO_SPACE_BEFORE or previous.text in _NO_SPACE_AFTER
        is_cannot = (previous.lower, word.lower) == ("can", "not")
        if index and not (is_adjacent or is_quote_edge or is_attached or is_cannot):
            parts.append(" ")
        parts.append(word.text)
        is_quoted ^= word.text == '"'
    return "".join(parts)


def get_span(words: Iterable[Word]) -> Span | None:
    written = [word for word in words if word.end > word.start]
    return (min(word.start for word in written), max(word.end for word in written)) if written else None


def get_lower(words: Sequence[Word], index: int) -> str:
    """The word at `index` in lower case, or "" if `index` is out of range."""
    return words[index].lower if 0 <= index < len(words) else ""


def trim_phrase(words: Phrase) -> Phrase:
    """Removes punctuation and coordinators from both ends."""
    start, end = 0, len(words)
    while start < end and (words[start].lower in _SEPARATORS or words[start].lower in COORDINATORS):
        start += 1
    while start < end and (words[end - 1].lower in _SEPARATORS or words[end - 1].lower in COORDINATORS):
        end -= 1
    return words[start:end]


def iter_top_level(words: Sequence[Word], start: int = 0) -> Iterator[int]:
    """The indices, from `start` on, of the words outside parentheses."""
    depth = 0
    for index, word in enumerate(words):
        if word.lower == "(":
            depth += 1
        elif word.lower == ")":
            depth = max(depth - 1, 0)
        elif not depth and index >= start:
            yield index


def find_index(words: Sequence[Word], predicate: Callable[[Word], bool], start: int = 0) -> int:
    """The index of the first word outside parentheses that satisfies `predicate`, or `len(words)`."""
    return next((index for index in iter_top_level(words, start) if predicate(words[index])), len(words))


def remove_parentheses(words: Phrase) -> Phrase:
    return tuple(words[index] for index in iter_top_level(words))


def remove_phrases(words: Phrase, table: Phrases) -> Phrase:
    while match := table.search(words):
        words = words[: match[0]] + words[match[1] :]
    return words


def split_phrase(words: Phrase, is_separator: Callable[[Word], bool]) -> list[Phrase]:
    """The non-empty parts between the separators that are outside parentheses."""
    cuts = [index for index in iter_top_level(words) if is_separator(words[index])]
    bounds = zip([-1, *cuts], [*cuts, len(words)], strict=True)
    return [words[start + 1 : end] for start, end in bounds if start + 1 < end]


def split_conjuncts(words: Phrase) -> list[Phrase]:
    return split_phrase(words, lambda word: word.lower in COORDINATORS or word.lower in (",", ";", "/"))


def has_list(words: Phrase) -> bool:
    return any(word.lower == LIST_MARKER for word in words)


def is_adverb(word: Word) -> bool:
    return word.tag.startswith("RB") and word.lower not in PREPOSITIONS


def is_noun(word: Word) -> bool:
    return word.tag.startswith("NN")


def get_terms(words: Iterable[Word]) -> Terms:
    """The stems of the content words."""
    content_words = (word for word in words if _is_content_word(word))
    lemmas = (word.lower if word.lower.isupper() else word.lemma.replace("non-", "non") for word in content_words)
    parts = (part for lemma in lemmas for part in lemma.split("-"))
    return frozenset(get_term(part) for part in parts if part and part not in _FUNCTION_WORDS)


def get_specific_terms(words: Iterable[Word]) -> Terms:
    """`get_terms` without the verbs of getting and giving, and without nouns such as "scheme" or "person"."""
    return get_terms(word for word in words if not _is_vague(word))


def _is_vague(word: Word) -> bool:
    if is_noun(word) or word.tag == "DT":
        return get_noun_lemma(word.lower) in get_class("generic_nouns") or get_noun_lemma(word.lower) in get_class(
            "generic_people"
        )
    return word.lemma in get_class("receiving_verbs") or word.lemma in get_class("giving_verbs")


def _is_content_word(word: Word) -> bool:
    is_function_word = word.lower in _FUNCTION_WORDS or (word.lower, word.tag) == ("own", "JJ")
    return word.lower[0].isalnum() and not is_function_word


@cache
def get_class_terms(*names: str) -> Terms:
    return frozenset(get_term(word) for name in names for word in get_class(name))


def find_modifier_start(words: Phrase) -> int:
    """The index at which the modifiers after the head of a noun phrase start, or `len(words)`."""
    has_noun = False
    for index in iter_top_level(words):
        word = words[index]
        is_participle = word.tag in ("VBN", "VBG", "VBD", "JJ") and not any(map(is_noun, words[index + 1 : index + 2]))
        is_link = word.lower in PREPOSITIONS or word.lower in RELATIVIZERS or word.tag == "PRP"
        if has_noun and (is_link or is_participle or word.lower == LIST_MARKER):
            return index
        has_noun = is_noun(word) or word.tag == "PRP" or word.lower in get_class("generic_people")
    return len(words)


def find_head(words: Phrase) -> Word | None:
    """The head of a noun phrase; of its last conjunct if it has several."""
    nominal = remove_parentheses(words[: find_modifier_start(words)])
    return next((word for word in reversed(nominal) if word.lower[0].isalnum()), None)


def is_plural(words: Phrase) -> bool:
    """Whether the noun phrase takes the verb form of "they"."""
    head = find_head(words)
    return head is not None and (head.tag in ("NNS", "NNPS") or head.lower in ("i", "you", "we", "they", "those"))


def is_party(head: Word) -> bool:
    """Whether the noun names people or organisations, one of which the asker could be."""
    lemma = get_noun_lemma(head.lower.rpartition("-")[2])
    if lemma in get_class("parties") or lemma in get_class("generic_people"):
        return True
    return is_noun(head) and lemma not in get_class("things") and lemma.endswith(tuple(get_class("party_endings")))


def names_party(words: Phrase) -> bool:
    """Whether the noun phrase describes a party. "Acme Company" is a name, and "the Company" is a description."""
    if not words or words[0].tag in ("VBG", "PRP") or (head := find_head(words)) is None:
        return False
    is_name = (
        words[0].tag == "NNP"
        and words[0] is not head
        and head.tag == "NNP"
        and not can_be(words[0].lower, "VERB")
        and not can_be(words[0].lower, "ADJ")
    )
    return is_party(head) and not is_name
