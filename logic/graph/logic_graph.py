"""From a reading to its text logic graph, extended by a rule set."""

from os import PathLike

from logicqa.logic.graph.assembly import assemble
from logicqa.logic.graph.inference import infer
from logicqa.logic.graph.negation import find_negations
from logicqa.logic.graph.tlg import RawGraph
from logicqa.logic.graph.types import Graph
from logicqa.logic.reading import Reading
from logicqa.logic.rules import RuleSet, load_rules

# A chain of n conditionals has n * n consequences, so inferred edges are rationed.
FREE_EDGES, EDGES_PER_STATEMENT = 10_000, 4


def build_logic_graph(
    reading: Reading, rules: str | PathLike[str] | RuleSet = "classical", depth: int | None = None
) -> Graph:
    """`infer_graph` for a text that is already read."""
    rules = load_rules(rules)
    raw = RawGraph([reading])
    max_edges = FREE_EDGES + EDGES_PER_STATEMENT * len(reading.statements)
    # Valid rules alone should add nothing that is not valid.
    closure = infer(raw, rules, depth, max_edges, from_unsound=not all(rule.sound for rule in rules.rules))
    nodes, edges = assemble(raw.nodes, closure)
    unread = tuple(statement.span for statement in reading.statements if statement.unread)
    return Graph(
        reading.text,
        "tlg",
        nodes,
        edges,
        find_negations(reading),
        rules.name,
        unread,
        tuple(closure.stopped),
        reading.document,
    )
