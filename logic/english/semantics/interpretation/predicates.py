"""Predicates: their coordination, their wording, and predicate nouns."""

from dataclasses import replace

from logicqa.logic.english.morphology import (
    get_noun_lemma,
    is_plural,
)
from logicqa.logic.english.semantics.distribution import (
    find_site,
    get_first_verb_phrase,
    get_visible_words,
    is_universal_list,
)
from logicqa.logic.english.semantics.events import Event, resolve_modality
from logicqa.logic.english.semantics.interpretation.base import PhraseInterpreter, is_separate, negate_if
from logicqa.logic.english.semantics.interpretation.verbs import start_event
from logicqa.logic.english.semantics.nouns import (
    is_definite,
    is_time,
)
from logicqa.logic.english.semantics.opaque import make_formula_key
from logicqa.logic.english.semantics.scope import Role, Scope
from logicqa.logic.english.semantics.wording import (
    NOT_THE_CASE,
    make_wording,
    negate_predicate,
    singularize_predicate,
)
from logicqa.logic.english.syntax.clauses import (
    Adverb,
    Coordination,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Relative,
    Tokens,
    Unparsed,
    VerbPhrase,
)
from logicqa.logic.english.syntax.counting import EVERY, SOME, combine_items, combine_negated_items
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.vocabulary import (
    UnreadableError,
    get_span,
    get_word_class,
    has_any,
)
from logicqa.logic.formula import (
    Atom,
    Formula,
    Individual,
    Or,
    Proposition,
    Term,
    Wording,
    conjoin,
    get_parts,
    replace_parts,
)
from logicqa.logic.reading import Force

MAX_CONJUNCTS = 40
MAX_NESTED_COORDINATIONS = 4


class PredicateInterpreter(PhraseInterpreter):
    def interpret_predicate(
        self, predicate: Phrase, subject: Term, said: Wording, scope: Scope, singular: bool = False, lead: Tokens = ()
    ) -> Formula:
        """What `predicate` says of `subject`, which is worded as `said`.

        `singular` words a plural verb as singular. `lead` holds the subject's words, which the first span covers.
        """
        if isinstance(predicate, Relative):
            return self.interpret_predicate(predicate.body, subject, said, scope, singular, lead)
        if not isinstance(predicate, Coordination | VerbPhrase):
            raise UnreadableError(predicate.reason if isinstance(predicate, Unparsed) else "a predicate has no verb")
        first = get_first_verb_phrase(predicate)
        site = find_site(first.complements, first.group.verb, scope) if predicate is first else None
        coordination = predicate if isinstance(predicate, Coordination) else site and site.coordination
        if coordination is None:
            return self._interpret_verb_phrase(first, subject, said, scope, singular, lead)
        if len(coordination.items) > MAX_CONJUNCTS or len(scope.choices) >= MAX_NESTED_COORDINATIONS:
            raise UnreadableError("a coordination has too many combinations")
        if has_any(predicate.words, ("respectively",)):
            raise UnreadableError('"respectively" pairs the items of two lists')
        inner = scope.enter_rule() if coordination.conjunction == "or" else scope
        items = []
        for index, item in enumerate(coordination.items):
            branch, branch_scope = (
                (predicate, inner._replace(choices=(*inner.choices, (coordination, item)))) if site else (item, inner)
            )
            formula = self.interpret_predicate(branch, subject, said, branch_scope, singular, () if index else lead)
            if site and index and isinstance(formula, Proposition):
                formula = replace(formula, span=get_span(item.words))
            items.append(negate_if(formula, item in coordination.negated))
        shared = first.group.words if site else _get_shared_words(coordination)
        is_negated = sum(word.lemma in get_word_class("governing_negations") for word in shared) % 2 == 1
        is_negated ^= bool(site and site.is_negated)
        is_negated |= (
            bool(site) and is_universal_list(coordination) and coordination.conjunction == "or" and not is_negated
        )
        if coordination.conjunction == "but":
            return conjoin(items)
        if is_negated:
            return combine_negated_items(items, coordination.bounds)
        modality = resolve_modality(first.group, scope) if shared else ""
        if (
            coordination.bounds == SOME
            and modality in ("may", "can")
            and not (scope.is_claim or scope.in_condition or coordination.correlated)
        ):
            return conjoin(items)  # a permitted choice permits each alternative
        if coordination.bounds == SOME and (modality in ("must", "should") or (site and site.is_embedded)):
            return Or((*items, self._make_undistributed(predicate, items, subject, said, modality)))
        if site and modality == "may" and coordination.bounds == EVERY and not scope.in_condition:
            # To be permitted each is not to be permitted both.
            return conjoin([*items, self._make_undistributed(predicate, items, subject, said, modality)])
        return combine_items(items, coordination.bounds)

    def _make_undistributed(
        self, predicate: Phrase, items: list[Formula], subject: Term, said: Wording, modality: str
    ) -> Formula:
        """One atom for a whole coordination under a modal, as for "must A or B" where neither is required."""
        terms = [subject]
        key = " or ".join(sorted(make_formula_key(item, terms) for item in items))
        roles = (*((f"_{index}", term) for index, term in enumerate(terms[1:])), ("subject", subject))
        wording = (*said, *make_wording(predicate.words, self.referents))
        return Proposition(
            Atom(key, roles, modality=modality), get_span(predicate.words), wording, (NOT_THE_CASE, *wording)
        )

    def _interpret_verb_phrase(
        self, phrase: VerbPhrase, subject: Term, said: Wording, scope: Scope, singular: bool, lead: Tokens
    ) -> Formula:
        complements = [each for each in map(scope.select, phrase.complements) if not _is_vacuous(each)]
        words = get_visible_words(phrase.words, scope)
        further: list[Formula] = []
        if phrase.group.is_copular and complements and _is_predicate_nominal(complements[0], scope):
            meaning, further, group = self._interpret_nominal(complements, phrase.group, subject, scope)
            if further:  # "is a clerk | who types": the relative clause is a proposition of its own
                assert isinstance(complements[0], NounPhrase)
                separate = [word for each in complements[0].postmodifiers if is_separate(each) for word in each.words]
                words = tuple(word for word in words if word not in separate)
        else:
            event, complements = start_event(phrase.group, complements, subject)
            is_finite = not (
                phrase.shared_count and phrase.words[0].start == phrase.words[0].end and phrase.words[0].lower == "is"
            )
            meaning = self.complete_event(event, complements, scope, is_finite)
            group = event.group
        shown = [word for word in words if word.lower not in ("either", "neither") or word is words[-1]]
        if (
            shown[0].lower == "were"
            and scope.in_condition
            and isinstance(subject, Individual)
            and lead
            and not is_plural(lead[-1])
        ):
            shown[0] = replace(shown[0], text="were" if lead[0].lower in ("they", "we", "you") else "was")
        shown = singularize_predicate(shown) if singular else shown
        denial = negate_predicate(shown)
        wording = (*said, *make_wording(shown, self.referents))
        opposite = (*said, *make_wording(denial, self.referents)) if denial else (NOT_THE_CASE, *wording)
        own_words = [word for word in words if word not in phrase.words[: phrase.shared_count]]
        span = get_span([*lead, *(own_words or words)])
        return conjoin([Proposition(negate_if(meaning, group.negated), span, wording, opposite), *further])

    def _interpret_nominal(
        self, complements: list[Phrase], group: VerbGroup, subject: Term, scope: Scope
    ) -> tuple[Formula, list[Formula], VerbGroup]:
        """What "is a ..." says, what its relative clauses say further, and the verb group with its adverbs."""
        noun, *rest = complements
        assert isinstance(noun, NounPhrase)
        event = Event([], {}, group.negate(inner=False) if noun.quantifier == "no" else group)
        adjuncts = [each for each in noun.postmodifiers if _modifies_copula(each)]
        noun = replace(noun, postmodifiers=tuple(each for each in noun.postmodifiers if each not in adjuncts))
        self.add_complements(event, [*adjuncts, *rest], scope, frozen=True)
        self.add_adjuncts(event, scope, frozen=True)
        template = event.build(scope)
        template = template if isinstance(template, Atom) else get_parts(template)[-1]
        if not isinstance(template, Atom) or event.predicate:
            raise UnreadableError("a phrase after the noun could not be read")
        group = event.group
        is_plain = not (group.negated or group.modality or template.modifiers or template.roles or scope.in_rule)
        if is_plain and self.referents.is_name(subject):
            self.referents.set_gender(subject, get_noun_lemma(noun.head.lower))
        is_identifying = is_plain and group.tense == "present" and scope.force is Force.ASSERTED and not scope.is_claim
        if is_identifying and is_definite(noun) and self.referents.is_name(subject) and not is_plural(noun.head):
            description = self.interpret_definite(noun, Role(preposition="as"), scope, is_mentioned=False)
            if isinstance(description, Individual) and isinstance(subject, Individual):
                self.referents.add_identity(description, subject)
        parts = self.describe(noun, subject, scope._replace(adjuncts=()), restrictive=scope.in_condition, light=False)
        if not parts:
            raise UnreadableError("a predicate has no noun")
        first = parts[0].meaning if isinstance(parts[0], Proposition) else parts[0]
        further = [_apply_copula(part, subject, replace(template, tense="")) for part in parts[1:]]
        meaning = _apply_copula(first, subject, template)
        if further and (group.negated or group.modality or len(noun.core) == 0):
            return conjoin([meaning, *further]), [], group
        return meaning, further, group


def _is_vacuous(phrase: Phrase) -> bool:
    return isinstance(phrase, Adverb) and phrase.kind == "vacuous"


def _get_shared_words(coordination: Coordination) -> Tokens:
    last = get_first_verb_phrase(coordination.items[-1])
    return last.words[: last.shared_count]


def _is_predicate_nominal(phrase: Phrase, scope: Scope) -> bool:
    if (
        not isinstance(phrase, NounPhrase)
        or phrase.exclusive
        or phrase.quantifier in ("pronoun", "number", "many", "most", "few", "all", "opaque")
    ):
        return False
    return bool(phrase.core or phrase.postmodifiers)


def _modifies_copula(phrase: Phrase) -> bool:
    """Whether a phrase after a predicate noun says when it holds."""
    if not isinstance(phrase, PrepositionalPhrase) or phrase.complement is None:
        return False
    return phrase.preposition in get_word_class("time_prepositions") and is_time(phrase.complement)


def _apply_copula(formula: Formula, subject: Term, template: Atom) -> Formula:
    """Give the copula's modality, adverbials and tense, which `template` holds, to the atoms about `subject`."""
    if not isinstance(formula, Atom):
        return replace_parts(formula, (_apply_copula(part, subject, template) for part in get_parts(formula)))
    if all(term != subject for _, term in formula.roles):
        return formula
    return Atom(
        formula.predicate,
        tuple(sorted((dict(template.roles) | dict(formula.roles)).items())),
        tuple(sorted((*formula.modifiers, *template.modifiers))),
        formula.modality or template.modality,
        formula.tense or template.tense,
        formula.detachable | template.detachable,
    )
