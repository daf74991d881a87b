"""Leaves out of a closure what was only tried on the way."""

from logicqa.logic.graph.nodes import Nodes
from logicqa.logic.rules.closure import Item
from logicqa.logic.rules.syntax import HOLDS, PARTS


def select_relevant_items(items: list[Item], nodes: Nodes) -> list[Item]:
    """What the text states, what is derived about it, and every step that those rest on.

    An instance of a general statement stays only if it leads somewhere.
    """

    def is_mentioned(node: int) -> bool:
        return node in nodes.mentions or node ^ 1 in nodes.mentions

    def is_by_product(fact: Item) -> bool:
        """A compound that was built from its parts, or a piece of a clause's meaning."""
        wholes = (premise.target for premise in fact.premises if premise.relation in PARTS)
        return any(whole == fact.source & ~1 or not nodes.get_compound(whole) for whole in wholes)

    def is_relevant(item: Item) -> bool:
        if item.rule is None:
            return True
        if is_mentioned(item.source) and is_mentioned(item.target):
            return True
        return item.relation == HOLDS and nodes.is_worded(item.source) and not is_by_product(item)

    needed: set[Item] = set()
    for item in reversed(items):  # premises come before what they prove
        if item in needed or is_relevant(item):
            needed.update((item, item.mirror or item, *item.premises))
    return [item for item in items if item in needed]
