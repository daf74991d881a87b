"""The graph view of a reading.

conditionals, nodes, tlg    statements -> the raw text logic graph
rhetoric, placement         the discourse units and links that the statements leave out
inference, instances        the raw graph and a rule set -> a closure
pruning, assembly, types    the closure -> a `Graph` and its JSON
logic_graph, options        those steps for one text, and for a context with an answer option
negation, tree              the cues and scopes of negations, over the dependency parse
discourse                   DAGN's graph, which needs no reading
"""

from logicqa.logic.graph.api import infer_graph, infer_graphs
from logicqa.logic.graph.types import Edge, Graph, Negation, Node

__all__ = ["Edge", "Graph", "Negation", "Node", "infer_graph", "infer_graphs"]
