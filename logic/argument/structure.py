"""Which unit supports or attacks which, as the cues and the wording show it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from logicqa.logic.argument.conclusion import Passage
from logicqa.logic.argument.types import AttackKind
from logicqa.logic.argument.units import Unit

_NEW_REASON = frozenset({"adds", "enumerates"})
_CONTINUATION = frozenset({"refers_back", "continues", "contrasts"})


@dataclass(frozen=True, slots=True)
class Structure:
    conclusion: Unit
    targets: dict[Unit, Unit]  # what each premise is offered for; a tree
    opposing: frozenset[Unit]
    attacks: tuple[tuple[Unit, Unit, AttackKind], ...]  # source, target, kind
    repetitions: tuple[Unit, ...]  # other units that mean the same as the conclusion


def build_structure(conclusion: Unit, passages: Sequence[Passage], views: Mapping[Unit, Unit | None]) -> Structure:
    """`views` are the opposing views, each with its answer."""
    units = [unit for passage in passages for unit in passage.units]
    repetitions = [unit for unit in units if unit.meaning == conclusion.meaning and unit is not conclusion]
    repetitions = [unit for unit in repetitions if unit not in views]
    targets: dict[Unit, Unit] = {}
    attacks: list[tuple[Unit, Unit, AttackKind]] = []
    for passage in passages:
        claim = passage.claim if passage.claim and passage.claim not in repetitions else conclusion
        own = [unit for unit in passage.units if unit not in views and "asks" not in unit.signals]
        targets |= _attach_premises(own, claim)
        if claim is not conclusion:
            targets[claim] = conclusion
            claim.signals.add("heads_paragraph")
        for view in (unit for unit in passage.units if unit in views):
            answer = views[view]
            if view.host and view.host in views and "gives_reason" in view.signals:
                targets[view] = view.host
                continue
            # A paragraph that exists to answer a view shows that the view is aimed at the main conclusion.
            attacks.append((view, conclusion if answer is claim else claim, AttackKind.OBJECTION))
            if answer is not None and answer is not conclusion and answer not in (*views, *repetitions):
                attacks.append((answer, view, AttackKind.REBUTTAL))
    targets = {
        unit: conclusion if target in repetitions else target
        for unit, target in targets.items()
        if unit not in repetitions
    }
    return Structure(conclusion, targets, frozenset(views), tuple(attacks), tuple(repetitions))


def _attach_premises(units: Sequence[Unit], claim: Unit) -> dict[Unit, Unit]:
    """The target of each unit of one passage. A unit that is neither a premise nor the claim has none."""
    targets: dict[Unit, Unit] = {}
    run: list[Unit] = []  # the premises since the last new reason, which a "therefore" would draw on
    previous: Unit | None = None
    members = set(units)
    for unit in units:
        if unit.host in members and "gives_reason" in unit.signals and unit is not claim:
            targets[unit] = unit.host
            continue
        if unit is claim:
            run = []
        elif previous and unit.signals & {"gives_reason", "exemplifies"} and "concludes" not in unit.signals:
            is_second_example = "exemplifies" in unit.signals & previous.signals or "adds" in unit.signals
            targets[unit] = targets.get(previous, claim) if is_second_example else previous
        elif "concludes" in unit.signals:
            if previous is claim and "supported" not in unit.signals and claim in targets.values():
                continue  # a consequence that is drawn from the claim is no reason for it
            reasons = [each for each in run if "answers" not in each.signals or each is previous]
            if reasons and reasons[-1].sentence == unit.sentence:  # "A, so B" draws on A and what is linked to it
                reasons = group_linked_premises(reasons, unit)[-1]
            targets |= dict.fromkeys(reasons, unit) | {unit: claim}
            run = [*(each for each in run if each not in reasons), unit]
        elif previous and previous not in run and previous is not claim and _continues(unit, previous):
            targets[unit] = targets.get(previous, claim)
        else:
            targets[unit] = claim
            run = [unit] if unit.signals & _NEW_REASON else [*run, unit]
        previous = unit
    # What a claim turns against with "but" is background, provided that the claim has other support.
    background = {u for u, target in targets.items() if target is claim and u.index < claim.index and not u.host}
    is_turn = "contrasts" in claim.signals and "concludes" not in claim.signals and claim in members
    if is_turn and any(target is claim and unit not in background for unit, target in targets.items()):
        return {unit: target for unit, target in targets.items() if unit not in background}
    return targets


def _continues(unit: Unit, previous: Unit) -> bool:
    if unit.signals & _NEW_REASON:
        return False
    narrates = bool(unit.signals & previous.signals & {"personal"})
    return unit.sentence == previous.sentence or narrates or bool(unit.signals & _CONTINUATION)


def group_linked_premises(premises: Sequence[Unit], target: Unit) -> list[list[Unit]]:
    """The premises of `target`, in groups that are independent reasons for it.

    A premise is linked to the one before it if it continues it, if one is a conditional, or if the two share a term
    that `target` lacks, as a syllogism's premises do. "Moreover" and a new paragraph always start a new reason.
    """
    groups: list[list[Unit]] = []
    for unit in sorted(premises, key=lambda premise: premise.index):
        if groups and _is_linked(unit, groups[-1], target):
            groups[-1].append(unit)
        else:
            groups.append([unit])
    return groups


def _is_linked(unit: Unit, group: Sequence[Unit], target: Unit) -> bool:
    previous = group[-1]
    is_claim_of_paragraph = "heads_paragraph" in unit.signals | previous.signals
    if (
        unit.signals & _NEW_REASON
        or is_claim_of_paragraph
        or (previous.rejected and unit.sentence != previous.sentence)
    ):
        return False
    if unit.sentence == previous.sentence:
        return True
    if unit.signals & _CONTINUATION and not previous.index < target.index < unit.index:
        return True
    shared = unit.stems & frozenset().union(*(member.stems for member in group))
    return bool(shared - target.stems) or (len(shared) > 1 and "conditional" in unit.signals | previous.signals)


def group_by_target(targets: Mapping[Unit, Unit]) -> dict[Unit, list[Unit]]:
    premises = defaultdict(list)
    for unit, target in targets.items():
        premises[target].append(unit)
    return dict(premises)
