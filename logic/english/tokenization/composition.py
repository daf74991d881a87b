"""Builds the segments of a document: each sentence with its lead-in, heading, answer and footnotes."""

from collections.abc import Iterator
from dataclasses import replace

from logicqa.grammars import load_lexicon
from logicqa.logic.document import Block, BlockKind, Document, Scope, ScopeKind, Sentence, Status
from logicqa.logic.document.lexicon import get_pattern, get_words
from logicqa.logic.english.tokenization.lists import ListNode, completes_lead_in, compose_list
from logicqa.logic.english.tokenization.records import compose_field, compose_row, is_answer, is_clause, read_answer
from logicqa.logic.english.tokenization.scopes import (
    attach_footnote,
    build_restriction,
    get_scope_key,
    is_unrestricted,
    prepend_condition,
)
from logicqa.logic.english.tokenization.segment import Restriction, Segment
from logicqa.logic.english.tokenization.tokens import copy_tokens, create_tokens, decapitalize, imply_tokens, tokenize
from logicqa.logic.english.vocabulary import (
    CONJUNCTIONS,
    UnreadableError,
    Words,
    get_span,
    join_words,
    strip_punctuation,
)
from logicqa.logic.formula import Span
from logicqa.logic.reading import Force

_FORCES = {
    Status.ASSERTED: Force.ASSERTED,
    Status.TITLE: Force.SUPPOSED,
    Status.QUOTED: Force.REPORTED,
    Status.SUPPOSED: Force.SUPPOSED,
    Status.DENIED: Force.SUPPOSED,
}
_VALUE_SEPARATORS = (":", "-", "—", "--", "=", "(", ";")
_MAX_LABEL_WORDS = 4
_MAX_VALUE_WORDS = 7
_MAX_LIST_WORDS = 1_500  # of one composed sentence
_MAX_QUOTE_CHARACTERS = 1_500  # of a lead-in with the items up to the one that is quoted


def compose_segments(document: Document) -> list[Segment]:
    return _SegmentBuilder(document).build()


class _SegmentBuilder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.segments: list[Segment] = []
        self.consumed: set[Span] = set()  # the sentences that are a part of an earlier segment
        self.restrictions: dict[Scope, Restriction] = {}
        self.record_subject: Words = []  # from the last "Name: ..." line

    def build(self) -> list[Segment]:
        sentences = self.document.sentences
        for index, sentence in enumerate(sentences):
            if sentence.span in self.consumed or not (words := self._tokenize(sentence.span)):
                continue
            block = self.document.blocks[sentence.block]
            if block.kind is BlockKind.ROW:
                self._add_row(sentence, block, words)
            elif not (
                self._add_list(sentence, block, words)
                or self._add_field(sentence, words)
                or self._add_question(sentence, words, sentences[index + 1 : index + 3])
            ):
                self._add_segment(sentence, words)
        return self.segments

    def _tokenize(self, span: Span) -> Words:
        return tokenize(self.document, span)

    def _add_segment(
        self, sentence: Sentence, words: Words, span: Span | None = None, anchors: tuple[Span, ...] = ()
    ) -> Segment:
        """Add `words` with the status, footnotes and scopes of `sentence`."""
        segment = Segment(
            words, span or sentence.span, _FORCES[sentence.status], sentence.status is Status.TITLE, anchors=anchors
        )
        if sentence.is_asserted:
            for index in sentence.footnotes:
                if footnote_span := attach_footnote(self.document, segment, self.document.blocks[index]):
                    self.consumed.add(footnote_span)
            for scope in reversed(sentence.scopes):
                self._apply_scope(segment, scope, words)
        segment.words = copy_tokens(segment.words) if span or segment.anchors else segment.words
        self.segments.append(segment)
        return segment

    def _add_title(self, words: Words, span: Span) -> Segment:
        self.segments.append(Segment(copy_tokens(words), span, Force.SUPPOSED, is_title=True))
        return self.segments[-1]

    def _apply_scope(self, segment: Segment, scope: Scope, own_words: Words) -> None:
        if scope.kind is ScopeKind.CONDITION:
            prepend_condition(self.document, segment, scope)
        elif not is_unrestricted(own_words, get_scope_key(self.document.get_content(scope.span))):
            if scope not in self.restrictions:
                self.restrictions[scope] = build_restriction(self.document, scope)
                self.segments.append(self.restrictions[scope].membership)
            segment.restrictions += (self.restrictions[scope],)

    def _add_row(self, sentence: Sentence, row: Block, words: Words) -> None:
        table = self.document.blocks[row.parent] if row.parent is not None else row
        headers, cells = ([self._tokenize(cell) for cell in block.cells] for block in (table, row))
        if (
            len(cells) == 2
            and not any(headers)
            and self._add_pair(sentence, strip_punctuation(cells[0]), strip_punctuation(cells[1]))
        ):
            return
        header_footnotes = tuple(index for each in self.document.get_sentences(table) for index in each.footnotes)
        sentence = replace(sentence, footnotes=sentence.footnotes + header_footnotes)
        facts = compose_row(headers, cells) if any(headers) else []
        for fact in facts:
            self._add_segment(sentence, fact, sentence.span)
        if not facts:
            self._add_title([word for word in words if word.text != "|"] or words, sentence.span)

    def _add_field(self, sentence: Sentence, words: Words) -> bool:
        """Add "The patient smokes: No" or "Price: $10", if `words` have that form."""
        separators = [index for index, word in enumerate(words) if word.text in _VALUE_SEPARATORS]
        if sentence.status is Status.TITLE or not separators:
            self.record_subject = []
            return False
        label, value = (
            words[: separators[-1]],
            strip_punctuation([word for word in words[separators[-1] + 1 :] if word.text != ")"]),
        )
        is_field = len(separators) == 1 and words[separators[0]].text == ":"
        return (is_field or is_answer(value)) and self._add_pair(sentence, label, value)

    def _add_pair(self, sentence: Sentence, label: Words, value: Words) -> bool:
        if not label or not value:
            return False
        is_predicate = bool(self.record_subject) and label[0].lower in get_words("auxiliaries")
        if is_clause(label) and not is_predicate:
            has_words = any(word.text.strip("0")[:1].isalnum() for word in value)  # not an empty box, a dash or 0
            is_mark = not has_words or (len(value) == 1 and value[0].text.isalpha() and value[0].text.islower())
            is_answered = is_answer(value) or (is_mark and label[-1].lower not in get_words("non_final"))
            if is_answered:
                self._add_answered(sentence, label, read_answer(value), sentence.span)
            return is_answered
        is_sentence = value[-1].end < sentence.span[1] and value[0].text[0].isalpha() and len(value) > 1
        if len(label) > _MAX_LABEL_WORDS or len(value) > _MAX_VALUE_WORDS or is_sentence or is_clause(value):
            return False
        is_name = join_words(label) in get_words("name_labels")
        self.record_subject = value if is_name else self.record_subject
        if not is_name and (fact := compose_field(self.record_subject, False, label, value)):
            self._add_segment(sentence, fact, sentence.span)
        else:
            self._add_title(label + imply_tokens(":", value) + value, sentence.span)
        return True

    def _add_question(self, sentence: Sentence, words: Words, following: tuple[Sentence, ...]) -> bool:
        """Add a yes/no question as a statement, if the next sentence answers it and the one after adds no condition."""
        if words[-1].text != "?" or not following or not following[0].is_asserted:
            return False
        words = words[2:] if len(words) > 2 and words[1].text in ":." else words
        reply = get_pattern("reply").match(self.document.get_content(following[0].span))
        if (
            reply is None
            or words[0].lower not in get_words("auxiliaries")
            or sentence.status not in (Status.ASSERTED, Status.TITLE)
        ):
            return False
        remainder = [each for each in following if each.block == following[0].block]
        answer = get_pattern("affirmation").fullmatch(reply["answer"]) is not None
        qualification = get_pattern("qualification" if answer else "denial_qualification")
        if any(qualification.search(self.document.get_content(each.span)) for each in remainder):
            return False
        span = (sentence.span[0], following[0].span[1])
        for variant in _iter_addressee_variants(words):
            self._add_answered(following[0], variant, answer, span)
        if reply.end() == len(reply.string):
            self.consumed.add(following[0].span)
        return True

    def _add_answered(self, sentence: Sentence, words: Words, answer: bool | None, span: Span) -> None:
        is_plain = (
            answer is not None
            and not sentence.footnotes
            and not any(scope.kind is ScopeKind.CONDITION for scope in sentence.scopes)
        )
        if not is_plain or (not answer and get_pattern("ambiguous_question").search(join_words(words))):
            self._add_title(words, span)
            return
        is_question = words[0].lower in get_words("auxiliaries")
        words = strip_punctuation(words) + create_tokens("?" if is_question else ".", words[-1].end)
        self._add_segment(sentence, words, span).answer = answer

    def _add_list(self, sentence: Sentence, block: Block, words: Words) -> bool:
        """Add a lead-in with its items, if they complete its sentence."""
        if block.connective is None or sentence is not self.document.get_sentences(block)[-1]:
            return False
        text = self.document.get_content(sentence.span)
        is_checklist = any(child.marker.startswith(("[", "☐")) for child in self.document.get_children(block))
        if is_checklist and not (get_pattern("rule").search(text) or get_pattern("subordinator").search(text)):
            return False
        members: list[Sentence] = []
        node = self._build_node(block, words, members)
        tail = self._find_tail(block)
        tail_words = strip_punctuation(self._tokenize(tail.span)) if tail else []
        if sentence.status is Status.TITLE or not node.items or not completes_lead_in(node, tail_words):
            return False
        members += [tail] if tail else []
        footnotes = tuple(index for member in [sentence, *members] for index in member.footnotes)
        try:
            sentences = compose_list(node, tail_words)
        except UnreadableError:
            sentences = []
        is_denied = any(member.status is Status.DENIED for member in members)
        if is_denied or any(len(composed) > _MAX_LIST_WORDS for composed in sentences):
            sentences = []
        self.consumed.update(member.span for member in members)
        for composed in sentences:
            self._add_composed(replace(sentence, footnotes=footnotes), composed)
        if not sentences:
            for each in [sentence, *members]:
                self._add_title(self._tokenize(each.span), each.span).is_unread = sentence.is_asserted
        return True

    def _add_composed(self, sentence: Sentence, words: Words) -> None:
        start, end = get_span(words)
        last = self.document.find_sentence(end - 1) or sentence
        start = sentence.span[0] if end - start <= _MAX_QUOTE_CHARACTERS else last.span[0]
        self._add_segment(sentence, words, (start, max(end, last.span[1])), (sentence.span,))

    def _build_node(self, block: Block, words: Words, members: list[Sentence]) -> ListNode:
        """The tree of the list under `block`. Each sentence that it holds is appended to `members`."""
        items = []
        for child in self.document.get_children(block):
            sentences = [each for each in self.document.get_sentences(child) if each.status is not Status.TITLE]
            if child.kind is not BlockKind.ITEM or not sentences:
                continue
            qualification = get_pattern("qualification")
            used = sentences[:1]
            used += [each for each in sentences[1:] if qualification.search(self.document.get_content(each.span))]
            used += [sentences[-1]] if child.connective and sentences[-1] not in used else []
            item_words: Words = []
            for each in used:
                part = decapitalize(_strip_conjunctions(self._tokenize(each.span)))
                item_words += imply_tokens(", and", part) + part if item_words and part else part
            members += used
            if item_words or child.connective:
                items.append(self._build_node(child, item_words, members))
        return ListNode(words, block.connective, tuple(items))

    def _find_tail(self, block: Block) -> Sentence | None:
        last = self.document.get_children(block)[-1]
        sentences = self.document.get_sentences(last)
        is_tail = last.kind is BlockKind.PARAGRAPH and sentences and self.document.content[last.span[0]].islower()
        return sentences[0] if is_tail else None


def _strip_conjunctions(words: Words) -> Words:
    """An item without the punctuation and the "and" or "or" that join it to its neighbours."""
    words = strip_punctuation(words)
    for _ in range(3):  # "and/or" is three tokens
        if len(words) > 1 and (words[-1].lower in CONJUNCTIONS or words[-1].text == "/"):
            words = strip_punctuation(words[:-1])
    return words[1:] if len(words) > 1 and words[0].lower in ("and", "or", "nor") else words


def _iter_addressee_variants(words: Words) -> Iterator[Words]:
    """The question, and again with "you" for "I": in a list of questions, the reader is the one who asks."""
    yield words
    forms: dict[str, str] = load_lexicon("document")["addressee_forms"]
    lowers = {word.lower for word in words}
    if lowers & set(forms) and not lowers & {"you", "your"}:
        yield [replace(word, text=form, lower=form) if (form := forms.get(word.lower)) else word for word in words]
