"""Decides which sentences a document asserts, and under which scopes.

A sentence is asserted only if every heading, lead-in and label above it passes it through, it stands outside
quotation marks, and the next sentence does not retract it.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from logicqa.logic.document.labels import (
    Effect,
    classify_label,
    classify_lead_in,
    classify_scope_statement,
    classify_title,
    is_labelled_sentence,
    is_proper_name,
    is_run_in_heading,
    names_speaker_role,
    restrict,
)
from logicqa.logic.document.lexicon import (
    get_pattern,
    get_words,
    has_finite_verb,
    split_words,
)
from logicqa.logic.document.quotations import find_quotations, is_quoted
from logicqa.logic.document.sentences import split_sentences
from logicqa.logic.document.source import IGNORED, LABEL_LEVEL, Source, get_content, trim_span
from logicqa.logic.document.types import Block, BlockKind, Connective, ScopeKind, Sentence, Status, Style
from logicqa.logic.formula import Span

_UNCHECKED = ("[ ]", "☐", "□", "✗", "✘")
_MAX_TITLE_CHARACTERS = 100
_ALTERNATIVES = (Connective.ANY, Connective.NONE, Connective.COUNT)


def build_sentences(source: Source, blocks: Sequence[Block]) -> tuple[Sentence, ...]:
    return _SentenceBuilder(source, blocks).build()


class _SentenceBuilder:
    def __init__(self, source: Source, blocks: Sequence[Block]) -> None:
        self.source, self.content, self.blocks = source, source.content, blocks
        self.code_spans = sorted(span for span, style in source.styles if style is Style.CODE)
        self.spans = [self._split_block(block) for block in blocks]
        self.contrasted = self._find_contrasted_headings()
        self.effects: dict[int | None, Effect] = {None: Effect()}  # what each block passes to its children
        self.sentences: list[Sentence] = []
        self.quotations = find_quotations(self.content, blocks)
        self.children: dict[int | None, list[Block]] = {}
        for block in blocks:
            self.children.setdefault(block.parent, []).append(block)

    def build(self) -> tuple[Sentence, ...]:
        alternatives = self._find_alternatives()
        for block in self.blocks:
            effect = self.effects[block.parent]
            if block.quoted:
                effect = effect.combine(Effect(Status.QUOTED))
            if block.marker in _UNCHECKED or block.index in alternatives:
                effect = effect.combine(Effect(Status.SUPPOSED))
            if block.kind is BlockKind.HEADING:
                self._add_heading(block, effect)
            elif block.kind in (BlockKind.TABLE, BlockKind.ROW):
                status = Status.TITLE if block.kind is BlockKind.TABLE else effect.status
                self.sentences += [
                    Sentence(span, block.index, status, effect.scopes) for span in self.spans[block.index]
                ]
                self.effects[block.index] = effect
            else:
                self._add_prose(block, effect)
        self._attach_footnotes()
        return tuple(self.sentences)

    def _get_text(self, span: Span) -> str:
        return get_content(self.content, span)

    def _split_block(self, block: Block) -> list[Span]:
        if block.kind is BlockKind.CODE:
            return []
        if block.kind in (BlockKind.HEADING, BlockKind.TABLE, BlockKind.ROW):
            return [block.span] if any(map(str.isalnum, self._get_text(block.span))) else []
        return split_sentences(self.content, block.span, self._get_code_spans(block.span))

    def _get_code_spans(self, span: Span) -> list[Span]:
        return self.code_spans[bisect_left(self.code_spans, (span[0], 0)) : bisect_left(self.code_spans, (span[1], 0))]

    def _find_contrasted_headings(self) -> set[int]:
        """The headings of sibling sections that treat the same matter differently: "Dogs" beside "Cats"."""
        sections: dict[tuple[int | None, tuple[str, ...]], dict[int, list[str]]] = {}
        for block in self.blocks:
            if block.parent is not None and (heading := self.blocks[block.parent]).kind is BlockKind.HEADING:
                for span in self.spans[block.index] if block.kind is not BlockKind.HEADING else ():
                    if self.content[span[1] - 1] != "." or not has_finite_verb(text := self._get_text(span)):
                        continue
                    words = split_words(text)
                    key = tuple(word for word in words if not word.isdecimal() and word not in get_words("polarity"))
                    sections.setdefault((heading.parent, key), {})[heading.index] = words
        return {
            index for variants in sections.values() if len(set(map(tuple, variants.values()))) > 1 for index in variants
        }

    def _add_heading(self, block: Block, effect: Effect) -> None:
        self.sentences += [Sentence(span, block.index, Status.TITLE, effect.scopes) for span in self.spans[block.index]]
        is_label = block.level == LABEL_LEVEL
        own = classify_label(self.content, block.span, self._governs_rules(block)) if is_label else None
        own = own or classify_title(self.content, block.span)
        is_title = not block.index and not any(each.kind is block.kind for each in self.children[None][1:])
        if own is None and not is_title and is_proper_name(self._get_text(block.span)):
            own = restrict(self.content, ScopeKind.CONTEXT, block.span)
        if own in (None, Effect()) and block.index in self.contrasted:
            own = restrict(self.content, ScopeKind.CONTEXT, block.span)
        self.effects[block.index] = effect.combine(own or Effect())

    def _add_prose(self, block: Block, effect: Effect) -> None:
        """Add the sentences of `block`. A label or a pointer to what follows affects the rest of the block."""
        spans = self.spans[block.index]
        quoted_spans = self.quotations[block.index], self._get_code_spans(block.span)
        in_scenario = False
        for index, span in enumerate(spans):
            text = self._get_text(span)
            in_scenario = bool(get_pattern("scenario_opener").match(text)) or (
                in_scenario and not get_pattern("scenario_end").match(text)
            )
            is_block_retraction = get_pattern("block_retraction").fullmatch(text) is not None
            if (is_block_retraction or get_pattern("retraction").fullmatch(text)) and self.sentences:
                self._retract_previous(is_block_retraction)
            elif get_pattern("backward_scope_statement").match(text) and self.sentences:
                self._restrict_previous(span)
            if index == 0 and len(spans) > 1 and is_run_in_heading(text):
                self.sentences.append(Sentence(span, block.index, Status.TITLE, effect.scopes))
                effect = effect.combine(classify_title(self.content, span) or Effect())
                continue
            span, label_effect = self._split_label(block, span, effect)
            effect = effect.combine(label_effect)
            own = effect
            if any(is_quoted(span, each) for each in quoted_spans):
                own = own.combine(Effect(Status.QUOTED))
            if in_scenario or get_pattern("cross_mark").search(text):
                own = own.combine(Effect(Status.SUPPOSED))
            self.sentences.append(Sentence(span, block.index, own.status, own.scopes))
            effect = effect.combine(self._get_forward_effect(block, span, text, index + 1 < len(spans)))
        if block.index in self.children and spans:
            effect = effect.combine(self._classify_parent(block, self.sentences[-1].span))
        self.effects[block.index] = effect.combine(Effect(Status.SUPPOSED)) if in_scenario else effect

    def _classify_parent(self, block: Block, span: Span) -> Effect:
        if block.connective in _ALTERNATIVES:
            return Effect(Status.SUPPOSED)
        text = self._get_text(span)
        if text.endswith((":", "?")) or get_pattern("list_pointer").search(text):
            return classify_lead_in(self.content, span, self._governs_rules(block))
        if text.endswith("."):
            return Effect()
        if has_finite_verb(text):
            return classify_lead_in(self.content, span)
        return classify_title(self.content, span) or Effect()

    def _get_forward_effect(self, block: Block, span: Span, text: str, has_successor: bool) -> Effect:
        """The effect of a sentence on the rest of its block. A scope statement affects its whole section."""
        if get_pattern("scope_statement").match(text):
            effect = classify_scope_statement(self.content, span)
            self.effects[block.parent] = self.effects[block.parent].combine(effect)
            return effect
        if has_successor and get_pattern("forward_pointer").search(text):
            return classify_lead_in(self.content, span)
        is_report = get_pattern("report_opener").match(text) and not get_pattern("authority").match(text)
        return Effect(Status.QUOTED) if is_report else Effect()

    def _split_label(self, block: Block, span: Span, effect: Effect) -> tuple[Span, Effect]:
        """The sentence without a label that has an effect ("Myth: ..."), and that effect."""
        text = self.content[span[0] : span[1]].replace(IGNORED, " ")
        if tag := get_pattern("tag").match(text):
            tag_effect = classify_title(self.content, (span[0] + tag.start("tag"), span[0] + tag.end("tag")))
            if tag_effect and tag_effect.status is not Status.ASSERTED:
                return span, tag_effect
        if (match := get_pattern("label").match(text)) is None:
            return span, Effect()
        label, body = (span[0], span[0] + match.end("label")), trim_span(self.content, span[0] + match.end(), span[1])
        body_text = self._get_text(body)
        if not is_labelled_sentence(self._get_text(label), body_text):
            return span, Effect()
        own = classify_label(self.content, label, get_pattern("rule").search(body_text) is not None)
        if own == Effect():
            return span, own
        if self._is_author(label):
            return body, Effect()
        self.sentences.append(Sentence(label, block.index, Status.TITLE, effect.scopes))
        return body, own

    def _is_author(self, label: Span) -> bool:
        """Whether `label` opens a passage and names its only speaker, as "Economist:" does in an exam."""
        if self.sentences or classify_title(self.content, label):
            return False
        texts = [self._get_text(span) for spans in self.spans for span in spans]
        labels = {match["label"] for text in texts if (match := get_pattern("speaker_label").match(text))}
        is_speaker = classify_label(self.content, label).status is Status.QUOTED
        is_passage = len(self.spans[0]) > 1 or names_speaker_role(split_words(self._get_text(label)))
        return is_speaker and is_passage and len(labels) < 2

    def _find_alternatives(self) -> set[int]:
        """The items of each list that "or" joins, or whose heading offers a choice or names criteria."""
        alternatives: set[int] = set()
        for parent, children in self.children.items():
            title = "" if parent is None else self._get_text(self.blocks[parent].span)[-_MAX_TITLE_CHARACTERS:]
            is_choice = any(get_pattern(f"{connective}_lead_in").search(title) for connective in _ALTERNATIVES)
            lists_criteria = get_pattern("criteria_title").search(title) is not None and not has_finite_verb(title)
            for is_item, group in groupby(children, key=lambda child: child.kind is BlockKind.ITEM):
                texts = {item.index: self._get_text(item.span) for item in group if is_item}
                if is_choice or any(map(get_pattern("alternative_item").search, texts.values())):
                    alternatives.update(texts)
                elif lists_criteria:
                    alternatives.update(index for index, text in texts.items() if not get_pattern("rule").search(text))
        return alternatives

    def _governs_rules(self, block: Block) -> bool:
        children = [child for child in self.children.get(block.index, ()) if child.kind is not BlockKind.HEADING]
        return bool(children) and all(get_pattern("rule").search(self._get_text(child.span)) for child in children)

    def _restrict_previous(self, span: Span) -> None:
        """Apply "This applies only during a fire" to the sentence before it."""
        previous = self.sentences[-1]
        effect = Effect(previous.status, previous.scopes).combine(classify_scope_statement(self.content, span))
        self.sentences[-1] = replace(previous, status=effect.status, scopes=effect.scopes)

    def _retract_previous(self, is_whole_block: bool) -> None:
        last_block = self.sentences[-1].block
        for index in reversed(range(len(self.sentences))):
            previous = self.sentences[index]
            if previous.block != last_block:
                break
            if previous.is_asserted and self.content[previous.span[1] - 1] != "?":
                self.sentences[index] = replace(previous, status=Status.DENIED)
            if not is_whole_block:
                break

    def _attach_footnotes(self) -> None:
        """Link each sentence to its footnotes, which inherit its status and scopes."""
        footnotes: dict[str, list[Block]] = {}
        for block in self.blocks:
            if block.kind is BlockKind.FOOTNOTE:
                footnotes.setdefault(block.marker, []).append(block)
        hosts: dict[int, Sentence] = {}
        for start, end in (span for span, style in self.source.styles if style is Style.REFERENCE):
            marker = self.source.text[start:end].strip()
            candidates = footnotes.get(marker[2:-1] if marker.startswith("[^") else marker)
            index = bisect_left(self.sentences, start, key=lambda sentence: sentence.span[0]) - 1
            if candidates and index >= 0:
                footnote = next((each for each in candidates if each.span[0] > start), candidates[0])
                host = hosts[footnote.index] = self.sentences[index]
                self.sentences[index] = replace(host, footnotes=(*host.footnotes, footnote.index))
        for index, sentence in enumerate(self.sentences):
            if sentence.is_asserted and sentence.block in hosts and hosts[sentence.block].status is not Status.TITLE:
                host = hosts[sentence.block]
                self.sentences[index] = replace(sentence, status=host.status, scopes=host.scopes + sentence.scopes)
