"""Verdicts and proofs: formulas -> goal-directed grounding -> clauses -> SAT -> steps in English."""

from logicqa.logic.proof.assumptions.alignment import Aligner, Alignment
from logicqa.logic.proof.checking import KnowledgeBase, check, check_reading
from logicqa.logic.proof.cnf import Cnf
from logicqa.logic.proof.conflicts import Conflicts
from logicqa.logic.proof.grounding.relevance import order_by_distance
from logicqa.logic.proof.lexicon import get_content_words, get_stem
from logicqa.logic.proof.limits import DEFAULT_TIMEOUT
from logicqa.logic.proof.prover import Decision, Prover
from logicqa.logic.proof.results import Assumption, CheckResult, Fact, Quote, Reason, Step, Verdict
from logicqa.logic.proof.theories.axioms import generate_background_clauses

__all__ = [
    "DEFAULT_TIMEOUT",
    "Aligner",
    "Alignment",
    "Assumption",
    "CheckResult",
    "Cnf",
    "Conflicts",
    "Decision",
    "Fact",
    "KnowledgeBase",
    "Prover",
    "Quote",
    "Reason",
    "Step",
    "Verdict",
    "check",
    "check_reading",
    "generate_background_clauses",
    "get_content_words",
    "get_stem",
    "order_by_distance",
]
