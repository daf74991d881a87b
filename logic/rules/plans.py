"""Join plans: for each premise of a rule, the order in which to look up the others once that one is new."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from logicqa.logic.rules.syntax import PARTS, Pattern, Rule, Term


@dataclass(frozen=True, slots=True)
class Plan:
    rule: Rule
    steps: tuple[Pattern, ...]  # the first is matched by the new item
    premises: tuple[int, ...]  # the step of each premise, in the order that the rule lists them
    relations: frozenset[str]
    shared: str | None  # the variable of `every`, which may name the same node as another


@lru_cache(maxsize=32)
def index_plans_by_trigger(rules: tuple[Rule, ...]) -> dict[str, list[Plan]]:
    """The plans to try on a new item, by its relation."""
    plans = defaultdict(list)
    for rule in rules:
        for premise in rule.premises:
            plans[premise.relation].append(_build_plan(rule, premise, []))
        for each in rule.quantified:
            kind = next(p.relation for p in rule.premises if p.relation in PARTS and p.target == Term(each.whole))
            membership = Pattern(kind, Term(each.part), Term(each.whole))
            plans[each.pattern.relation].append(_build_plan(rule, each.pattern, [membership], each.part))
    return dict(plans)


def _build_plan(rule: Rule, trigger: Pattern, extra: list[Pattern], shared: str | None = None) -> Plan:
    steps, bound = [trigger], trigger.variables
    pending = [premise for premise in dict.fromkeys([*extra, *rule.premises]) if premise != trigger]
    while pending:
        # Tests come first, then lookups from a known node, and a scan of a whole relation only as a last resort.
        cost = {premise: (premise.variables.isdisjoint(bound), len(premise.variables - bound)) for premise in pending}
        steps.append(step := min(pending, key=cost.__getitem__))
        pending.remove(step)
        bound |= step.variables
    relations = frozenset(step.relation for step in steps)
    return Plan(rule, tuple(steps), tuple(map(steps.index, rule.premises)), relations, shared)
