import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from logicqa.logic import analyze, check, infer_graph

NODE_MODULES = Path(__file__).parent / "readers" / "node_modules"
RULES = "If it rains, the pitch is wet. If the pitch is wet, the match is off. It rains."
ARGUMENT = """Some say that the library should close. But they are wrong.
Every useful service deserves funding. The library is a useful service. So the library deserves funding.
If the library deserves funding, the council must act. Therefore the council must act."""
ODD_TEXTS = [
    '</script><img src=x onerror="document.title=1"> <b>bold</b> &amp; <!-- note --> ]]>',
    'say "no" \\N \\l \\" ends in \\',
    "**stars** _under_ `ticks` [a](b) #tag @[at] {key: 1} // not a comment /* nor this */ :heart: .->. ===",
    "1. fa:fa-car $$x^2$$ %% {{init}} a|b --> c; #quot; $title 😀 café",
    "- 3.5% (1) end",
]


@pytest.fixture(scope="session")
def graph():
    return infer_graph(RULES)


@pytest.fixture(scope="session")
def proof():
    return check(RULES, "The match is off.")


@pytest.fixture(scope="session")
def analysis():
    return analyze(ARGUMENT)


@pytest.fixture(scope="session")
def odd_graph(graph):
    """A real graph in which every node is worded to look like the syntax of some format."""
    nodes = [replace(node, text=ODD_TEXTS[index % len(ODD_TEXTS)]) for index, node in enumerate(graph.nodes)]
    return replace(graph, nodes=tuple(nodes), text=f"{graph.text} {' '.join(ODD_TEXTS)}", document=None)


@pytest.fixture(scope="session")
def odd_analysis(analysis):
    points = [replace(point, text=ODD_TEXTS[index % len(ODD_TEXTS)]) for index, point in enumerate(analysis.points)]
    return replace(analysis, points=tuple(points))


@pytest.fixture(scope="session")
def node_modules():
    if not NODE_MODULES.is_dir():
        pytest.skip("`make test` installs the JavaScript readers if npm is there")
    return NODE_MODULES


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("install Chromium, or name it in CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(browser):
    """Opens HTML with the network cut off. The test fails if a script does, or if the page asks for anything."""
    context = browser.new_context(offline=True, viewport={"width": 1400, "height": 900})
    context.set_default_timeout(20_000)
    faults = []

    def load(html):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: faults.append(request.url))
        page.set_content(html)
        return page

    yield load
    context.close()
    assert faults == []
