"""Shortens a clause by its asides, its trailing adjuncts and the phrases that the text has given before."""

from dataclasses import replace

from logicqa.logic.argument.patterns import get_pattern, has_phrase, join_words, select_words
from logicqa.logic.argument.syntax import Words, collect_stems, get_subtree, is_punctuation, strip_punctuation
from logicqa.logic.reading import Word

_ADJUNCT_LABELS = frozenset({"advcl", "relcl", "acl", "appos", "prep", "npadvmod", "cc"})
_PREFERRED_WORD_COUNT = 18
_MIN_ABBREVIATED_WORDS = 4
_MIN_GIVEN_SHARE = 0.7


def count_words(words: Words) -> int:
    return sum(not is_punctuation(word) and word.tag != "POS" for word in words)


def remove_asides(words: Words) -> Words:
    """The words without connectives, brackets, and phrases that commas set off: none of these restricts the clause."""
    removed: set[Word] = set()
    for match in get_pattern("abduction", "asides").finditer(join_words(words)):
        removed.update(select_words(words, match))
    for word in words:
        is_aside = word.dep in ("appos", "relcl") and word not in removed
        if is_aside and (subtree := strip_punctuation(get_subtree(words, word))):
            start, end = words.index(subtree[0]), words.index(subtree[-1]) + 1
            if start and words[start - 1].text == "," and (end == len(words) or words[end].text == ","):
                removed.update(words[start - 1 : end + 1])
    return strip_punctuation([word for word in words if word not in removed]) or words


def abbreviate_given_phrases(words: Words, given_stems: frozenset[str]) -> Words:
    """The words with "that N" or "such Ns" for each long noun phrase that repeats `given_stems`."""
    for head in list(words):
        if head not in words or head.tag not in ("NN", "NNS") or head.dep not in ("nsubj", "nsubjpass", "dobj", "pobj"):
            continue
        phrase = get_subtree(words, head)
        stems = collect_stems(phrase)
        is_plain = not has_phrase("abduction", "scope_words", join_words(phrase)) and phrase[0] is not head
        if (
            is_plain
            and len(phrase) >= _MIN_ABBREVIATED_WORDS
            and len(stems & given_stems) >= _MIN_GIVEN_SHARE * len(stems)
        ):
            text = "such" if head.tag == "NNS" else "that"
            determiner = replace(phrase[0], text=text, lower=text, lemma=text, tag="DT", dep="det", head=head.index)
            start = words.index(phrase[0])
            words = [*words[:start], determiner, head, *words[start + len(phrase) :]]
    return words


def truncate_adjuncts(words: Words, last_needed: Word, max_word_count: int) -> Words | None:
    """A prefix through `last_needed` that ends before an adjunct and fits, or None.

    A phrase in the scope of a negation or a condition is never cut, since the shorter clause would say more.
    """
    ends = {len(words)}
    for word in words:
        if word.dep in _ADJUNCT_LABELS and not has_phrase("abduction", "complement_words", word.lower):
            start = words.index(get_subtree(words, word)[0])
            if words[start].index > last_needed.index and _can_cut(words, start, last_needed):
                ends.add(start)
    prefixes = [strip_punctuation(words[:end]) for end in sorted(ends, reverse=True)]
    fitting = [prefix for prefix in prefixes if 0 < count_words(prefix) <= max_word_count]
    preferred = (prefix for prefix in fitting if count_words(prefix) <= _PREFERRED_WORD_COUNT)
    return next(preferred, fitting[-1] if fitting else None)


def _can_cut(words: Words, index: int, last_needed: Word) -> bool:
    removed = {word.index for word in words[index:]}
    if any(word.head in removed and not is_punctuation(word) and word is not last_needed for word in words[:index]):
        return False  # a word would lose its head, as a subject its verb
    if has_phrase("abduction", "restricting_adjuncts", join_words(words[index:])):
        return False
    if "," in (words[index].text, words[index - 1].text):
        return True
    kept = join_words(words[:index])
    is_in_scope = has_phrase("classes", "negation", kept) or any(
        has_phrase("abduction", name, kept) for name in ("restricting_adjuncts", "focus_words")
    )
    return not is_in_scope and words[index - 1].tag.startswith(("NN", "PRP"))
