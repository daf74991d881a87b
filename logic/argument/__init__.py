"""Argument analysis, in the order of its stages.

dialogue                         whose argument it is
segmentation, units              sentences -> clauses with their cues and formulas
opposition                       the views that the author answers
features, conclusion             whether the text argues, and what it concludes
structure                        what supports and attacks what; linked and independent premises
steps, fallacies, circularity    the prover's verdict on each step, and what went wrong in an open one
abduction                        the premise that would close an open step
schemes                          patterns of everyday reasoning, with critical questions
clashes                          rules that no case could satisfy together
analysis, types                  the result and its JSON form
"""

from logicqa.logic.argument.analysis import analyze, analyze_reading
from logicqa.logic.argument.types import (
    Analysis,
    Attack,
    AttackKind,
    Basis,
    Clash,
    Fallacy,
    Inference,
    MissingPremise,
    Point,
    Role,
    Scheme,
)

__all__ = [
    "Analysis",
    "Attack",
    "AttackKind",
    "Basis",
    "Clash",
    "Fallacy",
    "Inference",
    "MissingPremise",
    "Point",
    "Role",
    "Scheme",
    "analyze",
    "analyze_reading",
]
