"""Rules as data: what a rule file says, once it is parsed."""

from dataclasses import dataclass, replace

HOLDS = "holds"
SYMMETRIC = ("conj", "disj", "neg", "unk")
EDGES = ("conj", "disj", "impl", "rev", "neg", "unk")
PARTS = ("conjunct", "disjunct", "alternative", "counted")  # from a part to its compound
NARROWER = "narrower"


@dataclass(frozen=True, slots=True)
class Term:
    variable: str
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Pattern:
    """`(source relation target)`. The bare `a` is `(a holds a)`, and `(a rev b)` is kept as `(b impl a)`."""

    relation: str
    source: Term
    target: Term
    stated: bool = False  # matches nothing that a rule added

    @property
    def variables(self) -> frozenset[str]:
        return frozenset((self.source.variable, self.target.variable))


@dataclass(frozen=True, slots=True)
class Quantified:
    """`every part in whole but excepted: pattern`, or with `enough`, as many parts as the compound asks for."""

    part: str
    whole: str
    excepted: str | None
    pattern: Pattern
    enough: bool


@dataclass(frozen=True, slots=True)
class Rule:
    """One line of a rule. The lines under one heading share its name."""

    name: str
    premises: tuple[Pattern, ...]
    quantified: tuple[Quantified, ...]
    conclusion: Pattern
    sound: bool


@dataclass(frozen=True, slots=True)
class RuleSet:
    name: str
    source: str  # the file's text, from which `parse_rules` builds the set again
    rules: tuple[Rule, ...]
    instantiation: str | None = None  # the name of the rule that applies general statements to individuals

    def without(self, name: str) -> RuleSet:
        """The set less one rule, for ablations. `source` stays that of the whole file."""
        return replace(self, rules=tuple(rule for rule in self.rules if rule.name != name))
