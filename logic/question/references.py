"""Follows what one part of a document says about another: exceptions, defined terms and section numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from logicqa.logic.document import BlockKind, Document
from logicqa.logic.english.morphology import get_noun_lemma
from logicqa.logic.question.clauses import BE, YOU, Clause
from logicqa.logic.question.condition_parser import ConditionParser, make_singular
from logicqa.logic.question.conditions import Leaf, Tree, negate, require_all, require_any
from logicqa.logic.question.lexicon import DEFINITIONS, DETERMINERS, EXAMPLES, get_class
from logicqa.logic.question.phrases import (
    Phrase,
    find_head,
    find_index,
    get_lower,
    is_party,
    remove_phrases,
    split_conjuncts,
)
from logicqa.logic.question.predications import Predication
from logicqa.logic.question.provisions import Provision, parse_case
from logicqa.logic.question.results import Modality
from logicqa.logic.reading import Word

_MAX_TERM_WORDS = 4
_MAX_VARIANTS = 12


def find_section(words: Phrase, document: Document) -> range | None:
    """The offsets of the section or the numbered clause that `words` cite, as in "section 3"."""
    index = find_index(words[:-1], lambda word: get_noun_lemma(word.lower) in get_class("section_nouns")) + 1
    if index >= len(words):
        return None
    label = re.match(r"[\w.()]*", document.text[words[index].start :]).group()  # type: ignore[union-attr]  # always matches
    extent, parts = range(len(document.text)), re.findall(r"\w+", label.lower())
    while parts:  # "D.9" is the block "D.9", or the block "9" within the block "D"
        numbered = (
            (block, re.findall(r"\w+", block.marker.lower())) for block in document.blocks if block.span[0] in extent
        )
        matches = [(block, own) for block, own in numbered if own and own == parts[: len(own)]]
        if not matches:
            return None
        block, own = max(matches, key=lambda match: (len(match[1]), match[0].kind is BlockKind.HEADING))
        extent, parts = _get_extent(block.index, document), parts[len(own) :]
    return extent if label else None


def _get_extent(index: int, document: Document) -> range:
    """The offsets of the block at `index` and of its descendants."""
    members, end = {index}, document.blocks[index].span[1]
    for block in document.blocks[index + 1 :]:
        if block.parent not in members:
            break
        members.add(block.index)
        end = block.span[1]
    return range(document.blocks[index].span[0], end)


def attach_exceptions(provisions: Sequence[Provision], document: Document, parser: ConditionParser) -> list[Provision]:
    """Turns each "does not apply" into an exception of the provisions that it refers to, and adds each "is exempt"."""
    exceptions = [_parse_exception(each, parser) for each in provisions]
    result = dict(enumerate(provisions))
    for index, (source, exception) in enumerate(zip(provisions, exceptions, strict=True)):
        if exception is None:
            continue
        extent = _find_target(source, provisions[index - 1] if index else None, document)
        is_exemption = source.predication.modality is Modality.NEED_NOT
        targets = [
            target_index
            for target_index, target in enumerate(provisions)
            if target.span[0] in extent and exceptions[target_index] is None
            if not is_exemption or target.predication.modality in (Modality.MUST, Modality.MUST_NOT)
        ]
        for target_index in targets:
            result[target_index] = result[target_index].with_exception(exception, source.span)
        if targets and not is_exemption:
            del result[index]
    return list(result.values())


def _parse_exception(provision: Provision, parser: ConditionParser) -> Tree | None:
    """The case that `provision` removes from other provisions, or None if it is no exception."""
    predication = provision.predication
    action, head = predication.action, find_head(predication.subject)
    if predication.modality is Modality.NEED_NOT and not action and provision.party is not True:
        return provision.applicability
    is_about_rule = head is not None and (
        predication.subject[0].lower in ("this", "these", "that")
        or any(get_noun_lemma(word.lower) in get_class("section_nouns") for word in predication.subject)
    )
    if not (is_about_rule and predication.modality.is_negative and get_lower(action, 0) in ("apply", "applies")):
        return None
    names_case = len(action) > 2 and get_lower(action, 2) != "you" and provision.party is True
    case = require_all([provision.applicability, parse_case(action[1:], parser) if names_case else True])
    return None if case is True else case


def _find_target(source: Provision, previous: Provision | None, document: Document) -> range:
    subject = source.predication.subject
    if (section := find_section(subject, document)) is not None:
        return section
    nouns = {get_noun_lemma(word.lower) for word in subject}
    if nouns & get_class("document_nouns"):
        return range(len(document.text))
    if "section" in nouns and source.section is not None:
        return _get_extent(source.section, document)
    sentence = document.find_sentence(previous.span[0]) if previous else None
    return range(*sentence.span) if sentence else range(0)


def get_section_requirement(
    leaf: Leaf, provisions: Sequence[Provision], document: Document
) -> list[tuple[Provision, Tree]]:
    """What "you meet the conditions in section 2" requires, with the provision that each part comes from."""
    is_about_conditions = any(
        word.lemma in get_class("fulfilling_verbs") | get_class("qualifying_words") for word in leaf.words
    )
    if not is_about_conditions or (extent := find_section(leaf.words, document)) is None or leaf.span[0] in extent:
        return []
    cited = list({each.span[0]: each for each in provisions if each.span[0] in extent}.values())
    duties = [
        (each, require_any([negate(each.applicability), each.requirement]))
        for each in cited
        if each.requirement is not True
    ]
    return duties + [
        (each, each.applicability)
        for each in cited
        if each.is_conditional and each.predication.modality is Modality.MAY
    ]


class Definitions:
    """The terms that a document defines with "means", "refers to" or "includes"."""

    def __init__(self, provisions: Sequence[Provision], parser: ConditionParser) -> None:
        self._members: dict[tuple[str, ...], list[Phrase]] = {}  # by the lemmas of a term: what falls under it
        self.provisions: list[Provision] = []  # "you are a TERM if ...", for each term that names a party
        for provision in provisions:
            predication = provision.predication
            verb = (
                DEFINITIONS.match(predication.action)
                if predication.modality in (Modality.DOES, Modality.MUST)
                else None
            )
            term = tuple(
                word for word in predication.subject if word.lower[0].isalnum() and word.lower not in DETERMINERS
            )
            if verb is None or not 0 < len(term) <= _MAX_TERM_WORDS or term[0].tag == "PRP":
                continue
            definiens = predication.action[verb[0] :]
            if (head := find_head(definiens)) is not None and is_party(head):
                condition = parser.parse_class(definiens)
                membership = Predication(YOU, Modality.DOES, (BE, *make_singular(term)))
                self.provisions.append(
                    Provision(membership, condition=condition, span=provision.span, section=provision.section)
                )
            members = map(_remove_determiners, split_conjuncts(remove_phrases(definiens, EXAMPLES)))
            if not any(word.tag.startswith(("W", "IN")) and word.lower != "of" for word in definiens):
                self._members.setdefault(_get_lemmas(term), []).extend(filter(None, members))

    def get_wordings(self, clause: Clause) -> list[Clause]:
        """`clause`, then each clause that implies it by naming a member of a defined term."""
        return [clause, *list(self._iter_variants(clause))[:_MAX_VARIANTS]]

    def _iter_variants(self, clause: Clause) -> Iterator[Clause]:
        lemmas = _get_lemmas(clause.rest)
        for term, members in self._members.items():
            for start in range(len(lemmas)):
                if lemmas[start : start + len(term)] == term and not _is_compound(
                    clause.rest, start, start + len(term)
                ):
                    for member in members:
                        yield replace(clause, rest=(*clause.rest[:start], *member, *clause.rest[start + len(term) :]))


def _is_compound(words: Phrase, start: int, end: int) -> bool:
    """Whether the words from `start` to `end` are a part of a longer noun, as "home" is in "care home"."""
    return any(word.tag.startswith("NN") for word in (*words[max(start - 1, 0) : start], *words[end : end + 1]))


def _get_lemmas(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(get_noun_lemma(word.lower) for word in words)


def _remove_determiners(words: Phrase) -> Phrase:
    return tuple(word for word in words if word.lower not in DETERMINERS)
