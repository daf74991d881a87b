"""Translates a connective tree into one formula."""

from contextlib import suppress
from itertools import pairwise

from logicqa.logic.english.discourse.referents import DiscourseReferents
from logicqa.logic.english.morphology import make_implicit_word
from logicqa.logic.english.semantics.binding import Lifted, add_quantifiers, lift_quantifiers
from logicqa.logic.english.semantics.clauses import ClauseReader
from logicqa.logic.english.semantics.opaque import make_formula_key, make_opaque
from logicqa.logic.english.semantics.scope import Scope
from logicqa.logic.english.semantics.wording import NOT_THE_CASE, render_words
from logicqa.logic.english.syntax.connectives.reports import is_factive
from logicqa.logic.english.syntax.connectives.subordination import Subordination, make_subordination
from logicqa.logic.english.syntax.connectives.symbols import Symbol
from logicqa.logic.english.syntax.connectives.tree import (
    ConnectiveTree,
    Node,
    get_items,
    get_operators,
    get_words,
    iter_leaves,
    split_frame,
)
from logicqa.logic.english.syntax.counting import EVERY, NONE, ONE, SOME, combine_items
from logicqa.logic.english.vocabulary import PRONOUN_KINDS, UnreadableError, get_span, join_words
from logicqa.logic.formula import (
    MORE,
    Atom,
    Formula,
    Iff,
    Implies,
    Individual,
    Proposition,
    Term,
    conjoin,
    get_parts,
    negate,
)


class Composer:
    def __init__(self, referents: DiscourseReferents) -> None:
        self.referents = referents
        self.reader = ClauseReader(referents)
        self.last_condition: tuple[Formula, Lifted] | None = None  # for "otherwise"

    def compose(self, node: Node, scope: Scope) -> Formula:
        if scope.in_rule and any(marker.kind == "hedge" for marker in next(iter_leaves(node)).markers):
            scope = scope.add_adjunct([make_implicit_word("perhaps", "RB", get_words(node)[0])])
        if isinstance(node, Symbol):
            return self.reader.read_clause(node.words, scope)
        if node.name in ("fronted", "trailing"):
            return self._compose_subordination(make_subordination(node), scope)
        return self._compose_frame(node, scope) if node.name == "frame" else self._compose_coordination(node, scope)

    def compose_negation(self, node: Node, scope: Scope) -> Formula:
        inner = scope.enter_rule(condition=True) if scope.in_rule else scope._replace(in_condition=True)
        return negate(self.compose(node, inner))

    def compose_alternative(self, node: Node, holds: bool, scope: Scope) -> Formula:
        """The clause under the last condition if `holds`, else under its negation."""
        if self.last_condition is None:
            raise UnreadableError('"otherwise" or "in that case" follows no condition')
        condition, lifted = self.last_condition
        consequence = self.compose(node, scope.enter_rule())
        return add_quantifiers(Implies(condition if holds else negate(condition), consequence), lifted)

    def bind_conditional(self, formula: Formula) -> Formula:
        """A conditional under the quantifiers that its pronouns need."""
        if not isinstance(formula, Implies | Iff):
            return formula
        conditions = get_parts(formula) if isinstance(formula, Iff) else (formula.condition,)
        body, lifted = lift_quantifiers(formula, self.referents.binders, conditions)
        self.last_condition = (get_parts(body)[isinstance(body, Iff)], lifted)
        return add_quantifiers(body, lifted)

    def _compose_coordination(self, tree: ConnectiveTree, scope: Scope) -> Formula:
        operators, items = get_operators(tree), get_items(tree)
        if tree.name == "counted":
            bounds = next(iter_leaves(tree)).bounds
        elif "OR" in operators:
            if operators & {"AND", "BUT", "NOR"}:
                raise UnreadableError('"and" and "or" can be grouped in several ways')
            bounds = ONE if "NOT_BOTH" in operators else SOME
        else:
            bounds = NONE if "NEITHER" in operators else EVERY
        if bounds != EVERY:
            return combine_items([self.compose(item, scope.enter_rule()) for item in items], bounds)
        compose_later = self.compose_negation if "NOR" in operators else self.compose
        return conjoin([self.compose(items[0], scope), *(compose_later(item, scope) for item in items[1:])])

    def _compose_frame(self, tree: ConnectiveTree, scope: Scope) -> Formula:
        frame, content = split_frame(tree)
        match frame.kind:
            case "FALSE":
                return self.compose_negation(content, scope)
            case "SOURCE":
                return make_opaque(get_words(tree), self.referents, scope)
            case "REPORT":
                reason_count = len(self.referents.unread_reasons)
                report = self.reader.read_clause(get_words(tree), scope)
                del self.referents.unread_reasons[reason_count:]  # its content is a statement of its own
                is_entailed = scope.in_rule and not scope.in_condition and is_factive(frame.words)
                return conjoin([report, self.compose(content, scope)]) if is_entailed else report
            case "ADJUNCT":
                with suppress(UnreadableError):
                    dependence = self.reader.dependence
                    if isinstance(content, Symbol) and (
                        goal := dependence.read_goal(frame.words, content.words, scope)
                    ):
                        return self.bind_conditional(goal)
                return self.compose(content, scope.add_adjunct(frame.words))
        return self.compose(content, scope)

    def _compose_subordination(self, link: Subordination, scope: Scope) -> Formula:
        kind = link.cue.kind
        if kind in ("BECAUSE", "ALTHOUGH"):
            clauses = (link.dependent, link.main) if link.dependent_first else (link.main, link.dependent)
            return conjoin([self.compose(clause, scope) for clause in clauses])
        if kind in ("EVEN_IF", "PURPOSE"):
            return self.compose(link.main, scope)
        if link.cue.words[0].lower in ("until", "till") and link.denies and not link.narrates:
            return self._compose_conditional(link, "UNLESS", scope)
        if link.conditional:
            return self._compose_conditional(link, kind, scope)
        return self.reader.read_clause(get_words(link.main) + link.cue.words + get_words(link.dependent), scope)

    def _compose_conditional(self, link: Subordination, kind: str, scope: Scope) -> Formula:
        words, is_necessary = get_words(link.dependent), kind == "ONLY_IF"
        states_goal = any(join_words(pair) in ("is to", "are to") for pair in pairwise(words))
        infers = link.narrates and any(join_words(pair) == "must have" for pair in pairwise(get_words(link.main)))
        dependent_scope = scope.enter_rule(condition=not is_necessary)
        main_scope = scope._replace(
            in_rule=True, in_condition=is_necessary or scope.in_condition, plain_must=states_goal or infers
        )
        # The clause with the name is read before the clause with the pronoun: "If she is late, Ann pays".
        is_cataphoric = PRONOUN_KINDS.get(words[0].lower, "thing") != "thing" and not self.referents.mentions
        is_cataphoric &= get_words(link.main)[0].tag == "NNP"
        dependent = (
            self.compose(link.dependent, dependent_scope) if link.dependent_first and not is_cataphoric else None
        )
        main = self.compose(link.main, main_scope)
        dependent = dependent or self.compose(link.dependent, dependent_scope)
        if kind == "IFF":
            return self.bind_conditional(Iff(main, dependent))
        if is_necessary:
            return self.bind_conditional(Implies(main, dependent))
        return self.bind_conditional(Implies(negate(dependent) if kind == "UNLESS" else dependent, main))


def make_relation(link: Subordination, main: Formula, dependent: Formula) -> Formula:
    """What "because", "before" or "after" says beyond its two clauses."""
    cue = link.cue.words[-1].lower
    first, second = map(_make_event_term, (dependent, main) if cue == "after" else (main, dependent))
    if cue in ("before", "after"):
        atom = Atom(MORE + "early", (("subject", first), ("than", second)))
    else:
        atom = Atom("because" if link.cue.kind == "BECAUSE" else cue, (("object", second), ("subject", first)))
    words = get_words(link.main) + link.cue.words + get_words(link.dependent)
    return Proposition(atom, get_span(words), (render_words(words),), (NOT_THE_CASE, render_words(words)))


def _make_event_term(formula: Formula) -> Individual:
    terms: list[Term] = []
    key = " ".join([make_formula_key(formula, terms), *(getattr(term, "key", "") for term in terms)])
    return Individual(key, formula.text if isinstance(formula, Proposition) else key, inanimate=True)
