"""The cue and clause symbols of a sentence, which grammars/sentence.lark parses."""

from dataclasses import dataclass, field

from logicqa.logic.english.morphology import is_nominal
from logicqa.logic.english.syntax.connectives.normalization import Marker
from logicqa.logic.english.syntax.counting import EVERY, Bounds
from logicqa.logic.english.syntax.verbs import count_clauses
from logicqa.logic.english.vocabulary import CUES, Phrases, Words, find_word

COORDINATOR_KINDS = frozenset({*CUES["joints"], "COMMA", "SEMI", "COMMA_AND", "COMMA_OR", "COMMA_BUT"})
SUBORDINATORS = frozenset({*CUES["strong"], *CUES["weak"]})
CLOSERS = frozenset({"END", *CUES["tails"]})
WEAK_CUES = Phrases(CUES["weak"])
DETACHED_CUES = Phrases(CUES["detached"])
OPENERS = Phrases(CUES["openers"])
_CONDITIONS = frozenset({"IF", "UNLESS", "WHEN"})
_FRAME_KINDS = frozenset({*CUES["frames"], "REPORT"})


@dataclass(slots=True)
class Symbol:
    kind: str
    words: Words
    markers: list[Marker] = field(default_factory=list)
    bounds: Bounds = EVERY


@dataclass(slots=True)
class SymbolBuffer:
    """The symbols of a sentence so far, and what they lead one to expect."""

    asked: bool  # the sentence is a question whose inverted verb is still to come
    symbols: list[Symbol] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)
    awaited: int = 0  # main clauses that fronted subordinate clauses still wait for
    rest: Words = field(default_factory=list)  # what follows the stretch in hand

    @property
    def last(self) -> str:
        return self.symbols[-1].kind if self.symbols else ""

    def emit(self, kind: str, words: Words) -> Symbol:
        last = self.last
        if kind in SUBORDINATORS and last not in CLOSERS | {"CLAUSE", "COMMA"}:
            self.awaited += 1
        elif kind == "SEMI":
            self.awaited = 0
        elif kind in ("COMMA", "THEN") and self.awaited:
            self.awaited -= 1
        elif kind == "THEN" and not self._has(SUBORDINATORS):
            kind = "AND"
        if kind == "IF" and last == "CLAUSE" and (only := _find_floating_only(self.symbols[-1].words)):
            kind = "ONLY_IF"
            del self.symbols[-1].words[only]
        recent = [symbol.kind for symbol in self.symbols[-4:]]
        if kind == "SO" and words[0].lower == "and" and self._has(_CONDITIONS):
            kind = "AND"  # "if A, B and so C" keeps C under the condition
        if (
            kind != "ITEM"
            and not self.awaited
            and recent[:2] == [kind, "CLAUSE"]
            and recent[2:] in (["AND", "CLAUSE"], ["BUT", "CLAUSE"])
        ):
            self.symbols[-2].kind = "COMMA_" + recent[2]  # "A if B but C if D"
        if kind in _FRAME_KINDS and last in ("AND", "OR") and self._has(_FRAME_KINDS):
            self.symbols[-1].kind = "COMMA_" + last  # a second frame ends the first
        self.symbols.append(Symbol(kind, words))
        return self.symbols[-1]

    def precedes_two_clauses(self, words: Words) -> bool:
        return count_clauses(words + self.rest) > 1

    def _has(self, kinds: frozenset[str]) -> bool:
        return any(symbol.kind in kinds for symbol in self.symbols)


def _find_floating_only(words: Words) -> int | None:
    """Where "only" stands among the verbs of "can only enter if", whose force belongs to the "if"."""
    index = find_word(words, ("only",), 1)
    if index is None or index + 1 == len(words) or words[index - 1].lower in ("not", "the"):
        return None
    after = words[index + 1 : index + 3]
    predicative = words[index - 1].lemma == "be" and after[0].tag == "JJ" and not any(map(is_nominal, after))
    return index if predicative or after[0].tag.startswith("VB") else None
