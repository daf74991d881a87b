"""Decides whether a text argues, and selects its main conclusion and the claim of each paragraph."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from logicqa.grammars import load_lexicon
from logicqa.logic.argument.fallacies import find_fallacy
from logicqa.logic.argument.features import MARKED, STANCE, Features, extract_features, extract_thesis_features
from logicqa.logic.argument.premises import PremiseIndex, collect_predicates
from logicqa.logic.argument.units import SHORT_TEXT_UNITS, Unit, split_passages
from logicqa.logic.proof import Prover, Verdict

_MAX_PROVED_CANDIDATES = 24
_REASONING = STANCE | {"concludes", "gives_reason", "exemplifies", "concedes", "answers", "enumerates", "insists"}
_ESSAY_CUES = frozenset({"contrasts", "adds", "tentative", "hypothetical"})


@dataclass(frozen=True, slots=True)
class Passage:
    """Consecutive units that argue for `claim`, which is None if all of them are opposing views or questions."""

    units: Sequence[Unit]
    claim: Unit | None


def select_conclusions(
    units: Sequence[Unit], opposing: Collection[Unit], prover: Prover, premises: PremiseIndex
) -> tuple[Unit, list[Passage]] | None:
    """The main conclusion and the passages that lead to it, or None if the text argues nothing."""
    if len(units) < 2 or (len(units) > SHORT_TEXT_UNITS and not _is_long_argument(units)):
        return None
    groups = split_passages(units)
    features = {unit: own for group in groups for unit, own in extract_features(group, opposing).items()}
    candidates = [unit for unit in units if unit not in opposing and "asks" not in unit.signals]
    if not candidates:
        return None
    intermediate = add_proof_features(features, candidates, prover, premises)
    scores = {unit: compute_score(features[unit], "passage") for unit in candidates}
    conclusion_scores = scores
    if len(groups) > 1:
        scores = {unit: score + compute_score(features[unit], "paragraph") for unit, score in scores.items()}
        thesis_features = extract_thesis_features(units, opposing)
        for unit in candidates:
            thesis_features[unit] |= {name: 1.0 for name in ("follows", "leads_on") if name in features[unit]}
        conclusion_scores = {unit: compute_score(thesis_features[unit], "thesis") for unit in candidates}
    conclusion = _select_best([unit for unit in candidates if unit not in intermediate], conclusion_scores)
    assert conclusion is not None  # the largest proof is not intermediate
    if len(units) <= SHORT_TEXT_UNITS and not _is_short_argument(units, features[conclusion]):
        return None
    if conclusion.rejected:  # the author's own wording of the denial, if there is one, is preferred
        same = (unit for unit in reversed(candidates) if unit.meaning == conclusion.meaning and not unit.rejected)
        conclusion = next(same, conclusion)
    return conclusion, [
        Passage(group, conclusion if conclusion in group else _select_best([u for u in group if u in scores], scores))
        for group in groups
    ]


def compute_score(features: Features, table: str) -> float:
    weights = load_lexicon("conclusion")[table]
    return float(sum(weights.get(name, 0) * value for name, value in sorted(features.items())))


def add_proof_features(
    features: Mapping[Unit, Features], candidates: Sequence[Unit], prover: Prover, premises: PremiseIndex
) -> set[Unit]:
    """Add "follows" and "composed" to the leading candidates. Returns those that only serve another's proof."""
    ranked = sorted(candidates, key=lambda unit: (compute_score(features[unit], "passage"), unit.index), reverse=True)
    grounds: dict[Unit, frozenset[int]] = {}
    for unit in ranked[:_MAX_PROVED_CANDIDATES]:
        if (statements := _find_grounds(unit, prover, premises)) is None:
            break  # the next candidate would run into the same limit
        grounds[unit] = statements
    drawn = [unit for unit, statements in grounds.items() if statements and unit.signals & MARKED]
    proved = []
    for unit, statements in grounds.items():
        if "leads_on" in features[unit]:
            continue
        # In "if A, B; B; so A", B follows from the conclusion, which does not make it one.
        if statements and all(grounds[other].isdisjoint(unit.premises) for other in drawn):
            proved.append(unit)
            features[unit]["follows"] = 1.0
            features[unit].pop("in_passing", None)
            features[unit].pop("conditional", None)
        if unit.signals & MARKED and collect_predicates(unit.claim) <= premises.collect_predicates_near(unit):
            features[unit]["composed"] = 1.0
    for unit in proved:
        if any(grounds[other] < grounds[unit] for other in drawn):
            features[unit]["builds_on_step"] = 1.0
    return {unit for unit in proved if any(grounds[unit] < grounds[other] for other in proved)}


def _find_grounds(unit: Unit, prover: Prover, premises: PremiseIndex) -> frozenset[int] | None:
    """Two or more statements that prove the unit, or would but for a fallacy. None if the prover hit a limit."""
    others = [other for other in premises.find_near(unit) if other.meaning != unit.meaning]
    statements = premises.select_connected(unit.claim, others)
    if len(statements) < 2:
        return frozenset()
    decision = prover.decide(unit.claim, statements)
    if decision.limits:
        return None
    if decision.verdict is Verdict.UNKNOWN and unit.signals & MARKED:
        fallacy = find_fallacy(prover, unit.claim, statements)
        return frozenset(fallacy.premises if fallacy else ())
    return frozenset(decision.core if decision.verdict is Verdict.ENTAILED and len(decision.core) > 1 else ())


def _select_best(units: Sequence[Unit], scores: Mapping[Unit, float]) -> Unit | None:
    """Among equal scores the last drawn conclusion wins, or else the first unit."""
    return max(
        units, key=lambda unit: (scores[unit], unit.index if "concludes" in unit.signals else -unit.index), default=None
    )


def _compute_share(units: Sequence[Unit], signals: Collection[str]) -> float:
    return sum(not unit.signals.isdisjoint(signals) for unit in units) / len(units)


def _is_regulation(units: Sequence[Unit]) -> bool:
    """Whether the text lays down rules or advice, and gives no reasons for them."""
    duties = _compute_share(units, {"requires"}) >= 0.5 or _compute_share(units, {"recommends"}) >= 0.7
    return duties and not _compute_share(units, {"concludes", "gives_reason", "judges", "own_view", "exemplifies"})


def _is_report(units: Sequence[Unit]) -> bool:
    """Whether the text mostly tells what happened and who said what, as news and stories do."""
    past_count = sum(unit.clause is None or unit.clause.finite_verb.tag == "VBD" for unit in units)
    return 2 * past_count > len(units) or _compute_share(units, {"attributes"}) > 0


def _is_short_argument(units: Sequence[Unit], conclusion: Features) -> bool:
    is_legal = _compute_share(units, {"legal"}) >= 0.3
    if "follows" in conclusion or not conclusion.keys().isdisjoint({"concludes", "own_view", "rejects"}):
        return not is_legal or "drawn_mid_sentence" not in conclusion
    if is_legal or _is_regulation(units):
        return bool(_compute_share(units, {"judges"}) and _compute_share(units, {"gives_reason", "contrasts"})) and (
            not _compute_share(units, {"addresses"})
        )
    if _is_report(units):
        return bool(_compute_share(units, {"concludes", "insists", "own_view"})) or (
            not _compute_share(units, {"attributes"})
            and (
                not conclusion.keys().isdisjoint(MARKED | STANCE | {"effect", "tentative"})
                or _compute_share(units, {"exemplifies", "enumerates"}) > 0
            )
        )
    if _compute_share(units, MARKED | _REASONING):
        return True
    # Without such cues, an argument weighs possibilities or sets claims against each other.
    weighing = _compute_share(units, {"weighs", "effect"}) - _compute_share(units, {"conditional", "addresses"}) / 2
    is_instruction = _compute_share(units, {"addresses"}) >= 0.5
    return not is_instruction and ((len(units) > 2 and weighing > 0.5) or _compute_share(units, _ESSAY_CUES) > 0)


def _is_long_argument(units: Sequence[Unit]) -> bool:
    if any("concludes" in unit.signals and unit.sentence == units[-1].sentence for unit in units):
        return True
    is_rule_book = _is_regulation(units) or _compute_share(units, {"legal"}) >= 0.15
    is_addressed = _compute_share(units, {"addresses"}) >= 0.4 and not _compute_share(units, {"own_view", "summarizes"})
    return not (is_rule_book or is_addressed) and _compute_share(units, _REASONING) >= 0.2
