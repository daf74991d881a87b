"""Rules that conflict as soon as one case falls under them.

"Visitors may park" and "visitors must not park" are both true if nobody ever visits, so they are no conflict in logic.
They are one to whoever has to apply them.
"""

from collections.abc import Sequence

from logicqa.logic.argument.types import Clash
from logicqa.logic.argument.wording import case_phrase
from logicqa.logic.formula import Exists, ForAll, Formula, Implies, Span, normalize
from logicqa.logic.proof import Prover, Quote
from logicqa.logic.question.conflicts import MAX_PAIRS, find_rule_conflicts
from logicqa.logic.reading import Force

_PAIR_LIMIT = f"the comparison of rules stopped after {MAX_PAIRS:,} pairs"


def find_clashes(prover: Prover, conflicts: Sequence[Sequence[int]]) -> tuple[tuple[Clash, ...], tuple[str, ...]]:
    """The clashes that no outright conflict already shows, and the limits that the search reached.

    The prover finds those among the rules that it reads in full. Comparing the wordings of two rules finds others.
    """
    proved, limits = _prove_clashes(prover, conflicts)
    known = [clash.statements for clash in proved] + [tuple(map(prover.quote, conflict)) for conflict in conflicts]
    compared, is_incomplete = find_rule_conflicts(prover.reading)
    further = (
        Clash(conflict.case, tuple(map(prover.reading.document.quote, conflict.spans)))
        for conflict in compared
        if not any(all(_overlaps_quote(span, quotes) for span in conflict.spans) for quotes in known)
    )
    return (*proved, *further), (*limits, *[_PAIR_LIMIT] * is_incomplete)


def _overlaps_quote(span: Span, quotes: Sequence[Quote]) -> bool:
    return any(quote.span[0] < span[1] and span[0] < quote.span[1] for quote in quotes)


def _prove_clashes(prover: Prover, conflicts: Sequence[Sequence[int]]) -> tuple[tuple[Clash, ...], tuple[str, ...]]:
    statements = prover.reading.statements
    rules, cases = [], dict[Formula, tuple[Formula, str]]()
    for index, statement in enumerate(statements):
        match statement.formula:
            case ForAll(variable, Implies(condition, _)) if statement.force is Force.ASSERTED:
                rules.append(index)
                if words := case_phrase(condition):
                    cases.setdefault(normalize(case := Exists(variable, condition)), (case, words))
    if len(rules) < 2:
        return (), ()
    formulas, phrases = zip(*cases.values(), strict=True) if cases else ((), ())
    minimal = prover.conflicts(rules, formulas)
    reported = set(map(frozenset(rules).intersection, conflicts))
    clashes: dict[frozenset[int], Clash] = {}
    for *clashing, case_index in minimal.sets:
        has_one_case = len(clashing) > 1 and clashing[-1] < len(statements) <= case_index
        if has_one_case and frozenset(clashing) not in reported:
            quotes = tuple(dict.fromkeys(map(prover.quote, clashing)))
            clashes.setdefault(frozenset(clashing), Clash(phrases[case_index - len(statements)], quotes))
    return tuple(clashes.values()), minimal.limits
