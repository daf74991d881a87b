"""A diagram's outline as nested HTML lists that fold."""

from collections import Counter
from collections.abc import Iterator, Mapping
from html import escape

from logicqa.logic.english.realization import capitalize_first
from logicqa.logic.export.diagram import Diagram, DiagramNode, OutlineItem

type Nodes = Mapping[str, DiagramNode]


def render_outline(diagram: Diagram) -> str:
    nodes = {node.id: node for node in diagram.nodes}
    return f'<ul class="outline">{"".join(_render_item(item, nodes) for item in diagram.outline)}</ul>'


def _render_item(item: OutlineItem, nodes: Nodes) -> str:
    is_foldable = bool(item.children) and (item.is_folded or not item.group)
    tags = "".join(_render_node(nodes[name], "tag", nodes[name].text) for name in item.tags)
    label = f'<span class="label">{escape(item.label)}</span>' if item.label else ""
    button = _render_fold_button(item, nodes) if is_foldable else ""
    unstated = _render_node(nodes[item.unstated], "card", nodes[item.unstated].text) if item.unstated else ""
    children = "".join(_render_item(child, nodes) for child in item.children)
    if item.node is None:
        row, children = f"{label}{tags}{button}", children + (f"<li>{unstated}</li>" if unstated else "")
        classes = "group" if item.group else "linked" if item.tags else "section"
    else:
        node = nodes[item.node]
        card = _render_node(node, "card reference" if item.is_reference else "card", capitalize_first(node.text))
        row = f'{label}<div class="cards">{card}{unstated}</div><div class="tags">{button}{tags}</div>'
        classes = "point"
    heading = f"<h3>{escape(item.group)}</h3>" if item.group else ""
    body = f"<ul{' hidden' * item.is_folded}>{children}</ul>" if children else ""
    return f'<li class="{classes}">{heading}<div class="row">{row}</div>{body}</li>'


def _render_node(node: DiagramNode, classes: str, text: str) -> str:
    """A reference repeats a node that is shown in full elsewhere, so only that one has the class "node"."""
    classes += "" if "reference" in classes else " node"
    return f'<div class="{classes} {node.kind}" data-id="{node.id}">{escape(text)}</div>'


def _render_fold_button(item: OutlineItem, nodes: Nodes) -> str:
    """The button says what it hides: how many statements, and which schemes."""
    hidden = [descendant for child in item.children for descendant in _iter_items(child)]
    count = sum(each.node is not None and not each.is_reference for each in hidden) or len(item.children)
    schemes = Counter(nodes[name].text for each in hidden for name in each.tags if nodes[name].kind == "note")
    hint = (
        f'<span class="hint">{escape(", ".join(name for name, _ in schemes.most_common(2)))}</span>' if schemes else ""
    )
    expanded = str(not item.is_folded).lower()
    return f'<button class="fold" aria-expanded="{expanded}">{count} statement{"s" * (count != 1)}</button>{hint}'


def _iter_items(item: OutlineItem) -> Iterator[OutlineItem]:
    yield item
    for child in item.children:
        yield from _iter_items(child)
