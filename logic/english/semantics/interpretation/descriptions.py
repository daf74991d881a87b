"""What a noun with its modifiers and relative clauses says of a term."""

from dataclasses import replace

from logicqa.logic.english.morphology import (
    is_capitalised,
    is_plural,
    make_implicit_word,
)
from logicqa.logic.english.semantics.distribution import (
    find_site,
)
from logicqa.logic.english.semantics.events import Event
from logicqa.logic.english.semantics.interpretation.base import PhraseInterpreter, is_separate, negate_if
from logicqa.logic.english.semantics.nouns import (
    get_light_noun,
    get_quantifier,
    is_time,
)
from logicqa.logic.english.semantics.opaque import make_word_key
from logicqa.logic.english.semantics.properties import (
    describe_attributes,
    describe_core,
    disjoin,
    get_noun_key,
    make_equality,
    make_predication,
    make_unary,
)
from logicqa.logic.english.semantics.scope import Role, Scope
from logicqa.logic.english.semantics.wording import (
    add_article,
    as_pronoun,
    make_wording,
    render_words,
    singularize_noun,
)
from logicqa.logic.english.syntax.clauses import (
    EXCEPT,
    Aside,
    Clause,
    Coordination,
    Measure,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Relative,
    Tokens,
    Unparsed,
    VerbPhrase,
)
from logicqa.logic.english.syntax.counting import combine_items
from logicqa.logic.english.syntax.noun_groups import LIGHT_NOUNS, is_superlative
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.vocabulary import (
    UnreadableError,
    get_span,
    get_word_class,
    join_words,
)
from logicqa.logic.formula import (
    Atom,
    Formula,
    Individual,
    Proposition,
    Term,
    conjoin,
    negate,
)


class DescriptionInterpreter(PhraseInterpreter):
    def equate(self, term: Term, individual: Term, words: Tokens) -> Formula:
        if not isinstance(individual, Individual):
            raise UnreadableError("an exception names no individual")
        self.referents.add_exclusive(individual)
        return make_predication(make_equality(term, individual), term, individual.text, get_span(words))

    def describe(self, phrase: NounPhrase, term: Term, scope: Scope, restrictive: bool, light: bool) -> list[Formula]:
        """The propositions that `phrase` says of `term`. A `light` noun such as "thing" says nothing itself."""
        core, parts = phrase.core, list[Formula]()
        light = light or not core or (len(core) > 1 and core[-1].lemma in LIGHT_NOUNS and not is_capitalised(core[-1]))
        modifiers = [each for each in phrase.postmodifiers if not isinstance(each, Aside)]
        relational = [] if light else [each for each in modifiers if not is_separate(each)]
        if light:
            attributes = describe_attributes(core[:-1], term, "", restrictive)
            parts += [make_predication(formula, term, text, get_span(core)) for formula, text in attributes]
        else:
            is_hedged = any(
                each.words[-1].lower in get_word_class("hedging_nouns") and each.words[0].lower != "of"
                for each in relational
            )
            properties = [] if is_hedged else describe_core(core, term, restrictive)
            if is_superlative(core) and (modifiers or phrase.possessor):  # it ranks only within that class
                ranked = [*(phrase.possessor.words if phrase.possessor else ()), *core]
                ranked += [word for each in modifiers for word in each.words]
                properties = [make_unary(get_noun_key(core), term), make_unary(join_words(ranked), term)]
            if phrase.possessor is not None and get_quantifier(phrase.possessor, Role(), self.referents):
                properties.append(make_unary(f"{join_words(phrase.possessor.words)} {get_noun_key(core)}", term))
            elif phrase.possessor is not None:
                owner = (
                    term.owner
                    if isinstance(term, Individual) and term.owner
                    else self.interpret_possessor(phrase.possessor, scope)
                )
                properties.append(Atom(get_noun_key(core), (("of", owner), ("subject", term))))
            properties += [self._interpret_noun_modifier(each, get_noun_key(core), term, scope) for each in relational]
            text = add_article(render_words([*core[:-1], singularize_noun(core[-1])]))
            words = [word for each in relational for word in each.words]
            parts.append(
                make_predication(
                    conjoin(properties), term, text, get_span([*core, *words]), make_wording(words, self.referents)
                )
            )
        for modifier in modifiers:
            if modifier not in relational:
                parts.append(self.interpret_relative(modifier, as_pronoun(term) if parts else term, scope))
        return parts

    def _interpret_noun_modifier(self, phrase: Phrase, noun: str, term: Term, scope: Scope) -> Formula:
        """A place holds of the thing by itself. Any other phrase holds of it as that noun: "member of the club"."""
        first = phrase.items[0] if isinstance(phrase, Coordination) else phrase
        is_place = isinstance(first, PrepositionalPhrase) and first.preposition.replace(" ", "-") in get_word_class(
            "locative"
        )
        is_place = (
            is_place
            and isinstance(first, PrepositionalPhrase)
            and first.complement is not None
            and not is_time(first.complement)
        )
        is_place &= phrase.words[-1].lower not in get_word_class("hedging_nouns")
        if site := find_site([phrase], "", scope):
            items = [
                self._interpret_noun_modifier(
                    phrase, noun, term, scope._replace(choices=(*scope.choices, (site.coordination, item)))
                )
                for item in site.coordination.items
            ]
            return combine_items(
                [
                    negate_if(formula, item in site.coordination.negated)
                    for formula, item in zip(items, site.coordination.items, strict=True)
                ],
                site.coordination.bounds,
            )
        event = Event(["be" if is_place else noun], {"subject": term}, VerbGroup(verb="be" if is_place else ""))
        event.is_monotone = is_place
        return self.complete_event(event, [phrase], scope._replace(adjuncts=(), gap=None), is_finite=False)

    def interpret_relative(self, phrase: Phrase, term: Term, scope: Scope) -> Formula:
        """A postmodifier that is a predicate of its own: "who votes", "with a permit", "except Ann"."""
        referents, scope = self.referents, scope._replace(adjuncts=(), gap=None)
        if isinstance(phrase, PrepositionalPhrase) and phrase.complement is not None:
            if phrase.preposition == EXCEPT:
                return negate(self.interpret_membership(phrase.complement, term, scope))
            has = phrase.preposition in ("with", "without")
            is_amount = isinstance(phrase.complement, Measure) and phrase.preposition in ("of", "for")
            verb = make_implicit_word("has" if has else "is", "VBZ", phrase.words[0])
            complement = phrase.complement if has or is_amount else phrase
            predicate = VerbPhrase(
                (verb, *complement.words), VerbGroup((verb,), "have" if has else "be"), (complement,), 1
            )
            return negate_if(self.interpret_predicate(predicate, term, (term,), scope), phrase.preposition == "without")
        if not isinstance(phrase, Relative):
            verb = make_implicit_word("is", "VBZ", phrase.words[0])
            return self.interpret_predicate(
                VerbPhrase((verb, *phrase.words), VerbGroup((verb,)), (phrase,), 1), term, (term,), scope
            )
        if phrase.gap == "subject":
            return self.interpret_predicate(phrase.body, term, (term,), scope, singular=True)
        body, last_subject = phrase.body, referents.last_subject
        try:
            if not isinstance(body, Clause):
                raise UnreadableError(body.reason if isinstance(body, Unparsed) else "a relative clause has no subject")
            if phrase.gap == "whose":
                owned = Individual(join_words(body.subject.words), render_words(body.subject.words), term)
                return self.interpret_predicate(body.predicate, owned, (owned,), scope)
            formula = self.interpret_clause(body, scope._replace(gap=(phrase.gap, term)))
        except UnreadableError as error:
            referents.unread_reasons.append(str(error))
            key, terms = make_word_key(phrase.words, referents, scope)
            roles = (*((f"_{index}", each) for index, each in enumerate(terms)), ("subject", term))
            return make_predication(Atom(key, roles), term, f"one {render_words(phrase.words)}", get_span(phrase.words))
        finally:
            referents.last_subject = last_subject
        if not isinstance(formula, Proposition):
            return formula
        tail = (term,) if phrase.gap == "object" else (phrase.gap, term)
        return replace(formula, wording=(*formula.wording, *tail), opposite=(*formula.opposite, *tail))

    def interpret_membership(self, phrase: Phrase, term: Term, scope: Scope) -> Formula:
        """That `term` is among those whom `phrase` names: "students and pensioners", "Ann"."""
        if isinstance(phrase, Coordination):
            return disjoin([self.interpret_membership(item, term, scope) for item in phrase.items])
        if not isinstance(phrase, NounPhrase) or phrase.quantifier in ("number", "pronoun", "many", "most", "few"):
            raise UnreadableError("an exception names no group")
        if phrase.quantifier not in ("", "definite") or is_plural(phrase.head):
            if not (parts := self.describe(phrase, term, scope, restrictive=True, light=bool(get_light_noun(phrase)))):
                raise UnreadableError("an exception names no group")
            return conjoin(parts)
        return self.equate(term, self.interpret_definite(phrase, Role(preposition=EXCEPT), scope), phrase.words)
