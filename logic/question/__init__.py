"""Answers a person's question from the rules of a document, and lists those rules.

rules      extraction (blocks and lists) -> sentences -> provisions -> condition_parser -> references
a question goal -> matching (over frames) -> facts and replies -> conditions (evaluation) -> reporting
"""

from logicqa.logic.question.policy import Policy, ask, list_rules
from logicqa.logic.question.results import Answer, AskResult, Condition, ConditionStatus, Modality, Rule, RuleList

__all__ = [
    "Answer",
    "AskResult",
    "Condition",
    "ConditionStatus",
    "Modality",
    "Policy",
    "Rule",
    "RuleList",
    "ask",
    "list_rules",
]
