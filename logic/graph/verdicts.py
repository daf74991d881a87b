"""The prover's verdict on each option of a question, as `check` gives it."""

from collections.abc import Iterator, Sequence

from logicqa.logic.english import read_claim
from logicqa.logic.formula import Atom, Formula, walk
from logicqa.logic.option_graph import VERDICTS
from logicqa.logic.proof import Prover
from logicqa.logic.reading import Reading


def decide_options(context: Reading, options: Sequence[Reading], parser: str | None) -> Iterator[str]:
    """An option with a predicate that the context lacks is seldom decided, so it stays unknown and saves a reading."""
    prover, context_predicates = Prover(context), _get_predicates(context, *context.presupposed)
    for option in options:
        verdict = "unknown"
        if context.sentences and option.sentences and _get_predicates(option) <= context_predicates:
            claim = read_claim(context, option.text, parser)
            verdict = prover.decide(claim.formula, given=claim.presupposed).verdict.value
        yield verdict if verdict in VERDICTS else "unknown"


def _get_predicates(reading: Reading, *other_formulas: Formula) -> set[str]:
    formulas = [statement.formula for statement in reading.statements]
    return {
        part.predicate for formula in (*formulas, *other_formulas) for part in walk(formula) if isinstance(part, Atom)
    }
