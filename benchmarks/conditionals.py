"""Count the passages with a conditional "if" or "unless" that yield a sound implication.

    python benchmarks/conditionals.py RECLOR.json [--limit N] [--misses]

"Even if", "as if", "what if" and the "if" that means "whether" after a verb of asking or knowing are no conditionals.
"""

import argparse
import json
import re
from pathlib import Path

from logicqa.logic import Graph
from logicqa.logic.english import read_many
from logicqa.logic.formula import Span
from logicqa.logic.graph.logic_graph import build_logic_graph

CUE = re.compile(r"(?:\b(\w+)\s+)?\b(if|unless)\b", re.IGNORECASE)
NOT_CONDITIONAL = re.compile(r"even|as|what|(ask|know|knew|see|wonder|determin|check|tell|doubt)\w*", re.IGNORECASE)


def has_conditional(text: str) -> bool:
    return any(not NOT_CONDITIONAL.fullmatch(found[1] or "") for found in CUE.finditer(text))


def find_implications(graph: Graph, sentence: Span) -> list[bool]:
    """Whether each stated conditional with both of its ends in the sentence is sound."""
    inside = {node.id for node in graph.nodes for start, _ in node.mentions if sentence[0] <= start < sentence[1]}
    conditionals = (edge for edge in graph.edges if edge.relation == "impl" and edge.rhetorical == "CONDITION")
    return [edge.sound for edge in conditionals if {edge.source, edge.target} <= inside]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reclor", type=Path)
    parser.add_argument("--limit", type=int, help="use only the first N passages with a conditional")
    parser.add_argument("--misses", action="store_true", help="print the sentences that yield no sound implication")
    arguments = parser.parse_args()
    passages = dict.fromkeys(row["context"] for row in json.loads(arguments.reclor.read_bytes()))
    chosen = [text for text in passages if has_conditional(text)][: arguments.limit]
    counts = dict.fromkeys(["a sound implication", "one in such a sentence", "one there, asserted or not"], 0)
    for reading in read_many(chosen):
        graph = build_logic_graph(reading, depth=0)
        spans = [each.span for each in reading.sentences if has_conditional(reading.text[slice(*each.span)])]
        found = [sound for span in spans for sound in find_implications(graph, span)]
        hits = any(edge.relation == "impl" and edge.sound for edge in graph.edges), any(found), bool(found)
        for name, hit in zip(counts, hits, strict=True):
            counts[name] += hit
        for span in spans if arguments.misses and not any(found) else ():
            print("unasserted" if find_implications(graph, span) else "unread", reading.text[slice(*span)], sep="\t")
    print(f"Of {len(chosen)} passages with a conditional:")
    for name, count in counts.items():
        print(f"  {100 * count / len(chosen):.1f}% yield {name}")


if __name__ == "__main__":
    main()
