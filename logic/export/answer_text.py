"""The result of `ask` as text."""

from collections.abc import Iterator

from logicqa.logic.proof.results import list_evidence
from logicqa.logic.question.results import Answer, AskResult, Condition, ConditionGroup

_MAX_COLUMN_WIDTH = 60


def render_answer_text(result: AskResult) -> str:
    lines = [f"{result.answer}: {result.explanation}", *_iter_condition_lines(result)]
    lines += [result.follow_up] if result.follow_up else []
    blocks = ["\n  ".join([f"{heading}:", *items]) for heading, items in build_answer_sections(result).items()]
    return "\n\n".join(["\n".join(lines), *blocks]) + "\n"


def build_answer_sections(result: AskResult) -> dict[str, list[str]]:
    """What follows the conditions, by heading."""
    is_decided = result.answer in (Answer.YES, Answer.NO)
    is_proved = is_decided and not result.structure.items and len(result.proof) > len(result.clauses) + 1
    sections = {
        "These statements of yours conflict": [" / ".join(f'"{text}"' for text in each) for each in result.conflicts],
        "Proof": [str(step) for step in result.proof] if is_proved else [],
        "The text says": list_evidence(result.clauses) if is_decided and not is_proved else [],
        "Assuming that": [str(each) for each in result.assumptions] if is_decided else [],
        "Nearest passages": list_evidence(result.evidence) if result.answer is Answer.UNKNOWN else [],
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def _iter_condition_lines(result: AskResult) -> Iterator[str]:
    root, conditions = result.structure, result.conditions
    rows = [
        (conditions[item].status, "  " * depth + conditions[item].text, describe_basis(conditions[item]))
        if not isinstance(item, ConditionGroup)
        else (item.get_status(conditions), f"{'  ' * depth}{item.label}:", "")
        for depth, item in root.iter_rows()
    ]
    status_width = max((len(status) for status, _, _ in rows), default=0)
    text_width = min(max((len(text) for _, text, _ in rows), default=0), _MAX_COLUMN_WIDTH)
    for status, text, basis in rows:
        yield f"  {status:{status_width}}  {text:{text_width}}  {basis}".rstrip()


def describe_basis(condition: Condition) -> str:
    if condition.because is not None:
        return f'"{condition.because}"'
    return "" if condition.resembles is None else f'not proved by "{condition.resembles}"'
