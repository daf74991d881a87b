"""Reads texts and claims: layout, tags, statements, and the steps that need the whole text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Literal, overload

from logicqa.logic.document import Document, to_document
from logicqa.logic.english.discourse.layout import apply_layout, get_claim_scopes
from logicqa.logic.english.discourse.referents import DiscourseReferents
from logicqa.logic.english.discourse.statements import Discourse
from logicqa.logic.english.discourse.tense import Tenses
from logicqa.logic.english.semantics.binding import instantiate_existentials, iter_asserted_variables
from logicqa.logic.english.syntax.tag_consistency import Usage, apply_usage, collect_usage
from logicqa.logic.english.syntax.tagging import tag_sentences
from logicqa.logic.english.tokenization.segment import Segment
from logicqa.logic.english.tokenization.segmentation import segment_claim, segment_document
from logicqa.logic.english.vocabulary import get_word_class
from logicqa.logic.errors import InputError
from logicqa.logic.formula import (
    And,
    Atom,
    Formula,
    Implies,
    Term,
    conjoin,
    get_free_variables,
    get_parts,
    iter_occurrences,
    replace_parts,
    substitute,
)
from logicqa.logic.pipeline import load_pipeline
from logicqa.logic.reading import Claim, Force, LikelyReading, Reading, Sentence

_BATCH_CHARACTERS = 40_000
_SAME_SUBJECT = "the claim is taken to be about the same one as the text"
_FACTUAL_FORCES = (Force.ASSERTED, Force.CONCLUDED)


@dataclass(frozen=True)
class _TextContext:
    """What a claim is read against."""

    referents: DiscourseReferents
    tenses: Tenses
    identities: dict[Term, Term]
    usage: Usage
    formulas: list[Formula]  # by statement

    @cached_property
    def modalities(self) -> dict[str, set[str]]:
        """For each predicate, which of "can" and "may" the text uses with it."""
        modalities: dict[str, set[str]] = {}
        for atom, _ in chain.from_iterable(map(iter_occurrences, self.formulas)):
            if atom.modality in ("can", "may"):
                modalities.setdefault(atom.predicate, set()).add(atom.modality)
        return modalities

    @cached_property
    def aliases(self) -> set[Term]:
        """The names that the text gives as other names of someone: "also known as Dr Lee"."""
        atoms = (atom for formula in self.formulas for atom, _ in iter_occurrences(formula))
        return {
            term
            for atom in atoms
            if atom.predicate in get_word_class("aliasing")
            for role, term in atom.roles
            if role in ("as", "to", "object'")
        }


def read(text: str | Document, parser: str | None = None) -> Reading:
    return next(read_many([text], parser))


def read_claim(reading: Reading, claim: str, parser: str | None = None) -> Claim:
    return read_claims_against(reading, [claim], parser)[0]


def read_claims_against(reading: Reading, claims: Sequence[str], parser: str | None = None) -> list[Claim]:
    """Read each claim against `reading`, with one spaCy batch for all."""
    tagged = _tag_segments([segment_claim(claim, reading.document) for claim in claims], parser)
    return [_build_claim(reading, claim, segments) for claim, segments in zip(claims, tagged, strict=True)]


def tag_texts(texts: Sequence[str], parser: str | None = None) -> list[list[Sentence]]:
    """Tokenize and tag each text, with one spaCy batch for all."""
    return [
        [Sentence(segment.span, tuple(segment.words)) for segment in segments]
        for segments in _tag_segments([segment_claim(text, name="text") for text in texts], parser)
    ]


def _tag_segments(segmented: list[list[Segment]], parser: str | None) -> list[list[Segment]]:
    tag_sentences(load_pipeline(parser), [segment.words for segments in segmented for segment in segments])
    return segmented


@overload
def read_many(
    texts: Iterable[str | Document], parser: str | None = None, keep_going: Literal[False] = False
) -> Iterator[Reading]: ...
@overload
def read_many(
    texts: Iterable[str | Document], parser: str | None = None, *, keep_going: bool
) -> Iterator[Reading | InputError]: ...
def read_many(
    texts: Iterable[str | Document], parser: str | None = None, keep_going: bool = False
) -> Iterator[Reading | InputError]:
    """Read texts in order. With `keep_going`, an unusable text gives its error instead of raising it."""
    for parsed in _iter_tagged_rows(((text,) for text in texts), parser, keep_going):
        yield parsed if isinstance(parsed, InputError) else _build_reading(parsed.document, parsed.segments)


@overload
def read_claims(
    pairs: Iterable[tuple[str | Document, str]], parser: str | None = None, keep_going: Literal[False] = False
) -> Iterator[tuple[Reading, Claim]]: ...
@overload
def read_claims(
    pairs: Iterable[tuple[str | Document, str]], parser: str | None = None, *, keep_going: bool
) -> Iterator[tuple[Reading, Claim] | InputError]: ...
def read_claims(
    pairs: Iterable[tuple[str | Document, str]], parser: str | None = None, keep_going: bool = False
) -> Iterator[tuple[Reading, Claim] | InputError]:
    """Like `read_many`, for pairs of a text and a claim."""
    for parsed in _iter_tagged_rows(pairs, parser, keep_going):
        if isinstance(parsed, InputError):
            yield parsed
        else:
            reading = _build_reading(parsed.document, parsed.segments)
            yield reading, _build_claim(reading, parsed.claim, parsed.claim_segments)


@dataclass(frozen=True, slots=True)
class _Row:
    document: Document
    segments: list[Segment]
    claim: str
    claim_segments: list[Segment]


def _segment_row(text: str | Document, claims: list[str]) -> _Row:
    document = to_document(text)
    segments = segment_document(document)
    return _Row(document, segments, "".join(map(str, claims)), segment_claim(claims[0], document) if claims else [])


def _iter_tagged_rows(
    rows: Iterable[tuple[str | Document, *tuple[str, ...]]], parser: str | None, keep_going: bool
) -> Iterator[_Row | InputError]:
    """Each row's texts with their tagged sentences. Many short texts go through spaCy together."""
    batch: list[_Row | InputError] = []
    size = 0
    for row in chain(rows, [None]):
        if row is not None:
            size += 1
            try:
                batch.append(segmented := _segment_row(row[0], list(row[1:])))
                size += len(segmented.document.text) + len(segmented.claim)
            except InputError as error:
                batch.append(error)
        if row is None or size >= _BATCH_CHARACTERS:
            usable = [each.segments + each.claim_segments for each in batch if not isinstance(each, InputError)]
            if usable:
                tag_sentences(load_pipeline(parser), [segment.words for parsed in usable for segment in parsed])
            for each in batch:
                if isinstance(each, InputError) and not keep_going:
                    raise each
                yield each
            batch, size = [], 0


def _build_reading(document: Document, segments: list[Segment]) -> Reading:
    usage = collect_usage(segment.words for segment in segments)
    apply_usage(usage, (segment.words for segment in segments))
    referents = DiscourseReferents()
    discourse = Discourse(referents)
    sentences = tuple(Sentence(segment.span, tuple(segment.words)) for segment in segments)
    starts = []
    for segment in segments:
        starts.append(len(discourse.statements))
        discourse.add_sentence(segment)
    statements = apply_layout(segments, discourse.statements, starts)
    # "Fares rise" also says that some do, where another sentence has "if fares rise".
    existentials = {rule: some for topic, rule, some in referents.generic_rules if topic in referents.particular_topics}
    formulas = [statement.formula for statement in statements]
    if existentials:
        formulas = [And((each, existentials[each])) if each in existentials else each for each in formulas]
    identities = _collect_identities(referents)
    if identities:
        formulas = [substitute(formula, identities) for formula in formulas]
    facts = (formula for formula, each in zip(formulas, statements, strict=True) if each.force in _FACTUAL_FORCES)
    tenses = Tenses(facts)
    formulas = [tenses.resolve(formula) for formula in formulas]
    context = _TextContext(referents, tenses, identities, usage, formulas)
    relations = [
        Implies(formulas[index], relation)
        for index, relation in discourse.relations
        if statements[index].force is Force.ASSERTED
    ]
    return Reading(
        document.text,
        sentences,
        tuple(replace(each, formula=formula) for each, formula in zip(statements, formulas, strict=True)),
        tuple(discourse.links),
        (*_collect_presuppositions(referents, context), *relations),
        context,
        tuple(replace(each, formula=tenses.resolve(each.formula)) for each in referents.likely),
        document=document,
    )


def _build_claim(reading: Reading, text: str, segments: list[Segment]) -> Claim:
    context: _TextContext = reading.context
    apply_usage(context.usage, (segment.words for segment in segments))
    referents = context.referents.copy_for_claim()
    discourse = Discourse(referents, is_claim=True)
    for segment in segments:
        discourse.add_sentence(segment)
    claimed = [each for each in discourse.statements if each.force in _FACTUAL_FORCES] or discourse.statements
    # In "I am a tenant. Must I pay?" the statements are conditions of the question.
    asks_last = len(segments) > 1 and segments[-1].words[-1].text == "?"
    given = [each.formula for each in claimed if asks_last and each.sentence != claimed[-1].sentence]
    formula = conjoin([*(each.formula for each in claimed[len(given) :]), *(each for _, each in discourse.relations)])
    given_facts = tuple(context.tenses.resolve(substitute(each, context.identities)) for each in given)
    formula = _align_modality(context.tenses.resolve(substitute(formula, context.identities)), context)
    referents.likely.clear()  # a reading of the claim's own words is no premise
    referents.likely += _iter_same_subject_readings(formula, referents)
    presupposed = given_facts + _collect_presuppositions(referents, context) + get_claim_scopes(segments)
    return Claim(text, formula, presupposed, any(each.unread for each in claimed), tuple(referents.likely))


def _iter_same_subject_readings(claim: Formula, referents: DiscourseReferents) -> Iterator[LikelyReading]:
    """A claim's "a man" may be the man of the text, if the text introduces only one."""
    variable = next(iter_asserted_variables(claim), None)
    binder = referents.binders.get(variable) if variable else None
    if not variable or not binder or not binder.is_subject or binder.quantifier not in ("indefinite", "number"):
        return
    same = [each for each in referents.introduced if referents.binders[each].constant.text == binder.constant.text]
    if len(same) == 1 and referents.binders[same[0]].quantifier == binder.quantifier:
        constant = referents.get_constant(same[0])
        instance = instantiate_existentials(claim, {variable: constant})
        yield LikelyReading(Implies(claim, instance), constant.text.removeprefix("the "), constant.text, _SAME_SUBJECT)


def _align_modality(formula: Formula, context: _TextContext) -> Formula:
    """Read a claim's "can" as permission where the text permits or forbids the action, and states no ability."""
    if not isinstance(formula, Atom):
        return replace_parts(formula, (_align_modality(part, context) for part in get_parts(formula)))
    is_permission = formula.modality == "can" and context.modalities.get(formula.predicate) == {"may"}
    return replace(formula, modality="may") if is_permission else formula


def _collect_identities(referents: DiscourseReferents) -> dict[Term, Term]:
    """Each description that the text gives to exactly one name: "Ann is the treasurer"."""
    names: dict[Term, set[Term]] = {}
    for description, name in referents.identities:
        names.setdefault(description, set()).add(name)
    return {
        description: next(iter(candidates))
        for description, candidates in names.items()
        if len(candidates) == 1 and description not in candidates
    }


def _collect_presuppositions(referents: DiscourseReferents, context: _TextContext) -> tuple[Formula, ...]:
    """What descriptions presuppose, which names differ, and what each indefinite that an anaphor refers to names."""
    described = (fact for fact in referents.presupposed if not get_free_variables(fact))
    facts = [
        context.tenses.resolve(substitute(fact, context.identities) if context.identities else fact)
        for fact in described
    ]
    facts += referents.iter_distinctness_facts(context.aliases) if referents.exclusive else ()
    for index in dict.fromkeys(referents.introduced[variable] for variable in referents.anchored):
        formula = context.formulas[index]
        constants = {
            variable: referents.binders[variable].constant
            for variable in iter_asserted_variables(formula)
            if variable in referents.introduced
        }
        if constants:
            facts.append(Implies(formula, substitute(instantiate_existentials(formula, constants), context.identities)))
    return tuple(facts)
