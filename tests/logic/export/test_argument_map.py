"""The map of a 1,500-word essay, in the report and in the formats of other tools."""

import json

import arguebuf
import pytest

from logicqa.logic import analyze
from logicqa.logic.export.diagram import Diagram, DiagramEdge, DiagramNode
from logicqa.logic.export.mermaid import MAX_CHARACTERS, MAX_EDGES, to_mermaid


@pytest.fixture(scope="module")
def essay(root):
    return analyze((root / "tests" / "logic" / "argument" / "essay.txt").read_text())


@pytest.fixture
def page(open_page, essay):
    page = open_page(essay.to_html())
    page.set_viewport_size({"width": 1280, "height": 800})
    return page


def test_each_paragraph_gives_the_conclusion_its_claim(essay):
    texts = {point.id: point.text for point in essay.points}
    reasons = {texts[name] for step in essay.steps if step.conclusion == essay.conclusion.id for name in step.premises}
    assert "the council should" in essay.conclusion.text
    assert {"a closure would be good for trade", "the plan is good value for money"} <= reasons


def test_the_map_opens_on_the_conclusion_with_its_paragraphs_folded(page, essay):
    frames = page.locator(".outline .card:visible").evaluate_all("(all) => all.map((e) => e.getBoundingClientRect())")
    assert page.locator(".outline .card").first.get_attribute("data-id") == essay.conclusion.id
    assert frames[0]["top"] < 200
    assert len(frames) < len(essay.points) / 3
    assert all(frame["right"] <= 1280 and frame["width"] > 400 for frame in frames)
    assert page.locator(".outline h3").count() >= 12


def test_the_map_folds_and_unfolds(page, essay):
    cards = page.locator(".outline .card.node:visible")
    folded_count = cards.count()
    page.locator('.fold[aria-expanded="false"]:visible').first.click()
    assert cards.count() > folded_count
    page.get_by_role("button", name="Unfold all").click()
    assert set(cards.evaluate_all("(all) => all.map((e) => e.dataset.id)")) > {point.id for point in essay.points}
    assert page.locator(".outline .card.supplied:visible").count() > 0
    page.locator(".outline .tag.note", has_text="cause").first.click()
    assert "Could something else explain" in page.locator(".details").text_content()


def test_clicking_the_text_unfolds_the_map_to_that_point(page):
    card = page.locator(".outline .card.node", has_text="That grant expires next March")
    assert not card.is_visible()
    page.locator(".text").get_by_text("That grant expires next March").click()
    assert card.is_visible()


def test_xaif_and_argdown_carry_the_schemes_attacks_and_missing_premises(essay):
    graph = arguebuf.load.xaif(json.loads(essay.to_xaif()))
    assert len(graph.scheme_nodes) == len(essay.steps) + len(essay.attacks)
    assert f"[Unstated] {essay.missing_premises[0].text}" in {node.text for node in graph.atom_nodes.values()}
    argdown = essay.to_argdown()
    assert (argdown.count("\n  -> "), argdown.count("\n  +> ")) == (len(essay.attacks), len(essay.missing_premises))
    assert "#cause" in argdown


@pytest.mark.parametrize(("node_count", "label"), [(700, "short"), (300, "long label " * 30)])
def test_mermaid_is_thinned_to_its_limits_from_the_root_outward(node_count, label):
    nodes = tuple(DiagramNode(f"n{index}", label) for index in range(node_count))
    edges = tuple(DiagramEdge(f"e{index}", f"n{index - 1}", f"n{index}") for index in range(1, node_count))
    source = to_mermaid(Diagram("chain", "", nodes, edges, root=nodes[-1].id))
    assert len(source) <= MAX_CHARACTERS
    assert 250 < source.count("==>") <= MAX_EDGES
    assert f"of {node_count} nodes" in source
    assert f"==> {nodes[-1].id}\n" in source
