"""Decides conditions from the asker's facts. A fact decides a condition only if the prover proves or refutes it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from logicqa.logic import english
from logicqa.logic.english.realization import capitalize_first
from logicqa.logic.formula import Formula, Proposition
from logicqa.logic.proof import Aligner, Assumption, Prover, Verdict
from logicqa.logic.proof.evidence import extract_terms
from logicqa.logic.proof.predication import get_conjuncts
from logicqa.logic.question.clauses import Clause
from logicqa.logic.question.conditions import Leaf
from logicqa.logic.question.phrases import get_terms
from logicqa.logic.reading import Claim, Force

_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Finding:
    """`value` is the truth of the affirmative clause of a condition. `because` holds the asker's words."""

    value: bool
    because: str
    assumptions: tuple[Assumption, ...] = ()


@dataclass(frozen=True, slots=True)
class Resemblance:
    """A statement of the asker that shares words with a condition, and whether it has no negation."""

    words: str
    is_affirmative: bool


class Facts:
    """The asker's statements. Those that conflict are listed in `conflicts`, and decide nothing."""

    def __init__(
        self, given: Sequence[str], answered: Sequence[str], aligner: Aligner | None, parser: str | None, timeout: float
    ) -> None:
        self._parser, self._aligner = parser, aligner
        self._terms: dict[int, frozenset[str]] = {}  # by the index of each usable statement
        self.conflicts: tuple[tuple[str, ...], ...] = ()
        if not (given or answered):
            return
        paragraphs = [f"{text}{'' if text[-1] in '.!?' else '.'}\n\n" for text in map(str.strip, (*given, *answered))]
        self._given_length = sum(map(len, paragraphs[: len(given)]))
        self._reading = english.read("".join(paragraphs), parser)
        self._prover = Prover(self._reading, timeout=timeout)
        statements = self._reading.statements
        asserted = [index for index, each in enumerate(statements) if each.force in (Force.ASSERTED, Force.CONCLUDED)]
        conflicts = self._prover.conflicts(asserted).sets
        self.conflicts = tuple(tuple(map(self._get_words, conflict)) for conflict in conflicts)
        usable = (index for index in asserted if not any(index in conflict for conflict in conflicts))
        self._terms = {index: frozenset(extract_terms(self._get_words(index))) for index in usable}
        self._has_number = any(word.tag == "CD" for each in self._reading.sentences for word in each.words)

    def decide(self, wordings: Mapping[str, Sequence[Clause]]) -> dict[str, Finding]:
        """The finding for each key that the facts decide. Of its clauses, the others each imply the first."""
        if not self._terms:
            return {}
        findings = {key: finding for key, clauses in wordings.items() if (finding := self._find_repetition(clauses[0]))}
        candidates = [
            (key, index, _to_sentence(clause))
            for key, clauses in wordings.items()
            for index, clause in enumerate(clauses)
            if key not in findings and self._is_related(clause, clauses[0] if index else None)
        ]
        texts = [text for *_, text in candidates]
        claims = english.read_claims_against(self._reading, texts, self._parser) if texts else []
        for (key, index, _), claim in zip(candidates, claims, strict=True):
            if key not in findings and (finding := self._prove(claim)) and (finding.value or not index):
                findings[key] = finding
        return findings | self._align({key: clauses[0] for key, clauses in wordings.items() if key not in findings})

    def _find_repetition(self, clause: Clause) -> Finding | None:
        """A statement with the words of `clause` or of its denial, whatever their case and their articles."""
        first_person = clause.to_first_person()
        values = {_normalize_words(first_person.to_statement(value)): value for value in (True, False)}
        statements = map(self._get_words, self._terms)
        return next(
            (Finding(values[key], words) for words in statements if (key := _normalize_words(words)) in values), None
        )

    def _prove(self, claim: Claim) -> Finding | None:
        decision = self._prover.decide(claim.formula, self._terms, claim.presupposed)
        if not decision.core or decision.verdict not in (Verdict.ENTAILED, Verdict.CONTRADICTED):
            return None
        because = "; ".join(self._find_deciding_words(each, claim.formula, decision.verdict) for each in decision.core)
        return Finding(decision.verdict is Verdict.ENTAILED, because)

    def _align(self, clauses: Mapping[str, Clause]) -> dict[str, Finding]:
        """The findings that rest on one link of the model, from a given statement to a condition.

        A model also calls unrelated sentences contradictory, so a refutation needs half of the condition's words.
        """
        if self._aligner is None:
            return {}
        statements = [index for index in self._terms if self._reading.statements[index].span[0] < self._given_length]
        candidates = [
            (key, index)
            for key, clause in clauses.items()
            for index in statements
            if self._terms[index] & get_terms(clause.words)
        ]
        pairs = [
            (f"{capitalize_first(self._get_words(index))}.", _to_sentence(clauses[key])) for key, index in candidates
        ]
        findings: dict[str, Finding] = {}
        for (key, index), link in zip(candidates, self._aligner.align(pairs) if pairs else (), strict=True):
            terms, words = get_terms(clauses[key].words), self._get_words(index)
            if (
                link is not None
                and key not in findings
                and (not link.excludes or 2 * len(terms & self._terms[index]) >= len(terms))
            ):
                target = clauses[key].to_statement(not link.excludes)
                findings[key] = Finding(
                    not link.excludes, words, (Assumption(words, target, "the model's reading", link.score),)
                )
        return findings

    def find_resemblance(self, leaf: Leaf) -> Resemblance | None:
        """The statement that has at least half of the content words of `leaf`."""
        terms = get_terms(leaf.source) or leaf.terms
        best = max(self._terms, key=lambda index: len(self._terms[index] & terms), default=None)
        if best is None or not terms or 2 * len(self._terms[best] & terms) < len(terms):
            return None
        words = self._get_words(best)
        return Resemblance(words, not _NEGATION.search(words))

    def _is_related(self, clause: Clause, original: Clause | None) -> bool:
        """Whether the facts could decide `clause`. They must have the words in which it differs from `original`."""
        terms, known = get_terms(clause.words), frozenset().union(*self._terms.values())
        if original is not None:
            return terms - get_terms(original.words) <= known
        return (
            not terms
            or not terms.isdisjoint(known)
            or (self._has_number and any(word.tag == "CD" for word in clause.words))
        )

    def _get_words(self, statement: int) -> str:
        return " ".join(self._reading.text[slice(*self._reading.statements[statement].span)].split())

    def _find_deciding_words(self, statement: int, goal: Formula, verdict: Verdict) -> str:
        """The conjunct of the statement that decides `goal` by itself, or else all of the statement."""
        conjuncts = get_conjuncts(self._reading.statements[statement].formula)
        for conjunct in conjuncts if len(conjuncts) > 1 else ():
            if isinstance(conjunct, Proposition) and self._prover.decide(goal, (), [conjunct]).verdict is verdict:
                return " ".join(self._reading.text[slice(*conjunct.span)].split())
        return self._get_words(statement)


def _to_sentence(clause: Clause) -> str:
    return f"{capitalize_first(clause.to_first_person().to_statement())}."


def _normalize_words(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\s.,]+", text.lower().replace("’", "'").replace("i'm", "i am").replace("n't", " not"))
    return tuple(word for word in words if word not in ("a", "an", "the"))
