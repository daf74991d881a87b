"""Exceptions that a later sentence makes to a rule. The rule is narrowed, so the two do not conflict."""

from contextlib import suppress
from dataclasses import replace

from logicqa.logic.english.discourse.composition import Composer
from logicqa.logic.english.morphology import get_noun_lemma
from logicqa.logic.english.semantics.binding import Binders
from logicqa.logic.english.semantics.properties import make_predication
from logicqa.logic.english.semantics.scope import PEOPLE, Role, Scope
from logicqa.logic.english.syntax.connectives.subordination import Subordination
from logicqa.logic.english.syntax.connectives.tree import get_words
from logicqa.logic.english.syntax.parsing.parser import ClauseParser
from logicqa.logic.english.syntax.verbs import find_main_verb, skip_adverbs
from logicqa.logic.english.vocabulary import (
    CUES,
    Phrases,
    UnreadableError,
    Words,
    get_lower,
    get_word_class,
    has_any,
    join_words,
)
from logicqa.logic.formula import (
    And,
    Atom,
    ForAll,
    Formula,
    Implies,
    Individual,
    Not,
    Variable,
    conjoin,
    get_free_variables,
    get_parts,
    negate,
    normalize,
    replace_parts,
    substitute,
    walk,
)
from logicqa.logic.reading import Force, Statement

_RULE_NOUNS = frozenset(CUES["exceptions"]["rule_nouns"].split())
_WAIVERS = Phrases(CUES["exceptions"]["waivers"], by_lemma=True)
_EXEMPT = Phrases(CUES["exceptions"]["exempt"], by_lemma=True)
_NAMING_EXCEPTION = Phrases(CUES["exceptions"]["naming"])
_DUTIES = frozenset(CUES["exceptions"]["duties"].split())
_MAX_DISTANCE = 8
_ANYONE = Variable("anyone")


def apply_waiver(words: Words, statements: list[Statement], composer: Composer, scope: Scope) -> bool:
    """Narrow the rule that the clause makes an exception to. True if the clause says nothing else."""
    verb = find_main_verb(words)
    denied = has_any(words, get_word_class("without_exception"))
    if verb and join_words(words[verb:]) == "do not count" and scope.force is Force.ASSERTED and not scope.is_claim:
        _add_exception(words[:verb], _find_last_rule(statements), statements, composer)
    if not verb or denied or scope.is_claim or scope.force is not Force.ASSERTED:
        return False
    if exempt := _EXEMPT.match(words, skip_adverbs(words, verb)):  # "students are exempt from the levy"
        _add_exception(words[:verb], _find_rule_about(words[exempt[0] :], statements), statements, composer)
        return False
    named = _NAMING_EXCEPTION.match(words)
    if end := named[0] if named else _find_waiver_end(words, verb):  # "this rule does not apply to students"
        return _add_exception(words[end:], _find_last_rule(statements), statements, composer)
    if any(word.lemma == "exception" for word in (words if words[0].lower == "there" else words[verb - 1 : verb])):
        _add_exception([], _find_last_rule(statements), statements, composer)
    return False


def _add_exception(excepted: Words, index: int | None, statements: list[Statement], composer: Composer) -> bool:
    """Narrow a rule. If the reader cannot tell who is excepted, the rule proves nothing of anyone."""
    if index is None or not isinstance(rule := statements[index].formula, ForAll):
        return False
    with suppress(UnreadableError):
        phrase, scope = ClauseParser(excepted).parse_argument(excepted), Scope().enter_rule(condition=True)
        _narrow_rule(statements, index, composer.reader.interpreter.interpret_membership(phrase, rule.variable, scope))
        return True
    unknown = Atom(f"exception {index}", (("subject", rule.variable),))
    _narrow_rule(statements, index, make_predication(unknown, rule.variable, "an exception", statements[index].span))
    return False


def _find_rule_about(words: Words, statements: list[Statement]) -> int | None:
    """The rule that "from the levy" points to: the last one that has the phrase's noun or verb."""
    if get_lower(words, 0) != "from" or (topic := words[-1].lemma) in _RULE_NOUNS | {"this", "that", "it"}:
        return _find_last_rule(statements)
    for index in filter(lambda at: _is_rule(statements[at]), _get_recent_indices(statements)):
        atoms = [part for part in walk(statements[index].formula) if isinstance(part, Atom)]
        names = [term.key for atom in atoms for _, term in atom.roles if isinstance(term, Individual)]
        said = set(map(get_noun_lemma, " ".join([*names, *(atom.predicate for atom in atoms)]).split()))
        is_duty = topic in _DUTIES and any(atom.modality == "must" for atom in atoms)
        if "exempt" not in said and (topic in said or is_duty):
            return index
    return None


def apply_conditional_waiver(
    link: Subordination, statements: list[Statement], composer: Composer, scope: Scope
) -> bool:
    """ "This rule does not apply if ..."."""
    words = get_words(link.main)
    verb, index = find_main_verb(words), _find_last_rule(statements)
    if not verb or index is None or _find_waiver_end(words, verb) != len(words) or link.cue.kind not in ("IF", "WHEN"):
        return False
    referents, rule = composer.referents, statements[index].formula
    if isinstance(rule, ForAll):
        core = next((mention.core for mention in reversed(referents.mentions) if mention.term == rule.variable), ())
        referents.add_mention(rule.variable, PEOPLE | {"thing", "plural"}, Role(is_subject=True), core)
    condition = composer.compose(link.dependent, scope.enter_rule(condition=True))
    if not get_free_variables(condition) <= ({rule.variable} if isinstance(rule, ForAll) else set()):
        return False
    _narrow_rule(statements, index, condition)
    return True


def apply_override(statements: list[Statement], index: int, markers: set[str], binders: Binders) -> None:
    """Narrow the earlier rules that statement `index` is an exception to.

    It is one if a marker says so, or if it is the more specific and the earlier rule did not say "all".
    """
    special = _split_rule(statements[index].formula)
    if special is None or statements[index].force is not Force.ASSERTED:
        return
    for earlier in range(max(0, index - _MAX_DISTANCE), index):
        rule = statements[earlier].formula
        general = _split_rule(rule)
        if general is None or not isinstance(rule, ForAll) or not _conflicts_with(general[1], special[1]):
            continue
        binder = binders.get(rule.variable)
        by_default = binder is not None and binder.quantifier == "generic"
        obliges = any(isinstance(part, Atom) and part.modality in ("must", "may") for part in walk(general[1]))
        broad, narrow = _get_conjuncts(general[0]), _get_conjuncts(special[0])
        marked = "override" in markers or ("contrast" in markers and (by_default or obliges))
        if not narrow <= broad and (marked or (by_default and obliges and broad < narrow)):
            _narrow_rule(statements, earlier, substitute(special[0], {_ANYONE: rule.variable}))


def _find_waiver_end(words: Words, verb: int) -> int | None:
    names_rule = words[0].lower in ("this", "that", "these", "the") and (
        verb == 1 or words[verb - 1].lemma in _RULE_NOUNS
    )
    matched = _WAIVERS.match(words, verb) if names_rule else None
    return matched[0] if matched else None


def _find_last_rule(statements: list[Statement]) -> int | None:
    return next((index for index in _get_recent_indices(statements) if _is_rule(statements[index])), None)


def _get_recent_indices(statements: list[Statement]) -> range:
    return range(len(statements) - 1, max(-1, len(statements) - 1 - _MAX_DISTANCE), -1)


def _is_rule(statement: Statement) -> bool:
    obliges = any(isinstance(part, Atom) and part.modality for part in walk(statement.formula))
    return statement.force is Force.ASSERTED and (isinstance(statement.formula, ForAll | Implies) or obliges)


def _narrow_rule(statements: list[Statement], index: int, exception: Formula) -> None:
    rule = statements[index].formula
    body = rule.body if isinstance(rule, ForAll) else rule
    if isinstance(body, Implies):
        body = Implies(conjoin([body.condition, negate(exception)]), body.consequence)
    else:
        body = Implies(negate(exception), body)
    statements[index] = replace(
        statements[index], formula=ForAll(rule.variable, body) if isinstance(rule, ForAll) else body
    )


def _split_rule(formula: Formula) -> tuple[Formula, Formula] | None:
    if isinstance(formula, ForAll) and isinstance(formula.body, Implies):
        condition, consequence = (substitute(part, {formula.variable: _ANYONE}) for part in get_parts(formula.body))
        return condition, consequence
    return None


def _get_conjuncts(formula: Formula) -> set[Formula]:
    bare = _remove_modality(normalize(formula))
    return {item for part in bare.items for item in _get_conjuncts(part)} if isinstance(bare, And) else {bare}


def _conflicts_with(first: Formula, second: Formula) -> bool:
    one, other = _remove_modality(normalize(first)), _remove_modality(normalize(second))
    return one == Not(other) or Not(one) == other


def _remove_modality(formula: Formula) -> Formula:
    if isinstance(formula, Atom):
        return replace(formula, tense="", modality="")
    return replace_parts(formula, map(_remove_modality, get_parts(formula)))
