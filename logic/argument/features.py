"""The named features by which a unit competes to be the conclusion. conclusion.toml has a weight for each."""

from collections import Counter
from collections.abc import Collection, Sequence

from logicqa.logic.argument.units import Unit

type Features = dict[str, float]

MARKED = frozenset({"concludes", "supported", "insists", "answers", "rejects"})
STANCE = frozenset({"recommends", "judges", "own_view"})
_SHORT_UNIT_WORDS = 5


def extract_features(units: Sequence[Unit], opposing: Collection[Unit]) -> dict[Unit, Features]:
    """The features of each unit of one passage: its signals, and those of its position and its words."""
    own = [unit for unit in units if unit not in opposing and unit.host is None and "asks" not in unit.signals]
    own = own or list(units)
    first, last = own[0], own[-1]
    last_drawn = max((unit.index for unit in own if "concludes" in unit.signals), default=-1)
    ends_drawn = last_drawn == last.index
    turn = next((unit for unit in own if unit.signals & {"contrasts", "concludes", *STANCE}), None)
    turns = (unit for unit in own if "contrasts" in unit.signals and unit.sentence > first.sentence)
    first_turn = next((unit.index for unit in turns), units[-1].index + 4)
    first_example = next((unit.index for unit in units if "exemplifies" in unit.signals), units[-1].index)
    centrality = _compute_centrality(units)
    features = {}
    for position, unit in enumerate(units):
        signals = unit.signals
        previous = units[position - 1] if position else None
        following = next((other for other in units[position + 1 : position + 5] if other.host is None), None)
        following_signals = following.signals if following else set()
        starts_sentence = previous is None or previous.sentence != unit.sentence or previous.host is unit
        is_drawn = "concludes" in signals
        clause = unit.clause
        flags = dict.fromkeys(signals, True) | {
            "opens": unit is first,
            "opens_with_cue": unit is first and bool(signals & {"adds", "enumerates", "contrasts"}),
            "adds": "adds" in signals and unit is not first,
            "exemplifies": "exemplifies" in signals and unit is not first,
            "enumerates": "enumerates" in signals and unit is not first,
            "closes": unit.sentence == last.sentence,
            "before_drawn": "concludes" in following_signals and not is_drawn and unit.sentence == last.sentence,
            "sums_up": is_drawn
            and (starts_sentence or first.sentence == last.sentence)
            and unit.sentence == last.sentence,
            "in_passing": is_drawn and not starts_sentence and first.sentence != unit.sentence != last.sentence,
            "leads_on": is_drawn and unit.index < last_drawn,
            "before_conclusion": not is_drawn and unit.index < last_drawn,
            "stance_before_summary": bool(signals & {"recommends", "rejects"}) and unit is not last and ends_drawn,
            "later_clause": not starts_sentence and not is_drawn,
            "subordinate": unit.host is not None,
            "opposed": unit in opposing,
            "turns": unit is turn and unit is not first and "contrasts" in signals,
            "before_contrast": "contrasts" in following_signals,
            "before_reason": bool(following_signals & {"gives_reason", "enumerates", "after_colon"}),
            "before_example": "exemplifies" in following_signals,
            "after_example": unit.index > first_example,
            "judges": "judges" in signals and "recommends" not in signals,
            "requires": "requires" in signals and "recommends" not in signals,
            "conditional": "conditional" in signals and not signals & (MARKED | STANCE),
            "opens_before_turn": unit is first and unit.index < first_turn <= unit.index + 3,
            "turns_again": "contrasts" in signals and starts_sentence and unit.index > first_turn,
            "drawn_mid_sentence": is_drawn and not starts_sentence,
            "denies": clause is not None and any(w.lower in ("not", "never") for w in clause.predicate[:4]),
            "predicates_adjective": clause is not None and any(w.dep == "acomp" for w in clause.predicate[:6]),
            "personal_subject": clause is not None and clause.head.lower in ("i", "he", "she", "you"),
            "follows_announcement": previous is not None and previous is first and "announces" in first.signals,
            "past_tense": clause is not None and clause.finite_verb.tag == "VBD",
            "short": len(unit.words) < _SHORT_UNIT_WORDS and "rejects" not in signals,
        }
        features[unit] = {name: 1.0 for name, is_set in flags.items() if is_set} | {"central": centrality[unit]}
    return features


def extract_thesis_features(units: Sequence[Unit], opposing: Collection[Unit]) -> dict[Unit, Features]:
    """The features by which a unit competes to be the thesis of a text of several paragraphs."""
    first, last = units[0].paragraph, units[-1].paragraph
    introduction_end = max(unit.sentence for unit in units if unit.paragraph == first)
    centrality = _compute_centrality(units)
    features = {}
    for unit in units:
        flags = dict.fromkeys(unit.signals, True) | {
            "in_introduction": unit.paragraph == first,
            "ends_introduction": unit.sentence == introduction_end,
            "in_last_paragraph": unit.paragraph == last,
            "subordinate": unit.host is not None,
            "opposed": unit in opposing,
            "short": len(unit.words) < _SHORT_UNIT_WORDS and "rejects" not in unit.signals,
        }
        features[unit] = {name: 1.0 for name, is_set in flags.items() if is_set} | {"central": centrality[unit]}
    return features


def _compute_centrality(units: Sequence[Unit]) -> dict[Unit, float]:
    """How often other units take up each unit's three most repeated terms, from 0 to 1."""
    counts = Counter(stem for unit in units for stem in unit.stems)
    totals = {unit: sum(sorted(counts[stem] - 1 for stem in unit.stems)[-3:]) for unit in units}
    largest = max(*totals.values(), 1)
    return {unit: total / largest for unit, total in totals.items()}
