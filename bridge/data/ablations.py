"""The published ablations that change a graph. The others change the network or the segmentation."""

from dataclasses import replace
from itertools import permutations, product

from logicqa.logic.option_graph import DISCOURSE_LABELS, LABELS, Candidate, OptionGraph

ADJACENCY = "adjacency-transmission"


def apply_ablation(graph: OptionGraph, variant: str) -> OptionGraph:
    match variant:
        case "no-ext":
            return replace(graph, candidates=())
        case "no-at":
            return _remove_rule(graph, ADJACENCY)
        case "n2n+":
            unknown = LABELS.index("unk")
            added = [(source, unknown, target) for source, target in _get_cross_pairs(graph)]
            return replace(graph, edges=tuple(dict.fromkeys([*graph.edges, *added])))
        case "single-edge-type":
            return replace(graph, edges=tuple((source, 0, target) for source, _, target in graph.edges))
        case "fully-connected":
            labels = {(source, target): label for source, label, target in graph.edges}
            default_label, pairs = DISCOURSE_LABELS.index("punctuation"), permutations(range(len(graph.nodes)), 2)
            return replace(graph, edges=tuple((i, labels.get((i, j), default_label), j) for i, j in pairs))
    return graph


def _get_cross_pairs(graph: OptionGraph) -> list[tuple[int, int]]:
    """Each context node with each option node, in both orders."""
    context, option = ([i for i, node in enumerate(graph.nodes) if node.in_option == side] for side in (False, True))
    return [*product(context, option), *product(option, context)]


def _remove_rule(graph: OptionGraph, rule: str) -> OptionGraph:
    new_indices: dict[int, int] = {}
    kept: list[Candidate] = []
    for index, candidate in enumerate(graph.candidates):
        if candidate.rule != rule and all(premise in new_indices for premise in candidate.requires):
            new_indices[index] = len(kept)
            kept.append(replace(candidate, requires=tuple(new_indices[premise] for premise in candidate.requires)))
    return replace(graph, candidates=tuple(kept))
