"""WordNet's synonyms and hypernyms, from the table that scripts/build_wordnet.py generates."""

import lzma
from bisect import bisect_left
from functools import cache, lru_cache

from logicqa.grammars import DIRECTORY

# The hypernyms of verbs and adjectives are less reliable than those of nouns, and so are followed less far.
_MAX_DISTANCE = {"n": 20, "v": 2, "a": 1, "r": 0}


@cache
def _load_table() -> tuple[list[str], list[str]]:
    entries, _, hypernyms = lzma.decompress((DIRECTORY / "wordnet.tsv.xz").read_bytes()).decode().partition("\n\n")
    return entries.split("\n"), hypernyms.split("\n")


@lru_cache(maxsize=1 << 14)
def get_synsets(lemma: str, part_of_speech: str) -> tuple[int, ...]:
    """The lemma's commonest senses, commonest first. `part_of_speech` is n, v, a or r."""
    entries, prefix = _load_table()[0], f"{lemma}\t{part_of_speech}\t"
    index = bisect_left(entries, prefix)
    is_listed = index < len(entries) and entries[index].startswith(prefix)
    return tuple(map(int, entries[index].removeprefix(prefix).split())) if is_listed else ()


@lru_cache(maxsize=1 << 14)
def get_ancestors(synset: int, part_of_speech: str) -> dict[int, int]:
    """The synset and its hypernyms, each with its distance."""
    hypernyms, distances = _load_table()[1], {synset: 0}
    queue = [synset]
    for current in queue:
        for offset in hypernyms[current].split() if distances[current] < _MAX_DISTANCE[part_of_speech] else ():
            if (parent := current + int(offset)) not in distances:
                distances[parent] = distances[current] + 1
                queue.append(parent)
    return distances
