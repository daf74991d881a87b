"""What is worth telling a person about a graph, as numbered lines that cite one another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter

from logicqa.logic.graph.types import Edge, Graph, Node

RULED_OUT = "ruled out"
EDGES_SHOWN = 20  # of each inferred kind; JSON has them all
_EDGES_WEIGHED = 500  # from which those are chosen

type Part = Node | Edge


@dataclass(frozen=True, slots=True)
class Derivation:
    """The lines that a part rests on. Steps that have no line of their own leave only the names of their rules."""

    rules: tuple[str, ...]
    premises: tuple[str, ...]


class Findings:
    """A closure holds each thought many times over, turned round and in pieces. This keeps one of each."""

    def __init__(self, graph: Graph) -> None:
        self.nodes = {node.id: node for node in graph.nodes}
        self._forward = graph.edges[::2]
        self._partners = {back.id: edge.id for edge, back in zip(self._forward, graph.edges[1::2], strict=True)}
        self._parts: dict[str, Part] = {**self.nodes, **{edge.id: edge for edge in self._forward}}
        self._opposites = {edge.source: edge.target for edge in graph.edges if edge.relation == "neg"}
        self._facts = {node.id: node for node in graph.nodes if node.status == "derived" and self._is_informative(node)}
        self._derivations: dict[str, Derivation] = {}

    def list_facts(self) -> list[Node]:
        """The derived propositions, each after those that it rests on."""
        needs = {name: self.get_derivation(node).premises for name, node in self._facts.items()}
        return [self._facts[name] for name in TopologicalSorter(needs).static_order() if name in self._facts]

    def list_stated_edges(self) -> list[Edge]:
        """Without the edges that a compound's own words already give, and with a list as a chain."""
        siblings = {(a, b) for node in self.nodes.values() for a in node.parts for b in node.parts}
        chosen = {}
        for edge in self._forward:
            if edge.rule is None and edge.rhetorical:
                if edge.relation == "impl":
                    chosen[edge.id] = edge
                elif (edge.source, edge.target) not in siblings:
                    chosen[edge.rhetorical + edge.target] = edge
        return list(chosen.values())

    def list_inferred_edges(self, sound: bool) -> list[Edge]:
        """Those that join several statements come first. An unsound edge counts if a heuristic rule made it."""
        edges = [edge for edge in self._iter_inferred_edges(sound) if sound or self._is_heuristic(edge)][
            :_EDGES_WEIGHED
        ]
        edges.sort(key=lambda edge: sum(self.nodes[end].inferred for end in (edge.source, edge.target)))
        chosen: dict[object, Edge] = {}
        for edge in edges:
            premises = self.get_derivation(edge).premises
            joins = len(premises) > 1
            if (
                self._is_mentioned(edge.source)
                and self._is_mentioned(edge.target)
                and (joins or not self._is_paraphrase(edge))
            ):
                chosen.setdefault(frozenset(premises) if joins and sound else edge.id, edge)
        order = {edge.id: position for position, edge in enumerate(self._iter_inferred_edges(sound))}
        return sorted(chosen.values(), key=lambda edge: (len(self.get_derivation(edge).premises) < 2, order[edge.id]))

    def count_inferred_edges(self) -> int:
        return sum(1 for sound in (True, False) for _ in self._iter_inferred_edges(sound))

    def iter_contradictions(self) -> Iterator[tuple[Node, Node]]:
        for edge in self._forward:
            pair = self.nodes[edge.source], self.nodes[edge.target]
            if edge.relation == "neg" and all(node.status != "open" and node.sound for node in pair):
                yield pair

    def describe_status(self, node: Node) -> str:
        """A word or two on how the text offers the node and whether it holds; "" if nothing is known."""
        opposite = self.nodes[self._opposites[node.id]] if node.id in self._opposites else None
        if node.status != "open":
            status = "stated" if node.status == "stated" else "follows" if node.sound else "only suggested"
        else:
            status = RULED_OUT if opposite and opposite.status != "open" and opposite.sound else ""
        return ", ".join(filter(None, (node.force, status)))

    def get_part(self, name: str) -> Part:
        return self._parts[self._partners.get(name, name)]

    def get_derivation(self, conclusion: Part) -> Derivation:
        if conclusion.id not in self._derivations:
            rules, premises, seen, stack = [], [], {conclusion.id}, [conclusion]
            while stack:
                part = stack.pop()
                if part is not conclusion and (part.rule is None or part.id in self._facts):
                    premises.append(part.id)
                    continue
                rules.append(part.rule or "")
                unseen = [premise for premise in self._get_premises(part) if premise.id not in seen]
                seen.update(premise.id for premise in unseen)
                stack += reversed(unseen)
            self._derivations[conclusion.id] = Derivation(tuple(dict.fromkeys(reversed(rules))), tuple(premises))
        return self._derivations[conclusion.id]

    def _get_premises(self, part: Part) -> list[Part]:
        # An edge that cites only its own source rests on that node's wording, not on its truth.
        return (
            [] if isinstance(part, Edge) and part.premises == (part.source,) else [*map(self.get_part, part.premises)]
        )

    def _iter_inferred_edges(self, sound: bool) -> Iterable[Edge]:
        return (edge for edge in self._forward if edge.rule and edge.relation != "neg" and edge.sound == sound)

    def _is_mentioned(self, name: str) -> bool:
        return not (self.nodes[name].inferred and self.nodes[self._opposites.get(name, name)].inferred)

    def _is_paraphrase(self, edge: Edge) -> bool:
        steps = [edge, *(premise for premise in self._get_premises(edge) if premise.rule)]
        return not all(self.get_derivation(step).premises for step in steps)

    def _is_heuristic(self, edge: Edge) -> bool:
        return all(self.get_part(premise).sound for premise in edge.premises)

    def _is_informative(self, node: Node) -> bool:
        """A true "and" is told by its parts, and a compound that was only built from its parts says nothing more."""
        if not node.parts:
            return True
        own = {*node.parts, *map(self._opposites.get, node.parts)}
        return not (node.connective == ("or" if node.negated else "and") or own.issuperset(node.premises))
