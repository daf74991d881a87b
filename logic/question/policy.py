"""`Policy`: a document that is read once, and then answers questions and lists its rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from logicqa.logic import english
from logicqa.logic.document import Document
from logicqa.logic.proof import DEFAULT_TIMEOUT, Aligner, Assumption, KnowledgeBase, Verdict
from logicqa.logic.proof.checking import Given, list_facts
from logicqa.logic.question.case import Case
from logicqa.logic.question.conditions import Leaf, Tree, map_leaves, negate, require_all, require_any
from logicqa.logic.question.extraction import extract_provisions
from logicqa.logic.question.facts import Facts
from logicqa.logic.question.goal import Goal, parse_goal
from logicqa.logic.question.inputs import Answers, list_answers, validate_question
from logicqa.logic.question.lexicon import get_class
from logicqa.logic.question.listing import build_rule_list
from logicqa.logic.question.matching import ProvisionIndex
from logicqa.logic.question.names import find_author_terms, find_statements_about, find_topic_terms
from logicqa.logic.question.phrases import join_phrase, names_party
from logicqa.logic.question.provisions import Provision
from logicqa.logic.question.references import Definitions, attach_exceptions, get_section_requirement
from logicqa.logic.question.replies import Reply
from logicqa.logic.question.reporting import build_proof, describe_answer, list_conditions, quote_provisions
from logicqa.logic.question.resolution import Resolution, resolve_matches
from logicqa.logic.question.results import Answer, AskResult, RuleList
from logicqa.logic.question.words import WordIndex
from logicqa.logic.reading import Reading

_MAX_PROVED_SENTENCES = 50


class Policy:
    """A document that is read once and can be asked many questions, from any thread."""

    def __init__(
        self,
        text: str | Document | Reading,
        *,
        aligner: Aligner | None = None,
        parser: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._aligner, self._parser, self._timeout = aligner, parser, timeout
        self._knowledge = KnowledgeBase(text, parser=parser, timeout=timeout)
        self._document = self._knowledge.document
        words = WordIndex(self._knowledge.reading)
        words.restore_dropped_words(parser)
        extraction = extract_provisions(self._document, words)
        extraction.provisions = attach_exceptions(extraction.provisions, self._document, extraction.parser)
        self._extraction = extraction
        self._definitions = Definitions(extraction.provisions, extraction.parser)

    @cached_property
    def _index(self) -> ProvisionIndex:
        provisions = [*self._extraction.provisions, *self._definitions.provisions]
        reading = self._knowledge.reading
        return ProvisionIndex(
            replace(self._extraction, provisions=provisions),
            find_author_terms(reading, provisions),
            find_topic_terms(reading),
        )

    def rules(self) -> RuleList:
        """Who must, may or must not do what, under which conditions and exceptions."""
        return build_rule_list(self._extraction, self._document)

    def ask(self, question: str, given: Given = None, answers: Answers = None) -> AskResult:
        """Answers a yes/no question from the rules of the document.

        `given` holds facts about the asker's case. `answers` holds earlier follow-up questions with "yes" or "no", as a
        mapping or as a list of `{"question": ..., "answer": ...}`.
        """
        facts, pairs = list_facts(given), list_answers(answers)
        texts = [validate_question(question), *(text for text, _ in pairs)]
        (*preamble, last), *tagged = english.tag_texts(texts, self._parser)
        replies = [Reply(text, is_yes, each[-1].words) for (text, is_yes), each in zip(pairs, tagged, strict=True)]
        facts += [question[slice(*each.span)] for each in preamble]  # "I am 70. Can I get the grant?"
        unknown = AskResult(self._document.text, question, Answer.UNKNOWN, "", document=self._document)
        if (goal := parse_goal(last.words)) is None:
            return self._add_evidence(replace(unknown, explanation="ask a question that yes or no can answer"))
        resolution = resolve_matches(self._index.find_matches(goal))
        result = replace(unknown, explanation="no rule of the text answers this")
        if resolution is not None:
            result = self._apply_rules(unknown, goal, resolution, facts, replies)
        if result.answer not in (Answer.YES, Answer.NO) and self._is_about_stated_facts(goal):
            return self._prove_claim(result, question[slice(*last.span)], facts)
        return self._add_evidence(result)

    def ask_interactively(
        self, question: str, prompt: Callable[[str], bool | None], given: Given = None, answers: Answers = None
    ) -> AskResult:
        """Calls `prompt` with each follow-up question until the answer is decided or `prompt` returns None."""
        facts, replies = list_facts(given), dict(list_answers(answers))
        while (follow_up := (result := self.ask(question, facts, replies)).follow_up) is not None:
            if (reply := prompt(follow_up)) is None:
                break
            replies[follow_up] = reply
        return result

    def _is_about_stated_facts(self, goal: Goal) -> bool:
        """Whether a proof from the whole text is worth its time: the text is short, or describes the person named."""
        subject = goal.predication.subject
        is_short = len(self._document.sentences) <= _MAX_PROVED_SENTENCES
        is_described = subject[0].text.istitle() and bool(find_statements_about(subject, self._knowledge.reading))
        return subject[0].lower not in get_class("speaker") and (is_short or is_described)

    def _add_evidence(self, result: AskResult) -> AskResult:
        cited = [quote.span for quote in result.clauses]
        return replace(result, evidence=self._knowledge.passages.search(result.question, cited))

    def _prove_claim(self, undecided: AskResult, claim: str, facts: Sequence[str]) -> AskResult:
        """The answer if the text and the facts prove or refute `claim` as it stands, and else `undecided`."""
        checked = self._knowledge.ask(claim, facts)
        if checked.verdict not in (Verdict.ENTAILED, Verdict.CONTRADICTED):
            return self._add_evidence(undecided)
        is_entailed = checked.verdict is Verdict.ENTAILED
        return AskResult(
            undecided.text,
            undecided.question,
            Answer.YES if is_entailed else Answer.NO,
            "this follows from the text" if is_entailed else "the text rules this out",
            clauses=tuple(self._document.quote(step.span) for step in checked.proof if step.span),
            evidence=checked.evidence,
            assumptions=checked.assumptions,
            proof=checked.proof,
            document=self._document,
        )

    def _apply_rules(
        self, unknown: AskResult, goal: Goal, resolution: Resolution, given: list[str], replies: list[Reply]
    ) -> AskResult:
        premises = [join_phrase(each.words) for each in goal.adjuncts if each.kind in ("IF", "ONLY_IF")]
        answered = [fact for reply in replies if (fact := reply.to_fact())]
        subject = goal.predication.subject
        if (
            resolution.is_about_class
            and subject[0].lower not in get_class("speaker")
            and (names_party(subject) or subject[0].tag == "NNP")
        ):
            resolution = replace(resolution, tree=map_leaves(resolution.tree, lambda leaf: leaf.with_subject(subject)))
            premises += find_statements_about(subject, self._knowledge.reading)
        facts = Facts([*given, *premises], answered, self._aligner, self._parser, self._timeout)
        if goal.is_negated:
            defaults = {not value: assumption for value, assumption in resolution.defaults.items()}
            resolution = replace(resolution, tree=negate(resolution.tree), defaults=defaults)
        case = Case(resolution, facts, replies, self._expand_leaf, self._definitions.get_wordings)
        conditions, structure = list_conditions(case.tree, case.findings, case.resemblances)
        clauses = quote_provisions(case.provisions, self._document)
        assumptions = list(case.iter_assumptions())
        if resolution.is_approximate:
            action = join_phrase(goal.predication.action or goal.predication.subject)
            assumptions.insert(0, Assumption("", f'the quoted rule is the one for "{action}"', "the nearest rule"))
        answer = Answer.DEPENDS if case.value is None else Answer.YES if case.value else Answer.NO
        explanation = describe_answer(conditions, structure, clauses, self._document)
        lapse = Answer.NO if goal.is_negated else Answer.YES
        is_silent = resolution.is_prohibition and not self._extraction.is_excerpt and not isinstance(case.tree, bool)
        if is_silent and answer is lapse:
            answer, explanation = Answer.UNKNOWN, "the rule against it does not cover your case, and no rule allows it"
        return replace(
            unknown,
            answer=answer,
            explanation=explanation,
            undecided_answer=lapse if is_silent else None,
            conditions=conditions,
            structure=structure,
            follow_up=case.choose_follow_up(),
            clauses=clauses,
            assumptions=tuple(dict.fromkeys(assumptions)),
            proof=build_proof(answer, conditions, structure, clauses) if answer in (Answer.YES, Answer.NO) else (),
            conflicts=facts.conflicts,
        )

    def _expand_leaf(self, leaf: Leaf) -> tuple[Tree, Sequence[Provision]]:
        if parts := get_section_requirement(leaf, self._extraction.provisions, self._document):
            return require_all(tree for _, tree in parts), [provision for provision, _ in parts]
        definitions = [each for each in self._index.find_definitions(leaf) if leaf.span[0] not in range(*each.span)]
        return require_any(each.applicability for each in definitions), definitions


def ask(
    text: str | Document,
    question: str,
    *,
    given: Given = None,
    answers: Answers = None,
    aligner: Aligner | None = None,
    parser: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> AskResult:
    """Answers a yes/no question from the rules of `text`. See `Policy.ask`."""
    validate_question(question)
    return Policy(text, aligner=aligner, parser=parser, timeout=timeout).ask(question, given, answers)


def list_rules(text: str | Document, *, parser: str | None = None) -> RuleList:
    """Who must, may or must not do what according to `text`, under which conditions and exceptions."""
    return Policy(text, parser=parser).rules()
