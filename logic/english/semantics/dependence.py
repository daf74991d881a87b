"""Conditionals that one clause states: "is necessary for", "guarantees", "cannot ... without"."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from logicqa.logic.english.morphology import (
    is_agent_noun,
    is_base_verb,
    is_capitalised,
    is_gerund,
    is_in_dictionary,
    is_indefinite,
    is_plural,
    make_existential_words,
    make_implicit_word,
)
from logicqa.logic.english.semantics.interpretation.interpreter import Interpreter
from logicqa.logic.english.semantics.properties import disjoin
from logicqa.logic.english.semantics.scope import Binder, Role, Scope
from logicqa.logic.english.semantics.wording import as_pronoun
from logicqa.logic.english.syntax.noun_groups import QUANTIFIERS, find_core_end
from logicqa.logic.english.syntax.parsing.parser import ClauseParser
from logicqa.logic.english.syntax.verbs import (
    find_main_verb,
    get_first_non_adverb,
    has_finite,
    make_finite,
    pluralize_verb,
)
from logicqa.logic.english.vocabulary import (
    CUES,
    DETERMINERS,
    WORDS,
    Phrases,
    UnreadableError,
    Words,
    find_word,
    get_lower,
    get_span,
    get_word_class,
    has_any,
    join_words,
)
from logicqa.logic.formula import ForAll, Formula, Iff, Implies, Individual, Term, Variable, conjoin, get_free_variables
from logicqa.logic.reading import Word

_RELATIONS = Phrases(CUES["dependence"], by_lemma=True)
_GOAL_ADJECTIVES = Phrases(CUES["goal_adjectives"])
_POSITIVES = Phrases(WORDS["positives"])
_ONLY_WAY = Phrases(CUES["implication"]["only_way"])
_GETTING = CUES["implication"]["getting"].split()


class DependenceReader:
    def __init__(self, interpreter: Interpreter, read_clause: Callable[[Words, Scope], Formula]) -> None:
        self._interpreter, self._referents, self._read_clause = interpreter, interpreter.referents, read_clause

    def read_dependence(self, subject: Words, predicate: Words, scope: Scope) -> Formula | None:
        readers = (self._read_without, self._read_in_order_to, self._read_only_way, self._read_relation)
        return next(filter(None, (read(subject, predicate, scope) for read in readers)), None)

    def read_goal(self, goal: Words, main: Words, scope: Scope) -> Formula | None:
        """Read "to graduate, Ann must pass" and "for the dig to go on, it is necessary that ..."."""
        if not states_requirement(goal, main):
            return None
        goal = _remove_in_order(goal)
        if kind := _get_impersonal_kind(main):
            sides = (goal, main[3:]) if kind == "necessary" else (main[3:], goal)
            return self._read_conditional(*sides, scope)
        verb = find_main_verb(main)
        subject, required = main[:verb], _get_required_action(main[verb:])
        if goal[0].lower == "to":
            action = make_finite(goal[1:])
            is_plural_subject = is_plural(subject[find_core_end(tuple(subject), 0) - 1])
            return self._read_same_subject(
                subject, pluralize_verb(action) if is_plural_subject else action, required, scope
            )
        condition = self._read_state(goal, None, scope.enter_rule(condition=True), True)
        return Implies(condition, self._read_clause(subject + required, scope.enter_rule()))

    def _read_relation(self, subject: Words, predicate: Words, scope: Scope) -> Formula | None:
        start = predicate[0].lower == "will"
        end, kind = _RELATIONS.match(predicate, start) or (0, "")
        if not 0 < end < len(predicate) or is_indefinite(subject[0].lower) or join_words(subject) == "it":
            return None
        other = predicate[end - (predicate[end - 1].lower == "to" and is_base_verb(predicate[end].lower)) :]
        if not _is_state_of_affairs(subject):
            if kind == "brings" and not _is_abstract(subject, predicate[start]):
                return None
            if kind == "necessary" and other[0].lower == "to" and _can_be_obliged(subject):
                return None  # "staff are required to sign"
        sides = (other, subject) if kind == "necessary" else (subject, other)
        return self._read_conditional(*sides, scope, is_equivalence=kind == "equivalent")

    def _read_only_way(self, subject: Words, predicate: Words, scope: Scope) -> Formula | None:
        """Read "the only way to open it is to enter the code"."""
        way = _ONLY_WAY.match(subject)
        if not way or predicate[0].lemma != "be" or len(predicate) < 3 or len(subject) < way[0] + 2:
            return None
        means = predicate[1 + (predicate[1].lower in ("by", "through")) :]
        return self._read_conditional(subject[way[0] :], means, scope)

    def _read_in_order_to(self, subject: Words, predicate: Words, scope: Scope) -> Formula | None:
        index = find_word(predicate[:-2], ("order",))
        if not index or index < 2 or predicate[index - 1].lower != "in":
            return None
        return self.read_goal(predicate[index - 1 :], subject + predicate[: index - 1], scope)

    def _read_without(self, subject: Words, predicate: Words, scope: Scope) -> Formula | None:
        """Read "cannot launch without clearance": if it launches, it has clearance."""
        if not (index := find_word(predicate[:-1], ("without",), 2)):
            return None
        action, need = predicate[:index], predicate[index + 1 :]
        if subject[0].lower == "there" and (negation := find_word(action[:-1], ("no", "not"))):
            thing = action[negation + 1 + (action[negation + 1].lower == "be") :]
            return self._read_conditional(thing, need, scope) if thing else None
        negation = find_word(action[:3], ("not", "never"))
        is_nobody = (QUANTIFIERS.match(subject) or (0, ""))[1] == "no"
        is_general = action[0].tag in ("MD", "VBZ", "VBP") or action[0].lower == "never"
        if (negation is None) != is_nobody or not is_general or has_any(subject, ("nor",)):
            return None
        action = [word for word_index, word in enumerate(action) if word_index != negation]
        if action[0].lower in ("must", "shall"):
            action[0] = replace(action[0], lower="may", text="may")
        need = need[need[0].lower == "first" and len(need) > 1 :]
        is_action = is_gerund(need[0].lower) and (len(need) == 1 or need[0].tag == "VBG")
        subject = _make_positive(subject) if is_nobody else subject
        return self._read_same_subject(subject, action, make_finite(need) if is_action else need, scope)

    def _read_same_subject(self, subject: Words, condition: Words, need: Words, scope: Scope) -> Formula:
        self._referents.last_subject = None
        first = self._read_clause(subject + condition, scope.enter_rule(condition=True))
        if (last_subject := self._referents.last_subject) is None:
            raise UnreadableError("the subject of a requirement could not be read")
        term = last_subject[0]
        if get_first_non_adverb(need).tag in ("VBZ", "MD"):
            return Implies(first, self._read_predicate(need, term, scope.enter_rule(), False))
        return Implies(first, self._read_possession(need, term, scope.enter_rule(), False))

    def _read_conditional(
        self, condition: Words, consequence: Words, scope: Scope, is_equivalence: bool = False
    ) -> Formula:
        """Each side is a clause, an action without its subject, or a noun."""
        referents, sides = self._referents, (condition, consequence)
        clausal = min(filter(_make_finite_clause, sides), key=get_span, default=None)
        is_nominal = clausal is None and not any(map(_is_state_of_affairs, sides))
        variable = referents.create_variable("something")
        referents.binders[variable] = Binder("all", None, True, Individual("something", "something"))
        agent: Term | None = None if is_nominal else variable
        formulas: dict[int, Formula] = {}
        for index in (1, 0) if clausal is consequence else (0, 1):  # the side that names the agent comes first
            formulas[index] = self._read_state(sides[index], agent, scope.enter_rule(condition=index == 0), index == 0)
            if clausal is not None and referents.last_subject:
                agent = referents.last_subject[0]
        connective = Iff if is_equivalence else Implies
        whole: Formula = connective(formulas[0], formulas[1])
        if not is_nominal:
            return ForAll(variable, whole) if variable in get_free_variables(whole) else whole
        inner = scope.enter_rule(condition=True)  # "a degree is necessary for promotion" is said of people too
        has = [self._read_possession(side, variable, inner, side is condition, exists=False) for side in sides]
        return conjoin([whole, ForAll(variable, connective(*has))])

    def _read_state(self, words: Words, agent: Term | None, scope: Scope, is_condition: bool) -> Formula:
        if clause := _make_finite_clause(words):
            return self._read_clause(clause, scope)
        if _is_state_of_affairs(words) and agent is not None:
            self._referents.add_mention(agent, frozenset({"male", "female", "plural"}), Role(is_subject=True))
            return self._read_predicate(make_finite(words[words[0].lower == "to" :]), agent, scope, is_condition)
        return self._read_possession(words, agent, scope, is_condition)

    def _read_possession(
        self, words: Words, owner: Term | None, scope: Scope, is_condition: bool, exists: bool = True
    ) -> Formula:
        """A noun as a state of affairs: there is such a thing, or `owner` has it."""
        first, formulas = words[0], []
        if first.index == 0 and is_in_dictionary(first.lower):
            words = [replace(first, text=first.lower, tag=first.tag.replace("NNP", "NN")), *words[1:]]
        is_definite = first.lower == "the" or first.lower in get_word_class("possessives") or has_any(words, ("'s",))
        if exists and not is_definite and not (is_condition and isinstance(owner, Variable)):
            formulas.append(self._read_clause([*make_existential_words(first), *words], scope))
        if owner is not None:
            for verb in _GETTING if is_condition else _GETTING[:1]:
                formulas.append(
                    self._read_predicate([make_implicit_word(verb, "VBZ", first), *words], owner, scope, is_condition)
                )
        if not formulas:
            raise UnreadableError("a condition is a definite noun phrase")
        return disjoin(formulas) if is_condition else conjoin(formulas)

    def _read_predicate(self, words: Words, subject: Term, scope: Scope, is_condition: bool) -> Formula:
        said = (subject if is_condition else as_pronoun(subject),)
        return self._interpreter.interpret_predicate(ClauseParser(words).parse_predicate(words), subject, said, scope)


def _is_abstract(subject: Words, verb: Word) -> bool:
    """Whether a short singular noun names an event: "entry requires", but not "a loan requires"."""
    first, last = subject[0].lower, subject[-1]
    indefinite = verb.lemma != "require" if first in ("a", "an") else first not in DETERMINERS
    return len(subject) <= 3 and indefinite and not is_plural(last) and not is_capitalised(last)


def _can_be_obliged(subject: Words) -> bool:
    first, last = subject[0], subject[-1]
    definite = first.lower == "the" or first.tag == "PRP" or is_capitalised(last)
    return definite or is_plural(last) or is_agent_noun(last.lemma)


def states_requirement(goal: Words, main: Words) -> bool:
    """Whether the main clause says what the goal before it takes."""
    goal = _remove_in_order(goal)
    if get_lower(goal, 0) not in ("to", "for") or not has_any(goal[:-1], ("to",)) or not (verb := find_main_verb(main)):
        return False
    return bool(_get_impersonal_kind(main) or _get_required_action(main[verb:]))


def _remove_in_order(goal: Words) -> Words:
    return goal[2:] if join_words(goal[:2]) == "in order" else goal


def _get_impersonal_kind(main: Words) -> str:
    fits = join_words(main[:2]) == "it is" and get_lower(main, 3) in ("that", "to") and len(main) > 4
    return matched[1] if fits and (matched := _GOAL_ADJECTIVES.match(main, 2)) else ""


def _get_required_action(predicate: Words) -> Words:
    """ "Must pass" as "passes", and "needs a visa" as "has a visa"."""
    first = predicate[0]
    words = [word for before, word in pairwise(predicate) if word.lower != "must" or before.lower not in ("and", "or")]
    if first.lower == "must":
        return make_finite(words)
    if first.lemma in ("need", "have") and get_lower(words, 0) == "to":
        return make_finite(words[1:])
    return [make_implicit_word("has", "VBZ", first), *words] if first.lemma == "need" else []


def _make_positive(nobody: Words) -> Words:
    """ "No one who" as "someone who", and "no ship" as "some ship"."""
    end, word = _POSITIVES.match(nobody) or (1, "some")
    return [replace(nobody[0], lower=word, text=word), *nobody[end:]]


def _is_state_of_affairs(words: Words) -> bool:
    start = words[0].lower == "not"
    gerund = start < len(words) and is_gerund(words[start].lower)
    return gerund or words[0].lower == "to" or (words[0].lower in ("that", "for") and len(words) > 2)


def _make_finite_clause(words: Words) -> Words | None:
    """ "For the deal to close", "the deal closing" or "that it closes", as a plain clause."""
    if words[0].lower == "that" and len(words) > 2:
        clause = words[1:]
        subjunctive = None if has_finite(clause) else find_word(clause, ("be", "have"), 1)
        return clause[:subjunctive] + make_finite(clause[subjunctive:]) if subjunctive else clause
    if find_main_verb(words):
        return words
    body = words[words[0].lower == "for" :]
    if not body or _is_state_of_affairs(body):
        return None
    for index, (word, verb) in enumerate(pairwise(body[1:]), 1):
        if word.lower == "to" and is_base_verb(verb.lower) and (verb.tag == "VB" or verb is body[-1]):
            return body[:index] + make_finite(body[index + 1 :])
    for index, (before, word) in enumerate(pairwise(body), 1):
        if word.lower in ("being", "having") or (word.tag == "VBG" and before.lower == "'s"):
            return body[: index - (before.lower == "'s")] + make_finite(body[index:])
    return None
