"""An atom entails each atom that has fewer details or a weaker modality."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from logicqa.grammars import load_lexicon
from logicqa.logic.formula import Atom
from logicqa.logic.proof.cnf import Clause
from logicqa.logic.proof.theories.amounts import AMOUNTS, Scale, encode_inclusions, encode_scale, split_amounts
from logicqa.logic.proof.theories.index import Signature, align_roles, make_pattern

PASSIVE = "passive"
DETAIL_OMITTED = "omitting a detail"


def encode_subsumption(
    atoms: Mapping[Atom, int], new_variable: Callable[[], int] | None
) -> Iterator[tuple[Clause, str]]:
    """The clauses between atoms of one predicate, each with the name of its rule."""
    scales: dict[Atom, Scale] = defaultdict(dict)
    detachable: dict[int, frozenset[str]] = {}
    for atom, variable in atoms.items():
        scale, amounts = split_amounts(atom)
        scales[scale][variable] = amounts
        detachable[variable] = atom.detachable
    signatures: dict[str, dict[Signature, None]] = defaultdict(dict)
    for scale in scales:
        signatures[scale.predicate][make_pattern(scale, True).signature] = None
    for strong, members in scales.items():
        if len(members) > 1:
            yield from ((clause, AMOUNTS) for clause in encode_scale(strong, members, new_variable))
        for weak in _iter_weakenings(strong, signatures[strong.predicate]):
            if weak not in scales:
                continue
            omitted = _get_details(strong) - _get_details(weak)
            licensed = {each: members[each] for each in members if omitted <= detachable[each] | {"subject"}}
            if licensed and (weak.roles or omitted <= strong.detachable):
                rule = _name_rule(strong, omitted)
                yield from ((clause, rule) for clause in encode_inclusions(licensed, scales[weak], weak, bool(omitted)))


def _iter_weakenings(atom: Atom, signatures: dict[Signature, None]) -> Iterator[Atom]:
    """The atom reduced to each of `signatures` that is weaker than its own."""
    if len(signatures) > 1:
        own, terms = make_pattern(atom, True).signature, dict(atom.roles)
        for weak in signatures:
            if weak != own and align_roles(own, weak, False) is not None:
                roles = tuple((role, terms[role]) for role in weak.roles)
                yield Atom(atom.predicate, roles, weak.modifiers, weak.modality, atom.tense)


def _get_details(atom: Atom) -> set[str]:
    return {*(role for role, _ in atom.roles), *atom.modifiers}


def _name_rule(strong: Atom, omitted: set[str]) -> str:
    if not omitted:
        return str(load_lexicon("proof")["background"]["modality_rule"][strong.modality])
    return PASSIVE if omitted == {"subject"} else DETAIL_OMITTED
