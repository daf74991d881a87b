"""The HTML report, used as a person would use it, in headless Chromium."""

from itertools import combinations

import pytest

from logicqa.logic import analyze, check, infer_graph
from logicqa.logic.export import partition
from logicqa.logic.export.rendering import build_diagrams
from logicqa.logic.export.report import render_report

MIDDLE_OF_LINE = """(path) => {
  const { x, y } = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM());
  return [x, y];
}"""
FRAMES = "(shapes) => shapes.map((shape) => shape.getBoundingClientRect().toJSON())"


def locate_item(page, name):
    return page.locator(f'.view:visible .partitions [data-id="{name}"]')


def find_node(graph, text):
    return next(node for node in graph.nodes if node.text.lower() == text)


def get_drawn_edges(page):
    visible = "(edges) => edges.filter((edge) => edge.getBoundingClientRect().height).map((edge) => edge.dataset.id)"
    return set(page.locator(".edge").evaluate_all(visible))


def get_highlighted_words(page):
    return "|".join(page.locator(".text .highlighted").all_text_contents()).lower()


@pytest.fixture(scope="module")
def large():
    rules = (f"If gate {number} is open, gate {number + 1} is open." for number in range(1, 60) if number % 6)
    return infer_graph(" ".join(rules))


def test_pointing_links_a_node_and_its_words(open_page):
    graph = infer_graph("😀 Good news. If it rains, the pitch is wet. If the pitch is wet, the match is off.")
    page = open_page(graph.to_html())
    locate_item(page, find_node(graph, "the pitch is wet").id).hover()
    assert get_highlighted_words(page) == "the pitch is wet|the pitch is wet"
    page.locator(".text").get_by_text("the match is off").hover()
    assert page.locator(".node.highlighted").get_attribute("data-id") == find_node(graph, "the match is off").id


def test_clicking_an_inferred_edge_shows_its_derivation(open_page, graph):
    page = open_page(graph.to_html())
    edge = next(edge for edge in graph.edges if edge.rule == "hypothetical-syllogism")
    page.mouse.click(*locate_item(page, edge.id).locator("path").first.evaluate(MIDDLE_OF_LINE))
    assert [step.lower() for step in page.locator(".details ol li").all_text_contents()] == [
        "it rains implies the pitch is wet (stated)",
        "the pitch is wet implies the match is off (stated)",
        "it rains implies the match is off (inferred by hypothetical-syllogism, from 1, 2)",
    ]
    page.keyboard.press("Escape")
    assert page.locator(".details li").count() == 0


def test_kinds_of_edge_differ_in_their_lines_and_can_be_toggled(open_page, graph):
    graph = infer_graph(f"{graph.text} The shop is shut because the owner is ill.")
    page = open_page(graph.to_html())
    at_first = get_drawn_edges(page)
    assert not at_first & {edge.id for edge in graph.edges if edge.relation in ("rev", "unk")}
    dashes = set()
    for kind in ("stated", "inferred", "heuristic"):
        dashes.add(page.locator(f".edge.{kind} path").first.get_attribute("stroke-dasharray"))
        own = set(page.locator(f".edge.{kind}").evaluate_all("(edges) => edges.map((edge) => edge.dataset.id)"))
        page.get_by_role("checkbox", name=kind).uncheck()
        assert get_drawn_edges(page) == at_first - own != at_first
        page.get_by_role("checkbox", name=kind).check()
    assert len(dashes) == 3
    page.get_by_role("checkbox", name="rev").check()
    assert get_drawn_edges(page) - at_first == {edge.id for edge in graph.edges if edge.relation == "rev"}


def test_a_hundred_nodes_are_legible_and_every_edge_is_within_reach(open_page, large):
    page = open_page(large.to_html())
    frames = page.locator(".node").evaluate_all(FRAMES)
    assert len(frames) == len(large.nodes) >= 100
    assert all(frame["left"] > 0 and frame["right"] < 1400 for frame in frames)
    assert all(frame["height"] >= 11 for frame in page.locator(".node text").evaluate_all(FRAMES))
    for one, other in combinations(frames, 2):
        assert abs(one["y"] - other["y"]) >= one["height"] - 1 or max(one["x"], other["x"]) >= min(
            one["right"], other["right"]
        )
    own = {edge.id for edge in large.edges if edge.source == "n1" and edge.relation == "impl"}
    assert not own <= get_drawn_edges(page)
    locate_item(page, "n1").click()
    assert own <= get_drawn_edges(page)


def test_a_long_proof_and_a_long_argument_run_down_the_page(open_page):
    rules = [f"If gate {number} is open, gate {number + 1} is open." for number in range(1, 51)]
    steps = (f"{rule} So gate {number} is open." for number, rule in enumerate(rules[:34], 2))
    proof = check(" ".join(["Gate 1 is open.", *rules]), "Gate 51 is open.")
    for result in (proof, analyze(" ".join(["Gate 1 is open.", *steps]))):
        frames = open_page(result.to_html()).locator(".node").evaluate_all(FRAMES)
        assert len(frames) >= 100
        assert all(frame["left"] > 440 and frame["right"] < 1400 and frame["height"] > 15 for frame in frames)


def test_a_diagram_says_what_it_leaves_out(large, monkeypatch):
    monkeypatch.setattr(partition, "MAX_NODES", 10)
    assert all(f"{len(large.nodes) - 10} of the nodes" in large.export(name) for name in ("html", "svg"))


def test_markup_stays_text(open_page, odd_graph):
    page = open_page(odd_graph.to_html())
    assert "$$x^2$$ %% {{init}} a|b --> c; #quot; $title 😀 café" in page.locator(".text").text_content()
    for node in odd_graph.nodes:
        locate_item(page, node.id).press("Enter")
        assert page.locator(".details strong").text_content() == node.text
    assert page.locator("img, .details b, .canvas b").count() == 0


def test_a_claim_stays_text(open_page):
    claim = "The tag </title><b>bold</b> is old."
    page = open_page(check("The pitch is wet.", claim).to_html())
    assert (page.title(), page.locator("b").count()) == (claim, 0)


def test_a_proof_and_an_argument_map_share_a_page(open_page, proof, analysis):
    page = open_page(render_report([*build_diagrams(proof), *build_diagrams(analysis)]))
    page.locator(".view:visible .node.goal").click()
    assert page.locator(".view:visible .details ol li").count() == len(proof.proof)
    page.get_by_role("combobox").select_option(index=1)
    locate_item(page, analysis.conclusion.id).hover()
    assert get_highlighted_words(page) == "the council must act"
    locate_item(page, "step2").click()
    assert "modus ponens" in page.locator(".view:visible .details").text_content()


def test_a_result_draws_itself_in_a_notebook(open_page, odd_graph):
    page = open_page(f"<p>cell</p>{odd_graph._repr_html_()}")
    frame = page.frame_locator("iframe")
    frame.locator(".node").first.click()
    assert frame.locator(".details strong").text_content() in {node.text for node in odd_graph.nodes}
    assert page.locator("body > *").count() == 2
