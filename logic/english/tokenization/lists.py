"""Composes a lead-in and its items, nested to any depth, into flat sentences.

Where the connective of a list is unclear, the result is the weaker of the two readings, which both of them entail.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate, product

from logicqa.logic.document import Connective
from logicqa.logic.document.lexicon import get_pattern, get_words, has_finite_verb
from logicqa.logic.english.morphology import is_base_verb
from logicqa.logic.english.tokenization.tokens import BULLET, create_tokens, imply_tokens
from logicqa.logic.english.vocabulary import UnreadableError, Words, get_lower, join_words, strip_punctuation

MAX_ALTERNATIVES = 64
_OPEN_ENDINGS = (
    get_words("non_final") | get_words("auxiliaries") | get_words("prepositions") | {"either", "both", "you", "they"}
)

type Match = tuple[int, int]


@dataclass(frozen=True, slots=True)
class ListNode:
    """A lead-in with its items, or an item that has none."""

    words: Words
    connective: Connective | None = None
    items: tuple[ListNode, ...] = ()


def completes_lead_in(node: ListNode, tail: Words) -> bool:
    """Whether the items of `node` are parts of its sentence, and not sentences of their own."""
    lead_in = strip_punctuation(node.words)
    if not lead_in or node.words[-1].text == "?":
        return False
    if tail or _find_open_condition(lead_in) or lead_in[-1].lower in get_words("non_final") | {"either", "except"}:
        return True
    if node.connective in (Connective.ANY, Connective.NONE, Connective.COUNT):
        return has_finite_verb(_get_text(lead_in)) or not _are_clauses(node.items)
    is_clause = has_finite_verb(_get_text(lead_in)) or len(lead_in) > 2 or _are_predicates(node.items)
    return is_clause and not any(_is_clause(item.words) for item in node.items)


def compose_list(node: ListNode, tail: Words) -> list[Words]:
    """Sentences that together say what the list says. `tail` is the end of the lead-in's sentence, after the list."""
    lead_in = strip_punctuation(node.words)
    if cue := _find_open_condition(lead_in, has_tail=bool(tail)):
        return _compose_conditional(node, cue, tail)
    pointer = _search(lead_in, "pointer")
    if _are_clauses(node.items) and (pointer or node.connective is Connective.ANY):
        if not pointer and _search(lead_in, "subordinator"):
            return [[*lead_in, *imply_tokens(",", lead_in), *_write_inline(node, Connective.ANY)]]
        return [_write_bullets(lead_in, [_write_item(item) for item in node.items], node.connective)]
    before, after = _split_at_pointer(lead_in)
    after = after + tail
    if node.connective is Connective.COUNT:
        return [_write_bullets(lead_in, [_write_item(item) for item in node.items], None)]
    if node.connective is Connective.NONE:
        return [[*before, *_write_inline(node, Connective.NONE), *after]]
    connective = _resolve_connective(node, before, after, has_pointer=bool(pointer))
    if connective is not None:
        return [[*before, *_write_inline(node, connective), *after]]
    if before and before[-1].lower in ("either", "both"):
        before = before[:-1]
    return [
        sentence
        for item in node.items
        for sentence in (
            compose_list(replace(item, words=before + item.words), after)
            if item.items
            else [before + item.words + after]
        )
    ]


def _resolve_connective(node: ListNode, before: Words, after: Words, has_pointer: bool) -> Connective | None:
    """The connective that joins the items in one sentence, or None if the lead-in holds of each item by itself."""
    main_clause = _get_main_clause(before) + after
    if _search(before[-3:], "exception"):
        return Connective.ALL
    if _search(main_clause, "relative_lead_in") and not _search(main_clause, "duty"):
        return Connective.ALL if node.connective is Connective.UNCLEAR else node.connective
    if after and not has_pointer and _search(before, "relative_lead_in"):
        return Connective.ALL if node.connective is Connective.UNCLEAR else node.connective
    if _search(main_clause, "negation"):
        return Connective.ALL if _search(node.words, "both") else None
    if _search(main_clause, "distributive") or node.connective is Connective.ALL:
        return None
    are_actions = _are_predicates(node.items) or (bool(before) and before[-1].lower in get_words("before_actions"))
    return None if node.connective is Connective.UNCLEAR and (has_pointer or are_actions) else Connective.ANY


def _get_main_clause(words: Words) -> Words:
    """`words` after a fronted condition or purpose."""
    comma = next((index for index, word in enumerate(words) if word.text == ","), None)
    return words if comma is None or not _search(words[:1], "fronted") else words[comma + 1 :]


def _find_open_condition(lead_in: Words, has_tail: bool = False) -> Match | None:
    """The conditional cue whose clause the items complete: "B if:", "B unless you:", "If any of these apply, B:"."""
    cue = None
    while match := _search(lead_in, "list_cue", cue[1] if cue else 0):
        cue = match
    if cue is None:
        return None
    comma = next((index for index in range(cue[1], len(lead_in)) if lead_in[index].text == ","), len(lead_in))
    clause = lead_in[cue[1] : comma]
    if _search(clause, "pointer"):
        return cue
    is_closed = bool(clause) and comma < len(lead_in)
    return None if is_closed or (cue[0] == 0 and not has_tail) else cue


def _compose_conditional(node: ListNode, cue: Match, tail: Words) -> list[Words]:
    lead_in = strip_punctuation(node.words)
    comma = next((index for index in range(cue[1], len(lead_in)) if lead_in[index].text == ","), len(lead_in))
    stub, remainder = lead_in[cue[1] : comma], strip_punctuation(lead_in[comma:]) + tail
    cue_words, connective = lead_in[cue[0] : cue[1]], node.connective
    if _search(cue_words, "case_cue"):
        cue_words = imply_tokens("only if" if cue_words[0].lower == "only" else "if", cue_words)
        connective = Connective.ANY
    if cue[0] == 0:  # "If A, B" is "B if A"
        main_clause = remainder[1:] if remainder and remainder[0].lower == "then" else remainder
    elif remainder:
        raise UnreadableError
    else:
        main_clause = lead_in[: cue[0]]
    if not main_clause:
        raise UnreadableError
    opening = main_clause + cue_words
    if connective in (Connective.COUNT, Connective.NONE):
        return [_write_bullets(opening + stub, [_write_item(item) for item in node.items], None)]
    is_necessary = _search(cue_words, "necessary_cue") is not None
    clauses = _expand(ListNode(stub, connective, node.items), [], [], is_necessary)
    if len(clauses) > 1 and all(len(clause) == 1 for clause in clauses):
        inner = Connective.ALL if is_necessary else Connective.ANY
        clauses = [[words for (words,) in clauses]]
    else:
        inner = Connective.ANY if is_necessary else Connective.ALL
    if _search(cue_words, "biconditional_cue") and (len(clauses) > 1 or connective is Connective.UNCLEAR):
        raise UnreadableError
    return [
        _write_bullets(opening, [_refer_back(clause, index, stub) for index, clause in enumerate(items)], inner)
        for items in clauses
    ]


def _expand(node: ListNode, prefix: Words, suffix: Words, is_necessary: bool) -> list[list[Words]]:
    """The clauses of a condition in disjunctive normal form, or in conjunctive normal form if it `is_necessary`."""
    if not node.items:
        return [[prefix + node.words + suffix]]
    stub, connective = prefix + strip_punctuation(node.words), node.connective
    if connective in (Connective.COUNT, Connective.NONE):
        raise UnreadableError
    if _search(stub, "negation"):  # "do not: A or B" denies both; "do not: A and B" may deny both or only one
        connective = Connective.ALL if connective is Connective.ANY else Connective.UNCLEAR
    elif connective is Connective.UNCLEAR and _search(stub, "pointer"):
        connective = Connective.ALL
    before, after = _split_at_pointer(stub)
    if get_pattern("truth_frame").fullmatch(f"{join_words(before)} _ {join_words(after)}".strip()):
        before, after = [] if _are_clauses(node.items) else before[:-1], []
    elif join_words(before[-1:]) == "and" and get_pattern("truth_frame").fullmatch(f"_ {join_words(after)}"):
        conjuncts = ListNode(before[:-1]), replace(node, words=stub[len(before) :])  # "A and one of these applies"
        return _expand(ListNode([], Connective.ALL, conjuncts), [], suffix, is_necessary)
    elif stub and _are_clauses(node.items) and stub[-1].lower not in _OPEN_ENDINGS:
        raise UnreadableError
    if before and before[-1].lower in ("either", "both"):
        before = before[:-1]
    parts = [_expand(item, before, after + suffix, is_necessary) for item in node.items]
    if connective is (Connective.ALL if is_necessary else Connective.ANY):
        return [clause for part in parts for clause in part]
    clauses: list[list[Words]] = [[]]
    for part in parts:
        if len(part) > 1 and len(clauses) * len(part) > MAX_ALTERNATIVES:
            raise UnreadableError
        clauses = [first + second for first, second in product(clauses, part)]
    return clauses


def _split_at_pointer(words: Words) -> tuple[Words, Words]:
    """The words before and after "(do) the following", for which each item stands. Without it, all come before."""
    pointer = _search(words, "pointer")
    if pointer is None:
        return words, []
    start, end = pointer
    return words[: start - (start > 0 and words[start - 1].lower in ("do", "does"))], words[end:]


def _refer_back(clause: Words, index: int, stub: Words) -> Words:
    """A repeated "a member" as "the member"."""
    if index and stub and clause[0] is stub[0] and stub[0].lower in ("a", "an"):
        return imply_tokens("the", clause) + clause[1:]
    return clause


def _write_item(node: ListNode) -> Words:
    return strip_punctuation(node.words) + _write_inline(node, node.connective) if node.items else node.words


def _write_inline(node: ListNode, connective: Connective | None) -> Words:
    """The items as "A, B or C". Inline nesting is unambiguous only where an inner list has the same connective."""
    if connective not in (Connective.ALL, Connective.ANY, Connective.NONE):
        raise UnreadableError
    if any(item.items and item.connective is not connective for item in node.items):
        raise UnreadableError
    conjunction = {Connective.ALL: "and", Connective.ANY: "or", Connective.NONE: "nor"}[connective]
    has_opener = strip_punctuation(node.words)[-1:] and strip_punctuation(node.words)[-1].lower == "neither"
    words = imply_tokens("neither", node.items[0].words) if connective is Connective.NONE and not has_opener else []
    for index, item in enumerate(node.items):
        if index:
            is_last = index == len(node.items) - 1 or connective is Connective.NONE
            words += imply_tokens(conjunction if is_last else ",", item.words)
        words += _write_item(item)
    return words


def _write_bullets(opening: Words, items: list[Words], connective: Connective | None) -> Words:
    words = [*opening, *create_tokens(":", opening[-1].end)]
    conjunction = {Connective.ALL: "and", Connective.ANY: "or"}.get(connective or Connective.UNCLEAR, "")
    for index, item in enumerate(items):
        words += imply_tokens(f"{BULLET} {conjunction if index else ''}", item) + item
    return words


def _are_predicates(items: tuple[ListNode, ...]) -> bool:
    return all(item.words and item.words[0].lower in get_words("auxiliaries") for item in items)


def _are_clauses(items: tuple[ListNode, ...]) -> bool:
    return any(_is_clause(item.words) for item in items) and all(
        item.items or _is_clause(item.words) or not _is_verb_phrase(item.words) for item in items
    )


def _is_verb_phrase(words: Words) -> bool:
    first = words[0].lower
    return (
        first in get_words("auxiliaries")
        or first in ("be", "to", "not")
        or (first not in get_words("function") and is_base_verb(first))
    )


def _is_clause(words: Words) -> bool:
    """Whether an item has a subject and a finite verb of its own, judged before tagging."""
    end = next((i for i, word in enumerate(words) if i and word.lower in get_words("embedders")), len(words))
    first = get_lower(words, 0)
    if first in get_words("auxiliaries") or first in ("be", "to", "not"):
        return False
    if first in get_words("subject_pronouns") | {"you", "it", "there"} or _search(words[:1], "subordinator"):
        return True
    return has_finite_verb(_get_text(words[:end]))


def _search(words: Words, pattern_name: str, start: int = 0) -> Match | None:
    """The token indices of the first match of a pattern of document.toml in `words[start:]`."""
    text = join_words(words[start:])
    match = get_pattern(pattern_name).search(text)
    if match is None:
        return None
    lengths = [len(word.lower) + 1 for word in words[start:]]
    offsets = list(accumulate(lengths, initial=0))
    return start + bisect_right(offsets, match.start()) - 1, start + bisect_left(offsets, match.end())


def _get_text(words: Words) -> str:
    return " ".join(word.text for word in words)
