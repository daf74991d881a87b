"""Clauses: a subject, and its quantifier over the predicate."""

from dataclasses import replace

from logicqa.logic.english.morphology import (
    is_plural,
)
from logicqa.logic.english.semantics.binding import make_existential, make_universal
from logicqa.logic.english.semantics.distribution import (
    get_first_verb_phrase,
    is_collective,
    is_universal_list,
    subject_distributes,
)
from logicqa.logic.english.semantics.events import is_downward, quantify, resolve_modality
from logicqa.logic.english.semantics.generics import is_provision_for_all, resolve_quantifier
from logicqa.logic.english.semantics.interpretation.arguments import ArgumentInterpreter
from logicqa.logic.english.semantics.interpretation.base import negate_if
from logicqa.logic.english.semantics.interpretation.complements import ComplementInterpreter
from logicqa.logic.english.semantics.interpretation.descriptions import DescriptionInterpreter
from logicqa.logic.english.semantics.interpretation.existentials import ExistentialInterpreter
from logicqa.logic.english.semantics.interpretation.predicates import PredicateInterpreter
from logicqa.logic.english.semantics.nouns import (
    is_expletive_it,
    is_name,
)
from logicqa.logic.english.semantics.properties import (
    disjoin,
)
from logicqa.logic.english.semantics.scope import Argument, Role, Scope
from logicqa.logic.english.semantics.wording import (
    NOT_THE_CASE,
    as_pronoun,
    make_wording,
    negate_quantified,
    render_words,
)
from logicqa.logic.english.syntax.clauses import (
    EXCEPT,
    Aside,
    Clause,
    Coordination,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Subordinate,
    Tokens,
    Unparsed,
    VerbPhrase,
)
from logicqa.logic.english.syntax.counting import EVERY, combine_items
from logicqa.logic.english.syntax.noun_groups import UNIVERSAL_QUANTIFIERS
from logicqa.logic.english.syntax.parsing.parser import ClauseParser
from logicqa.logic.english.syntax.verb_groups import VerbGroup
from logicqa.logic.english.vocabulary import (
    SPEAKERS,
    UnreadableError,
    get_span,
    get_word_class,
    has_any,
    join_words,
)
from logicqa.logic.formula import (
    And,
    ForAll,
    Formula,
    Implies,
    Individual,
    Not,
    Proposition,
    Term,
    Variable,
    conjoin,
    negate,
)
from logicqa.logic.reading import Force

_EXPLETIVE = Individual("it", "it", inanimate=True)  # the "it" of "it rains"
_RULE_QUANTIFIERS = ("all", "no", "only", "generic")


class Interpreter(
    PredicateInterpreter, ComplementInterpreter, ArgumentInterpreter, DescriptionInterpreter, ExistentialInterpreter
):
    def interpret_clause(self, clause: Clause, scope: Scope) -> Formula:
        if clause.fronted:
            scope = scope.add_adjunct(list(clause.fronted))
        if join_words(clause.subject.words) == "there":
            return self.interpret_existential(clause, scope)
        subject, predicate = _move_exception(clause.subject, clause.predicate)
        if isinstance(subject, Coordination) and subject_distributes(subject, predicate):
            return self._interpret_subjects(subject, predicate, scope)
        return self._interpret_subject(subject, predicate, scope)

    def _interpret_subjects(self, subjects: Coordination, predicate: Phrase, scope: Scope) -> Formula:
        first = get_first_verb_phrase(predicate)
        is_not_both = first.group.negated and has_any(first.group.words, ("both",)) and subjects.bounds == EVERY
        if is_not_both and isinstance(predicate, VerbPhrase):
            words = tuple(word for word in predicate.words if word.lower != "both")
            predicate = replace(predicate, words=words, group=predicate.group._replace(always=False))
        is_general = is_universal_list(subjects) or (first.group.tense == "present" and not first.group.progressive)
        inner = scope.enter_rule() if subjects.bounds != EVERY or is_not_both else scope
        items = [
            negate_if(self._interpret_subject(item, predicate, inner, is_conjunct=True), item in subjects.negated)
            for item in (_share_relative(subjects) if is_general else subjects.items)
        ]
        group = Individual(join_words(subjects.words), render_words(subjects.words))
        self.referents.add_mention(group, frozenset({"plural"}), Role(is_subject=True))
        if is_not_both:
            return disjoin(items)
        return conjoin(items) if is_universal_list(subjects) else combine_items(items, subjects.bounds)

    def _interpret_subject(
        self, subject: Phrase, predicate: Phrase, scope: Scope, is_conjunct: bool = False
    ) -> Formula:
        first = get_first_verb_phrase(predicate)
        if join_words(subject.words) == "it" and is_expletive_it(first):
            return self.interpret_predicate(predicate, _EXPLETIVE, ("it",), scope, lead=subject.words)
        if isinstance(subject, Unparsed):
            raise UnreadableError(subject.reason)
        if isinstance(subject, NounPhrase) and _is_generic_definite(subject, first, predicate):
            argument = self.quantify_noun(subject, "all", Role(is_subject=True), scope)
            return self._interpret_quantified(argument, subject, predicate, scope)
        if isinstance(subject, NounPhrase) and first.group.passive and first.group.progressive:
            subject = replace(subject, quantifier=subject.quantifier or "some" * subject.head.text.islower())
        for aside in _get_adverbial_asides(subject):
            scope = scope.add_adjunct(list(aside))
        has_object = not first.group.is_copular and any(isinstance(each, NounPhrase) for each in first.complements)
        voice = "passive" if first.group.passive else "transitive" if has_object else ""
        role = Role(True, voice=voice, is_plural=None if is_conjunct else _get_agreement(first.group, scope))
        argument = self.interpret_argument(subject, role, scope._replace(gap=None))
        if isinstance(subject, NounPhrase) and has_any(first.group.words, ("all", "each")) and not first.group.negated:
            argument = self._universalize(subject, argument, role, scope)
        term = argument.term
        if argument.variable is not None:
            return self._interpret_quantified(argument, subject, predicate, scope)
        if isinstance(subject, NounPhrase) and subject.exclusive:
            return self._interpret_exclusive(term, subject, predicate, scope)
        is_pronoun = isinstance(subject, NounPhrase) and subject.quantifier == "pronoun"
        is_bound = isinstance(term, Variable) or (is_pronoun and subject.words[0].lower not in SPEAKERS)
        said = (as_pronoun(term),) if is_bound else make_wording(_remove_asides(subject), self.referents)
        self.referents.last_subject = (term, said)
        singular = (is_conjunct and not is_plural(subject.words[-1])) or bool(
            role.is_plural and isinstance(term, Variable)
        )
        return self.interpret_predicate(predicate, term, said, scope, singular, subject.words)

    def _universalize(self, subject: NounPhrase, argument: Argument, role: Role, scope: Scope) -> Argument:
        """Read "the clients were all pleased" as "all the clients were pleased"."""
        if not subject.core or subject.quantifier not in ("", "definite") or not is_plural(subject.head):
            return argument
        return self.quantify_noun(subject, "all", role, scope)

    def _interpret_quantified(self, argument: Argument, subject: Phrase, predicate: Phrase, scope: Scope) -> Formula:
        variable, referents = argument.variable, self.referents
        assert variable is not None
        if argument.quantifier == "no" and predicate.words[0].lower == "shall":  # "no tenant shall" forbids
            words = [replace(predicate.words[0], lower="may"), *predicate.words[1:]]
            predicate = ClauseParser(words).parse_predicate(words)
        first = get_first_verb_phrase(predicate)
        group = first.group._replace(modality=resolve_modality(first.group, scope))
        topic = (
            argument.noun,
            first.complements[0].words[0].lower if group.is_copular and first.complements else group.verb,
        )
        is_particular = topic in referents.particular_topics
        is_particular |= argument.quantifier == "indefinite" and (argument.noun, "") in referents.particular_topics
        quantifier = resolve_quantifier(argument, subject, predicate, group, is_particular, scope)
        said = (as_pronoun(argument.term) if argument.restrictor and quantifier != "only" else argument.term,)
        referents.last_subject = (argument.term, said)
        is_rule = quantifier in _RULE_QUANTIFIERS and group.tense == "present"
        is_negative = quantifier == "only" or is_downward(argument) or (scope.in_rule and scope.in_condition)
        inner = scope._replace(in_rule=scope.in_rule or is_rule, in_condition=is_negative)
        body = self.interpret_predicate(predicate, argument.term, said, inner, singular=True)
        if quantifier != argument.quantifier:
            referents.binders[variable] = replace(referents.binders[variable], quantifier=quantifier)
        meaning: Formula
        if quantifier == "no" and is_rule and not scope.in_rule:
            meaning = make_universal(variable, argument.restrictor, negate(body))
        elif quantifier == "bare" and group.negated:  # "fares did not rise": none did
            meaning = Not(make_existential(variable, argument.restrictor, negate(body)))
        elif quantifier == "all_not":
            meaning = Not(make_universal(variable, argument.restrictor, negate(body)))
        else:
            meaning = quantify(replace(argument, quantifier=quantifier), body)
        subject_words, predicate_words = list(subject.words), list(predicate.words)
        wording = make_wording(subject_words + predicate_words, referents)
        denial = negate_quantified(quantifier, subject_words, predicate_words)
        opposite = make_wording(denial, referents) if denial else (NOT_THE_CASE, *wording)
        proposition = Proposition(meaning, get_span(subject_words + predicate_words), wording, opposite)
        if quantifier == "indefinite" and not scope.in_rule and group.verb not in get_word_class("wanting"):
            referents.particular_topics.add((argument.noun, ""))
        if quantifier == "all_not" and scope.force is Force.ASSERTED:
            none = make_universal(variable, argument.restrictor, body)
            referents.add_likely_reading(none, proposition.text, "none of them", '"all ... not" is taken as "none"')
        if quantifier == "bare":
            referents.particular_topics.add(topic)
            if is_provision_for_all(argument, group, scope):  # the "some" stays, for a rule on "if passengers get"
                return And((proposition, make_universal(variable, argument.restrictor, body)))
        if not isinstance(meaning, ForAll) or scope.in_rule:
            return proposition
        if argument.quantifier == "bare" and not group.negated:
            some = replace(proposition, meaning=make_existential(variable, argument.restrictor, body))
            referents.generic_rules.append((topic, meaning, some))
        return meaning

    def _interpret_exclusive(self, term: Term, subject: Phrase, predicate: Phrase, scope: Scope) -> Formula:
        """Read "only Ann passed": she did, and whoever passed is Ann."""
        variable = self.referents.create_variable("something")
        others = self.interpret_predicate(predicate, variable, (variable,), scope)
        own = self.interpret_predicate(predicate, term, (term,), scope, lead=subject.words)
        return And((own, ForAll(variable, Implies(others, self.equate(as_pronoun(variable), term, subject.words)))))


def _is_generic_definite(subject: NounPhrase, first: VerbPhrase, predicate: Phrase) -> bool:
    """Whether a plural description states a rule for its members: "the tenants who smoke must leave"."""
    is_restricted = bool(subject.postmodifiers) and not any(isinstance(each, Aside) for each in subject.postmodifiers)
    is_general = first.group.tense == "present" and (bool(first.group.modality) or first.group.verb == "have")
    is_class = join_words(subject.determiner) == "the" and is_plural(subject.head) and not is_name(subject)
    return is_class and is_restricted and is_general and not is_collective(predicate)


def _get_agreement(group: VerbGroup, scope: Scope) -> bool | None:
    verb = next((word for word in group.words if word.tag[:2] in ("VB", "MD")), group.words[0])
    if verb.lower == "were":
        return None if scope.in_condition else True  # "if she were"
    return True if verb.tag == "VBP" else False if verb.tag == "VBZ" or verb.lower == "was" else None


def _get_adverbial_asides(subject: Phrase) -> list[Tokens]:
    modifiers = subject.postmodifiers if isinstance(subject, NounPhrase) else ()
    return [each.body.words for each in modifiers if isinstance(each, Aside) and isinstance(each.body, Subordinate)]


def _remove_asides(phrase: Phrase) -> Tokens:
    modifiers = phrase.postmodifiers if isinstance(phrase, NounPhrase) else ()
    hidden = [word for each in modifiers if isinstance(each, Aside) for word in each.words]
    return tuple(word for word in phrase.words if word not in hidden)


def _move_exception(subject: Phrase, predicate: Phrase) -> tuple[Phrase, Phrase]:
    """Give a final ", except students" to the subject."""
    last = predicate.complements[-1] if isinstance(predicate, VerbPhrase) and predicate.complements else None
    if not (isinstance(last, PrepositionalPhrase) and last.preposition == EXCEPT and isinstance(subject, NounPhrase)):
        return subject, predicate
    assert isinstance(predicate, VerbPhrase)
    if subject.quantifier not in (*UNIVERSAL_QUANTIFIERS, ""):
        return subject, predicate
    shortened = replace(predicate, words=predicate.words[: -len(last.words)], complements=predicate.complements[:-1])
    return replace(subject, postmodifiers=(*subject.postmodifiers, last)), shortened


def _share_relative(coordination: Coordination) -> list[Phrase]:
    """Give each plural conjunct the modifiers that may belong to all: "old men and women who vote".

    A rule on the narrower class follows from both readings.
    """
    first, last = coordination.items[0], coordination.items[-1]
    nouns = [item for item in coordination.items if isinstance(item, NounPhrase) and is_plural(item.head)]
    if len(nouns) < len(coordination.items) or any(item.quantifier != nouns[0].quantifier for item in nouns):
        return list(coordination.items)
    assert isinstance(first, NounPhrase) and isinstance(last, NounPhrase)
    attributes = tuple(word for word in first.core[:-1] if word.tag == "JJ")
    shared = [
        replace(
            item,
            core=attributes + item.core if len(item.core) == 1 and item is not first else item.core,
            postmodifiers=item.postmodifiers or (last.postmodifiers if item is not last else ()),
        )
        for item in nouns
    ]
    return [item if item in coordination.negated else copy for item, copy in zip(nouns, shared, strict=True)]
