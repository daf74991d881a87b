"""The features that a rule of schemes.toml may require of a clause."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from logicqa.grammars import load_lexicon
from logicqa.logic.argument.patterns import compile_phrases, has_phrase, join_words
from logicqa.logic.argument.syntax import collect_stems
from logicqa.logic.argument.units import Unit


def has_features(names: Sequence[str], unit: Unit, target: Unit, context: Sequence[Unit]) -> bool:
    return all(name in unit.signals or getattr(_UnitFeatures(unit, target, context), name, False) for name in names)


@dataclass(frozen=True)
class _UnitFeatures:
    """The features that a rule may require of a unit, beside its signals. `target` is what the unit is a reason for."""

    unit: Unit
    target: Unit
    context: Sequence[Unit]

    @property
    def marked(self) -> bool:
        return not self.unit.signals.isdisjoint({"concludes", "insists", "supported", "own_view"})

    @property
    def past(self) -> bool:
        clause = self.unit.clause
        return clause is not None and (
            clause.finite_verb.tag == "VBD"
            or (clause.finite_verb.lower in ("has", "have") and clause.verb.tag == "VBN")
        )

    @property
    def present(self) -> bool:
        return self.unit.clause is not None and not self.past and "recommends" not in self.unit.signals

    @property
    def imperative(self) -> bool:
        return self.unit.words[0].tag == "VB" and len(self.context) == 1

    @property
    def named(self) -> bool:
        return self.unit.clause is not None and self.unit.clause.head.tag.startswith("NNP")

    @property
    def person(self) -> bool:
        clause = self.unit.clause
        return self.named or (clause is not None and has_phrase("grammar", "person_words", join_words(clause.subject)))

    @property
    def generic(self) -> bool:
        """The subject is a whole class: "all swans", or a bare plural."""
        if (clause := self.unit.clause) is None or self.past or "recommends" in self.unit.signals:
            return False
        first = clause.subject[0]
        is_bare = (
            clause.head.tag in ("NNS", "NNPS")
            and first.tag.startswith(("NN", "JJ"))
            and first.lower not in ("many", "several")
        )
        return is_bare or has_phrase("grammar", "universal_determiners", first.lower)

    @property
    def particular(self) -> bool:
        """It tells of one case or a few."""
        if (
            (clause := self.unit.clause) is None
            or self.generic
            or ("conditional" in self.unit.signals and not self.past)
        ):
            return False
        return (
            self.past
            or self.person
            or clause.subject[0].tag in ("CD", "PRP$")
            or has_phrase("grammar", "particular_determiners", clause.subject[0].lower)
        )

    @property
    def earlier(self) -> bool:
        return self.unit.index < self.target.index

    @property
    def shares_term(self) -> bool:
        return not self.unit.stems.isdisjoint(self.target.stems)

    @property
    def shares_predicate(self) -> bool:
        first, second = self.unit.clause, self.target.clause
        return bool(first and second and collect_stems(first.predicate) & collect_stems(second.predicate))

    @property
    def chained(self) -> bool:
        """Two conditionals follow each other, and the second starts from where the first ends."""
        conditionals = [unit for unit in self.context if "conditional" in unit.signals]
        return any(
            collect_stems(first.words[len(first.words) // 2 :])
            & collect_stems(second.words[: len(second.words) // 2 + 1])
            for first, second in pairwise(conditionals)
        )

    @cached_property
    def _lexical(self) -> set[str]:
        text = join_words(self.unit.words)
        lists = load_lexicon("schemes")["features"]
        return {name for name, phrases in lists.items() if compile_phrases(phrases, "schemes").search(text)}

    @property
    def compares(self) -> bool:
        return "compares" in self._lexical

    @property
    def negative(self) -> bool:
        return "negative" in self._lexical

    @property
    def rates(self) -> bool:
        return "rates" in self._lexical

    @property
    def counts(self) -> bool:
        return "counts" in self._lexical and not self.rates
