"""Builds grammars/wordnet.tsv.xz and its licence notice from WordNet 3.0, as Debian's wordnet-base installs it.

    python scripts/build_wordnet.py [WORDNET_DIRECTORY]

The table has two parts, with an empty line between them. The first has a sorted line for each lemma and part of
speech: the lemma, then n, v, a or r, then the numbers of its commonest synsets. In the second, line i has the
hypernyms of synset i, each as its number minus i. Names and glosses are left out.
"""

import lzma
import sys
from collections.abc import Iterator
from pathlib import Path

OUTPUT_DIRECTORY = Path(__file__).parent.parent / "grammars"
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
MAX_SENSES = 3

type Synset = tuple[str, str]  # part of speech, offset


def iter_records(path: Path) -> Iterator[list[str]]:
    lines = path.read_text(encoding="ascii").splitlines()
    return (line.partition(" | ")[0].split() for line in lines if not line.startswith(" "))


def read_synsets(directory: Path) -> tuple[dict[Synset, set[str]], dict[Synset, list[Synset]]]:
    """The lower-case lemmas and the hypernyms of each synset. An adjective's hypernym is the head of its cluster."""
    lemmas, hypernyms = {}, {}
    for tag, name in PARTS_OF_SPEECH.items():
        for offset, _, kind, count, *fields in iter_records(directory / f"data.{name}"):
            end = 2 * int(count, 16)
            words = (word.partition("(")[0] for word in fields[:end:2])
            lemmas[tag, offset] = {word.lower() for word in words if word.islower() or word.isupper()}
            pointers = [fields[end + 1 + 4 * index :][:2] for index in range(int(fields[end]))]
            hypernym = "&" if kind == "s" else "@"
            hypernyms[tag, offset] = [(tag, target) for symbol, target in pointers if symbol == hypernym]
    return lemmas, hypernyms


def build_table(directory: Path) -> str:
    lemmas, hypernyms = read_synsets(directory)
    senses = {}
    for tag, name in PARTS_OF_SPEECH.items():
        for lemma, _, count, *fields in iter_records(directory / f"index.{name}"):
            synsets = [(tag, offset) for offset in fields[-int(count) :] if lemma in lemmas[tag, offset]]
            if synsets and lemma.count("_") < 2:
                senses[f"{lemma.replace('_', ' ')}\t{tag}"] = synsets[:MAX_SENSES]
    used = [synset for synsets in senses.values() for synset in synsets]
    numbers = dict.fromkeys(used, 0)
    for synset in used:
        used += (each for each in hypernyms[synset] if each not in numbers)
        numbers.update(dict.fromkeys(hypernyms[synset], 0))
    numbers = {synset: number for number, synset in enumerate(sorted(numbers))}
    entries = sorted(f"{key}\t{' '.join(str(numbers[each]) for each in synsets)}" for key, synsets in senses.items())
    parents = [
        " ".join(str(numbers[each] - number) for each in hypernyms[synset]) for synset, number in numbers.items()
    ]
    return "\n".join([*entries, "", *parents])


def main() -> None:
    directory = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/wordnet")
    (OUTPUT_DIRECTORY / "wordnet.tsv.xz").write_bytes(lzma.compress(build_table(directory).encode(), preset=9))
    header = (line for line in (directory / "data.noun").read_text(encoding="ascii").splitlines() if line[0] == " ")
    notice = "".join(f"{line.strip().partition(' ')[2]}\n" for line in header)
    (OUTPUT_DIRECTORY / "wordnet.LICENSE").write_text(notice, encoding="ascii")


if __name__ == "__main__":
    main()
