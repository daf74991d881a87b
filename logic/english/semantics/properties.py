"""What the adjectives and nouns of a noun group say of a thing. A word holds by itself only with a licence."""

from collections.abc import Sequence

from logicqa.grammars import load_lexicon
from logicqa.logic.english.morphology import (
    can_be,
    get_noun_lemma,
    get_verb_lemma,
    is_adjective,
    is_adverb,
    is_agent_noun,
    is_capitalised,
    is_in_dictionary,
    is_passive_participle,
)
from logicqa.logic.english.semantics.scope import PEOPLE
from logicqa.logic.english.syntax.quantities import find_measure_end, parse_measure
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    WORDS,
    UnreadableError,
    get_word_class,
    has_any,
    join_words,
)
from logicqa.logic.formula import EQUALS, Atom, Formula, Not, Or, Proposition, Span, Term, Wording
from logicqa.logic.reading import Word

_AFFIXAL: dict[str, str] = {
    word: base
    for word, base in (load_lexicon("negation")["affixal"] | WORDS["opposites"]).items()
    if word not in WORDS["contraries"]
}
_MAX_SUFFIX_LENGTH = 2  # a steel fire door is a door and a fire door


def make_predication(meaning: Formula, term: Term, text: str, span: Span, more: Wording = ()) -> Proposition:
    """The proposition worded "`term` is `text`"."""
    return Proposition(meaning, span, (term, f"is {text}", *more), (term, f"is not {text}", *more))


def make_equality(left: Term, right: Term) -> Atom:
    return Atom(EQUALS, (("object", right), ("subject", left)))


def make_unary(predicate: str, term: Term) -> Atom:
    return Atom(predicate, (("subject", term),))


def disjoin(items: Sequence[Formula]) -> Formula:
    if not items:
        raise UnreadableError("a list has no items")
    return items[0] if len(items) == 1 else Or(tuple(items))


def get_noun_key(core: Sequence[Word]) -> str:
    """The predicate of the noun that `core` is a kind of: "door" for "fire door", but "former judge"."""
    return _join_noun(core) if _is_privative(core) else get_noun_lemma(core[-1].lower)


def _join_noun(core: Sequence[Word]) -> str:
    return f"{join_words(core[:-1])} {get_noun_lemma(core[-1].lower)}".lstrip()


def _is_privative(core: Sequence[Word]) -> bool:
    if has_any(core[:-1], get_word_class("privative")):
        return True
    if _join_noun(core[-2:]).replace(" ", "-") in get_word_class("idiomatic_compounds"):
        return True
    if has_any(core[-2:-1], get_word_class("unqualified")) and is_agent_noun(get_noun_lemma(core[-1].lower)):
        return True
    if len(core) < 2 or get_noun_lemma(core[-1].lower) not in get_word_class("figurative_heads"):
        return False
    modifier = core[-2]
    if modifier.lower in get_word_class("materials"):
        return True
    is_literal = modifier.lower in get_word_class("literal_modifiers") or is_intersective(modifier)
    return not is_literal and not (is_adjective(modifier) and modifier.tag.startswith("JJ"))


def describe_core(core: Sequence[Word], term: Term, restrictive: bool) -> list[Formula]:
    """A red fire door is red, a door and a fire door. A former judge is only a former judge.

    A `restrictive` description selects things, and so also accepts an adjective that is stated by itself.
    """
    if len(core) > 1 and core[0].lower in ("non", "non-"):
        return [Not(make_unary(_join_noun(core[1:]), term))]
    if (end := find_measure_end(list(core), 0)) and end < len(core) and (age := parse_measure(list(core[:end]))):
        return [Atom("be", (("amount", age), ("subject", term))), *describe_core(core[end:], term, restrictive)]
    if _is_privative(core):
        return [make_unary(_join_noun(core), term)]
    head = get_noun_lemma(core[-1].lower)
    start = next((index for index, word in enumerate(core[:-1]) if not _is_attribute(word)), len(core) - 1)
    # A modifier whose arc leads to the next modifier forms a unit with it: a sea lion trainer is no lion trainer.
    indices = [index for index in range(len(core) - 1, start, -1) if not _modifies_next_modifier(core, index - 1)]
    suffixes = [_join_noun(core[index:]) for index in indices]
    is_word = core[-1].text[0].isalpha() and len(head) > 1
    nouns = [*suffixes[: _MAX_SUFFIX_LENGTH * is_word], _join_noun(core[start:])]
    attributes = [formula for formula, _ in describe_attributes(core[:start], term, head, restrictive)]
    return attributes + [make_property(noun, term) for noun in nouns]


def _modifies_next_modifier(core: Sequence[Word], index: int) -> bool:
    return index + 2 < len(core) and core[index].head == core[index + 1].index


def get_positive_base(lower: str) -> str | None:
    """The word that `lower` negates: "valid" for "invalid"."""
    if lower.startswith("un") and lower.endswith("ed") and not can_be(lower, "VERB") and can_be(lower[2:], "VERB"):
        return lower[2:]
    return _AFFIXAL.get(lower) or (lower[4:] if lower.startswith("non-") and " " not in lower else None)


def make_property(lower: str, term: Term, verbal: bool = False) -> Formula:
    if base := get_positive_base(lower):
        return Not(make_property(base, term, verbal=True))
    if verbal and is_passive_participle(lower):
        return Atom(get_verb_lemma(lower), (("object", term),))
    return make_unary(lower, term)


def _is_attribute(word: Word) -> bool:
    if is_capitalised(word) and word.index and not word.tag.startswith("JJ"):
        return _is_demonym(word)
    describes = is_adjective(word) or is_adverb(word) or is_passive_participle(word.lower) or word.lower in _AFFIXAL
    return describes or word.lower == "," or word.lower in CONJUNCTIONS or word.lower in get_word_class("degree")


def _is_demonym(word: Word) -> bool:
    return is_capitalised(word) and word.lower.endswith(("an", "ese", "ish", "ch")) and word.tag in ("JJ", "NNP")


def is_intersective(word: Word) -> bool:
    """Whether a thing that is "`word` N" is also plainly `word`."""
    lower = word.lower
    if lower in get_word_class("intersective") or lower in get_word_class("colours") or get_positive_base(lower):
        return True
    if lower in get_word_class("relative"):
        return False
    has_suffix = lower.endswith(tuple(get_word_class("intersective_endings")))
    return has_suffix or is_passive_participle(lower) or _is_demonym(word) or not is_in_dictionary(lower)


def describe_attributes(words: Sequence[Word], term: Term, noun: str, restrictive: bool) -> list[tuple[Formula, str]]:
    """Each adjective before `noun`, with its text. `noun` is "" for "thing" or "person"."""
    attributes: list[tuple[Formula, str]] = []
    degree: list[str] = []
    for word in words:
        if word.lower in (",", "and", "or", "but"):
            continue
        if word is not words[-1] and (is_adverb(word) or word.lower in get_word_class("degree")):
            degree.append(word.lower)
            continue
        alone = make_property(word.lower, term, verbal=True)
        if degree:
            intensifiers = frozenset(degree) & get_word_class("intensifiers")
            is_participle = is_passive_participle(word.lower)
            predicate, role = (get_verb_lemma(word.lower), "object") if is_participle else (word.lower, "subject")
            alone = Atom(predicate, ((role, term),), tuple(sorted(degree)), detachable=intensifiers)
        formula = alone
        if noun and (not is_intersective(word) or (_is_demonym(word) and noun in get_word_class("language_nouns"))):
            intensifiers = frozenset(degree) & get_word_class("intensifiers")
            formula = Atom(f"{word.lower} {noun}", (("subject", term),), tuple(sorted(degree)), detachable=intensifiers)
            formula = Or((formula, alone)) if restrictive else formula
        attributes.append((formula, " ".join([*degree, word.text])))
        degree = []
    if has_any(words, ("or",)):
        return [(disjoin([formula for formula, _ in attributes]), join_words(words))]
    return attributes


def get_pronoun_kinds(noun: str) -> frozenset[str]:
    """The kinds of singular pronoun that can refer to a `noun`."""
    for gender in PEOPLE:
        if noun in get_word_class(gender):
            return frozenset({gender})
    if noun in get_word_class("humans") or (noun in get_word_class("light_people") and noun not in ("one", "those")):
        return PEOPLE
    if noun in get_word_class("organisations"):
        return frozenset({"thing", "plural"})
    return PEOPLE | {"thing"} if is_agent_noun(noun) else frozenset({"thing"})
