"""Cuts a sentence into the statements that it puts forward, and links them by their rhetorical relations."""

from dataclasses import replace
from itertools import pairwise

from logicqa.logic.english.discourse.composition import Composer, make_relation
from logicqa.logic.english.discourse.exceptions import apply_conditional_waiver, apply_override, apply_waiver
from logicqa.logic.english.discourse.referents import DiscourseReferents
from logicqa.logic.english.semantics.binding import close_formula, instantiate_existentials, iter_asserted_variables
from logicqa.logic.english.semantics.dependence import states_requirement
from logicqa.logic.english.semantics.opaque import make_opaque
from logicqa.logic.english.semantics.scope import Scope
from logicqa.logic.english.semantics.wording import get_formula_span, render_words
from logicqa.logic.english.syntax.connectives.boundaries import iter_independent_parts
from logicqa.logic.english.syntax.connectives.clause_segmentation import segment_clauses
from logicqa.logic.english.syntax.connectives.normalization import Marker
from logicqa.logic.english.syntax.connectives.reports import cites_a_rule, find_reporting_colon, is_factive
from logicqa.logic.english.syntax.connectives.subordination import make_subordination
from logicqa.logic.english.syntax.connectives.symbols import COORDINATOR_KINDS, Symbol
from logicqa.logic.english.syntax.connectives.tree import (
    ConnectiveTree,
    Node,
    get_items,
    get_operators,
    get_words,
    iter_leaves,
    parse_connectives,
    split_frame,
)
from logicqa.logic.english.syntax.verbs import find_main_verb, is_auxiliary
from logicqa.logic.english.tokenization.segment import Segment
from logicqa.logic.english.vocabulary import (
    CUES,
    Phrases,
    UnreadableError,
    Words,
    get_span,
    get_word_class,
    has_any,
    join_words,
    strip_punctuation,
)
from logicqa.logic.formula import Atom, Exists, Formula, Implies, Span, get_free_variables, negate, walk
from logicqa.logic.reading import Force, Link, Statement

_PURPOSES = Phrases(CUES["implication"]["purposes"])
_RESULTING = Phrases(CUES["implication"]["resulting"])
_RELATIONS: dict[str, str] = CUES["relation"]
_BLOCKS_PURPOSE = get_word_class("unsure") | get_word_class("needing")
_NARROW_NEGATION = '"not" is taken to deny the action and not its reason'
_RESTRICTING = Phrases(CUES["exceptions"]["restricting"])
type Cues = tuple[str, ...]


class Discourse:
    """The statements of a text so far. Each method that adds statements returns the index of the main one."""

    def __init__(self, referents: DiscourseReferents, is_claim: bool = False) -> None:
        self.referents = referents
        self.is_claim = is_claim
        self.composer = Composer(referents)
        self.statements: list[Statement] = []
        self.links: list[Link] = []
        self.relations: list[tuple[int, Formula]] = []  # what "because" or "before" adds to a statement
        self.sentence: Span = (0, 0)
        self.previous: int | None = None  # the main statement of the sentence or clause before
        self.last_conditional: int | None = None
        self._stated_condition: object = None

    def add_sentence(self, segment: Segment) -> None:
        words = segment.words
        self.sentence = get_span(words)
        self.referents.start_sentence(words, bool(segment.restrictions))
        is_question = has_any(words[-2:], ("?",))
        if segment.is_title and not self.is_claim:
            self.previous = self._add_remark(words, (), Scope(Force.SUPPOSED))
            return
        scope = Scope(Force.ASSERTED if self.is_claim else Force.ASKED if is_question else segment.force, self.is_claim)
        if (
            _RESTRICTING.match(words)
            and self.previous is not None
            and scope.force is Force.ASSERTED
            and not self.is_claim
        ):
            earlier = self.statements[self.previous]
            if words[0].lower == "that" or any(
                isinstance(part, Atom) and part.modality == "may" for part in walk(earlier.formula)
            ):
                self.statements[self.previous] = replace(earlier, force=Force.SUPPOSED)
        colon = find_reporting_colon(words) if not self.is_claim else None
        self._add_words(words[:colon], is_question, scope)
        if colon:
            self._add_words(words[colon + 1 :], is_question, scope.weaken_force(Force.REPORTED))

    def _add_words(self, words: Words, is_question: bool, scope: Scope) -> None:
        """Read the words whole, or else in independent parts. A part that fails is one opaque proposition."""
        if not (reason := self._try_add(words, is_question, scope)):
            return
        parts = [words] if is_question else list(iter_independent_parts(words))
        for part in parts:
            if len(parts) == 1 or (reason := self._try_add(part, is_question, scope)):
                formula = make_opaque(part, self.referents, scope, reason)
                self.previous = self._add_statement(strip_punctuation(part) or part, (), formula, scope)

    def _try_add(self, words: Words, is_question: bool, scope: Scope) -> str:
        """Add the statements of `words` and return "", or add nothing and return the reason."""
        counts, previous = (len(self.statements), len(self.links), len(self.relations)), self.previous
        try:
            self.previous = self._add_node(parse_connectives(segment_clauses(words, is_question)), (), scope)
        except (UnreadableError, RecursionError) as error:
            del self.statements[counts[0] :], self.links[counts[1] :], self.relations[counts[2] :]
            self.previous = previous
            self.referents.asides.clear()
            self.referents.unread_reasons.clear()
            self.referents.discard_introduced(counts[0])
            return (isinstance(error, UnreadableError) and str(error)) or "the clauses could not be separated"
        return ""

    def _add_node(self, node: Node, cues: Cues, scope: Scope, is_linked: bool = False) -> int:
        """Add `node` under its discourse markers. `is_linked` says that a conjunction already relates it."""
        markers, before, first = _take_markers(node), self.previous, len(self.statements)
        kinds = {marker.kind for marker in markers}
        cues += tuple(marker.phrase for marker in markers)
        scope = scope.weaken_force(
            Force.HEDGED if "hedge" in kinds else Force.CONCLUDED if "conclusion" in kinds else None
        )
        if kinds & {"otherwise", "then"} or self._continues_rule(node, kinds):
            formula = self._compose_alternative(node, "otherwise" not in kinds, scope)
            main = self._add_statement(get_words(node), cues, formula, scope)
        else:
            main = self._add_parts(node, cues, scope)
        relating = [each for each in markers if each.kind in _RELATIONS and not (is_linked and each.kind == "addition")]
        if relating and before is not None and before != main:
            marker = min(relating, key=lambda each: each.kind == "addition")
            is_list = isinstance(node, ConnectiveTree) and get_operators(node) == {"AND"}
            self.links.append(Link(before, first if is_list else main, _RELATIONS[marker.kind], marker.span))
        if "alternative" in kinds and before is not None and self.statements[main].force is Force.ASSERTED:
            self._suppose_alternatives(before, main)
        if not self.referents.is_restricted:
            apply_override(self.statements, main, kinds, self.referents.binders)
        self.previous = main
        return main

    def _suppose_alternatives(self, first: int, second: int) -> None:
        """The text "A. Or B." asserts neither. After a rule it adds a case, and after a duty it lifts the duty."""
        if not any(_is_rule(self.statements[index]) for index in (first, second)):
            for index in (first, second):
                self.statements[index] = replace(self.statements[index], force=Force.SUPPOSED)
        elif any(isinstance(part, Atom) and part.modality == "must" for part in walk(self.statements[first].formula)):
            self.statements[first] = replace(self.statements[first], force=Force.SUPPOSED)

    def _continues_rule(self, node: Node, kinds: set[str]) -> bool:
        """Whether `node` stays under the last condition: "If A, B will happen. As a result, C will."."""
        if self.previous is None or self.previous != self.last_conditional or self.is_claim:
            return False
        words = get_words(node)
        if has_any(words, ("will", "would")) and ("result" in kinds or _RESULTING.match(words)):
            return True
        if not isinstance(node, Symbol) or kinds & {"conclusion", "contrast"}:
            return False
        return any(word.lower == "then" and is_auxiliary(previous) for previous, word in pairwise(words))

    def _add_parts(self, node: Node, cues: Cues, scope: Scope) -> int:
        if isinstance(node, Symbol):
            return self._add_clause(node, cues, scope)
        if _is_one_statement(node):
            is_waiver = node.name == "trailing" and scope.force is Force.ASSERTED
            if is_waiver and apply_conditional_waiver(make_subordination(node), self.statements, self.composer, scope):
                return self._add_remark(get_words(node), cues, scope)
            return self._add_whole(node, cues, scope)
        if node.name == "frame":
            return self._add_frame(node, cues, scope)
        add = self._add_subordination if node.name in ("fronted", "trailing") else self._add_coordination
        return add(node, cues, scope)

    def _add_clause(self, clause: Symbol, cues: Cues, scope: Scope) -> int:
        words = clause.words
        if apply_waiver(words, self.statements, self.composer, scope):
            return self._add_remark(words, cues, scope)
        start, end, _ = _PURPOSES.search(words, 2) or (0, 0, "")
        action = strip_punctuation(words[:start])
        if self.is_claim or not find_main_verb(action) or any(word.lemma in _BLOCKS_PURPOSE for word in action):
            formula = self.composer.bind_conditional(self.composer.compose(clause, scope))
            return self._add_statement(words, cues, formula, scope)
        main = self._add_clause(replace(clause, words=action), cues, scope)  # "A in order to B" asserts A
        self._add_whole(clause, (), scope)
        purpose = self._add_remark(words[start:], (), scope.weaken_force(Force.SUPPOSED))
        self.links.append(Link(main, purpose, "PURPOSE", get_span(words[start:end])))
        return main

    def _add_coordination(self, tree: ConnectiveTree, cues: Cues, scope: Scope) -> int:
        items, operators = get_items(tree), get_operators(tree)
        coordinators = [each for each in tree.children if isinstance(each, Symbol) and each.kind in COORDINATOR_KINDS]
        opening = get_words(items[0])[:1]
        is_threat = isinstance(items[0], Symbol) and opening[0].tag == "VB" and find_main_verb(items[0].words) is None
        if is_threat and len(items) == 2 and has_any(get_words(items[1]), ("will",)):
            raise UnreadableError("a command before a prediction may be a condition")
        first = last = self._add_node(items[0], cues, scope)
        for coordinator, item in zip(coordinators, items[1:], strict=True):
            kind, source, link_count = coordinator.kind.removeprefix("COMMA_"), last, len(self.links)
            phrase = join_words(word for word in coordinator.words if word.text.isalpha())
            cue = (phrase,) if phrase else ()
            if kind == "NOR":
                last = self._add_statement(get_words(item), cue, self.composer.compose_negation(item, scope), scope)
            else:
                concludes = kind == "SO" and _is_rule(self.statements[source])  # "if A, B, so C" does not assert C
                last = self._add_node(item, cue, scope.weaken_force(Force.CONCLUDED if concludes else None), True)
            relation = _RELATIONS.get(kind, "LIST" if "AND" in operators else None)
            if relation and not any((link.source, link.target) == (source, last) for link in self.links[link_count:]):
                span = get_span(coordinator.words) if coordinator.words else None
                self.links.append(Link(source, last, relation, span))
            if kind == "BUT":
                apply_override(self.statements, last, {"contrast"}, self.referents.binders)
            self.previous = last
        return last if tree.name == "joined" or "BUT" in operators else first

    def _compose_alternative(self, node: Node, holds: bool, scope: Scope) -> Formula:
        if self.previous is None or _is_rule(self.statements[self.previous]):
            return self.composer.compose_alternative(node, holds, scope)
        earlier = self.statements[self.previous].formula
        return Implies(earlier if holds else negate(earlier), self.composer.compose(node, scope.enter_rule()))

    def _add_frame(self, tree: ConnectiveTree, cues: Cues, scope: Scope) -> int:
        frame, content = split_frame(tree)
        phrase, before = join_words(frame.words), self.previous
        if frame.kind == "ADJUNCT":
            if isinstance(content, Symbol) and states_requirement(frame.words, content.words):
                return self._add_whole(tree, cues, scope)
            return self._add_node(content, cues, scope.add_adjunct(frame.words))
        if frame.kind in ("TRUE", "FOLLOWS"):
            force = Force.CONCLUDED if frame.kind == "FOLLOWS" else None
            main = self._add_node(content, (*cues, phrase), scope.weaken_force(force))
            if frame.kind == "FOLLOWS" and before is not None:
                self.links.append(Link(before, main, "RESULT", get_span(frame.words)))
            return main
        report = self._add_whole(tree, cues, scope)
        if not self.is_claim:
            holds = (frame.kind == "REPORT" and is_factive(frame.words)) or cites_a_rule(
                frame.words, get_words(content)
            )
            force = Force.ASSERTED if holds and scope.force is Force.ASSERTED else Force.REPORTED
            reported = self._add_node(content, (phrase,), scope._replace(force=force, adjuncts=()))
            self.links.append(Link(reported, report, "ATTRIBUTION", get_span(frame.words)))
        return report

    def _add_subordination(self, tree: ConnectiveTree, cues: Cues, scope: Scope) -> int:
        link = make_subordination(tree)
        whole = self._add_whole(tree, cues, scope) if link.limits_time else None
        if whole is not None and self.is_claim:
            return whole
        supposed = scope.weaken_force(Force.SUPPOSED)
        dependent_scope = (scope if link.asserts_dependent else supposed)._replace(adjuncts=())
        if dependent_scope.force is Force.CONCLUDED:  # "therefore B, since A" does not conclude A
            dependent_scope = dependent_scope._replace(force=Force.ASSERTED)
        is_ambiguous = link.may_deny_reason and not self.is_claim
        sides = {
            "dependent": (link.dependent, (join_words(link.cue.words),), dependent_scope),
            "main": (link.main, cues, supposed if whole is not None or is_ambiguous else scope),
        }
        order = ("dependent", "main") if link.dependent_first else ("main", "dependent")
        indices = {side: self._add_node(*sides[side], is_linked=True) for side in order}
        main, dependent = indices["main"], indices["dependent"]
        if is_ambiguous and scope.force is Force.ASSERTED:
            words = render_words(get_words(link.main))
            self.referents.add_likely_reading(self.statements[main].formula, words, words, _NARROW_NEGATION)
        relation = "CONTRAST" if link.contrasts else _RELATIONS[link.cue.kind]
        self.links.append(Link(main, dependent, relation, get_span(link.cue.words)))
        if whole is None and relation in ("CAUSE", "BACKGROUND"):
            formulas = (self.statements[index].formula for index in (main, dependent))
            self.relations.append((main, make_relation(link, *formulas)))
        return main if whole is None else whole

    def _add_whole(self, node: Node, cues: Cues, scope: Scope) -> int:
        return self._add_statement(get_words(node), cues, self.composer.compose(node, scope), scope)

    def _add_remark(self, words: Words, cues: Cues, scope: Scope) -> int:
        """Add a statement whose logic is in another one."""
        return self._add_statement(words, cues, make_opaque(words, self.referents, scope), scope)

    def _add_statement(self, words: Words, cues: Cues, formula: Formula, scope: Scope) -> int:
        referents, main = self.referents, len(self.statements)
        variables = dict.fromkeys(iter_asserted_variables(formula))
        if self.is_claim:  # in "picked berries and ate them", the quantifier reaches the pronoun
            for variable in filter(get_free_variables(formula).__contains__, variables):
                formula = Exists(variable, instantiate_existentials(formula, {variable: variable}))
        elif scope.force is Force.ASSERTED:
            for variable in variables:
                referents.introduce(variable, main)
        formula, *asides = (
            close_formula(each, referents.binders, referents.get_constant) for each in (formula, *referents.asides)
        )
        if self.composer.last_condition is not self._stated_condition:
            self.last_conditional, self._stated_condition = main, self.composer.last_condition
        reason = next(iter(referents.unread_reasons), "")
        self.statements.append(
            Statement(formula, get_span(words), self.sentence, scope.force, cues, bool(reason), reason)
        )
        for aside in asides:
            force = Force.ASSERTED if scope.force is Force.CONCLUDED else scope.force
            self.statements.append(Statement(aside, get_formula_span(aside), self.sentence, force))
            self.links.append(Link(main, len(self.statements) - 1, "ELABORATION"))
        referents.asides.clear()
        referents.unread_reasons.clear()
        referents.statement += 1
        return main


def _is_one_statement(form: ConnectiveTree) -> bool:
    if form.name in ("fronted", "trailing"):
        return make_subordination(form).conditional
    if form.name == "frame":
        return split_frame(form)[0].kind == "FALSE"
    return form.name == "counted" or bool(get_operators(form) & {"OR", "NEITHER"})


def _take_markers(node: Node) -> list[Marker]:
    """The markers that bear on the whole node. "So A and B" concludes both, but "So A because B" only A."""
    first, *others = iter_leaves(node)
    if isinstance(node, ConnectiveTree) and not _is_one_statement(node):
        if first.kind == "CLAUSE" and get_operators(node) != {"AND"}:
            return []
        others = []
    taken, first.markers = first.markers, []
    for before, other in pairwise([first, *others]):
        continues = before.kind.endswith(("AND", "SO"))  # "if A, B, and thus C" concludes nothing of its own
        taken += [marker for marker in other.markers if marker.kind != "hedge" and not continues]
        other.markers = [marker for marker in other.markers if marker.kind == "hedge"]
    return taken


def _is_rule(statement: Statement) -> bool:
    return any(isinstance(part, Implies) for part in walk(statement.formula))
