"""Links from a word to its synonyms and hypernyms, where a problem has both words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from logicqa.logic.formula import Atom, Implies, Occurrence, Quantity, Variable
from logicqa.logic.proof.assumptions.wordnet import get_ancestors, get_synsets
from logicqa.logic.proof.lexicon import get_word_list
from logicqa.logic.proof.predication import close_universally
from logicqa.logic.proof.premises import Premise, make_link
from logicqa.logic.reading import Reading

SYNONYM = "a synonym in WordNet"
HYPERNYM = "a more general word in WordNet"

_MAX_RARE_DISTANCE = {"n": 2}  # from a sense of the source that is not its first
_PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}


class _Relation(NamedTuple):
    distance: int
    source: str
    target: str


def collect_parts_of_speech(reading: Reading) -> dict[str, set[str]]:
    """The parts of speech that the text uses each lemma in."""
    parts_of_speech = defaultdict(set)
    for word in (word for sentence in reading.sentences for word in sentence.words):
        if tag := _PARTS_OF_SPEECH.get(word.tag[:2]):
            parts_of_speech[word.lemma].add(tag)
            parts_of_speech[word.lower].add(tag)
    return dict(parts_of_speech)


def find_lexical_links(occurrences: Iterable[Occurrence], parts_of_speech: Mapping[str, set[str]]) -> Iterator[Premise]:
    """A link from each word that can be affirmed to each related word that can be denied, nearest first."""
    atoms: dict[bool, dict[str, dict[Atom, None]]] = {True: defaultdict(dict), False: defaultdict(dict)}
    for atom, sign in occurrences:
        for word in (atom.predicate, *atom.modifiers):
            if word not in get_word_list("unlinked"):
                atoms[sign][word][_generalize_terms(atom)] = None
    relations = set(_iter_relations(atoms[True], atoms[False], parts_of_speech))
    for relation in sorted(relations.union(_iter_compound_relations(atoms[True], atoms[False]))):
        _, source, target = relation
        for atom in atoms[True][source]:
            if any(_is_used_alike(atom, other, source, target) for other in atoms[False][target]):
                rule = close_universally(Implies(atom, _replace_word(atom, source, target)))
                yield make_link(rule, source, target, HYPERNYM if relation.distance else SYNONYM)


def _iter_relations(
    sources: Iterable[str], targets: Iterable[str], parts_of_speech: Mapping[str, set[str]]
) -> Iterator[_Relation]:
    """Relates the first sense of a source to any sense of a target, and its other senses to a close first one."""

    def get_tags(word: str) -> Iterable[str]:
        return sorted(parts_of_speech.get(word.rpartition(" ")[2]) or _PARTS_OF_SPEECH.values())

    words_by_synset: dict[int, list[tuple[str, int]]] = defaultdict(list)
    for target in targets:
        for tag in get_tags(target):
            for rank, synset in enumerate(get_synsets(target, tag)):
                words_by_synset[synset].append((target, rank))
    for source in sources:
        distances: dict[str, int] = {}
        for tag in get_tags(source):
            for source_rank, synset in enumerate(get_synsets(source, tag)):
                for ancestor, distance in get_ancestors(synset, tag).items():
                    for target, rank in words_by_synset.get(ancestor, ()):
                        if target != source and (
                            source_rank == 0 or (rank == 0 and distance <= _MAX_RARE_DISTANCE.get(tag, 0))
                        ):
                            distances[target] = min(distance, distances.get(target, distance))
        yield from (_Relation(distance, source, target) for target, distance in distances.items())


def _iter_compound_relations(sources: Iterable[str], targets: Iterable[str]) -> Iterator[_Relation]:
    """Relates compounds that differ in one noun, as "tennis match" and "sport match" do."""
    for source, target in product(*([each for each in words if " " in each] for words in (sources, targets))):
        left, right = source.split(), target.split()
        differing = [pair for pair in zip(left, right, strict=False) if pair[0] != pair[1]]
        if len(left) == len(right) and len(differing) == 1:
            nouns = {word: {"n"} for word in differing[0]}
            for relation in _iter_relations(differing[0][:1], differing[0][1:], nouns):
                yield _Relation(relation.distance, source, target)


def _generalize_terms(atom: Atom) -> Atom:
    roles = ((role, term if isinstance(term, Quantity) else Variable(f"?{role}")) for role, term in atom.roles)
    return replace(atom, roles=tuple(roles))


def _is_used_alike(strong: Atom, weak: Atom, source: str, target: str) -> bool:
    """Whether `strong` can entail `weak` once `target` replaces `source`."""
    predicate = target if strong.predicate == source else strong.predicate
    return predicate == weak.predicate and dict(weak.roles).keys() <= dict(strong.roles).keys()


def _replace_word(atom: Atom, source: str, target: str) -> Atom:
    if atom.predicate == source:
        return replace(atom, predicate=target)
    modifiers = tuple(sorted(target if each == source else each for each in atom.modifiers))
    return replace(
        atom, modifiers=modifiers, detachable=frozenset(target if each == source else each for each in atom.detachable)
    )
