"""Builds the atom of an event or state, and decides which of its roles and modifiers may be omitted."""

from dataclasses import dataclass, field, replace
from math import inf

from logicqa.logic.english.semantics.binding import make_existential, make_universal
from logicqa.logic.english.semantics.properties import make_unary
from logicqa.logic.english.semantics.scope import ANCHORED, RULE_TENSE, Argument, Scope
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.vocabulary import WORDS, UnreadableError, get_word_class
from logicqa.logic.formula import (
    CARDINALITY,
    Atom,
    Formula,
    Individual,
    Not,
    Quantity,
    Term,
    Variable,
    conjoin,
)
from logicqa.logic.reading import Force

_REASONS = frozenset(WORDS["phrases"]["reasons"].split(", "))
IN_PROGRESS = "in progress"


@dataclass(slots=True)
class Event:
    """The parts of one atom. `adjuncts` gives the class of each role or modifier that is only circumstantial."""

    predicate: list[str]
    roles: dict[str, Term]
    group: VerbGroup
    modifiers: list[str] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)  # the quantified ones, outermost first
    adjuncts: dict[str, str] = field(default_factory=dict)  # "manner", "time", "place", "reason" or "fronted"
    entailments: list[Formula] = field(default_factory=list)  # of an implicative verb, or of "without"
    is_monotone: bool = True  # in its arguments
    is_dated: bool = False

    def add_role(self, role: str, term: Term, adjunct: str = "") -> str:
        """Add `term` under `role`, or under a second role of that name, which is returned."""
        while role in self.roles:
            role += "'"
        self.roles[role] = term
        if adjunct:
            self.adjuncts[role] = adjunct
        return role

    def add_adverb(self, lower: str, is_time: bool = False) -> None:
        self.group = self.group.add_adverb(lower)
        if is_time:
            self.adjuncts[lower] = "time"

    def build(self, scope: Scope, is_finite: bool = True) -> Formula:
        """The atom under the quantifiers of its arguments. The caller applies `group.negated` afterwards."""
        self.group = group = self.group.raise_negation()
        modality = resolve_modality(group, scope)
        if modality == "must" and not group.negated and any(map(is_downward, self.arguments)):
            modality = "may"  # "must keep no pets" is "may keep no pets"
        modifiers = [*group.modifiers, *self.modifiers]
        has_object = "object" in self.roles or group.verb in get_word_class("achievements")
        if group.progressive and group.verb in get_word_class("completing") and has_object:
            modifiers.append(IN_PROGRESS)
        atom = Atom(
            " ".join(self.predicate),
            tuple(sorted(self.roles.items())),
            tuple(sorted(modifiers)),
            modality,
            self.get_tense(scope) if is_finite else "",
            self._find_detachable(modality, modifiers, scope),
        )
        parts: list[Formula] = [atom]
        if group.always:
            parts.append(replace(atom, modifiers=tuple(sorted([*modifiers, "always"]))))
        if not modality and not modifiers and (contrary := WORDS["contraries"].get(atom.predicate)):
            parts.append(Not(replace(atom, predicate=contrary)))
        body = conjoin(parts + self.entailments)
        for index, argument in reversed(list(enumerate(self.arguments))):
            is_negative = group.negated or scope.in_condition or any(map(is_downward, self.arguments[:index]))
            if argument.quantifier == "any":
                argument = replace(argument, quantifier="some" if is_negative else "all")
            body = quantify(argument, body)
        return body

    def get_tense(self, scope: Scope) -> str:
        group = self.group
        has_duration = "for" in self.roles and isinstance(self.roles["for"], Quantity)
        is_state = group.is_copular and not has_duration and self.predicate != ["exist"]
        is_anchored = group.tense in ("past", "future") and (is_state or self.is_dated)
        return RULE_TENSE * scope.in_rule + group.tense + ANCHORED * (is_anchored and not group.modality)

    def _find_detachable(self, modality: str, modifiers: list[str], scope: Scope) -> frozenset[str]:
        if not self.is_monotone or not get_word_class("focusing_adverbs").isdisjoint(modifiers):
            return frozenset()
        adjuncts = {modifier: kind for modifier in modifiers if (kind := _classify_adverb(modifier))} | self.adjuncts
        if (
            self.group.verb in get_word_class("optional_object")
            and len(self.predicate) == 1
            and "subject" in self.roles
        ):
            adjuncts["object"] = "manner"
        kinds = self._get_detachable_kinds(modality, scope)
        return frozenset(name for name, kind in adjuncts.items() if kind in kinds or name in ("today", "tonight"))

    def _get_detachable_kinds(self, modality: str, scope: Scope) -> tuple[str, ...]:
        """A time or place is a condition on a duty, a permission, a state or a general statement, so it stays."""
        group = self.group
        is_episode = group.tense in ("past", "perfect") or group.progressive
        if scope.is_claim and (group.negated or scope.in_condition or any(map(is_downward, self.arguments))):
            return "manner", "reason", "time", "place"
        if modality in ("must", "should"):
            return "manner", "reason", "deadline"
        if modality == "may":
            return ("manner",)
        is_state = group.is_copular and self.predicate != ["be"]
        if is_episode and not is_state:
            return "manner", "reason", "time", "place", "deadline", "fronted"
        if is_episode or group.tense == "future":
            return "manner", "reason", "time"
        subject = self.roles.get("subject")
        is_person = isinstance(subject, Individual) and not subject.inanimate
        is_habit = is_person and not is_state and ("object" not in self.roles or modality == "can")  # "Ann smokes here"
        return ("manner", "reason", "time", "place") if is_habit or self.predicate == ["be"] else ("manner", "reason")


def _classify_adverb(lower: str) -> str:
    if any(lower in get_word_class(name) for name in ("manner_adverbs", "intensifiers", "shades")):
        return "manner"
    if lower.endswith(("fully", "lessly")) and lower not in get_word_class("non_veridical"):
        return "manner"
    return "place" if lower in get_word_class("place_adverbs") else ""


def classify_preposition(preposition: str, noun: str, verb: str, is_time: bool) -> str:
    """The class of a prepositional adjunct, or "" if omitting it could change the truth of the clause."""
    is_idiom = f"{verb} {preposition}".replace(" ", "-") in get_word_class("prepositional_verbs") and not is_time
    if is_idiom or noun in get_word_class("hedging_nouns"):
        return ""
    if preposition in _REASONS:
        return "reason" if verb != "be" else ""
    if is_time:
        if preposition in ("within", "by"):
            return "deadline"
        return "time" if preposition.split()[-1] in get_word_class("time_prepositions") else ""
    return "place" if preposition.replace(" ", "-") in get_word_class("circumstantial") else ""


def resolve_modality(group: VerbGroup, scope: Scope) -> str:
    is_inference = scope.plain_must or (group.stative_modal and scope.force is Force.CONCLUDED)
    if group.modality == "must" and is_inference and any(word.lower == "must" for word in group.words):
        return ""  # "so he must be guilty" says that it follows, and states no duty
    return "" if group.modality == "would" and scope.in_rule else group.modality


def is_downward(argument: Argument) -> bool:
    has_only_maximum = argument.quantity is not None and argument.quantity.low == -inf
    return argument.quantifier in ("no", "few") or has_only_maximum


def quantify(argument: Argument, body: Formula) -> Formula:
    """Bind the variable of `argument` in `body`. A counted or vague plural is one variable for the whole group."""
    variable, restrictor = argument.variable, argument.restrictor
    assert variable is not None

    def make_group(size: Formula) -> Formula:
        return make_existential(variable, restrictor, conjoin([body, size]))

    match argument.quantifier:
        case "only" if restrictor:
            return make_universal(variable, body, restrictor)
        case "only":
            raise UnreadableError('"only" restricts no noun')
        case "all" | "generic":
            return make_universal(variable, restrictor, body)
        case "not_all":
            return Not(make_universal(variable, restrictor, body))
        case "no":
            return Not(make_existential(variable, restrictor, body))
        case "many" | "most":
            return make_group(make_unary(argument.label, variable))
        case "few":
            return Not(make_group(make_unary(argument.label, variable)))
        case "number" | "exactly" if argument.quantity and abs(argument.quantity.low) % 1 > 0:  # an average
            return make_group(make_unary(f"{argument.quantity.low:g}", variable))
        case "number" | "exactly" if (quantity := argument.quantity) is not None:
            parts = []
            if quantity.low > 1 or (quantity.low == 1 and quantity.low_open):
                parts.append(make_group(_make_cardinality(variable, quantity)))
            elif quantity.low == 1 or (quantity.low == 0 and quantity.low_open):
                parts.append(make_existential(variable, restrictor, body))
            if quantity.high < inf and (argument.quantifier == "exactly" or quantity.low != quantity.high or not parts):
                minimum = quantity.high + (not quantity.high_open)
                excess = make_group(_make_cardinality(variable, Quantity(minimum, text=f"at least {minimum:g}")))
                parts.append(Not(excess if minimum > 1 else make_existential(variable, restrictor, body)))
            if not parts:
                raise UnreadableError("a count has no bound")
            return conjoin(parts)
    return make_existential(variable, restrictor, body)


def _make_cardinality(variable: Variable, quantity: Quantity) -> Atom:
    return Atom(CARDINALITY, (("amount", quantity), ("subject", variable)))
