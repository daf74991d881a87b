"""From the words of one clause to a formula: paraphrase, parse, interpret, or else keep it opaque."""

from dataclasses import replace

from logicqa.logic.english.semantics.definitions import read_definition
from logicqa.logic.english.semantics.dependence import DependenceReader
from logicqa.logic.english.semantics.interpretation.interpreter import Interpreter
from logicqa.logic.english.semantics.opaque import make_opaque
from logicqa.logic.english.semantics.scope import Referents, Scope
from logicqa.logic.english.syntax.clefts import rewrite_cleft
from logicqa.logic.english.syntax.paraphrases import (
    expand_gapping,
    extract_parenthetical,
    fill_ellipsis,
    rewrite_command,
    rewrite_conditional_be,
    rewrite_directive,
    rewrite_impersonal_modal,
    rewrite_introduction,
    rewrite_name_predicate,
    rewrite_nominalisation,
)
from logicqa.logic.english.syntax.parsing.parser import ClauseParser
from logicqa.logic.english.syntax.subjects import split_subject
from logicqa.logic.english.syntax.verbs import SAME_SUBJECT
from logicqa.logic.english.vocabulary import (
    PRONOUN_KINDS,
    UnreadableError,
    Words,
    get_span,
    has_any,
    join_words,
    strip_punctuation,
)
from logicqa.logic.formula import Formula, Individual, Proposition, conjoin, get_free_variables
from logicqa.logic.reading import Force

_PARAPHRASES = (
    rewrite_impersonal_modal,
    rewrite_introduction,
    rewrite_nominalisation,
    rewrite_directive,
    rewrite_name_predicate,
)


class ClauseReader:
    def __init__(self, referents: Referents) -> None:
        self.referents = referents
        self.interpreter = Interpreter(referents)
        self.dependence = DependenceReader(self.interpreter, self.read_clause)

    def read_clause(self, words: Words, scope: Scope) -> Formula:
        """The formula of the clause. One that cannot be read is an opaque proposition."""
        aside_count = len(self.referents.asides)
        key = join_words(strip_punctuation(words)) if has_any(words[1:], ("it", "them", "him")) else ""
        if (
            (scope.is_claim or scope.force is Force.CONCLUDED)
            and not scope.adjuncts
            and key in self.referents.rule_clauses
        ):
            return replace(self.referents.rule_clauses[key], span=get_span(words))  # its pronoun refers as it did there
        try:
            formula = self._interpret_words(strip_punctuation(words), scope)
            is_reusable = key and scope.in_rule and not scope.adjuncts and words[0].tag != "PRP"
            if is_reusable and isinstance(formula, Proposition) and not get_free_variables(formula):
                self.referents.rule_clauses[key] = formula
            return formula
        except UnreadableError as error:
            del self.referents.asides[aside_count:]
            return make_opaque(words, self.referents, scope, str(error))

    def _interpret_words(self, words: Words, scope: Scope) -> Formula:
        referents = self.referents
        subject, predicate = split_subject(words if scope.is_claim else rewrite_command(words))
        plain_predicate, adverbial = extract_parenthetical(predicate)
        if adverbial:
            return self._interpret_words(subject + plain_predicate, scope.add_adjunct(adverbial))
        subject, predicate = self._resolve_ellipsis(subject, predicate, scope)
        predicate = rewrite_conditional_be(predicate) if scope.in_condition else predicate
        plain = next(filter(None, (rewrite(subject, predicate) for rewrite in _PARAPHRASES)), None)
        if plain := plain or rewrite_cleft(
            subject, predicate, scope.in_rule, referents.find_variable(None) is not None
        ):
            return self._interpret_words(plain, scope)
        if gapped := expand_gapping(subject, predicate):
            return conjoin(self._interpret_words(clause, scope) for clause in gapped)
        formula = read_definition(subject, predicate, self.interpreter, scope)
        if formula := formula or self.dependence.read_dependence(
            strip_punctuation(subject) or subject, predicate, scope
        ):
            return formula
        formula = self.interpreter.interpret_clause(ClauseParser(words).parse_parts(subject, predicate), scope)
        referents.last_predicate = predicate
        if scope.in_condition and referents.last_subject:
            referents.last_condition = (referents.last_subject, predicate)
        return formula

    def _resolve_ellipsis(self, subject: Words, predicate: Words, scope: Scope) -> tuple[Words, Words]:
        """The clause "if it does not" repeats the last condition, and any other clause the last predicate."""
        referents = self.referents
        if scope.in_condition and referents.last_condition:
            (term, said), earlier = referents.last_condition
            is_pronoun = len(subject) == 1 and subject[0].lower in PRONOUN_KINDS
            key = " ".join(word.lower for word in subject if word.lower != "the")
            is_same = is_pronoun or (isinstance(term, Individual) and term.key == key)
            if is_same and (filled := fill_ellipsis(predicate, earlier)) is not predicate:
                referents.last_subject = (term, said)
                return [replace(subject[0], text=SAME_SUBJECT, lower=SAME_SUBJECT, tag="PRP")], filled
        return subject, fill_ellipsis(predicate, referents.last_predicate)
