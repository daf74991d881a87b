"""Lists the provisions of a document as rules that a person can review."""

from logicqa.logic.document import Document
from logicqa.logic.question.conditions import Tree, describe_tree, flatten_tree, require_all
from logicqa.logic.question.extraction import Extraction
from logicqa.logic.question.lexicon import get_class
from logicqa.logic.question.phrases import join_phrase
from logicqa.logic.question.provisions import Provision
from logicqa.logic.question.results import Modality, Rule, RuleList, UnreadRule


def build_rule_list(extraction: Extraction, document: Document) -> RuleList:
    rules = [_build_rule(each, document) for each in extraction.provisions if _is_rule(each)]
    for span, (subject, cells) in extraction.rows.items():
        quote = document.quote(span)
        rules.append(Rule(subject, Modality.DOES, f"have {cells}", (), (), span, quote.line, quote.page, quote.section))
    rules.sort(key=lambda rule: rule.span[0])
    unread = []
    for span, reason in extraction.unread:
        quote = document.quote(span)
        unread.append(UnreadRule(quote.text, reason, span, quote.line, quote.page, quote.section))
    return RuleList(document.text, tuple(dict.fromkeys(rules)), tuple(unread), document)


def _is_rule(provision: Provision) -> bool:
    """A plain statement is a rule only if it has a condition."""
    predication = provision.predication
    is_plain = predication.modality in (Modality.DOES, Modality.DOES_NOT) and not any(
        word.lemma in get_class("status_predicates") for word in predication.action[:3]
    )
    return not provision.is_definition and (provision.is_conditional or not is_plain)


def _build_rule(provision: Provision, document: Document) -> Rule:
    predication, quote = provision.predication, document.quote(provision.span)
    condition, exception = provision.original or (provision.condition, provision.exception)
    return Rule(
        join_phrase(predication.subject),
        predication.modality,
        provision.describe_action(),
        _describe_parts(require_all([provision.scope, condition]), True),
        _describe_parts(exception, False),
        provision.span,
        quote.line,
        quote.page,
        quote.section,
    )


def _describe_parts(tree: Tree, is_conjunction: bool) -> tuple[str, ...]:
    return tuple(map(describe_tree, flatten_tree(tree, is_conjunction)))
