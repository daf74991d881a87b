"""Walks the blocks of a document and collects its provisions, joining each lead-in to its list."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from logicqa.logic.document import Block, BlockKind, Connective, Document, ScopeKind, Sentence, Status
from logicqa.logic.formula import Span
from logicqa.logic.question.clauses import IT, YOU, make_clause, starts_clause, starts_with_verb
from logicqa.logic.question.condition_parser import ConditionParser, ItemList
from logicqa.logic.question.conditions import Leaf, Tree, map_leaves, negate, require_all
from logicqa.logic.question.lexicon import CUES, EXAMPLES, LIST_REFERENCES, MODALS, NUMBERS, PREPOSITIONS, get_class
from logicqa.logic.question.phrases import (
    LIST_MARKER,
    Phrase,
    Terms,
    find_head,
    find_index,
    get_lower,
    get_specific_terms,
    get_terms,
    has_list,
    is_noun,
    is_party,
    make_word,
    names_party,
    respell,
    trim_phrase,
)
from logicqa.logic.question.predications import Predication
from logicqa.logic.question.provisions import Provision, parse_adjuncts, read_provisions
from logicqa.logic.question.results import Modality
from logicqa.logic.question.sentences import MainClause, split_sentence
from logicqa.logic.question.words import WordIndex
from logicqa.logic.reading import Word

_NOT_ASSERTED = {
    Status.QUOTED: "it is a quotation",
    Status.SUPPOSED: "it is an example, an option or a proposal",
    Status.DENIED: "the document rejects it",
}
_ADDRESSEE_ALIAS = re.compile(r'\b[Yy]ou,? \(?(?:the|a) ["“]([^"”]{1,40})["”]')
_MUST = make_word("must", "MD")


@dataclass(slots=True)
class Extraction:
    """`unread` holds the sentences that have the wording of a rule and gave no provision, each with the reason."""

    parser: ConditionParser
    provisions: list[Provision] = field(default_factory=list)
    unread: list[tuple[Span, str]] = field(default_factory=list)
    rows: dict[Span, tuple[str, str]] = field(default_factory=dict)  # the first cell, and the others with headers
    title: Terms = frozenset()
    is_excerpt: bool = False  # the text is one short section


def extract_provisions(document: Document, words: WordIndex) -> Extraction:
    return _Extractor(document, words).extract()


class _Extractor:
    _MAX_EXCERPT_SENTENCES = 12

    def __init__(self, document: Document, words: WordIndex) -> None:
        self._document, self._get_words = document, words.get_words
        aliases = _ADDRESSEE_ALIAS.finditer(document.content)  # you, the "Member"
        self._aliases = {get_terms(words.get_words(match.span(1))) for match in aliases}
        self._lists: dict[int, ItemList] = {}
        self._result = Extraction(ConditionParser(self._lists))
        self._consumed: set[Span] = set()  # the items that were read with their lead-in
        self._inherited: dict[int | None, tuple[Tree, Terms]] = {}  # by lead-in: its conditions and its terms
        self._previous: tuple[Tree, Terms] = (True, frozenset())  # of the sentence before

    def extract(self) -> Extraction:
        blocks = self._document.blocks
        headings = [block for block in blocks if block.kind is BlockKind.HEADING]
        is_titled = bool(headings) and all(each.level > headings[0].level for each in headings[1:])
        self._result.title = get_specific_terms(self._get_words(headings[0].span)) if is_titled else frozenset()
        self._result.is_excerpt = len(headings) <= 1 and len(self._document.sentences) <= self._MAX_EXCERPT_SENTENCES
        for sentence in self._document.sentences:
            block = blocks[sentence.block]
            if sentence.span in self._consumed or sentence.status is Status.TITLE:
                continue
            if sentence.is_asserted or (
                sentence.status is Status.SUPPOSED and block.parent in self._inherited and self._is_rule_list(block)
            ):
                self._read_sentence(sentence, block)
            else:
                self._add_unread(sentence, self._get_words(sentence.span), _NOT_ASSERTED[sentence.status])
        self._presume_only_party()
        return self._result

    def _is_rule_list(self, item: Block) -> bool:
        """Whether the item is unasserted only because it completes the rule in its lead-in."""
        lead_in = self._document.get_sentences(self._document.blocks[item.parent or 0])[-1]
        words = self._get_words(lead_in.span)
        return EXAMPLES.search(words) is None and (MODALS.search(words) is not None or CUES.search(words) is not None)

    def _presume_only_party(self) -> None:
        """If every provision about a class is about the same one, the asker is presumed to belong to it."""
        provisions = self._result.provisions
        classes = {head for each in provisions if each.party is not True and (head := _get_class_noun(each))}

        def presume_noun(leaf: Leaf) -> Leaf:
            is_bare_noun = leaf.terms == classes and leaf.clause is not None and leaf.clause.verb.lemma == "be"
            return replace(leaf, is_presumed=True) if is_bare_noun else leaf

        if len(classes) == 1 and not any(
            get_lower(each.predication.subject, 0) == "you" and each.predication.modality is not Modality.SHOULD
            for each in provisions
        ):
            provisions[:] = [
                replace(each, party=map_leaves(each.party, presume_noun)) if _get_class_noun(each) else each
                for each in provisions
            ]

    def _get_items(self, sentence: Sentence) -> list[Sentence]:
        """The first sentence of each item of the list that `sentence` introduces."""
        block = self._document.blocks[sentence.block]
        if block.connective is None or sentence is not self._document.get_sentences(block)[-1]:
            return []
        items = (child for child in self._document.get_children(block) if child.kind is BlockKind.ITEM)
        first = (sentences[0] for item in items if (sentences := self._document.get_sentences(item)))
        return [each for each in first if each.status is not Status.DENIED and trim_phrase(self._get_words(each.span))]

    def _get_sentence_words(self, sentence: Sentence) -> Phrase:
        """Its words, with a marker for its list, and with each footnote that adds a condition."""
        words = trim_phrase(self._get_words(sentence.span))
        if items := self._get_items(sentence):
            phrases = tuple(map(self._get_sentence_words, items))
            connective = self._document.blocks[sentence.block].connective
            minimums = {Connective.ALL: len(items), Connective.ANY: 1, Connective.COUNT: _find_count(words)}
            marker = replace(make_word("the following", "NN", offset=items[0].span[0]), lower=LIST_MARKER)
            self._lists[marker.start] = ItemList(phrases, minimums.get(connective), connective is Connective.NONE)  # type: ignore[arg-type]
            words = _insert_marker(words, marker, phrases)
        for index in sentence.footnotes:
            note = trim_phrase(self._get_words(self._document.blocks[index].span))
            words += note if CUES.match(note) else ()
        return words

    def _read_sentence(self, sentence: Sentence, block: Block) -> None:
        words = self._get_sentence_words(sentence)
        if not words or self._document.text[sentence.span[1] - 1] == "?" or block.kind is BlockKind.TABLE:
            return
        if block.kind is BlockKind.ROW:
            self._read_row(block)
            return
        headings = self._document.get_headings(block)
        inherited, lead_in_terms = self._inherited.get(block.parent, (True, frozenset()))
        inherited = require_all([inherited, self._parse_scopes(sentence, (ScopeKind.CONDITION,))])
        if block.kind is BlockKind.ITEM and starts_with_verb(words) and self._is_under_heading(block):
            words = (*YOU, _MUST, *words) if words[0].tag != "MD" else words
        terms = get_terms(words)
        heading_terms = lead_in_terms | get_terms(word for each in headings for word in self._get_words(each.span))
        context = terms | heading_terms
        previous_condition, previous_terms = self._previous
        provisions: list[Provision] = []
        for main in split_sentence(words):
            kinds = {adjunct.kind for adjunct in main.adjuncts}
            case = previous_condition if "SAME_CASE" in kinds else True
            case = negate(previous_condition) if "OTHER_CASE" in kinds and previous_condition is not True else case
            if any(word.lower in get_class("anaphors") for word in main.words):
                context |= previous_terms
            provisions += self._read_main_clause(main, sentence, require_all([inherited, case]), context)
        if has_list(words) and block.index not in self._inherited:
            if provisions and self._lists_duties(words) and (activity := _describe_activity(provisions[0])):
                self._inherited[block.index] = (require_all([inherited, activity]), context)
            elif provisions:
                self._consume_items(sentence)
            else:
                self._inherited[block.index] = (inherited, context)
        if not provisions and block.index not in self._inherited:
            self._add_unread(sentence, words, "no subject with a verb was found in its main clause")
        section = headings[-1].index if headings else None
        scope = self._parse_scopes(sentence, (ScopeKind.GROUP, ScopeKind.CONTEXT))
        end = self._find_list_end(sentence)
        self._result.provisions += [
            replace(
                each,
                scope=scope,
                span=(sentence.span[0], each.span[1] or end),
                context=context,
                heading_terms=heading_terms,
                section=section,
            )
            for each in provisions
        ]
        self._previous = (provisions[-1].condition if provisions else True, terms)

    def _lists_duties(self, words: Phrase) -> bool:
        """Whether each item is a duty in a sentence of its own, and so is a rule as well as a condition."""
        _, item_list = self._result.parser.get_list(words)
        return all(any(word.lower in ("must", "shall") for word in item) for item in item_list.items)

    def _read_row(self, row: Block) -> None:
        """A row under headers says of its first cell that it has each other cell."""
        headers = self._document.blocks[row.parent or 0].cells
        if len(headers) > 1 and len(row.cells) > 1 and row.span not in self._result.rows:
            subject, *values = map(self._document.get_content, row.cells)
            names = map(self._document.get_content, headers[1:])
            pairs = (f"{name}: {value}" for name, value in zip(names, values, strict=False) if value)
            self._result.rows[row.span] = subject, "; ".join(pairs)

    def _find_list_end(self, sentence: Sentence) -> int:
        items = self._get_items(sentence)
        return self._find_list_end(items[-1]) if items else sentence.span[1]

    def _is_under_heading(self, block: Block) -> bool:
        return block.parent is not None and self._document.blocks[block.parent].kind is BlockKind.HEADING

    def _read_main_clause(
        self, main: MainClause, sentence: Sentence, inherited: Tree, context: Terms
    ) -> list[Provision]:
        parser = self._result.parser
        if not has_list(main.words):
            return list(read_provisions(main, parser, inherited))
        index, item_list = parser.get_list(main.words)
        items, stem = item_list.items, main.words[:index]
        needs_object = get_lower(stem, index - 1) in PREPOSITIONS | {"like"} and not any(
            word.tag == "MD" for word in items[0][:4]
        )
        are_clauses = 2 * sum(map(starts_clause, items)) > len(items) and not needs_object
        are_predicates = 2 * sum(map(starts_with_verb, items)) > len(items)
        are_rules = 2 * sum(starts_clause(item) and MODALS.search(item[:6]) is not None for item in items) >= len(items)
        must = find_index(stem, lambda word: word.lower in ("must", "shall", "should"))
        if (
            are_predicates
            and must < len(stem) - 1
            and get_lower(stem, must + 1) != "not"
            and stem[-1].lemma not in ("be", "to")
        ):
            main = replace(main, words=(*stem[: must + 1], main.words[index]))  # "must meet these requirements:"
        elif are_clauses and not are_rules and (goal := _find_goal(main)):
            prefers_any = any(word.lemma == "way" for word in stem)
            condition = parser.parse_condition(main.words[index : index + 1], YOU, prefers_any or None)
            return [Provision(Predication(YOU, Modality.MAY, goal), condition=require_all([inherited, condition]))]
        elif are_clauses or not stem:
            condition, exception = parse_adjuncts(main.adjuncts, False, YOU, parser)
            self._inherited[sentence.block] = (require_all([inherited, condition, negate(exception)]), context)
            return []
        return list(read_provisions(main, parser, inherited))

    def _consume_items(self, sentence: Sentence) -> None:
        for item in self._get_items(sentence):
            self._consumed.add(item.span)
            self._consume_items(item)

    def _parse_scopes(self, sentence: Sentence, kinds: Container[ScopeKind]) -> Tree:
        """The conditions that headings set. Whoever asks about an excerpt is presumed to fall under its heading."""
        trees = []
        for scope in (each for each in sentence.scopes if each.kind in kinds):
            title, parser = self._document.find_sentence(scope.span[0]), self._result.parser
            words = self._get_words(scope.span)
            before = self._get_words((title.span[0], scope.span[0])) if title else ()
            if scope.kind is ScopeKind.CONDITION:
                end, kind = CUES.match(words) or (0, "IF")
                tree = parser.parse_condition(words[end:])
                trees.append(negate(tree) if kind == "UNLESS" else tree)
            elif scope.kind is ScopeKind.GROUP or names_party(words):
                trees.append(parser.parse_class(words))
            elif words:
                is_phrase = len(before) == 1 and before[0].lower in PREPOSITIONS
                trees.append(
                    parser.parse_condition((respell(before[0], before[0].lower), *words), IT)
                    if is_phrase
                    else Leaf(words, None)
                )
        return map_leaves(
            require_all(trees),
            lambda leaf: replace(leaf, is_presumed=self._result.is_excerpt or leaf.terms in self._aliases),
        )

    def _add_unread(self, sentence: Sentence, words: Phrase, reason: str) -> None:
        if (modal := MODALS.search(words)) and modal[2] != "WILL":
            self._result.unread.append((sentence.span, reason))


def _describe_activity(provision: Provision) -> Leaf | None:
    """The condition that the subject does what `provision` permits."""
    predication = provision.predication
    parsed = make_clause(predication.subject, predication.action) if predication.modality is Modality.MAY else None
    return parsed and Leaf(predication.action, *parsed)


def _get_class_noun(provision: Provision) -> str | None:
    head = find_head(provision.predication.subject)
    return next(iter(get_terms([head])), None) if head and is_party(head) else None


def _find_count(words: Phrase) -> int | None:
    """The number in "at least two of the following"."""
    numbers = [word for index, word in enumerate(words) if get_lower(words, index + 1) in ("of", "or")]
    counts = [int(word.lower) if word.lower.isdecimal() else NUMBERS.get(word.lower) for word in numbers]
    return next((count for count in reversed(counts) if count), None)


def _insert_marker(words: Phrase, marker: Word, items: Sequence[Phrase]) -> Phrase:
    """Puts `marker` in the place of "the following conditions apply", or else at the end."""
    start = end = len(words)
    if (reference := LIST_REFERENCES.search(words)) is not None:
        start, end, _ = reference
        while end < len(words) and (is_noun(words[end]) or words[end].tag == "JJ"):
            end += 1
        if all(word.lemma in get_class("list_predicates") for word in words[end:]):
            end = len(words)
    start -= get_lower(words, start - 1) in ("either", "both")
    start -= get_lower(words, start - 1) in PREPOSITIONS and all(
        item[0].lower in PREPOSITIONS - {"to"} for item in items
    )
    return (*words[:start], marker, *words[end:])


def _find_goal(main: MainClause) -> Phrase:
    """What a list of conditions leads to: "qualify for the grant" in "There are two ways to qualify for the grant"."""
    if purpose := next((adjunct.words for adjunct in main.adjuncts if adjunct.kind == "PURPOSE"), None):
        return purpose
    index = find_index(main.words, lambda word: word.lemma in get_class("qualifying_words"))
    return tuple(word for word in main.words[index:] if word.lower != LIST_MARKER)
