"""Evaluates a condition tree and builds the parts of an `AskResult` from it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from logicqa.logic.document import Document, Quote
from logicqa.logic.english.realization import capitalize_first, join_with_conjunction
from logicqa.logic.proof import Step
from logicqa.logic.question.conditions import Group, Leaf, Tree, flatten_tree
from logicqa.logic.question.facts import Finding, Resemblance
from logicqa.logic.question.provisions import Provision
from logicqa.logic.question.results import Answer, Condition, ConditionGroup, ConditionStatus

_MAX_REASONS = 3


def list_conditions(
    tree: Tree, findings: Mapping[str, Finding], resemblances: Mapping[str, Resemblance]
) -> tuple[tuple[Condition, ...], ConditionGroup]:
    """The distinct conditions in the order of `tree`, and how they combine."""
    conditions: list[Condition] = []
    indices: dict[tuple[str, bool], int] = {}

    def convert_node(node: Leaf | Group) -> int | ConditionGroup:
        if isinstance(node, Group):
            is_conjunction = node.minimum == len(node.items)
            parts = flatten_tree(node, is_conjunction) if is_conjunction or node.minimum == 1 else node.items
            items = tuple(map(convert_node, parts))
            items = tuple(dict.fromkeys(items)) if is_conjunction or node.minimum == 1 else items
            return ConditionGroup(len(items) if is_conjunction else node.minimum, items)
        if (node.key, node.is_positive) not in indices:
            indices[node.key, node.is_positive] = len(conditions)
            conditions.append(_build_condition(node, findings.get(node.key), resemblances.get(node.key)))
        return indices[node.key, node.is_positive]

    if isinstance(tree, bool):
        return (), ConditionGroup(int(not tree), ())
    root = convert_node(tree)
    return tuple(conditions), root if isinstance(root, ConditionGroup) else ConditionGroup(1, (root,))


def _build_condition(leaf: Leaf, finding: Finding | None, resemblance: Resemblance | None) -> Condition:
    status = ConditionStatus.OPEN
    if finding is not None:
        status = ConditionStatus.MET if finding.value == leaf.is_positive else ConditionStatus.FAILED
    return Condition(
        text=leaf.text,
        span=leaf.span,
        status=status,
        because=finding.because if finding else None,
        question=leaf.question,
        met_by=Answer.YES if leaf.is_positive else Answer.NO,
        denial=replace(leaf, is_positive=not leaf.is_positive).text,
        resembles=resemblance.words if resemblance else None,
    )


def quote_provisions(provisions: Sequence[Provision], document: Document) -> tuple[Quote, ...]:
    """Each sentence once, with its list up to the last item that is used, and the exceptions to it."""
    ends = dict(sorted(each.span for each in provisions))
    spans = (span for each in provisions for span in ((each.span[0], ends[each.span[0]]), *each.references))
    return tuple(map(document.quote, dict.fromkeys(spans)))


def describe_answer(
    conditions: Sequence[Condition], structure: ConditionGroup, clauses: Sequence[Quote], document: Document
) -> str:
    first = clauses[0]
    last_line = document.quote((first.span[1] - 1, first.span[1])).line
    lines = f"line {first.line}" if last_line == first.line else f"lines {first.line}-{last_line}"
    location = ", ".join(filter(None, (first.section, lines if first.page is None else f"page {first.page}")))
    if not conditions:
        return f"the rule sets no condition ({location})"
    statuses = structure.get_item_statuses(conditions)
    met_count, count = statuses.count(ConditionStatus.MET), len(statuses)
    if structure.minimum == count and ConditionStatus.FAILED in statuses:
        failed = [conditions[index] for index in _find_deciding(structure, conditions, ConditionStatus.FAILED)]
        return f"{join_with_conjunction([each.denial for each in failed[:_MAX_REASONS]], 'and')} ({location})"
    if structure.minimum == count:
        return f"you meet {met_count} of {count} condition{'s' * (count > 1)} ({location})"
    return f"you meet {met_count} of {count} alternatives, and need {structure.minimum} ({location})"


def build_proof(
    answer: Answer, conditions: Sequence[Condition], structure: ConditionGroup, clauses: Sequence[Quote]
) -> tuple[Step, ...]:
    """The clauses, each deciding condition with the words that decided it, and the answer."""
    steps = [
        Step(number, each.text, "premise", span=each.span, line=each.line, page=each.page, section=each.section)
        for number, each in enumerate(clauses, 1)
    ]
    premises = [step.number for step in steps]
    status = ConditionStatus.MET if answer is Answer.YES else ConditionStatus.FAILED
    for condition in (conditions[index] for index in dict.fromkeys(_find_deciding(structure, conditions, status))):
        steps.append(Step(len(steps) + 1, f'"{condition.because}"', "given"))
        statement = condition.text if status is ConditionStatus.MET else condition.denial
        steps.append(Step(len(steps) + 1, f"{capitalize_first(statement)}.", f"condition {status}", (len(steps),)))
        premises.append(len(steps))
    return (*steps, Step(len(steps) + 1, f"The answer is {answer}.", "rule applied", tuple(premises)))


def _find_deciding(group: ConditionGroup, conditions: Sequence[Condition], status: ConditionStatus) -> list[int]:
    items = [
        item for item, each in zip(group.items, group.get_item_statuses(conditions), strict=True) if each is status
    ]
    needed = group.minimum if status is ConditionStatus.MET else len(group.items) - group.minimum + 1
    return [
        index
        for item in items[:needed]
        for index in ([item] if isinstance(item, int) else _find_deciding(item, conditions, status))
    ]
