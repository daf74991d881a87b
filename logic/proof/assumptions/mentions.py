"""The clauses of a problem, split into phrases so that two wordings can be compared."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf

from logicqa.logic.formula import (
    Atom,
    Exists,
    ForAll,
    Formula,
    Iff,
    Individual,
    Proposition,
    Quantity,
    Term,
    Variable,
    get_free_variables,
    get_root_term,
    iter_individuals,
    iter_occurrences,
    normalize,
    walk,
)
from logicqa.logic.proof.lexicon import get_sense_list, get_senses, get_word_list
from logicqa.logic.proof.predication import (
    ANYONE,
    expand_quantified_subjects,
    get_subject,
    is_clause_term,
    iter_clauses,
    substitute_in_clause,
)
from logicqa.logic.proof.premises import Premise

GOAL = 0


@dataclass(frozen=True, slots=True)
class Phrase:
    """The predicate, an argument or a modifier. Any of `heads` can stand for the whole."""

    role: str
    words: frozenset[str]
    heads: frozenset[str]
    named: bool = False


@dataclass(eq=False)
class Mention:
    """An affirmative clause. `signs` are the truth values that its sentences could give it."""

    proposition: Proposition
    signs: set[bool] = field(default_factory=set)
    sentences: set[int] = field(default_factory=set)  # where it occurs: the goal, or a premise counted from 1
    affirmed: bool = False  # whether the text, as opposed to the goal, could make it true
    start: float = inf  # where the text first has it

    @property
    def stated(self) -> bool:
        return self.sentences != {GOAL}

    def as_clause(self, proposition: Proposition) -> Mention:
        return replace(self, proposition=proposition)

    def swaps_roles_with(self, other: Mention) -> bool:
        """Whether two arguments swap roles between the clauses, one changes its owner, or "to" becomes "in"."""
        roles_by_head = {phrase.heads: phrase.role for phrase in other.arguments}
        moves = {
            (each.role, roles_by_head[each.heads])
            for each in self.arguments
            if roles_by_head.get(each.heads, each.role) != each.role
        }
        owners = {each.key: each.owner for each in iter_individuals(other.proposition) if each.owner}
        changes_owner = any(
            each.owner and owners.get(each.key, each.owner) != each.owner for each in iter_individuals(self.proposition)
        )
        changes_direction = any(
            "to" in move and get_word_list("place_prepositions").intersection(move) for move in moves
        )
        # "Most judges are lawyers" has no roles to compare, only the order of its words.
        orders = [get_senses(each.proposition.text) for each in (self, other) if each.subject is None]
        reordered = len(orders) == 2 and sorted(orders[0]) == sorted(orders[1]) and orders[0] != orders[1]
        return changes_owner or changes_direction or reordered or any((to, start) in moves for start, to in moves)

    @cached_property
    def subject(self) -> Variable | Individual | None:
        return get_subject(self.proposition)

    @cached_property
    def atoms(self) -> list[Atom]:
        return [part for part in walk(self.proposition) if isinstance(part, Atom)]

    @cached_property
    def main(self) -> Atom:
        """The verb, or else the noun or adjective that the clause says of its subject."""

        def rank(atom: Atom) -> tuple[bool, bool, int]:
            return any(term == self.subject for _, term in atom.roles), not self._describes(atom), len(atom.roles)

        return max(reversed(self.atoms), key=rank)

    @cached_property
    def is_plain(self) -> bool:
        """Whether each word adds to what is said: nothing inside is negated, universal or an alternative."""
        affirmed = all(sign for _, sign in iter_occurrences(self.proposition)) and {"or", "not"}.isdisjoint(
            self.proposition.text.split()
        )
        return affirmed and not any(isinstance(part, ForAll) for part in walk(self.proposition))

    @cached_property
    def names(self) -> frozenset[str]:
        """The names, numbers and variables."""
        return frozenset(word for phrase in self.arguments if phrase.named for word in phrase.heads)

    @cached_property
    def arguments(self) -> list[Phrase]:
        roles: dict[Term, str] = {}
        for atom in (self.main, *self.atoms):
            for role, term in atom.roles:
                roles.setdefault(term, role if atom is self.main or role != "subject" else "object")
        return [self._argument(role, term) for term, role in roles.items()]

    @cached_property
    def subject_words(self) -> frozenset[str]:
        """Those of the grammatical subject, or else of the agent."""
        subject = self.subject or dict(self.main.roles).get("subject")
        return frozenset() if subject is None else self._argument("subject", subject).words

    @cached_property
    def phrases(self) -> list[Phrase]:
        collected = [_make_phrase("predicate", [self.main.predicate]), *self.arguments]
        for atom in self.atoms:
            if not self._describes(atom) and atom.predicate != self.main.predicate:
                collected.append(_make_phrase("modifier", [atom.predicate]))
            collected += [_make_phrase("modifier", [modifier]) for modifier in atom.modifiers]
        return [phrase for phrase in collected if phrase.words]

    @cached_property
    def words(self) -> frozenset[str]:
        """The stems, without light verbs and nouns unless only those are predicated of the subject."""
        every = frozenset(word for phrase in self.phrases for word in phrase.words)
        significant = every - get_sense_list("light_verbs") - get_sense_list("light_nouns")
        return significant if significant - self.subject_words else every

    @cached_property
    def predicate_words(self) -> frozenset[str]:
        """The words that stay whichever terms replace the variables."""
        texts = (text for atom in self.atoms if not self._describes(atom) for text in (atom.predicate, *atom.modifiers))
        return self.words.intersection(sense for text in texts for sense in get_senses(text))

    @cached_property
    def content_words(self) -> frozenset[str]:
        """The words outside the subject."""
        return self.words - self.subject_words

    @cached_property
    def _bound(self) -> set[Term]:
        return {part.variable for part in walk(self.proposition) if isinstance(part, Exists | ForAll)}

    def _describes(self, atom: Atom) -> bool:
        return len(atom.roles) == 1 and atom.roles[0][1] in self._bound

    def _argument(self, role: str, term: Term) -> Phrase:
        if term in self._bound:
            texts = [atom.predicate for atom in self.atoms if self._describes(atom) and atom.roles[0][1] == term]
            whole, noun = _make_phrase(role, texts), _make_phrase(role, texts[-1:])
            return _tag_with_role(Phrase(role, whole.words, noun.heads))
        if isinstance(term, Individual):
            own = _make_phrase(role, [term.key], named=term.text.split()[-1][:1].isupper() if term.text else False)
            if not own.words or is_clause_term(term):
                own = Phrase(role, frozenset([term.key]), frozenset([term.key]), named=True)
            owner = frozenset() if term.owner is None else self._argument("owner", term.owner).words
            return _tag_with_role(Phrase(role, own.words | owner, own.heads, own.named))
        word = frozenset([term.name if isinstance(term, Variable) else _format_quantity(term)])
        return _tag_with_role(Phrase(role, word, word, named=True))


@dataclass(frozen=True, slots=True)
class Match:
    """`source` is taken to imply `target` or, with `excludes`, to rule it out."""

    source: Mention
    target: Mention
    kind: str
    score: float | None = None
    excludes: bool = False


def _format_quantity(amount: Quantity) -> str:
    return f"{amount.low} {amount.low_open} {amount.high} {amount.high_open} {amount.unit}"


def _make_phrase(role: str, texts: list[str], named: bool = False) -> Phrase:
    each = [words for text in texts if (words := get_senses(text))]
    heads = {words[-1] for words in each} | {words[0] for words in each if named}
    heads |= {word for text in texts if " of " in text for word in get_senses(text.partition(" of ")[0])[-1:]}
    return Phrase(role, frozenset(word for words in each for word in words), frozenset(heads), named)


def _tag_with_role(phrase: Phrase) -> Phrase:
    """What follows "from" or "without" is not the same words in another place."""
    if phrase.role not in get_word_list("telling_prepositions"):
        return phrase
    words, heads = (frozenset(f"{phrase.role}:{word}" for word in each) for each in (phrase.words, phrase.heads))
    return Phrase(phrase.role, words, heads, phrase.named)


def collect_mentions(premises: Iterable[Premise], goal: Formula, max_count: int) -> list[Mention]:
    """The first `max_count` distinct clauses of the goal and then of the premises."""
    collected: dict[Formula, Mention] = {}
    for number, formula in enumerate([Iff(goal, goal), *(premise.formula for premise in premises)], GOAL):
        for clause, sign in dict.fromkeys([*iter_clauses(formula), *iter_clauses(expand_quantified_subjects(formula))]):
            if len(collected) == max_count:
                return list(collected.values())
            clause = _standardize_variables(clause)
            mention = collected.setdefault(normalize(clause), Mention(clause))
            mention.signs.add(sign)
            mention.sentences.add(number)
            if number != GOAL:
                mention.affirmed |= sign
                mention.start = min(mention.start, clause.span[0])
    return list(collected.values())


def _standardize_variables(clause: Proposition) -> Proposition:
    """Renames each free variable by its position, so that the clauses of different rules unify."""
    if not (free := get_free_variables(clause)):
        return clause
    mention = Mention(clause)
    names: dict[Term, Term] = {}
    for term in (mention.subject, *(term for atom in mention.atoms for _, term in atom.roles)):
        if term is not None and (root := get_root_term(term)) in free and root not in names:
            names[root] = Variable(f"?other{len(names)}", "Y") if names else ANYONE
    return substitute_in_clause(clause, names)


def unify_mentions(first: Mention, second: Mention) -> tuple[Mention, Mention]:
    """The two clauses, with each one's variables set to what the other has in the same place."""

    def bind_variables(mention: Mention, other: Mention) -> Mention:
        other_roles = dict(other.main.roles)
        pairs: list[tuple[Term | None, Term | None]] = [(mention.subject, other.subject)]
        pairs += [(term, other_roles.get(role)) for role, term in mention.main.roles]
        if isinstance(mention.subject, Individual) and other.subject is not None:
            pairs.append((get_root_term(mention.subject), get_root_term(other.subject)))
        free, values = get_free_variables(mention.proposition), dict[Term, Term]()
        for term, value in pairs:
            if term in free and value and isinstance(get_root_term(value), Individual) and value not in values.values():
                values.setdefault(term, value)
        return mention.as_clause(substitute_in_clause(mention.proposition, values)) if values else mention

    return bind_variables(first, second), bind_variables(second, first)
