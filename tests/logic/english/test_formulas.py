"""Golden tests from sentence to formula, and the property that a formula accounts for every word."""

import re
from pathlib import Path

import pytest

from logicqa.logic.english import read, read_many
from logicqa.logic.formula import And, Atom, Exists, ForAll, Iff, Implies, Individual, Not, Or, get_parts, normalize

OPERATORS = {And: " & ", Or: " | ", Implies: " -> ", Iff: " <-> "}


def render_term(term):
    if isinstance(term, Individual):
        return f"{render_term(term.owner)}.{term.key}" if term.owner else term.key
    return getattr(term, "name", None) or f"[{term.low:g}, {term.high:g}]{term.unit}"


def render_formula(formula):
    """A compact notation, in which "?" marks a detachable role or modifier."""
    match formula:
        case Atom():
            parts = [(role, f"{role}={render_term(term)}") for role, term in formula.roles]
            parts += [(modifier, modifier) for modifier in formula.modifiers]
            arguments = ", ".join("?" * (name in formula.detachable) + text for name, text in parts)
            return f"{formula.modality} {formula.predicate}({arguments})".strip().replace("subject=", "")
        case Not():
            return "~" + render_formula(formula.body)
        case ForAll() | Exists():
            return f"{type(formula).__name__} {formula.variable.name} {render_formula(formula.body)}"
    return "(" + OPERATORS[type(formula)].join(map(render_formula, get_parts(formula))) + ")"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Ann quickly signed the form in Oslo.", "sign(?in=oslo, object=form, ann, ?quickly)"),
        ("The form was signed by Ann.", "sign(object=form, ann)"),
        ("Ann gave Bob the key.", "give(object=key, ann, to=bob)"),
        ("Every dog that bites is muzzled.", "ForAll _0 ((dog(_0) & bite(_0)) -> muzzle(object=_0))"),
        ("No guest drank wine.", "~Exists _0 (guest(_0) & Exists _1 (wine(_1) & drink(?object=_1, _0)))"),
        ("Ann must not smoke in the hall.", "~may smoke(in=hall, ann)"),
        ("Ann is not required to pay.", "~must pay(ann)"),
        ("Ann is taller than Bob.", "more tall(ann, than=bob)"),
        ("Bob is shorter than Ann.", "more tall(ann, than=bob)"),
        ("Only Ann passed.", "(pass(ann) & ForAll _0 (pass(_0) -> =(object=ann, _0)))"),
        ("At most two guests left.", "~Exists _0 (guest(_0) & (leave(_0) & number(amount=[3, inf], _0)))"),
        ("The parcel weighs 5 kg.", "be(amount=[5, 5]kilogram, parcel)"),
        ("Ann wants to sell her car.", "want sell(object=ann.car, ann)"),
        ("Ann is a former judge.", "former judge(ann)"),
        ("Ann is a good cook.", "(good cook(ann) & cook(ann))"),
        ("Ann is winning the race.", "win(object=race, ann, in progress)"),
        (
            "If a farmer owns a donkey, he feeds it.",
            "ForAll _0 (farmer(_0) -> ForAll _1 ((donkey(_1) & own(object=_1, _0)) -> feed(object=_1, _0)))",
        ),
        (
            "Ann is either tall and rich, or neither tall nor rich.",
            "((tall(ann) & rich(ann)) | (~tall(ann) & ~rich(ann)))",
        ),
        ("The fee is due within 30 days of the invoice.", "due(fee, within=[30, 30]day, within of=invoice)"),
    ],
)
def test_sentence_has_formula(sentence, expected):
    statement = read(sentence).statements[0]
    assert (render_formula(normalize(statement.formula)), statement.unread) == (expected, False)


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("Ann and Bob live in Oslo and Rome respectively.", '"respectively" pairs the items of two lists'),
        ("Ann did not answer some questions.", '"some" may have scope over the negation'),
        ("Move and I will shoot.", "a command before a prediction may be a condition"),
        ("A very old house.", "no subject and main verb were found"),
    ],
)
def test_opaque_statement_has_reason(sentence, reason):
    (statement,) = read(sentence).statements
    assert (statement.unread, statement.reason) == (True, reason)


def iter_case_sentences():
    for name in ("inference", "obligations", "quantifiers", "wordings"):
        text = (Path(__file__).parent / "cases" / f"{name}.txt").read_text(encoding="utf-8")
        yield from (match[0] for match in re.finditer(r"^[A-Z][a-z ,]+\.", text, re.MULTILINE))


def test_replacing_any_content_word_changes_the_reading():
    """No noun, verb or adjective is lost, whether its clause is read or opaque."""
    substitutes = {"NN": "zebra", "NNS": "zebras", "JJ": "purple", "VBD": "juggled", "VBZ": "juggles", "VB": "juggle"}
    originals, variants = [], []
    for reading in read_many(dict.fromkeys(iter_case_sentences())):
        for word in reading.sentences[0].words:
            if word.tag in substitutes and word.lemma not in ("be", "do", "have"):
                originals.append(reading)
                variants.append(reading.text[: word.start] + substitutes[word.tag] + reading.text[word.end :])
    assert len(variants) > 300

    def get_formulas(reading):
        return [normalize(statement.formula) for statement in reading.statements]

    pairs = zip(originals, read_many(variants), strict=True)
    assert [variant.text for original, variant in pairs if get_formulas(original) == get_formulas(variant)] == []
