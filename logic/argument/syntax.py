"""Queries on runs of parsed words, and their rendering as text. A run is a contiguous part of one sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from logicqa.logic.argument.patterns import get_pattern, has_phrase, join_words
from logicqa.logic.english.morphology import inflect
from logicqa.logic.formula import Span
from logicqa.logic.proof import get_stem
from logicqa.logic.reading import Word

type Words = Sequence[Word]

FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})
SUBJECT_LABELS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
_EMBEDDED_LABELS = frozenset({"relcl", "acl", "csubj", "csubjpass", "pcomp", "xcomp"})
_CONTENT_TAGS = ("NN", "VB", "JJ", "RB", "CD")
_QUOTATION_MARKS = ('"', "'")


@dataclass(frozen=True, slots=True)
class Clause:
    """A run cut before its subject and after it. `fronted` is what precedes the subject."""

    fronted: Words
    subject: Words
    predicate: Words
    head: Word  # of the subject
    verb: Word  # the main verb

    @property
    def finite_verb(self) -> Word:
        """The first auxiliary, or else the main verb."""
        verbs = (w for w in self.predicate if w is self.verb or (w.head == self.verb.index and w.dep.startswith("aux")))
        return next(verbs)


def get_span(words: Words) -> Span:
    return words[0].start, words[-1].end


def is_punctuation(word: Word) -> bool:
    return not any(character.isalnum() or character in "%$£€" for character in word.text)


def strip_punctuation(words: Words) -> Words:
    """The run without punctuation at its ends, but for a quotation mark or bracket that pairs with one inside."""
    indices = [index for index, word in enumerate(words) if not is_punctuation(word)]
    if not indices:
        return ()
    start, end = indices[0], indices[-1] + 1
    inner = [word.text for word in words[start:end]]
    before, after = [word.text for word in words[:start][-1:]], [word.text for word in words[end : end + 1]]
    if inner.count("(") > inner.count(")") and after == [")"]:
        end += 1
    for mark in _QUOTATION_MARKS:
        if inner.count(mark) % 2:
            start, end = (start, end + 1) if after == [mark] else (start - (before == [mark]), end)
    return words[start:end]


def render_words(words: Iterable[Word]) -> str:
    """The words as running text, with typing faults mended and contractions expanded."""
    text, previous = "", None
    for word in words:
        adjacent = previous is not None and previous.end == word.start
        attaches = word.text in ",.;:!?)%" or word.tag == "POS"
        if previous is not None and not attaches and (not adjacent or (text[-1].isalnum() and word.text[0].isalnum())):
            text += " "
        text, previous = text + word.text, word
    return text.replace("can not ", "cannot ")


def render_embedded(words: Words) -> str:
    """`render_words` for use inside a sentence: a first word that is no name is in lower case."""
    text = render_words(words)
    keeps_capital = not words or words[0].tag.startswith("NNP") or text[1:2].isupper() or words[0].text == "I"
    return text if keeps_capital else text[:1].lower() + text[1:]


def is_content_word(word: Word) -> bool:
    function_words = get_pattern("grammar", "function_words")
    return word.tag.startswith(_CONTENT_TAGS) and not (is_punctuation(word) or function_words.fullmatch(word.lemma))


def collect_stems(words: Iterable[Word]) -> frozenset[str]:
    """The stems of the content words, so that "approve" and "approval" are one term."""
    return frozenset(get_stem(part) for word in words if is_content_word(word) for part in word.lemma.split("-"))


def get_subtree(words: Words, head: Word) -> Words:
    """The run from the first to the last word of `words` that `head` dominates."""
    members, frontier = {head.index}, {head.index}
    while frontier := {word.index for word in words if word.head in frontier} - members:
        members |= frontier
    indices = [index for index, word in enumerate(words) if word.index in members]
    return words[indices[0] : indices[-1] + 1]


def has_finite_verb(words: Words) -> bool:
    return any(word.tag in FINITE_TAGS for word in words)


def find_subjects(words: Words) -> list[tuple[Word, Word]]:
    """The (subject head, verb) pairs of the run's own clauses, outermost first: no relative or `if` clause counts."""
    by_index = {word.index: word for word in words}

    def get_depth(verb: Word) -> int | None:
        path = [verb]
        while (parent := by_index.get(path[-1].head)) and parent not in path:
            path.append(parent)
        embedded = any(word.dep in _EMBEDDED_LABELS for word in path[:-1])
        conjunctions = [w for w in words if w.dep in ("mark", "advmod") and by_index.get(w.head) in path]
        return None if embedded or has_phrase("inside", "conditional", join_words(conjunctions)) else len(path)

    subjects = (word for word in words if word.dep in SUBJECT_LABELS and word.tag not in ("WDT", "WP"))
    pairs = [(subject, by_index[subject.head]) for subject in subjects if subject.head in by_index]
    depths = [(depth, index) for index, (_, verb) in enumerate(pairs) if (depth := get_depth(verb))]
    return [pairs[index] for _, index in sorted(depths)]


def parse_clause(words: Words) -> Clause | None:
    """The subject and predicate of the run's main clause, or None if the parse shows no subject before a verb."""
    for head, verb in find_subjects(words)[:1]:
        subject = get_subtree(words, head)
        start, end = words.index(subject[0]), words.index(subject[-1]) + 1
        predicate = strip_punctuation(words[end:])
        if verb in predicate and (subject := strip_punctuation(subject)):
            return Clause(strip_punctuation(words[:start]), subject, predicate, head, verb)
    return None


def remove_parentheticals(words: Words) -> Words:
    """The words without ", however," and the like."""
    text = join_words(words)
    removed: set[int] = set()
    for match in get_pattern("rejection", "parenthetical").finditer(text):
        start = text.count(" ", 0, match.start())
        removed.update(range(start, start + match[0].count(" ") + 1))
    return [word for index, word in enumerate(words) if index not in removed]


def negate_predicate(clause: Clause) -> str:
    """The predicate with "not" added or removed."""
    finite = clause.finite_verb
    index = clause.predicate.index(finite)
    before, after = clause.predicate[:index], clause.predicate[index + 1 :]
    if after and after[0].lower == "not":
        if (
            finite.lemma == "do"
            and finite.tag in FINITE_TAGS - {"MD"}
            and finite is not clause.verb
            and after[1:2] == [clause.verb]
        ):
            verb, after = inflect(clause.verb.lemma, finite.tag), after[2:]
        else:
            verb, after = finite.lower, after[1:]
    elif finite is not clause.verb or finite.lemma == "be" or finite.tag == "MD":
        verb = "cannot" if finite.lower == "can" else f"{finite.lower} not"
    else:
        verb = f"{inflect('do', finite.tag if finite.tag in FINITE_TAGS else 'VBP')} not {finite.lemma}"
    return " ".join(filter(None, (render_words(before), verb, render_words(after))))


def negate_words(words: Words) -> str:
    """A clause that denies the run."""
    words = list(words)
    clause = parse_clause(words)
    if clause is None or clause.fronted or has_phrase("grammar", "quantifiers", join_words(words)):
        return f"it is not the case that {render_embedded(words)}"
    return f"{render_embedded(clause.subject)} {negate_predicate(clause)}"
