"""Definitions, which hold in both directions: '"Minor" means a person under 18'."""

from dataclasses import replace
from itertools import dropwhile

from logicqa.logic.english.semantics.interpretation.interpreter import Interpreter
from logicqa.logic.english.semantics.scope import Scope
from logicqa.logic.english.syntax.clauses import Coordination, NounPhrase, Phrase
from logicqa.logic.english.syntax.parsing.parser import ClauseParser
from logicqa.logic.english.vocabulary import CUES, Phrases, UnreadableError, Words, get_lower, get_word_class
from logicqa.logic.formula import ForAll, Formula, Iff, conjoin

_DEFINING = Phrases(CUES["definitions"], by_lemma=True)


def read_definition(subject: Words, predicate: Words, interpreter: Interpreter, scope: Scope) -> Formula | None:
    end, kind = _DEFINING.match(predicate) or (0, "")
    if not 0 < end < len(predicate):
        return None
    offsets = interpreter.referents.quote_offsets
    term = list(dropwhile(lambda word: word.lower in get_word_class("before_terms"), subject[:-1])) + subject[-1:]
    is_quoted = term[0].start in offsets and term[-1].end in offsets
    is_kind = subject[0].lower in ("a", "an") and get_lower(predicate, end) in get_word_class("before_meanings")
    if not (kind == "always" or (is_quoted and (kind == "quoted" or is_kind))):
        return None
    if predicate[end].lower == "the":
        raise UnreadableError("a term is defined as a particular thing")
    core = tuple(replace(word, text=word.lower, index=0) for word in term)
    meaning = _make_indefinite(ClauseParser(predicate).parse_argument(predicate[end:]))
    variable, inner = interpreter.referents.create_variable("something"), scope.enter_rule(condition=True)
    noun = NounPhrase(core, "indefinite", (), core)
    defined = conjoin(interpreter.describe(noun, variable, inner, restrictive=False, light=False))
    return ForAll(variable, Iff(defined, interpreter.interpret_membership(meaning, variable, inner)))


def _make_indefinite(phrase: Phrase) -> Phrase:
    if isinstance(phrase, Coordination):
        return replace(phrase, items=tuple(map(_make_indefinite, phrase.items)))
    return replace(phrase, quantifier=phrase.quantifier or "indefinite") if isinstance(phrase, NounPhrase) else phrase
