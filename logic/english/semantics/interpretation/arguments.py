"""Noun phrases: pronouns, names and descriptions become terms, and quantified phrases become variables."""

from collections.abc import Sequence
from dataclasses import replace

from logicqa.logic.english.morphology import (
    get_noun_lemma,
    is_agent_noun,
    is_capitalised,
    is_plural,
    make_implicit_word,
)
from logicqa.logic.english.semantics.binding import make_universal
from logicqa.logic.english.semantics.interpretation.base import PhraseInterpreter
from logicqa.logic.english.semantics.nouns import (
    get_light_noun,
    get_quantifier,
    is_definite,
    is_name,
    make_individual,
)
from logicqa.logic.english.semantics.opaque import make_formula_key
from logicqa.logic.english.semantics.properties import (
    get_pronoun_kinds,
    make_equality,
    make_predication,
)
from logicqa.logic.english.semantics.scope import PEOPLE, Argument, Binder, Role, Scope
from logicqa.logic.english.semantics.wording import (
    add_article,
    as_pronoun,
    render_words,
    singularize_noun,
)
from logicqa.logic.english.syntax.clauses import (
    EXCEPT,
    Aside,
    Coordination,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Relative,
    Subordinate,
    VerbPhrase,
)
from logicqa.logic.english.syntax.noun_groups import is_label
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.syntax.verbs import SAME_SUBJECT
from logicqa.logic.english.vocabulary import (
    PRONOUN_KINDS,
    SPEAKERS,
    WORDS,
    UnreadableError,
    get_span,
    get_word_class,
    has_any,
    join_words,
)
from logicqa.logic.formula import (
    Formula,
    Individual,
    Term,
    Variable,
    conjoin,
    get_root_term,
)


class ArgumentInterpreter(PhraseInterpreter):
    def interpret_argument(self, phrase: Phrase, role: Role, scope: Scope) -> Argument:
        if isinstance(phrase, Subordinate):
            key, terms = self.make_content_key(phrase, scope)
            if any(isinstance(get_root_term(term), Variable) for term in terms):
                raise UnreadableError("a clause in subject position refers to a variable")
            names = " ".join(repr(term) if not isinstance(term, Individual) else _get_full_key(term) for term in terms)
            return Argument(Individual(f"{key} {names}".rstrip(), render_words(phrase.words), inanimate=True))
        if not isinstance(phrase, NounPhrase):
            constant = self.make_constant(phrase.words, None, scope)
            if isinstance(phrase, Coordination):
                constant = replace(constant, inanimate=False)
                self.referents.add_mention(constant, frozenset({"plural"}), role)
            return Argument(constant)
        if phrase.quantifier == "pronoun" and (term := self._interpret_pronoun(phrase, role, scope)):
            if phrase.postmodifiers and not all(isinstance(each, Aside) for each in phrase.postmodifiers):
                return Argument(self.make_constant(phrase.words, None, scope))
            return Argument(term)
        if phrase.quantifier == "pronoun":  # the generic "one"
            everyone = replace(phrase, determiner=(replace(phrase.head, lower="someone"),))
            argument = self.quantify_noun(everyone, "any", role, scope)
            self.referents.add_mention(argument.term, PEOPLE | {"plural"}, role, phrase.words[:1])
            return argument
        if named := _find_naming(phrase):
            term = self.interpret_definite(named, role, scope)
            self._presuppose(replace(phrase, postmodifiers=()), term, scope)
            rest = [each for each in phrase.postmodifiers[1:] if isinstance(each, Relative)]
            self.referents.asides += [self.interpret_relative(each, term, scope) for each in rest]
            return Argument(term)
        if (
            phrase.possessor is not None
            and phrase.quantifier == "definite"
            and get_quantifier(phrase.possessor, Role(), self.referents)
        ):
            owner = self.interpret_argument(phrase.possessor, role._replace(is_plural=None), scope)
            return replace(owner, term=make_individual(phrase, owner.term, role))
        if phrase.quantifier == "opaque":
            raise UnreadableError(f'the quantifier "{join_words(phrase.determiner)}" has no rule')
        if quantifier := get_quantifier(phrase, role, self.referents):
            return self.quantify_noun(phrase, quantifier, role, scope)
        term = self.interpret_definite(phrase, role, scope)
        for aside in phrase.postmodifiers:
            if isinstance(aside, Aside) and aside.body is not None and not isinstance(aside.body, Subordinate):
                self.referents.asides.append(self._interpret_aside(aside.body, term, scope))
        return Argument(term)

    def _interpret_pronoun(self, phrase: NounPhrase, role: Role, scope: Scope) -> Term | None:
        word, referents = phrase.determiner[0], self.referents
        if word.lower == SAME_SUBJECT:
            if referents.last_subject is None:
                raise UnreadableError("a clause has no subject")
            return referents.last_subject[0]
        if word.lower == "one":
            term = referents.find_variable("one") or (None if role.is_subject else Individual("one", "one"))
        elif word.lower.endswith(("self", "selves")) and role.coargument is not None:
            term = role.coargument
        elif word.lower in PRONOUN_KINDS or word.lower in SPEAKERS:
            term = referents.resolve_pronoun(word, role, scope)
        else:
            return Individual(word.lower, word.text, inanimate=True)
        is_unresolved = isinstance(term, Individual) and term.text in PRONOUN_KINDS
        if (
            term
            and word.end > word.start
            and word.lower not in SPEAKERS
            and not is_unresolved
            and role.preposition != "'s"
        ):
            referents.resolved[word.start] = (word.end, as_pronoun(term))
        return term

    def interpret_definite(self, phrase: NounPhrase, role: Role, scope: Scope, is_mentioned: bool = True) -> Term:
        """A name or a definite description. The description is presupposed: the grey van is a van."""
        referents = self.referents
        if not phrase.core:
            raise UnreadableError("a noun phrase has no noun")
        if phrase.words[0].tag == "VB" and not phrase.determiner and len(phrase.words) > len(phrase.core):
            raise UnreadableError("a command stands in the position of a subject")
        modifiers = [each for each in phrase.postmodifiers if not isinstance(each, Aside)]
        if any(isinstance(each, PrepositionalPhrase) and each.preposition == EXCEPT for each in modifiers):
            raise UnreadableError("an exception belongs to no general statement")
        is_anaphoric = phrase.possessor is None and not modifiers and phrase.quantifier == "definite" and is_mentioned
        if is_anaphoric and (term := referents.resolve_description(phrase.core, scope)):
            if isinstance(term, Variable):
                referents.resolved[phrase.words[0].start] = (phrase.head.end, as_pronoun(term))
            return term
        owner, described = None, phrase
        if phrase.possessor is not None:
            owner = self.interpret_possessor(phrase.possessor, scope)
        elif (
            phrase.quantifier == "definite"
            and not is_capitalised(phrase.head)
            and (possessor := _get_of_possessor(modifiers))
        ):
            owner = self.interpret_argument(possessor, Role(preposition="of"), scope).term
            phrase = replace(phrase, postmodifiers=tuple(modifiers[1:]))
        individual = make_individual(phrase, owner, role)
        if is_name(phrase):
            individual = referents.resolve_name(individual, (*phrase.determiner, *phrase.core), role)
        elif is_mentioned:
            noun = get_noun_lemma(phrase.core[0 if is_label(phrase.core) else -1].lower)
            pronouns = frozenset({"plural"}) if is_plural(phrase.head) else get_pronoun_kinds(noun)
            may_be_name = len(phrase.words) == 1 and role.is_subject
            referents.add_mention(individual, pronouns | (PEOPLE if may_be_name else frozenset()), role, phrase.core)
        if not (is_name(phrase) and is_capitalised(phrase.core[0])):
            core = phrase.core[:-1][-1:] if is_label(phrase.core) else phrase.core
            self._presuppose(replace(described, core=core), individual, scope)
        return individual

    def interpret_possessor(self, possessor: NounPhrase, scope: Scope) -> Term:
        argument = self.interpret_argument(possessor, Role(preposition="'s"), scope)
        if argument.variable is not None:
            raise UnreadableError("a possessor is quantified")
        return argument.term

    def _presuppose(self, phrase: NounPhrase, term: Term, scope: Scope) -> None:
        referents = self.referents
        if (
            not isinstance(term, Individual)
            or isinstance(get_root_term(term), Variable)
            or referents.is_described(term)
        ):
            return
        inner = Scope(scope.force, scope.is_claim, in_rule=True, in_condition=True)
        try:
            referents.add_description(term, self.describe(phrase, term, inner, restrictive=False, light=False))
        except UnreadableError as error:
            referents.unread_reasons.append(str(error))

    def _interpret_aside(self, body: Phrase, term: Term, scope: Scope) -> Formula:
        """An apposition or a non-restrictive relative, which is asserted wherever it stands."""
        inner = Scope(scope.force, scope.is_claim)
        if isinstance(body, Relative):
            return self.interpret_relative(body, term, inner)
        if (
            isinstance(body, NounPhrase)
            and is_name(body)
            and isinstance(term, Individual)
            and not self.referents.is_name(term)
        ):
            name = self.interpret_definite(body, Role(preposition="as"), inner)
            assert isinstance(name, Individual)
            self.referents.add_identity(term, name)
            return make_predication(make_equality(name, term), name, term.text, get_span(body.words))
        copula = make_implicit_word("is", "VBZ", body.words[0])
        predicate = VerbPhrase((copula, *body.words), VerbGroup((copula,)), (body,), 1)
        return self.interpret_predicate(predicate, term, (term,), inner)

    def quantify_noun(self, phrase: NounPhrase, quantifier: str, role: Role, scope: Scope) -> Argument:
        referents, light = self.referents, get_light_noun(phrase)
        if not light and not phrase.core:
            light = "thing"
        noun = light or get_noun_lemma(phrase.head.lower)
        has_who = any(each.words[0].lower == "who" for each in phrase.postmodifiers)
        is_person = (
            (has_who or not phrase.postmodifiers)
            if noun in ("one", "those")
            else noun in get_word_class("light_people")
        )
        name = "someone" if is_person else "something"
        text = (
            name
            if role.is_subject or not phrase.core
            else add_article(render_words([*phrase.core[:-1], singularize_noun(phrase.head)]))
        )
        is_inanimate = (
            not light
            and (not is_agent_noun(noun) or noun in get_word_class("animals"))
            and not is_capitalised(phrase.head)
        )
        variable = referents.create_variable(text, is_person, is_inanimate)
        constant = Individual(
            join_words(phrase.core) or name,
            "the " + render_words(phrase.core) if phrase.core else name,
            inanimate=is_inanimate,
        )
        referents.binders[variable] = Binder(
            "few", None, role.is_subject, constant
        )  # binds nothing, should the rest fail
        pronouns = frozenset({"thing"}) if light and not is_person else get_pronoun_kinds(noun)
        if phrase.core and is_plural(phrase.head) and not light:
            pronouns = frozenset({"plural"})
        pronouns |= {"plural"} if role.is_subject or is_person else set()
        referents.add_mention(
            variable, pronouns, role, phrase.core or (replace(phrase.head, lower="person" if is_person else "thing"),)
        )
        inner = scope.enter_rule(condition=True)._replace(gap=None, plain_must=False)
        parts = self.describe(phrase, variable, inner, restrictive=True, light=bool(light))
        for aside in phrase.postmodifiers:
            if isinstance(aside, Aside) and isinstance(aside.body, Relative | NounPhrase):
                added = self._interpret_aside(aside.body, as_pronoun(variable), scope)
                if quantifier in ("some", "indefinite", "number", "many") or not role.is_subject:
                    parts.append(added)
                elif parts:
                    referents.asides.append(make_universal(variable, conjoin(parts), added))
        restrictor = conjoin(parts) if parts else None
        if quantifier == "number" and has_any(phrase.determiner[:1], ("exactly", "precisely", "only", "just")):
            quantifier = "exactly"
        is_partitive = has_any(phrase.determiner, ("of",)) and quantifier in ("number", "exactly")
        referents.binders[variable] = Binder(
            "some" if is_partitive else quantifier, restrictor, role.is_subject, constant
        )
        label = WORDS["quantifier_labels"].get(
            key := join_words(phrase.determiner).removesuffix(" the").removesuffix(" of"), key
        )
        if quantifier == "most" and restrictor is not None:  # a proportion is monotone in its scope only
            label += " " + make_formula_key(restrictor, terms := list[Term](), (variable,))
            label += "".join(f" {_get_full_key(term)}" for term in terms if isinstance(term, Individual))
        modifiers = [each for each in phrase.postmodifiers if not isinstance(each, Aside)]
        has_relative = any(isinstance(each, Relative) and each.words[0].tag != "JJ" for each in modifiers)
        return Argument(
            variable, quantifier, variable, restrictor, noun, phrase.quantity, label, bool(modifiers), has_relative
        )


def _get_full_key(individual: Individual) -> str:
    return (
        f"{_get_full_key(individual.owner)} {individual.key}"
        if isinstance(individual.owner, Individual)
        else individual.key
    )


def _get_of_possessor(modifiers: Sequence[Phrase]) -> NounPhrase | None:
    first = modifiers[0] if modifiers else None
    if not isinstance(first, PrepositionalPhrase) or first.preposition != "of":
        return None
    possessor = first.complement
    is_fixed = isinstance(possessor, NounPhrase) and (
        is_definite(possessor) or is_name(possessor) or is_label(possessor.core)
    )
    if not isinstance(possessor, NounPhrase) or (
        possessor.possessor and possessor.possessor.quantifier not in ("pronoun", "definite", "")
    ):
        return None
    return possessor if is_fixed else None


def _find_naming(phrase: NounPhrase) -> NounPhrase | None:
    """The name in "a dog named Leo"."""
    first = (
        phrase.postmodifiers[0] if phrase.postmodifiers and phrase.quantifier in ("indefinite", "definite") else None
    )
    if not isinstance(first, Relative) or first.words[0].lower not in get_word_class("naming"):
        return None
    complements = first.body.complements if isinstance(first.body, VerbPhrase) else ()
    return (
        complements[0]
        if len(complements) == 1 and isinstance(complements[0], NounPhrase) and is_name(complements[0])
        else None
    )
