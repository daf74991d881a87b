"""Checking claims against English text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from logicqa.logic import english
from logicqa.logic.document import Document
from logicqa.logic.errors import InputError
from logicqa.logic.proof.assumptions.alignment import Aligner
from logicqa.logic.proof.evidence import PassageIndex
from logicqa.logic.proof.limits import DEFAULT_TIMEOUT
from logicqa.logic.proof.prover import Prover
from logicqa.logic.proof.results import CheckResult
from logicqa.logic.reading import Claim, Reading

type Given = str | Iterable[str] | None


class KnowledgeBase:
    """A text that is read once and can be asked about many times."""

    def __init__(
        self,
        text: str | Document | Reading,
        *,
        loose: bool = False,
        aligner: Aligner | None = None,
        parser: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._parser = parser
        self.reading = text if isinstance(text, Reading) else english.read(text, parser)
        self.document = self.reading.document
        self._prover = Prover(self.reading, loose, aligner, timeout)

    @cached_property
    def passages(self) -> PassageIndex:
        return PassageIndex(self.document)

    def ask(self, claim: str, given: Given = None) -> CheckResult:
        """The verdict on a statement or a yes/no question. The `given` facts hold for this call only."""
        goal, *facts = english.read_claims_against(self.reading, [claim, *list_facts(given)], self._parser)
        return self.check_claim(goal, facts)

    def check_claim(self, claim: Claim, given: Sequence[Claim] = ()) -> CheckResult:
        """`ask` for a claim and facts that are already read."""
        result = self._prover.check(claim, given=given)
        cited = [step.span for step in result.proof if step.span]
        evidence = self.passages.search(claim.text, cited)
        return replace(result, given=tuple(fact.text for fact in given), evidence=evidence, document=self.document)


def list_facts(given: Given) -> list[str]:
    """The facts of `given` that are not blank."""
    facts = [given] if isinstance(given, str) or not isinstance(given, Iterable | None) else list(given or ())
    for fact in facts:
        if not isinstance(fact, str):
            raise InputError(f"given must be a str or a list of str, not {type(fact).__name__}")
    return [fact for fact in facts if any(map(str.isalnum, fact))]


def check(
    text: str | Document,
    claim: str,
    *,
    given: Given = None,
    loose: bool = False,
    aligner: Aligner | None = None,
    parser: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> CheckResult:
    """Whether `text` and the `given` facts entail or contradict `claim`, with a proof or a counterexample.

    `loose` accepts near matches between wordings, and an `aligner` adds those that a model finds. The result lists
    each one that its verdict rests on.
    """
    return KnowledgeBase(text, loose=loose, aligner=aligner, parser=parser, timeout=timeout).ask(claim, given)


def check_reading(
    reading: Reading,
    claim: Claim,
    *,
    given: Given = None,
    loose: bool = False,
    aligner: Aligner | None = None,
    parser: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> CheckResult:
    """`check` for a text and a claim that are already read, as in a batch."""
    facts = english.read_claims_against(reading, texts, parser) if (texts := list_facts(given)) else []
    return KnowledgeBase(reading, loose=loose, aligner=aligner, timeout=timeout).check_claim(claim, facts)
