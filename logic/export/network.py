"""A graph for NetworkX, and as GraphML. Both hold every node and edge, with the fields of the JSON form."""

import json
from collections.abc import Mapping
from typing import Any
from xml.sax.saxutils import escape

lazy from networkx import MultiDiGraph

from logicqa.logic.files import make_printable
from logicqa.logic.graph import Graph

GRAPH_FIELDS = ("text", "kind", "complete")
KEY = '<key id="{0}-{1}" for="{0}" attr.name="{1}" attr.type="{2}"/>'


def to_networkx(graph: Graph) -> MultiDiGraph:
    """Nodes are named, and edges keyed, by their ids."""
    data = graph.to_dict()
    network = MultiDiGraph(**{name: data[name] for name in GRAPH_FIELDS})
    for node in data["nodes"]:
        network.add_node(node.pop("id"), **node)
    for edge in data["edges"]:
        network.add_edge(edge.pop("source"), edge.pop("target"), edge.pop("id"), **edge)
    return network


def to_graphml(graph: Graph) -> str:
    """GraphML has no lists and no null: a list is written as JSON, and a null is left out.

    NetworkX's own writer takes ten times the memory of its output.
    """
    data = graph.to_dict()
    keys: dict[tuple[str, str], str] = {}

    def element(tag: str, attributes: tuple[str, ...], record: Mapping[str, Any]) -> str:
        values = {name: value for name, value in record.items() if value is not None and name not in attributes}
        keys.update({(tag, name): "boolean" if isinstance(value, bool) else "string" for name, value in values.items()})
        opening = " ".join([tag, *(f'{name}="{record[name]}"' for name in attributes)])
        return f"<{opening}>" + "".join(
            f'<data key="{tag}-{name}">{_format_value(values[name])}</data>' for name in values
        )

    body = [
        element("graph", ("edgedefault",), {"edgedefault": "directed"} | {name: data[name] for name in GRAPH_FIELDS}),
        # Gephi and Cytoscape look for a node's words under "label".
        *(element("node", ("id",), node | {"label": node["text"]}) + "</node>" for node in data["nodes"]),
        *(element("edge", ("id", "source", "target"), edge) + "</edge>" for edge in data["edges"]),
    ]
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(KEY.format(*key, kind) for key, kind in keys.items()),
        *body,
        "</graph>",
        "</graphml>\n",
    ]
    return "\n".join(lines)


def _format_value(value: object) -> str:
    return escape(make_printable(value) if isinstance(value, str) else json.dumps(value))
