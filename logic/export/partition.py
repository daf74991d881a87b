"""Cuts a diagram into partitions that Graphviz lays out quickly and that a person can read."""

from collections import defaultdict
from dataclasses import replace
from itertools import batched

from networkx.utils import UnionFind

from logicqa.logic.export.diagram import Diagram, DiagramEdge, DiagramNode

MAX_NODES = 2000
PARTITION_NODES = 200
# A partition takes no further edge of a kind once it has this many for each node, and FREE_EDGES more.
STATED_PER_NODE, INFERRED_PER_NODE, FREE_EDGES = 2.5, 1.2, 6


def partition_diagram(diagram: Diagram) -> list[Diagram]:
    """One partition for each connected group of nodes, in reading order, with as many edges as stay legible."""
    nodes, candidates = diagram.sort_nodes_by_importance()[:MAX_NODES], diagram.sort_edges_by_depth()
    groups = UnionFind(node.id for node in nodes)
    for edge in candidates:
        groups.union(edge.source, edge.target)
    members: dict[str, list[DiagramNode]] = defaultdict(list)
    for node in nodes:
        members[groups[node.id]].append(node)
    partitions = [list(batch) for group in members.values() for batch in batched(group, PARTITION_NODES, strict=False)]

    partition_of = {node.id: number for number, partition in enumerate(partitions) for node in partition}
    edges: list[list[DiagramEdge]] = [[] for _ in partitions]
    for edge in candidates:
        number = partition_of.get(edge.source)
        if number is None or number != partition_of.get(edge.target):
            continue
        per_node = INFERRED_PER_NODE if edge.relation and edge.rule else STATED_PER_NODE
        if len(edges[number]) < FREE_EDGES + per_node * len(partitions[number]):
            edges[number].append(edge)
    return [
        replace(diagram, nodes=tuple(partition), edges=tuple(own))
        for partition, own in zip(partitions, edges, strict=True)
    ]


def describe_omissions(diagram: Diagram, partitions: list[Diagram]) -> str:
    """A sentence on what the partitions have no room for, or "" if they have room for everything."""
    nodes = len(diagram.nodes) - sum(len(partition.nodes) for partition in partitions)
    edges = sum(not edge.minor for edge in diagram.shown_edges) - sum(len(partition.edges) for partition in partitions)
    counts = [f"{count:,} of the {name}" for count, name in ((nodes, "nodes"), (edges, "edges")) if count]
    return f"Left out to keep this legible: {' and '.join(counts)}." if counts else ""
