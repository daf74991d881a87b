"""Lists that a colon or bullets introduce, and counting phrases such as "at least two of"."""

from dataclasses import dataclass

from logicqa.logic.english.morphology import get_noun_lemma, get_verb_lemma, make_implicit_word
from logicqa.logic.english.syntax.connectives.normalization import STRONG_CUES
from logicqa.logic.english.syntax.counting import EVERY, SOME, Bounds, match_counting_phrase
from logicqa.logic.english.syntax.verb_recovery import recover_verb
from logicqa.logic.english.syntax.verbs import add_subject_placeholder, find_main_verb, make_finite
from logicqa.logic.english.tokenization.tokens import BULLET
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    CUES,
    FINITE_TAGS,
    Phrases,
    UnreadableError,
    Words,
    find_word,
    strip_punctuation,
)

_POINTERS = Phrases(CUES["lists"]["pointers"])
_STATEMENT_NOUNS = frozenset(CUES["lists"]["statement_nouns"].split())
_TRUTH = frozenset(CUES["lists"]["truth"].split())


@dataclass(frozen=True, slots=True)
class StatementList:
    """A sentence in which a list of clauses stands between `before` and `after`."""

    before: Words
    bounds: Bounds
    items: list[Words]
    after: Words
    pointer: Words  # the clause that the list stands for: "two of the following hold"


def read_list(words: Words) -> StatementList | Words:
    """A list of clauses, or else the sentence with any list of phrases joined by its conjunction."""
    colon = find_word(words, (":", BULLET))
    if not colon:
        return words
    lead_in = strip_punctuation(words[:colon])
    pointer = _POINTERS.search(lead_in) or _find_counted_statements(lead_in)
    has_bullets = any(word.lower == BULLET for word in words)
    cue_matches = (STRONG_CUES.match(lead_in, index) for index in range(len(lead_in)))
    cue = next((match[1] for match in cue_matches if match and match[0] == len(lead_in)), "")
    after_cue = bool(cue) or (bool(lead_in) and lead_in[-1].lower in ("when", "where", "provided", "that"))
    if not lead_in or not (has_bullets or pointer or after_cue):
        return words
    items, conjunction = _split_items(words[colon:], has_bullets)
    bounds = SOME if conjunction == "or" else EVERY
    if len(items) < 2:
        return [*lead_in, *items[0]] if items and not pointer else words
    if not pointer:
        if not conjunction:  # the weaker reading, which both "and" and "or" entail
            if not after_cue or cue == "IFF":
                raise UnreadableError
            bounds = SOME if cue in ("ONLY_IF", "UNLESS") else EVERY
        if after_cue:
            return StatementList(lead_in, bounds, [_to_clause(item) for item in items], [], [])
        if lead_in[-1].lower in ("either", "both") and all(map(find_main_verb, items)):
            return StatementList(lead_in[:-1], bounds, items, [], lead_in[-1:])
        return lead_in + _join_items(items, conjunction)
    start, end, _ = pointer
    for index in range(max(0, start - 6), start):
        if (counted := match_counting_phrase(lead_in, index)) and counted[0] == start:
            start, bounds = index, counted[1]
            break
    nouns_end = end
    while (
        nouns_end < len(lead_in)
        and lead_in[nouns_end].tag in ("NN", "NNS", "CD", "JJ")
        and lead_in[nouns_end].lower not in _TRUTH
    ):
        nouns_end += 1
    of_statements = any(get_noun_lemma(word.lower) in _STATEMENT_NOUNS for word in lead_in[end:nouns_end])
    if (
        all(map(find_main_verb, items))
        or of_statements
        or any(get_verb_lemma(w.lower) in _TRUTH for w in lead_in[nouns_end:])
    ):
        return _build_statement_list(lead_in, start, bounds, [_to_clause(item) for item in items])
    opening = lead_in[: pointer[0]] if start < pointer[0] else lead_in[:start]
    if start and lead_in[start - 1].lemma == "do":
        del opening[start - 1]
    return opening + _join_items(items, conjunction or "and") + lead_in[nouns_end:]


def _find_counted_statements(lead_in: Words) -> tuple[int, int, str] | None:
    """The token range of the counted noun in "one of two possibilities holds", which has no "following"."""
    for index in range(len(lead_in)):
        if counted := match_counting_phrase(lead_in, index):
            end = counted[0]
            if any(word.lemma in _STATEMENT_NOUNS for word in lead_in[end : end + 3]):
                return end, end + (lead_in[end].lower == "the"), ""
    return None


def _build_statement_list(lead_in: Words, pointer: int, bounds: Bounds, items: list[Words]) -> StatementList:
    """The clause that points to the list ("the applicant meets two of these conditions") is replaced by the list."""
    start = 0
    for index in range(pointer):
        if index >= start and (match := STRONG_CUES.match(lead_in, index)):
            start = match[0]
        elif lead_in[index].lower in ("when", "where", "provided", "that", ","):
            start = index + 1
    end = find_word(lead_in, (",",), pointer) or len(lead_in)
    clause = lead_in[start:end]
    verbs = {get_verb_lemma(word.lower) for word in clause if word.tag.startswith("VB") and word.lower != "following"}
    denied = any(word.lower in ("not", "false", "untrue") for word in clause)
    if denied or not verbs <= _TRUTH | {"be", "have", "do"}:
        raise UnreadableError
    if (
        (modal_index := find_word(clause, ("must", "shall", "should"))) is not None
        and start
        and lead_in[start - 1].lower == ","
    ):
        goal = lead_in[2 * (lead_in[0].lower == "in") : start - 1]
        if len(goal) < 2 or goal[0].lower != "to" or _POINTERS.search(clause[:modal_index]):
            raise UnreadableError
        cue = [
            make_implicit_word("only", "RB", clause[modal_index]),
            make_implicit_word("if", "IN", clause[modal_index]),
        ]
        return StatementList(
            [*clause[:modal_index], *make_finite(goal[1:]), *cue], bounds, items, lead_in[end:], clause[modal_index:]
        )
    if modal_index is not None and not start and any(w.lower in ("meet", "satisfy") for w in clause):
        raise UnreadableError  # an obligation to meet conditions does not say that they are met
    return StatementList(lead_in[:start], bounds, items, lead_in[end:], clause)


def _split_items(body: Words, has_bullets: bool) -> tuple[list[Words], str]:
    has_semicolon = any(word.lower == ";" for word in body)
    separators = (BULLET,) if has_bullets else (";",) if has_semicolon else (",",)
    items: list[Words] = [[]]
    for word in body:
        if word.lower in separators:
            items.append([])
        else:
            items[-1].append(word)
    items = [item for item in map(strip_punctuation, items) if item]
    if separators == (",",) and items and (last := find_word(items[-1], ("and", "or"))):
        items[-1:] = [items[-1][:last], items[-1][last:]]
    conjunctions = set()
    for item in items:
        if item[0].lower == "either":
            del item[0]
        for edge in (0, -1):
            if item and item[edge].lower in CONJUNCTIONS:
                conjunctions.add(item.pop(edge).lower)
    if len(conjunctions) > 1:
        raise UnreadableError
    items = [item for item in map(strip_punctuation, items) if item and [word.lower for word in item] != ["both"]]
    return items, conjunctions.pop() if conjunctions else ""


def _to_clause(item: Words) -> Words:
    if item[0].tag in FINITE_TAGS:
        return add_subject_placeholder(item)
    if find_main_verb(item) is None and not recover_verb(item):
        raise UnreadableError
    return item


def _join_items(items: list[Words], conjunction: str) -> Words:
    words = list(items[0])
    for item in items[1:]:
        words += [
            make_implicit_word(conjunction, "CC", item[0])
            if item is items[-1]
            else make_implicit_word(",", ",", item[0]),
            *item,
        ]
    return words
