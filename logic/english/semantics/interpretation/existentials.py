"""Clauses with "there is"."""

from dataclasses import replace

from logicqa.logic.english.morphology import (
    is_gerund,
    is_plural,
)
from logicqa.logic.english.semantics.distribution import (
    is_universal_list,
)
from logicqa.logic.english.semantics.events import Event, quantify
from logicqa.logic.english.semantics.interpretation.base import PhraseInterpreter, negate_if
from logicqa.logic.english.semantics.scope import Role, Scope
from logicqa.logic.english.semantics.wording import (
    NOT_THE_CASE,
    make_wording,
    negate_predicate,
)
from logicqa.logic.english.syntax.clauses import (
    EXCEPT,
    Adverb,
    Clause,
    Coordination,
    NounPhrase,
    Phrase,
    PrepositionalPhrase,
    Relative,
    Tokens,
)
from logicqa.logic.english.syntax.counting import combine_items, combine_negated_items
from logicqa.logic.english.syntax.parsing.parser import ClauseParser
from logicqa.logic.english.syntax.tagging import retag
from logicqa.logic.english.syntax.verb_groups import VerbGroup, parse_verb_group
from logicqa.logic.english.vocabulary import (
    UnreadableError,
    get_span,
    get_word_class,
)
from logicqa.logic.formula import (
    Formula,
    Proposition,
)


class ExistentialInterpreter(PhraseInterpreter):
    def interpret_existential(self, clause: Clause, scope: Scope) -> Formula:
        group = parse_verb_group(clause.predicate.words)
        rest = clause.predicate.words[len(group.words) :]
        if not rest or group.verb not in ("be", "exist", "remain"):
            raise UnreadableError('"there" is followed by no noun phrase')
        if len(rest) > 2 and is_gerund(rest[-1].lower) and rest[-2].tag.startswith("NN"):
            retag(rest[-1], "VBG")
        phrase = ClauseParser(rest).parse_argument(rest)
        lead = clause.subject.words + group.words
        if not isinstance(phrase, Coordination):
            return self._interpret_existent(phrase, group, lead, scope)
        items = [
            negate_if(self._interpret_existent(item, group, lead, scope), item in phrase.negated)
            for item in phrase.items
        ]
        is_negated = group.negated or (is_universal_list(phrase) and phrase.conjunction == "or")
        return (combine_negated_items if is_negated else combine_items)(items, phrase.bounds)

    def _interpret_existent(self, phrase: Phrase, group: VerbGroup, lead: Tokens, scope: Scope) -> Formula:
        if not isinstance(phrase, NounPhrase):
            raise UnreadableError('the phrase after "there is" could not be parsed')
        has_relative = any(isinstance(each, Relative) for each in phrase.postmodifiers)
        places = (
            ()
            if has_relative
            else tuple(
                each
                for each in phrase.postmodifiers
                if isinstance(each, PrepositionalPhrase | Adverb)
                and each.words[0].lower not in get_word_class("noun_prepositions") | {EXCEPT}
            )
        )
        noun = replace(phrase, postmodifiers=tuple(each for each in phrase.postmodifiers if each not in places))
        argument = self.interpret_argument(noun, Role(), scope)
        if argument.variable is None or argument.quantifier in ("all", "only") or (has_relative and group.modality):
            raise UnreadableError('the phrase after "there is" is not indefinite')
        # What is only named does not thereby exist. But "there are no honest thieves" is about all thieves.
        classifies = len(phrase.core) > 1 and is_plural(phrase.head) and phrase.core[-2].tag == "JJ"
        if argument.quantifier == "any":
            argument = replace(argument, quantifier="some")
        if argument.restrictor and (
            has_relative or (classifies and not places and not group.modality and not scope.adjuncts)
        ):
            meaning = quantify(replace(argument, restrictor=None), argument.restrictor)
        else:
            event = Event(["be" if places else "exist"], {"subject": argument.term}, group, arguments=[argument])
            meaning = self.complete_event(event, places, scope)
            group = event.group
        words = [*lead, *phrase.words]
        denial = negate_predicate(words[1:])
        if phrase.words[0].lower in ("a", "an", "some") and not group.negated:
            denial = [*lead[1:], replace(phrase.words[0], text="no"), *phrase.words[1:]]
        wording = make_wording(words, self.referents)
        opposite = make_wording([words[0], *denial], self.referents) if denial else (NOT_THE_CASE, *wording)
        return Proposition(negate_if(meaning, group.negated), get_span(words), wording, opposite)
