from logicqa.logic import KnowledgeBase, check

TEXT = """# Pets

Tenants may keep a cat. Dogs need written consent.

# Rent

| Flat | Monthly rent |
|---|---|
| Attic | £500 |
| Basement | £400 |

# Repairs

The landlord repairs the following:

- the roof
- the boiler
"""


def test_every_verdict_comes_with_the_nearest_passages():
    lease = KnowledgeBase(TEXT)
    first = lease.ask("The boiler is repaired quickly.").evidence[0]
    assert (first.section, first.text) == ("Repairs", TEXT[TEXT.index("The landlord") :].rstrip())
    assert TEXT[slice(*first.span)] == first.text
    assert "£400" in lease.ask("The monthly rent of the basement is low.").evidence[0].text
    assert lease.ask("Tenants may keep a cat.").evidence[0].section == "Pets"


def test_a_long_paragraph_is_split_between_sentences():
    text = "The wall is white. " * 150 + "The gate is locked. " + "The floor is grey. " * 150
    evidence = check(text, "The gate is old.").evidence
    assert "The gate is locked." in evidence[0].text
    assert all(len(each.text) <= 1_500 for each in evidence)


def test_given_facts_hold_for_one_call():
    rules = KnowledgeBase("Every member may vote.")
    result = rules.ask("Ann may vote.", given=["Ann is a member."])
    assert (result.verdict, result.given) == ("entailed", ("Ann is a member.",))
    assert "given" in [step.rule for step in result.proof]
    assert rules.ask("Ann may vote.").verdict == "unknown"
