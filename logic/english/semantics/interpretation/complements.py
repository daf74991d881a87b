"""Adds objects, adverbials and embedded clauses to an event."""

from collections.abc import Sequence
from dataclasses import replace

from logicqa.logic.english.morphology import (
    get_noun_lemma,
    is_plural,
)
from logicqa.logic.english.semantics.adjectives import make_comparison
from logicqa.logic.english.semantics.distribution import (
    is_control_complement,
    iter_flattened,
    split_adjuncts,
)
from logicqa.logic.english.semantics.events import Event, classify_preposition
from logicqa.logic.english.semantics.interpretation.base import PhraseInterpreter, negate_if
from logicqa.logic.english.semantics.interpretation.verbs import add_adverb, chain_verb, interpret_measure
from logicqa.logic.english.semantics.nouns import (
    get_quantifier,
    is_time,
)
from logicqa.logic.english.semantics.opaque import make_formula_key, make_word_key
from logicqa.logic.english.semantics.scope import Role, Scope
from logicqa.logic.english.semantics.wording import (
    render_words,
)
from logicqa.logic.english.syntax.clauses import (
    EXCEPT,
    Adjective,
    Adverb,
    Aside,
    Clause,
    Coordination,
    Measure,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Relative,
    Subordinate,
    Tokens,
    Unparsed,
    VerbPhrase,
)
from logicqa.logic.english.syntax.parsing.parser import ClauseParser
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.vocabulary import (
    WORDS,
    UnreadableError,
    get_word_class,
    has_any,
    join_words,
    strip_punctuation,
)
from logicqa.logic.formula import (
    Formula,
    Individual,
    Not,
    Quantity,
    Term,
    Variable,
    negate,
)
from logicqa.logic.reading import Force

_CONTROLLER = Variable("controller")  # the unexpressed subject of a non-finite clause


class ComplementInterpreter(PhraseInterpreter):
    def complete_event(
        self, event: Event, complements: Sequence[Phrase], scope: Scope, is_finite: bool = True
    ) -> Formula:
        is_focused = not get_word_class("focusing_adverbs").isdisjoint(event.group.modifiers)
        is_focused |= any(
            each.words[-1].lower in get_word_class("focusing_adverbs")
            for each in complements
            if isinstance(each, Adverb)
        )
        self.add_complements(event, complements, scope, frozen=is_focused)
        self.add_adjuncts(event, scope, frozen=False)
        if scope.gap and scope.gap[1] not in event.roles.values():
            role, term = scope.gap
            if role == "object" and "object" in event.roles and event.group.verb in get_word_class("giving"):
                event.roles["to"] = event.roles.pop("object")
            if role == "object" and role in event.roles:  # "the reason we lost the game"
                role = "of"
            event.add_role(role, term)
        if comparison := make_comparison(event):
            event.predicate, event.roles = comparison
        return event.build(scope, is_finite)

    def add_adjuncts(self, event: Event, scope: Scope, frozen: bool) -> None:
        for words in scope.adjuncts:
            known = set(event.adjuncts)
            phrases = ClauseParser(words).parse_adjuncts(words)
            self.add_complements(event, phrases, scope._replace(adjuncts=(), gap=None), frozen, is_fronted=True)
            event.adjuncts |= {
                name: "fronted" for name, kind in event.adjuncts.items() if name not in known and kind == "place"
            }

    def add_complements(
        self, event: Event, complements: Sequence[Phrase], scope: Scope, frozen: bool, is_fronted: bool = False
    ) -> None:
        """Add each complement to `event`. With `frozen`, quantified phrases become constants named by their words."""
        verb = event.group.verb
        has_object = is_fronted
        inner = scope._replace(adjuncts=(), gap=None)
        for phrase in iter_flattened(complements, scope):
            match phrase:
                case Adverb(kind="vacuous") | Aside():
                    pass
                case Adverb(kind="particle"):
                    event.predicate.append(phrase.words[0].lower)
                case Adjective() if not has_object and verb in get_word_class("linking") | {"be"}:
                    event.predicate.append(join_words(phrase.words))
                case Adverb() | Adjective():
                    add_adverb(event, phrase)
                case Subordinate() if (
                    is_control_complement(phrase, verb, has_object)
                    and isinstance(body := scope.select(phrase.body), VerbPhrase)
                    and not (body.group.negated or body.group.modality or frozen)
                ):
                    chain_verb(event, body.group)
                    return self.add_complements(
                        event, body.complements, scope, frozen or body.group.verb in get_word_class("non_monotone")
                    )
                case Subordinate():
                    self._add_clause(event, phrase, has_object, inner)
                case PrepositionalPhrase():
                    self._add_prepositional(event, phrase, scope, frozen)
                case Unparsed():
                    self.referents.unread_reasons.append(phrase.reason)
                    key, terms = make_word_key(phrase.words, self.referents, scope)
                    event.roles |= {f"_{len(event.roles)} {index}": term for index, term in enumerate(terms)}
                    (event.modifiers if is_fronted else event.predicate).append(key)
                    event.is_monotone = False
                case Measure() if event.group.is_copular:
                    event.add_role("amount", interpret_measure(phrase, event))
                case NounPhrase() if has_object and is_time(phrase) and not phrase.postmodifiers:
                    event.add_adverb(join_words(phrase.words), is_time=True)
                case _:
                    if "object" in event.roles and "to" not in event.roles and verb in get_word_class("giving"):
                        event.roles["to"] = event.roles.pop("object")
                    is_opaque = verb in get_word_class("non_monotone") or verb in get_word_class("seeking")
                    self._add_argument(event, "object", phrase, inner, frozen or is_opaque)
                    has_object = True

    def _add_prepositional(self, event: Event, phrase: PrepositionalPhrase, scope: Scope, frozen: bool) -> None:
        preposition, group = phrase.preposition, event.group
        if phrase.complement is None:
            if scope.gap and scope.gap[0] == "object":
                event.add_role(preposition, scope.gap[1])
            else:
                event.predicate.append(preposition)
            return
        complement, inner = scope.select(phrase.complement), scope._replace(adjuncts=(), gap=None)
        if preposition == EXCEPT:
            raise UnreadableError("an exception belongs to no general statement")
        if isinstance(complement, PrepositionalPhrase):  # "from under the bed"
            return self._add_prepositional(
                event, replace(complement, preposition=f"{preposition} {complement.preposition}"), scope, frozen
            )
        if (
            preposition == "without"
            and not (frozen or group.modality or len(event.predicate) > 1)
            and (absence := self._interpret_absence(event, complement, inner))
        ):
            event.entailments.append(absence)
            return None
        is_temporal = is_time(complement)
        event.is_dated |= is_temporal and any(word.text.isdigit() and len(word.text) == 4 for word in complement.words)
        role = preposition
        if (
            preposition == "by"
            and group.passive
            and "subject" not in event.roles
            and not is_temporal
            and isinstance(complement, NounPhrase | Coordination)
        ):
            role = "subject"
        elif preposition == "of" and isinstance(event.roles.get("within"), Quantity):
            role = "within of"
        noun = get_noun_lemma(complement.head.lower) if isinstance(complement, NounPhrase) else ""
        kind = "deadline" if role == "within of" else classify_preposition(role, noun, group.verb, is_temporal)
        if group.is_copular and event.predicate == ["be"] and kind == "place" and len(event.roles) == 1:
            kind = ""
        frozen |= preposition.replace(" ", "-") in get_word_class("non_monotone_prepositions") - {"than"}
        frozen |= not group.verb and " ".join(event.predicate) in get_word_class("depictions")
        frozen |= group.verb in get_word_class("seeking") and preposition == "for"
        self._add_argument(event, role, complement, inner, frozen, kind)
        return None

    def _interpret_absence(self, event: Event, complement: Phrase, scope: Scope) -> Formula | None:
        """What "without a coat" or "without paying" denies of the subject."""
        subject = event.roles.get("object" if event.group.passive else "subject")
        if subject is None or event.group.passive:
            return None
        inner = scope.enter_rule(condition=True)
        if isinstance(complement, Subordinate) and complement.marker == "-ing":
            return negate(self.interpret_predicate(complement.body, subject, (subject,), inner))
        if isinstance(complement, NounPhrase) and not complement.postmodifiers and len(event.arguments) == 0:
            accompanied = Event(
                list(event.predicate), dict(event.roles), VerbGroup(verb=event.group.verb, tense=event.group.tense)
            )
            self._add_argument(accompanied, "with", complement, inner, frozen=False)
            return Not(accompanied.build(inner))
        return None

    def _add_clause(self, event: Event, phrase: Subordinate, has_object: bool, scope: Scope) -> None:
        group, marker = event.group, phrase.marker
        is_detached = phrase.words[0].lower == ","
        is_purpose = marker == "to" and (
            group.verb in get_word_class("purposive") or has_any(phrase.words[:3], ("order",))
        )
        is_factual = marker in ("because", "which") or (
            marker == "-ing" and is_detached and phrase.body.words[0].lower not in get_word_class("limiting")
        )
        is_temporal = marker in get_word_class("time_conjunctions") and (group.tense == "past" or group.progressive)
        kind = "reason" if is_purpose or is_factual else "time" if is_temporal else ""
        if marker == "-ing" and group.verb in get_word_class("postures"):
            kind = "manner"
        self._add_content(event, marker, phrase, scope, kind)
        entailed = WORDS["implicatives"].get(group.verb)
        is_actual = group.tense in ("past", "perfect") and not (group.modality or group.progressive or group.modifiers)
        if entailed and marker in ("to", "-ing") and is_actual and not group.negated:
            controller = event.roles.get("object" if has_object or group.passive else "subject")
            if controller is not None and (has_object or group.passive) == entailed.startswith("object"):
                content = self.interpret_predicate(phrase.body, controller, (controller,), scope.enter_rule())
                event.entailments.append(negate_if(content, entailed.endswith("not")))

    def _add_content(self, event: Event, role: str, phrase: Phrase, scope: Scope, kind: str) -> None:
        """Add an embedded clause as a term for its formula, with further roles for the terms inside it."""
        key, terms = self.make_content_key(phrase, scope)
        role = event.add_role(
            role, Individual(key, render_words(strip_punctuation(list(phrase.words))), inanimate=True), kind
        )
        for index, term in enumerate(terms):
            event.add_role(f"{role} _{index}", term, kind)

    def make_content_key(self, phrase: Phrase, scope: Scope) -> tuple[str, list[Term]]:
        referents = self.referents
        body = phrase.body if isinstance(phrase, Subordinate) else phrase
        marker = (
            phrase.marker if isinstance(phrase, Subordinate) and phrase.marker not in ("that", "to", "-ing") else ""
        )
        inner = Scope(Force.SUPPOSED, scope.is_claim)
        saved = referents.last_subject, len(referents.asides)
        terms: list[Term] = []
        try:
            if isinstance(body, Clause):
                formula = self.interpret_clause(body, inner)
            else:
                formula = self.interpret_predicate(body, _CONTROLLER, (), inner)
            return f"{marker} {make_formula_key(formula, terms, (_CONTROLLER,))}".lstrip(), terms
        except UnreadableError as error:
            referents.unread_reasons.append(str(error))
            return make_word_key(phrase.words, referents, scope)
        finally:
            referents.last_subject = saved[0]
            del referents.asides[saved[1] :]

    def _add_argument(
        self, event: Event, role: str, phrase: Phrase, scope: Scope, frozen: bool, kind: str = ""
    ) -> None:
        if isinstance(phrase, Subordinate):
            return self._add_content(event, role, phrase, scope, kind)
        if isinstance(phrase, Measure):
            event.add_role(role, interpret_measure(phrase, event, role), kind)
            return None
        is_oblique = role not in ("subject", "object")
        coargument = event.roles.get("object" if event.group.passive else "subject")
        function = Role(False, role if is_oblique else "as" * (event.group.verb == "become"), coargument)
        function = function._replace(excluded=tuple(event.roles.values()))
        if isinstance(phrase, NounPhrase):
            phrase = self._resolve_one(replace(phrase, postmodifiers=split_adjuncts(phrase)[0]))
            quantifier = get_quantifier(phrase, function, self.referents)
            is_idiomatic = (
                is_oblique
                and quantifier == "bare"
                and not is_plural(phrase.head)
                and len(phrase.core) == 1
                and role != "with"
            )
            is_intensional = len(event.predicate) > 1 or event.group.verb in get_word_class("wanting")
            is_intensional |= event.group.modality in ("must", "should", "might")
            has_relative = any(isinstance(each, Relative) for each in phrase.postmodifiers)
            frozen |= is_intensional and has_relative and quantifier == "indefinite"  # there may be no such thing
            is_pro_form = len(phrase.words) == 1 and phrase.head.lower in get_word_class("pro_forms")
            is_recurring = is_time(phrase) and quantifier == "all"
            if is_pro_form or (quantifier and (frozen or is_recurring or is_idiomatic or quantifier == "opaque")):
                event.add_role(role, self.make_constant(_get_own_words(phrase), event, scope), kind)
                return None
        argument = self.interpret_argument(phrase, function, scope)
        is_specific = argument.quantifier == "some" and phrase.words[0].lower.startswith(("some", "certain"))
        if is_specific and event.group.negated and not scope.in_condition:
            raise UnreadableError('"some" may have scope over the negation')
        if (
            argument.quantifier == "number"
            and event.group.verb in get_word_class("exhaustive")
            and not (scope.is_claim or scope.in_condition)
            and not event.group.modality
        ):
            argument = replace(argument, quantifier="exactly")
        if argument.label == "more":  # "won more orders than Ann" entails "won orders"
            event.adjuncts["than"] = event.adjuncts["than _0"] = "manner"
        event.add_role(role, argument.term, kind)
        if argument.variable is not None:
            event.arguments.append(argument)
        elif isinstance(phrase, NounPhrase) and phrase.exclusive:
            event.modifiers.append("only")
        return None

    def _resolve_one(self, phrase: NounPhrase) -> NounPhrase:
        """Read the "one" of "owns one" or "a blue one" as the noun of the last indefinite."""
        if phrase.head.lower != "one" or phrase.quantifier == "definite" or phrase.postmodifiers:
            return phrase
        if not (antecedent := self.referents.find_last_noun()):
            return phrase
        core = (*phrase.core[:-1], antecedent[-1]) if phrase.core else antecedent
        return replace(phrase, quantifier="indefinite", core=core)

    def make_constant(self, words: Tokens, event: Event | None, scope: Scope) -> Individual:
        """A constant named by the words, for a phrase from which nothing may be inferred."""
        key, terms = make_word_key(
            [word for word in words if word.lower not in ("a", "an")] or words, self.referents, scope
        )
        if event is not None:
            event.roles |= {f"_{len(event.roles)} {index}": term for index, term in enumerate(terms[1:])}
        return Individual(key or words[0].lower, render_words(words), terms[0] if terms else None, inanimate=True)


def _get_own_words(phrase: NounPhrase) -> Tokens:
    """The words of `phrase` without the adjuncts that moved to the verb."""
    end = phrase.words.index(phrase.head) + 1 if phrase.head in phrase.words else len(phrase.words)
    return phrase.words[:end] + tuple(word for each in phrase.postmodifiers for word in each.words)
