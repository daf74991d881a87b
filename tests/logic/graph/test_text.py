"""What `infer-graph` prints for a person."""

from logicqa.logic import infer_graph


def section(text, heading, **options):
    blocks = {block.partition(":\n")[0]: block for block in infer_graph(text, **options).to_text().split("\n\n")}
    return [line.strip() for line in blocks.get(heading, "").splitlines()[1:]]


def test_each_new_fact_cites_numbered_lines():
    text = "Ann sings. If Ann sings, the hall is full. If the door is open, the hall is not full."
    assert section(text, "Stated logic") == [
        "1. Ann sings.  [n1]",
        "2. If Ann sings, then the hall is full.  [n1 impl n2]",
        "3. If the door is open, then the hall is not full.  [n3 impl n4]",
    ]
    assert "n3  the door is open  [ruled out]" in section(text, "Propositions")
    assert section(text, "What follows") == [
        "4. The hall is full.  (modus-ponens, from 1, 2)",
        "5. The door is not open.  (modus-tollens, from 3, 4)",
    ]


def test_steps_on_the_way_leave_only_their_names():
    text = "Every member who has a key may enter. Ann is a member. Ann has a key. Bo is a member."
    assert section(text, "What follows") == [
        "4. Ann may enter.  (conjunction, instantiation, modus-ponens, from 1, 2, 3)"
    ]
    assert not any("Bo" in node.text for node in infer_graph(text).nodes if node.inferred)


def test_a_chain_is_told_once_and_first():
    lines = section("If it rains, the pitch is wet. If the pitch is wet, the match is off.", "Implications that follow")
    assert lines[0] == "3. If it rains, then the match is off.  (hypothetical-syllogism, from 1, 2)"
    assert sum("from 1, 2" in line for line in lines) == 1
    assert lines[-1] == "--format json lists 1 more inferred edge."


def test_a_conclusion_is_marked_and_its_link_proves_nothing():
    text = "The tide rises. Therefore, the boat floats."
    assert section(text, "Propositions") == ["n1  the tide rises  [stated]", "n2  the boat floats  [concluded]"]
    assert section(text, "Rhetorical links, which prove nothing") == ["n1, so n2  [result: n1 impl n2]"]
    assert section(text, "What follows") == ["No new fact."]


def test_a_heuristic_stands_apart(root):
    text, rules = "If the fuse blows, the lamp is off. The lamp is off.", root / "examples/custom.rules"
    assert section(text, "What follows", rules=rules) == ["No new fact."]
    assert section(text, "Heuristic, not proved", rules=rules)[0].endswith("The fuse blows.  (abduction, from 1, 2)")


def test_a_contradiction_is_named():
    text = "If Ann sings, the hall is full. Ann sings. The hall is not full."
    heading = "The text contradicts itself, so trust nothing that follows"
    assert '"the hall is full", but "the hall is not full"' in section(text, heading)
