"""The words of a proposition and of its opposite, in grammatical English."""

from collections.abc import Sequence
from dataclasses import replace

from logicqa.logic.english.morphology import get_noun_lemma, inflect, is_adverb, is_plural, make_implicit_word
from logicqa.logic.english.semantics.scope import Referents
from logicqa.logic.english.syntax.verbs import is_auxiliary, skip_adverbs
from logicqa.logic.english.vocabulary import FINITE_TAGS, NEGATORS, WORDS, Words, find_word, get_lower, has_any
from logicqa.logic.formula import Formula, Proposition, Span, Term, Variable, Wording, walk
from logicqa.logic.reading import Word

NOT_THE_CASE = "it is not the case that"
_GLUED_LEFT = frozenset({",", ".", ";", ":", "'s", "%", ")", "?", "!", "/"})
_GLUED_RIGHT = ("$", "£", "€", "(", "/", "#")
_DO = {"VBZ": "does", "VBP": "do", "VBD": "did"}


def render_words(words: Sequence[Word]) -> str:
    pieces = [""]
    for previous, word in zip([None, *words], words, strict=False):
        last = pieces[-1]
        glued = not last or word.lower in _GLUED_LEFT or last in _GLUED_RIGHT or (word.lower == "not" and last == "can")
        if previous and previous.start < previous.end == word.start < word.end:  # they touch in the source
            glued |= not (previous.text[-1].isalpha() and word.text[0].isalpha())
        pieces += [word.text] if glued else [" ", word.text]
    return "".join(pieces)


def make_wording(words: Sequence[Word], referents: Referents) -> Wording:
    """The words as text, with terms in the place of the pronouns that were resolved."""
    pieces: list[str | Term] = []
    run: Words = []
    skip_to = -1
    for word in words:
        if word.start in referents.resolved and word.end > word.start:
            skip_to, term = referents.resolved[word.start]
            pieces += [render_words(run), term]
            run = []
        elif word.end > skip_to or word.end == word.start:
            run += [word] if word.text[0] != "<" or len(word.text) == 1 else []
    return tuple(piece for piece in (*pieces, render_words(run)) if piece)


def add_article(noun: str) -> str:
    vowel = noun[:1].lower() in "aeiou" and not noun.lower().startswith(("uni", "use", "eu", "one"))
    return f"{'an' if vowel else 'a'} {noun}"


def singularize_noun(word: Word) -> Word:
    lemma = "person" if word.lower == "people" else get_noun_lemma(word.lower)
    return replace(word, text=lemma.capitalize() if word.text.istitle() and word.index else lemma)


def singularize_predicate(words: Words) -> Words:
    """A predicate as said of one thing: "are early risers" as "is an early riser"."""
    result = list(words)
    verb = skip_adverbs(words, 0)
    if verb == len(words):
        return result
    word = words[verb]
    if word.lower in WORDS["singular_verbs"]:
        result[verb] = replace(
            word, text=WORDS["singular_verbs"][word.lower], tag="VBD" if word.tag == "VBD" else "VBZ"
        )
    elif word.tag == "VBP":
        result[verb] = replace(word, text=inflect(word.lemma, "VBZ"), tag="VBZ")
    start = head = skip_adverbs(words, verb + 1)
    while head < len(words) and words[head].tag in ("JJ", "NN", "NNP") and not is_plural(words[head]):
        head += 1
    if word.lower in ("are", "were") and head < len(words) and is_plural(words[head]) and words[head].tag[:2] == "NN":
        result[head] = singularize_noun(words[head])
        result.insert(start, make_implicit_word(add_article(result[start].text).split()[0], "DT", word))
    return result


def negate_predicate(words: Words) -> Words | None:
    """The predicate that denies this one, or None where only "it is not the case that" will do."""
    verb = skip_adverbs(words, 0)
    lowers = [word.lower for word in words]
    if lowers[:2] == ["no", "longer"] or lowers[:1] == ["never"]:
        return words[2 if lowers[0] == "no" else 1 :]
    if verb == len(words) or words[verb].tag not in FINITE_TAGS:
        return None
    word, after = words[verb], lowers[verb + 1 : verb + 3]
    negation = 2 if after == ["no", "longer"] else 1 if after[:1] in (["not"], ["never"]) else 0
    rest = [replace(w, text="some") if w.lower == "any" and negation else w for w in words[verb + 1 + negation :]]
    if modal := WORDS["opposite_modals"].get(word.lower + " not" * bool(negation)):
        return [*words[:verb], replace(word, text=modal), *rest]
    if word.lower == "might":
        return None
    if negation:
        if word.lemma == "do" and rest and not is_adverb(rest[0]):
            return [*words[:verb], replace(rest[0], text=inflect(rest[0].lemma, word.tag)), *rest[1:]]
        return [*words[:verb], word, *rest]
    if (no := find_word(rest, ("no", "nothing", "nobody"))) is not None:
        positive = {"no": "some", "nothing": "something", "nobody": "somebody"}[rest[no].lower]
        return [*words[:verb], word, *rest[:no], replace(rest[no], text=positive), *rest[no + 1 :]]
    rest = [
        replace(w, text="any") if w.lower == "some" else w for w in rest if w.lower not in ("also", "already", "still")
    ]
    helped = rest[skip_adverbs(rest, 0) :][:1]
    if is_auxiliary(word) and (
        word.lemma not in ("have", "do") or not rest or (helped and helped[0].tag in ("VBN", "VB"))
    ):
        return [*words[:verb], word, make_implicit_word("not", "RB", word), *rest]
    before = [w for w in words[:verb] if w.lower not in ("also", "already", "still")]
    return [make_implicit_word(_DO[word.tag] + " not", "RB", word), *before, replace(word, text=word.lemma), *rest]


def negate_quantified(quantifier: str, subject: Words, predicate: Words) -> Words | None:
    """The words of the opposite clause, or None where only "it is not the case that" will do."""
    first = subject[0]
    if quantifier == "all" and first.lower.startswith(("all", "every")):
        return [make_implicit_word("not", "RB", first), *subject, *predicate]
    if quantifier == "not_all":
        return subject[1:] + predicate
    if quantifier == "bare":
        return subject + denial if (denial := negate_predicate(predicate)) else None
    determiner = WORDS["opposite_determiners"].get(first.lower) if quantifier in ("no", "some", "indefinite") else None
    if determiner and get_lower(subject, 1) not in ("of", "") and not has_any(predicate, NEGATORS):
        return [replace(first, text=determiner), *subject[1:], *predicate]
    return None


def as_pronoun(term: Term) -> Term:
    return replace(term, text="that person" if term.personal else "it") if isinstance(term, Variable) else term


def get_formula_span(formula: Formula) -> Span:
    spans = [part.span for part in walk(formula) if isinstance(part, Proposition)]
    return min(start for start, _ in spans), max(end for _, end in spans)
