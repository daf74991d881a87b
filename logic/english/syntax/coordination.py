"""Which words a conjunct shares with the one before it, and how mixed conjunctions group."""

from collections.abc import Callable
from dataclasses import dataclass

from logicqa.logic.english.morphology import (
    get_verb_lemma,
    is_adverb,
    is_base_verb,
    is_gerund,
    is_nominal,
    is_participle,
)
from logicqa.logic.english.syntax.clauses import (
    Adverb,
    Coordination,
    Phrase,
    PrepositionalPhrase,
    Tokens,
    VerbPhrase,
)
from logicqa.logic.english.syntax.counting import EVERY, NONE, ONE, SOME
from logicqa.logic.english.syntax.dependencies import DependencyTree
from logicqa.logic.english.syntax.tagging import get_finite_tag, retag
from logicqa.logic.english.syntax.verbs import is_auxiliary
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    DETERMINERS,
    FINITE_TAGS,
    PREPOSITIONS,
    TAILS,
    UnreadableError,
    get_lower,
    get_tag,
    get_word_class,
)
from logicqa.logic.reading import Word

PARTNERS = {"either": "or", "neither": "nor", "both": "and"}
_FORM_TESTS: dict[str, Callable[[str], bool]] = {"VB": is_base_verb, "VBN": is_participle, "VBG": is_gerund}
BOUNDS = {"and": EVERY, "but": EVERY, "or": SOME, "nor": NONE}


@dataclass(frozen=True, slots=True)
class Separator:
    """The words between two conjuncts. `conjunction` is "" for a comma alone."""

    length: int
    conjunction: str
    has_comma: bool
    negates: bool = False  # "but not"


def match_separator(words: Tokens) -> Separator | None:
    has_comma = get_lower(words, 0) == ","
    if TAILS.match(words, has_comma):
        return None
    conjunction = get_lower(words, has_comma) if get_lower(words, has_comma) in CONJUNCTIONS else ""
    length = has_comma + bool(conjunction)
    negates = bool(conjunction) and get_lower(words, length) == "not" and get_lower(words, length + 1) != "only"
    length += negates or (bool(conjunction) and get_lower(words, length) in get_word_class("item_fillers"))
    return Separator(length, conjunction, has_comma, negates) if 0 < length < len(words) else None


def match_tail(words: Tokens) -> tuple[int, bool]:
    """The length of a "but not both" or "or both" at the start of `words`, and whether it is exclusive."""
    end, kind = TAILS.match(words, get_lower(words, 0) == ",") or (0, "")
    return (end, kind == "NOT_BOTH") if get_lower(words, end) in ("", ",") else (0, False)


def get_conjunct_head(words: Tokens) -> Word:
    return next((word for word in words if not (is_adverb(word) or word.lower in PARTNERS)), words[-1])


def starts_verb_phrase(words: Tokens, group: Tokens, tree: DependencyTree) -> bool:
    """Whether the conjunct `words` starts with a verb that is parallel to one in `group`."""
    head = get_conjunct_head(words)
    index = words.index(head)
    if head.tag in FINITE_TAGS or head.tag == "VB":
        return True
    verbs = [word for word in group if word.tag.startswith("VB")]
    if not verbs or head.lower in PREPOSITIONS - {"like"}:
        return False
    is_conjoined = head.dep == "conj" and tree.attaches_inside(head, verbs[-1:])
    if head.tag in ("VBN", "VBG"):
        is_parallel = any(verb.tag == head.tag or verb.lemma == "be" for verb in verbs) or verbs[0].tag == "VBD"
        is_attribute = get_tag(words, index + 1) in ("NN", "NNS") and head.dep in ("amod", "compound")
        return is_conjoined or (is_parallel and not (is_attribute and verbs[-1].tag != head.tag))
    form = get_finite_tag(head)
    agrees = any(form == verb.tag or _has_form(head, verb.tag) for verb in verbs if verb.lemma != "be" or form == "VBZ")
    is_likely = head.tag == "NNS" and get_verb_lemma(head.lower) in get_word_class("mostly_verbs")
    return agrees and (is_conjoined or is_likely or get_lower(words, index + 1) in DETERMINERS)


def _has_form(word: Word, tag: str) -> bool:
    if is_auxiliary(word):
        return word.lower in {"VB": ("be", "have"), "VBN": ("been",), "VBG": ("being", "having")}.get(tag, ())
    return tag in _FORM_TESTS and _FORM_TESTS[tag](word.lower)


def find_shared_words(previous: VerbPhrase, words: Tokens, tree: DependencyTree) -> tuple[Tokens, bool]:
    """The words of `previous` that the conjunct `words` leaves out, and whether it has a verb of its own."""
    group = tuple(word for word in previous.group.words if word.lower not in PARTNERS)
    head = get_conjunct_head(words)
    copula_end = _find_copula_end(group)
    has_no_object = not previous.complements and not previous.group.is_copular and head.lower not in PREPOSITIONS
    is_parallel = has_no_object and (get_finite_tag(head) == group[-1].tag or _has_form(head, group[-1].tag))
    if is_parallel or starts_verb_phrase(words, group, tree):
        for index in reversed(range(len(group))):
            if _has_form(head, group[index].tag):
                retag(head, group[index].tag)
                return group[:index], True
        is_active = get_lower(words, 1) in DETERMINERS and get_verb_lemma(head.lower) not in get_word_class("giving")
        if copula_end and (head.tag == "VBG" or (head.tag == "VBN" and not is_active)):
            return group[:copula_end], True
        if head.tag not in FINITE_TAGS and (tag := get_finite_tag(head)):
            retag(head, tag)
        return (), True
    is_adjective = head.tag.startswith("JJ") and not is_nominal(words[:2][-1])
    is_predicative = is_adjective or head.lower in ("a", "an") or not previous.complements
    complements = [each for each in previous.complements if not isinstance(each, Adverb)]
    if copula_end and is_predicative:
        return group[:copula_end], False
    if complements and isinstance(complements[0], PrepositionalPhrase) and head.lower not in PREPOSITIONS:
        return group + complements[0].words[:1], False  # "either made in Peru or the US"
    return group, False


def _find_copula_end(group: Tokens) -> int:
    end = next((index + 1 for index, word in enumerate(group) if word.lemma == "be"), 0)
    return end + (bool(end) and get_lower(group, end) in ("not", "never"))


@dataclass(frozen=True, slots=True)
class Conjunct:
    phrase: Phrase
    words: Tokens  # with the separator before it
    separator: Separator | None = None
    correlatives: tuple[str, ...] = ()
    negated: bool = False


def group_conjuncts(conjuncts: list[Conjunct], tail: Tokens = (), exclusive: bool = False) -> Phrase:
    """Build the coordination. Correlatives, "but", commas and finite verbs decide between mixed conjunctions."""
    if len(conjuncts) == 1:
        return conjuncts[0].phrase
    boundaries, conjunction, correlated = _find_outer_boundaries(conjuncts)
    groups = [conjuncts[start:end] for start, end in zip([0, *boundaries], [*boundaries, None], strict=True)]
    first = groups[0][0]
    groups[0][0] = Conjunct(first.phrase, first.words, None, first.correlatives[correlated:], first.negated)
    items = tuple(map(group_conjuncts, groups))
    negated = frozenset(group[0].phrase for group in groups if len(group) == 1 and group[0].negated)
    start = first.separator.length if first.separator else 0
    words = tuple(word for conjunct in conjuncts for word in conjunct.words)[start:] + tail
    return Coordination(words, items, conjunction, ONE if exclusive else BOUNDS[conjunction], correlated, negated)


def _find_outer_boundaries(conjuncts: list[Conjunct]) -> tuple[list[int], str, bool]:
    separators = {index: each.separator for index, each in enumerate(conjuncts) if index and each.separator}
    conjunctions: dict[int, str] = {}
    for index in reversed(separators):  # a comma stands for the next conjunction
        conjunctions[index] = separators[index].conjunction or conjunctions.get(index + 1, "or")
    pending: list[str] = []
    unpaired, paired = list[int](), list[int]()
    for index, conjunct in enumerate(conjuncts):
        if index and pending and pending[-1] == conjunctions[index]:
            paired += [index] * (len(pending) == 1 and all(conjunctions[each] == pending[0] for each in paired))
            del pending[len(pending) - bool(separators[index].conjunction) :]
        elif index and not pending:
            unpaired.append(index)
        pending += [PARTNERS[word] for word in conjunct.correlatives]
    if len(set(conjunctions.values())) == 1:
        return sorted(conjunctions), conjunctions[1], bool(conjuncts[0].correlatives)
    for candidates in (
        unpaired or paired,
        [index for index in unpaired if conjunctions[index] == "but"],
        [index for index in unpaired if separators[index].has_comma],
        [index for index in unpaired if not getattr(conjuncts[index].phrase, "shared_count", 1)],
    ):
        if len({conjunctions[index] for index in candidates}) == 1:
            return candidates, conjunctions[candidates[0]], not unpaired
    raise UnreadableError('"and" and "or" can be grouped in several ways')
