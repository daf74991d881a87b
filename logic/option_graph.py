"""The graphs of a multiple-choice question, as indices for the networks. Imports no parser."""

from dataclasses import dataclass

VERDICTS = ("unknown", "entailed", "contradicted")
LABELS = ("conj", "disj", "impl", "rev", "neg", "unk")
DISCOURSE_LABELS = ("connective", "punctuation")

Edge = tuple[int, int, int]  # source node, index of the label, target node


@dataclass(frozen=True, slots=True)
class OptionNode:
    text: str
    in_option: bool
    span: tuple[int, int]  # in the context or the option; a node without words of its own has the span of its source
    raw: bool = True  # false for a node that only a candidate brings in
    negation_of: int | None = None  # set if the node has no words of its own and negates that node
    stated: bool = False  # the context asserts it
    echoed: bool = False  # the other side has the same proposition, or a near match
    opposed: bool = False  # the other side has its negation


@dataclass(frozen=True, slots=True)
class Candidate:
    """One application of a rule. Candidates come after those that they depend on."""

    rule: str
    nodes: tuple[int, ...]  # V_e: scored together, and made active on admission
    edges: tuple[Edge, ...]  # with their partners; none is in the raw graph, but two candidates may add the same
    requires: tuple[int, ...]  # candidates that must be admitted in the same iteration
    depth: int  # 1 if all premises are raw
    heuristic: bool = False  # a heuristic rule made it or one of its premises
    bears_on_option: bool = False  # it is not heuristic, and an end is a proposition of the option or its negation


@dataclass(frozen=True, slots=True)
class OptionGraph:
    """The context with one option. Context nodes come first, and within each side the raw nodes."""

    nodes: tuple[OptionNode, ...]
    edges: tuple[Edge, ...]
    candidates: tuple[Candidate, ...] = ()
    verdict: str = "unknown"  # the prover's, on the option as a claim against the context
