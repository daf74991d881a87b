"""Builds a condition tree from the words of a condition, by its coordinators and its lists."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from logicqa.logic.english.morphology import get_noun_lemma, is_participle
from logicqa.logic.question.clauses import (
    BE,
    FINITE_TAGS,
    IT,
    YOU,
    Clause,
    can_be_verb,
    make_clause,
    parse_clause,
    skip_adverbs,
    starts_clause,
    starts_with_verb,
)
from logicqa.logic.question.conditions import Leaf, Tree, map_leaves, negate, require_all, require_any, require_count
from logicqa.logic.question.lexicon import (
    CUES,
    DETERMINERS,
    EXAMPLES,
    MODALS,
    OPENERS,
    PREPOSITIONS,
    RELATIVIZERS,
    get_class,
)
from logicqa.logic.question.phrases import (
    DASHES,
    LIST_MARKER,
    Phrase,
    find_index,
    find_modifier_start,
    get_class_terms,
    get_lower,
    get_terms,
    has_list,
    is_noun,
    is_plural,
    iter_top_level,
    join_phrase,
    make_word,
    names_party,
    respell,
    split_phrase,
    trim_phrase,
)
from logicqa.logic.reading import Word

_CONJUNCTIONS = ("and", "or", "but")


@dataclass(frozen=True, slots=True)
class ItemList:
    """The items under a lead-in. `minimum` is how many must hold, or None if the document leaves that unclear."""

    items: tuple[Phrase, ...]
    minimum: int | None
    is_negated: bool = False  # "none of the following"


class ConditionParser:
    """`lists` holds the list that each list marker stands for, by the offset of the marker."""

    def __init__(self, lists: Mapping[int, ItemList]) -> None:
        self._lists = lists

    def get_list(self, words: Phrase) -> tuple[int, ItemList]:
        """The index of the list marker in `words`, and its list."""
        index = next(index for index, word in enumerate(words) if word.lower == LIST_MARKER)
        return index, self._lists[words[index].start]

    def parse_condition(self, words: Phrase, subject: Phrase = YOU, prefers_any: bool | None = None) -> Tree:
        """`subject` is that of a condition that has none.

        `prefers_any` says whether an unclear list needs one item or all; with None the form of the items decides.
        """
        words = trim_phrase(words)
        if opener := OPENERS.match(words):
            words = trim_phrase(words[opener[0] :])
        while get_lower(words, 0) in ("either", "both", "if") or (
            get_lower(words, 0) == "that" and starts_clause(words, 1)
        ):
            words = trim_phrase(words[1:])
        words = _move_frame_to_end(trim_phrase(words[:-1]) if get_lower(words, len(words) - 1) == "then" else words)
        if not words:
            return True
        for index in iter_top_level(words, 1):
            if (cue := CUES.match(words, index)) and cue[1] == "UNLESS" and words[index].lower != "until":
                exception = self.parse_condition(words[cue[0] :], subject, True)
                return require_all([self.parse_condition(words[:index], subject, prefers_any), negate(exception)])
        if parts := _split_coordination(words, _separates_clauses):
            return _join_parts(parts, lambda part: self.parse_condition(part, subject, prefers_any))
        words = remove_comment(words)
        if parsed := parse_clause(words):
            return self.parse_predicate(*parsed, words, prefers_any)
        if has_list(words):
            before = words[: self.get_list(words)[0]]
            is_subject = (
                bool(before) and before[-1].tag in ("PRP", "NN", "NNS", "NNP") and before[0].lower not in PREPOSITIONS
            )
            return self._parse_list((), words, before if is_subject else subject, prefers_any, is_subject)
        return self._parse_fragment(words, subject, prefers_any)

    def parse_predicate(
        self, clause: Clause, is_positive: bool, source: Phrase, prefers_any: bool | None = None
    ) -> Tree:
        """Splits `clause` at its coordinated verbs, its list, or its coordinated complements."""
        if clause.verb.tag == "MD" and (modal := MODALS.match((clause.verb,))) and modal[1] in ("MUST", "SHOULD"):
            inner = make_clause(clause.subject, clause.rest)
            clause, is_positive = (inner[0], is_positive == inner[1]) if inner else (clause, is_positive)
        predicate = (clause.verb, *clause.rest)
        if parts := _split_coordination(predicate, lambda words, index: _separates_verbs(clause, words, index)):
            return self._parse_verbs(clause, is_positive, source, parts, prefers_any)
        if has_list(clause.words):
            tree = self._parse_list(clause.words, clause.words, clause.subject, prefers_any if is_positive else True)
        elif clause.verb.lemma == "be" and (parts := _split_coordination(clause.rest, _separates_complements)):
            tree = _join_parts(parts, lambda part: _parse_complement(clause, part))
        else:
            tree = Leaf(source, clause)
        return tree if is_positive else negate(tree)

    def parse_class(self, noun_phrase: Phrase) -> Tree:
        """The condition that the asker is one of `noun_phrase`."""
        noun_phrase = trim_phrase(noun_phrase)
        index = find_index(noun_phrase, lambda word: word.lower in ("who", "that", "whose") and word.tag != "DT", 1)
        nominal, relative = trim_phrase(noun_phrase[:index]), noun_phrase[index:]
        restriction: Tree = True
        if get_lower(relative, 0) == "whose":
            restriction = self.parse_condition((respell(relative[0], "your", "PRP$"), *relative[1:]))
        elif relative:
            restriction = self.parse_condition(
                relative[1:] if starts_clause(relative, 1) and relative[1].tag == "PRP" else (*YOU, *relative[1:])
            )
        classes = _split_coordination(
            nominal, lambda words, start: _starts_with_party(words[start:]) and _starts_with_party(words[:start])
        )
        return require_all(
            [require_any(map(self._parse_nominal, classes.conjuncts if classes else [nominal])), restriction]
        )

    def _parse_nominal(self, nominal: Phrase) -> Tree:
        """A generic noun such as "people" is no condition, but its modifiers are."""
        modifier_start = find_modifier_start(nominal)
        if get_terms(nominal[:modifier_start]) - get_class_terms("generic_people", "receiving_verbs"):
            return self.parse_predicate(Clause(YOU, BE, make_singular(nominal)).with_subject(YOU), True, nominal, True)
        modifiers = nominal[modifier_start:]
        return self.parse_condition(modifiers, YOU, True)

    def _parse_verbs(
        self, clause: Clause, is_positive: bool, source: Phrase, parts: Coordination, prefers_any: bool | None
    ) -> Tree:
        first, *others = parts.conjuncts
        # "do not A or B" negates both, but "do not A and B" is read as two predicates.
        shares_negation = not is_positive and parts.is_disjunction and not any(map(_starts_with_auxiliary, others))
        first_source = tuple(word for word in source if word.start <= first[-1].start)
        first_clause = replace(clause, rest=first[1:])
        trees = [self.parse_predicate(first_clause, is_positive or shares_negation, first_source, prefers_any)]
        for part in others:
            verb = part[skip_adverbs(part, 0)]
            continues_auxiliary = (
                clause.has_auxiliary
                and not _starts_with_auxiliary(part)
                and (clause.verb.tag == "MD" or (clause.verb.lemma == "have" and is_participle(verb.lower)))
            )
            parsed = (replace(clause, rest=part), True) if continues_auxiliary else make_clause(clause.subject, part)
            trees.append(self.parse_predicate(*parsed, part, prefers_any) if parsed else Leaf(part, None))
        tree = require_count(1 if parts.is_disjunction else len(trees), trees)
        return negate(tree) if shares_negation else tree

    def _parse_fragment(self, words: Phrase, subject: Phrase, prefers_any: bool | None) -> Tree:
        """A condition without a subject: "have a permit", "approved by us", "a garage"."""
        if starts_with_verb(words) and (parsed := make_clause(subject, words)):
            return self.parse_predicate(*parsed, words, prefers_any)
        start = skip_adverbs(words, 0)
        if start == len(words) or any(word.tag in FINITE_TAGS for word in words[: find_modifier_start(words)]):
            return Leaf(words, None)
        is_predicative = words[start].lower in PREPOSITIONS or (
            words[start].tag in ("VBN", "VBG", "VBD", "JJ") and not any(map(is_noun, words[start + 1 : start + 2]))
        )
        is_temporal = words[start].lower in get_class("time_limits")
        parsed = make_clause(subject if is_predicative and not is_temporal else IT, (BE, *words))
        return self.parse_predicate(*parsed, words, prefers_any) if parsed else Leaf(words, None)

    def _parse_list(
        self, stem: Phrase, words: Phrase, subject: Phrase, prefers_any: bool | None, has_subject: bool = False
    ) -> Tree:
        """`stem` is the clause in which each item takes the place of the marker, or () if the items stand alone.

        With `has_subject`, the lead-in ends in `subject`, so that each item starts with a verb.
        """
        index, item_list = self.get_list(words)
        before, after = (stem[:index], stem[index + 1 :]) if stem else ((), ())
        trees = []
        for item in item_list.items:
            is_clause = starts_clause(item) and item[0].tag in ("PRP", "PRP$", "EX", "DT")
            ends_in_auxiliary = bool(before) and before[-1].lemma in ("be", "have") and item[0].lemma in ("be", "have")
            if (
                (has_subject or ends_in_auxiliary)
                and not is_clause
                and (parsed := make_clause(subject, remove_comment(item)))
            ):
                tree = self.parse_predicate(*parsed, item, prefers_any)
            elif not before or (is_clause and item[0].tag != "DT"):
                tree = self.parse_condition(item, subject, prefers_any)
            else:
                is_class = (
                    [word.lemma for word in before] == ["you", "be"]
                    and item[0].tag in ("JJ", "NN", "NNS")
                    and is_plural(item)
                )
                completion = make_singular(remove_comment(item)) if is_class else remove_comment(item)
                tree = self.parse_condition((*before, *completion, *after), subject, prefers_any)
            trees.append(_restrict_sources(tree, item))
        if item_list.is_negated:
            return negate(require_count(1, trees))
        if item_list.minimum is not None:
            return require_count(item_list.minimum, trees)
        completes_phrase = len(before) > len(subject) and not starts_with_verb(item_list.items[0])
        is_any = completes_phrase or _are_alternatives(item_list.items) if prefers_any is None else prefers_any
        opening, quantity = join_phrase(item_list.items[0][:8]), "any one" if is_any else "all"
        assumption = f'the list that starts "{opening}" requires {quantity} of its items'
        return require_count(1 if is_any else len(trees), trees, assumption)


def make_singular(nominal: Phrase) -> Phrase:
    """ "All small businesses" becomes "a small business". A singular description or a defined name takes "the"."""
    modifier_start = find_modifier_start(nominal)
    words = [
        word for word in nominal[:modifier_start] if word.lower not in DETERMINERS | get_class("hedges") | {"only", '"'}
    ]
    index = next((index for index in reversed(list(iter_top_level(words))) if is_noun(words[index])), None)
    if index is None or any(word.lower in ("and", "or", ",") for word in words):
        return nominal if index is None else _make_each_singular(nominal, modifier_start)
    head = words[index]
    singular = "person" if head.lower == "people" else get_noun_lemma(head.lower)
    words[index] = (
        head if head.lower == singular else respell(head, singular.title() if head.text.istitle() else singular, "NN")
    )
    is_definite = (
        head.lower == singular
        and nominal[0].lower not in DETERMINERS - {"the"}
        and (nominal[0].lower == "the" or head.text.istitle())
    )
    takes_an = words[0].lower[0] in "aeio" or (words[0].lower.startswith("un") and not words[0].lower.startswith("uni"))
    return (make_word("the" if is_definite else "an" if takes_an else "a", "DT"), *words, *nominal[modifier_start:])


def _make_each_singular(nominal: Phrase, modifier_start: int) -> Phrase:
    """ "Businesses or charities" becomes "a business or a charity". Other coordinations stay as they are."""
    conjuncts = split_phrase(nominal[:modifier_start], lambda word: word.lower in ("and", "or"))
    if len(conjuncts) < 2 or not all(map(is_plural, conjuncts)):
        return nominal
    singulars = (make_singular(tuple(word for word in each if word.lower != ",")) for each in conjuncts)
    return (*(word for each in singulars for word in (make_word("or", "CC"), *each)), *nominal[modifier_start:])[1:]


@dataclass(frozen=True, slots=True)
class Coordination:
    conjuncts: list[Phrase]
    is_disjunction: bool


def _join_parts(parts: Coordination, parse_part: Callable[[Phrase], Tree]) -> Tree:
    return require_count(1 if parts.is_disjunction else len(parts.conjuncts), map(parse_part, parts.conjuncts))


def _split_coordination(words: Phrase, is_boundary: Callable[[Phrase, int], bool]) -> Coordination | None:
    """Splits at the separators for which `is_boundary(words, index after the separator)` holds.

    If "and" and "or" both occur, the one after a comma is the outer one. Without that clue the words are not split.
    """
    cuts: list[int] = []
    for index in iter_top_level(words, 1):
        is_separator = words[index].lower in (",", ";") or words[index].lower in _CONJUNCTIONS
        if is_separator and get_lower(words, index + 1) not in ("", *_CONJUNCTIONS):
            start = cuts[-1] + 1 if cuts else 0
            if trim_phrase(words[start:index]) and is_boundary(words[start:], index + 1 - start):
                cuts.append(index)
    conjunctions = [index for index in cuts if words[index].lower in _CONJUNCTIONS]
    if len({words[index].lower == "or" for index in conjunctions}) > 1:
        cuts = conjunctions = [index for index in conjunctions if words[index - 1].lower in (",", ";")]
    if len({words[index].lower == "or" for index in conjunctions}) != 1:
        return None
    cuts = [index for index in cuts if index <= conjunctions[-1]]
    bounds = zip([-1, *cuts], [*cuts, len(words)], strict=True)
    return Coordination([trim_phrase(words[start + 1 : end]) for start, end in bounds], words[cuts[-1]].lower == "or")


def _starts_with_party(words: Phrase) -> bool:
    return names_party(trim_phrase(words[: find_index(words, lambda word: word.lower == ",")]))


def _separates_clauses(words: Phrase, index: int) -> bool:
    right = words[index + (words[index].lower in ("if", "that")) :]
    if get_lower(right, 0) == LIST_MARKER:
        return parse_clause(words[: index - 1]) is not None
    opens_subject = bool(right) and (right[0].tag in ("PRP", "PRP$", "EX") or right[0].lower in DETERMINERS)
    return opens_subject and starts_clause(right) and parse_clause(words[: index - 1]) is not None


def _separates_verbs(clause: Clause, words: Phrase, index: int) -> bool:
    left, verb_index = trim_phrase(words[:index]), skip_adverbs(words, index)
    if left and left[-1].tag != "MD" and _starts_with_auxiliary(words[index:]) and len(left) == 1:
        return not clause.has_auxiliary
    if verb_index >= len(words) - 1 and get_lower(words, verb_index) not in ("be", "have") and len(left) > 3:
        return False
    if verb_index >= len(words) or len(left) < 2 or (left[-1].tag.startswith("VB") and clause.verb.lemma != "be"):
        return False  # "own or rent your home": the verbs share their object
    verb = words[verb_index]
    if _starts_with_auxiliary(words[index:]):
        return not any(word.lower in RELATIVIZERS for word in left) or words[index - 1].lower == ","
    if any(word.lower in RELATIVIZERS or word.tag == "TO" or word.tag == "PRP" for word in left[:-1]):
        return False
    if verb.tag in ("VBN", "VBD"):
        return clause.verb.lemma != "be" and (clause.verb.tag == "VBD" or clause.has_auxiliary) and verb.dep != "amod"
    return starts_with_verb(words[index:]) or (can_be_verb(verb) and verb.tag == "VBZ")


def _starts_with_auxiliary(words: Phrase) -> bool:
    index = skip_adverbs(words, 0)
    return index < len(words) and (
        words[index].tag == "MD" or (words[index].lemma in ("be", "have", "do") and words[index].tag != "VBG")
    )


def _get_category(word: Word) -> str:
    if word.lower in PREPOSITIONS:
        return "preposition"
    return "article" if word.lower in ("a", "an", "the") else {"VBD": "VBN", "JJ": "VBN"}.get(word.tag, word.tag)


def _separates_complements(words: Phrase, index: int) -> bool:
    left, start = trim_phrase(words[:index]), skip_adverbs(words, index)
    if start == len(words) or (
        words[index].lower in get_class("comparatives")
        and words[index - 1].lower == "or"
        and (index + 1 == len(words) or left[-1].lower in PREPOSITIONS or words[index + 1].tag != "CD")
    ):
        return False
    if any(word.lower in RELATIVIZERS or word.lower == "between" or word.tag == "PRP" for word in left):
        return False
    category, first_category = _get_category(words[start]), _get_category(left[0])
    has_inner_phrase = any(word.lower in PREPOSITIONS - get_class("comparatives") for word in left[1:])
    if category == "VBN":
        modifies_noun = any(is_noun(word) for word in words[start + 1 : start + 2])
        return (
            not modifies_noun
            and (first_category == "VBN" or not has_inner_phrase)
            and left[0].lower not in DETERMINERS | PREPOSITIONS
        )
    if category == "article":
        return first_category == "article" and not has_inner_phrase
    if category == "VBG":
        return first_category in ("VBG", "VBN") and len(left) > (first_category == "VBG")
    return (
        category == "preposition"
        and not has_inner_phrase
        and left[-1].lower not in PREPOSITIONS - get_class("comparatives")
    )


def _parse_complement(clause: Clause, complement: Phrase) -> Tree:
    parsed = make_clause(clause.subject, (clause.verb, *complement))
    return Leaf(complement, *parsed) if parsed else Leaf(complement, None)


def remove_comment(words: Phrase) -> Phrase:
    """Removes a final remark after a dash, and a final example or concession after a comma."""
    for index in iter_top_level(words, 1):
        rest, cue = words[index + 1 :], CUES.match(words, index)
        is_dash = words[index].lower in DASHES and words[index - 1].tag != "CD" and CUES.match(rest) is None
        is_aside = words[index - 1].lower == "," and (EXAMPLES.match(words, index) or (cue and cue[1] == "ASIDE"))
        ends = DASHES if is_dash else {",", ";"}
        if (is_dash or is_aside) and not has_list(rest) and not any(word.lower in ends for word in rest):
            return trim_phrase(words[:index])
    return words


def _restrict_sources(tree: Tree, item: Phrase) -> Tree:
    """The tree in which each leaf has only words of `item`, or of the lists in it, as its own."""

    def restrict_source(leaf: Leaf) -> Leaf:
        return replace(leaf, source=tuple(word for word in leaf.source if word.start >= item[0].start) or leaf.source)

    return map_leaves(tree, restrict_source)


def _move_frame_to_end(words: Phrase) -> Phrase:
    """ "During the event you provide data" becomes "you provide data during the event"."""
    if get_lower(words, 0) not in PREPOSITIONS:
        return words
    index = find_index(words, lambda word: word.lower in ("you", "we", "they") and word.dep.startswith("nsubj"), 2)
    is_relative = index < len(words) and any(word.lower in RELATIVIZERS | {"if"} for word in words[:index])
    is_frame = not is_relative and starts_clause(words, index) and not has_list(words[:index])
    return (
        words[index:] + trim_phrase(words[:index])
        if is_frame and words[0].lower in get_class("framing_prepositions")
        else words
    )


def _are_alternatives(items: Sequence[Phrase]) -> bool:
    """Whether the items are variations on one wording, as alternatives are and joint conditions are not."""
    term_sets = [get_terms(item) for item in items]
    shared = frozenset.intersection(*term_sets)
    return len(items) > 1 and len(shared) >= max(2, min(map(len, term_sets)) / 2)
