import pickle
import random

import pytest

from logicqa.logic.errors import InputError
from logicqa.logic.rules import RuleError, load_rules, parse_rules

PONENS = "rule ponens: (a impl b), a => b"


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [
        ("rule x (a impl b), a => b", 8, "expected ':'"),
        ("rule x: (a impl b) a => b", 20, "expected ','"),
        ("rule x: (a impl b, a => b", 18, "expected ')'"),
        ("rule x: (a imp b), a => b", 12, "did you mean 'impl'?"),
        ("rule x: (a impl b), a -> b", 23, "the conclusion follows '=>'"),
        ("rule x: (a impl b), a => c", 26, "'c' stands in no premise"),
        ("rule x: (a impl) => a", 16, "an edge has three parts"),
        ("rule x: a => a, a", 15, "one conclusion"),
        ("rule x: a =>", 13, "expected a variable"),
        ("rule x:", 6, "this rule is empty"),
        ("rule ponens: a => a", 6, "already a rule named 'ponens'"),
        ("rule x: (a impl b) => (a neg b)", 23, "a rule concludes"),
        ("rule x: w, every p in w: p => w", 23, "what kind of compound"),
        ("rule x: (a conjunct w), every p in w but b: p => w", 42, "no premise makes 'b' a part"),
        ("use classic", 5, "did you mean 'classical'?"),
        ("version 2", 9, "version 1"),
    ],
)
def test_a_mistake_gets_its_place_and_a_caret(line, column, message):
    with pytest.raises(RuleError) as raised:
        parse_rules(f"# mine\n{PONENS}\n{line}\n", "my.rules")
    heading, quoted, caret = str(raised.value).split("\n")
    assert heading.startswith(f"my.rules:3:{column}: ")
    assert message in heading
    assert quoted == "    " + line
    assert caret == " " * (column + 3) + "^"


@pytest.mark.parametrize(
    "body",
    [
        "(a impl b), b => a",
        "(a impl b) => (b impl a)",
        "(a disj b), a => not b",
        "(a impl b), (a unk c) => (c impl b)",
        "(w impl c), (a conjunct w) => (a impl c)",
        "w, (a disjunct w), (b disjunct w), not a => b",
        "(a alternative w), a => w",
        "(a counted w), (b counted w), a, b => w",
    ],
)
def test_an_invalid_rule_is_accepted_only_as_a_heuristic(body):
    with pytest.raises(RuleError, match=r"does not follow when .* write 'heuristic guess:'"):
        parse_rules(f"rule guess: {body}")
    assert not parse_rules(f"heuristic guess: {body}").rules[0].sound


def test_classical_is_all_valid_and_adalogn_has_one_heuristic():
    assert all(rule.sound for rule in load_rules("classical").rules)
    assert {rule.name: rule.sound for rule in load_rules("adalogn").rules} == {
        "hypothetical-syllogism": True,
        "transposition": True,
        "adjacency-transmission": False,
    }


@pytest.mark.parametrize(
    "layout", ["rule ponens:\n\t(a impl b),  # why\n\ta\n\t=> b", "rule ponens: (b rev a), a => b"]
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_layout_and_encoding_do_not_change_a_rule(tmp_path, layout, encoding, newline):
    path = tmp_path / "my.rules"
    path.write_text(layout, encoding=encoding, newline=newline)
    assert load_rules(path).rules == parse_rules(PONENS).rules


def test_a_missing_file_names_the_shipped_sets():
    with pytest.raises(InputError, match="classical, adalogn"):
        load_rules("clasical")


def test_rule_sets_and_their_errors_cross_processes():
    rules = load_rules("classical")
    assert pickle.loads(pickle.dumps(rules)) == rules == parse_rules(rules.source, rules.name)
    assert pickle.loads(pickle.dumps(RuleError("bad", 2, 3))).column == 3


def test_damaged_rule_files_parse_or_get_a_rule_error():
    rng, refused = random.Random(3), 0
    lines = [line for line in load_rules("classical").source.splitlines() if line.startswith("rule")]
    for _ in range(600):
        words = rng.choice(lines).split()
        words[rng.randrange(len(words))] = rng.choice([*rng.choice(lines).split(), "", "\n", "é", "\0", "(", "not"])
        try:
            parse_rules(" ".join(words))
        except RuleError:
            refused += 1
    assert 300 < refused < 600
