"""The logic engine: its verbs take a string or a `Document`, and return immutable results."""

from importlib import import_module
from typing import TYPE_CHECKING

from logicqa.logic.errors import InputError, LimitError, LogicQAError

if TYPE_CHECKING:
    from logicqa.logic.argument import Analysis, analyze
    from logicqa.logic.batch.api import infer_graphs
    from logicqa.logic.document import Document, read_document
    from logicqa.logic.graph import Graph, infer_graph
    from logicqa.logic.proof import CheckResult, KnowledgeBase, Verdict, check
    from logicqa.logic.question import Answer, AskResult, Policy, RuleList, ask, list_rules
    from logicqa.logic.rules import load_rules

__all__ = [
    "Analysis",
    "Answer",
    "AskResult",
    "CheckResult",
    "Document",
    "Graph",
    "InputError",
    "KnowledgeBase",
    "LimitError",
    "LogicQAError",
    "Policy",
    "RuleList",
    "Verdict",
    "analyze",
    "ask",
    "check",
    "infer_graph",
    "infer_graphs",
    "list_rules",
    "load_rules",
    "read_document",
]

# Imported on first use, so that `--help` and training from prepared graphs load no parser or solver.
# `lazy import` cannot do it here, because such training also runs on Python 3.12.
_MODULES = {
    "argument": ("Analysis", "analyze"),
    "batch.api": ("infer_graphs",),
    "document": ("Document", "read_document"),
    "graph": ("Graph", "infer_graph"),
    "proof": ("CheckResult", "KnowledgeBase", "Verdict", "check"),
    "question": ("Answer", "AskResult", "Policy", "RuleList", "ask", "list_rules"),
    "rules": ("load_rules",),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
