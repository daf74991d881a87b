"""The discourse referents of a text: what was mentioned, what anaphors refer to, and what descriptions presuppose."""

from collections import deque
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from logicqa.logic.english.morphology import get_noun_lemma, is_agent_noun, is_capitalised, is_in_dictionary, is_plural
from logicqa.logic.english.semantics.properties import get_noun_key, get_pronoun_kinds, is_intersective, make_equality
from logicqa.logic.english.semantics.scope import PEOPLE, Binder, Role, Scope
from logicqa.logic.english.syntax.noun_groups import is_superlative
from logicqa.logic.english.vocabulary import GIVEN_NAMES, PRONOUN_KINDS, SPEAKERS, WORDS, Words, get_word_class
from logicqa.logic.formula import Formula, Individual, Not, Proposition, Term, Variable, Wording, get_free_variables
from logicqa.logic.reading import Force, LikelyReading, Word

PRONOUN_READING = "the likelier referent of a pronoun"
_MAX_MENTIONS = 60
_MAX_SENTENCE_DISTANCE = 2  # for "it" and "they"
_MAX_DISTINCT_NAMES = 50  # on each side of a name that "only" or "except" singles out
_TITLES = get_word_class("titles")


@dataclass(frozen=True, slots=True)
class Mention:
    term: Term
    pronouns: frozenset[str]  # the kinds of pronoun that can refer to it
    sentence: int
    statement: int
    role: Role
    core: tuple[Word, ...] = ()
    is_name: bool = False

    @property
    def noun(self) -> str:
        return get_noun_lemma(self.core[-1].lower) if self.core else ""


@dataclass(slots=True)
class DiscourseReferents:
    """Implements `semantics.scope.Referents`. It is the only state that changes while a text is interpreted."""

    sentence: int = 0
    statement: int = 0
    variable_count: int = 0
    mentions: deque[Mention] = field(default_factory=lambda: deque(maxlen=_MAX_MENTIONS))
    genders: dict[Term, frozenset[str]] = field(default_factory=dict)
    full_names: dict[str, Individual | None] = field(default_factory=dict)  # by first or last name; None if shared
    names: dict[Individual, None] = field(default_factory=dict)
    exclusive: dict[Individual, None] = field(default_factory=dict)  # "only Tom", "everyone except Tom"
    described: set[Individual] = field(default_factory=set)
    identities: list[tuple[Individual, Individual]] = field(default_factory=list)  # "the treasurer" is Ann
    binders: dict[Variable, Binder] = field(default_factory=dict)
    introduced: dict[Variable, int] = field(default_factory=dict)  # an asserted indefinite -> its statement
    anchored: dict[Variable, None] = field(default_factory=dict)  # those that a later anaphor refers to
    presupposed: dict[Formula, None] = field(default_factory=dict)
    likely: list[LikelyReading] = field(default_factory=list)
    particular_topics: set[tuple[str, str]] = field(default_factory=set)
    generic_rules: list[tuple[tuple[str, str], Formula, Formula]] = field(default_factory=list)
    resolved: dict[int, tuple[int, Term]] = field(default_factory=dict)
    asides: list[Formula] = field(default_factory=list)
    unread_reasons: list[str] = field(default_factory=list)
    rule_clauses: dict[str, Proposition] = field(default_factory=dict)
    quote_offsets: set[int] = field(default_factory=set)
    last_subject: tuple[Term, Wording] | None = None
    last_predicate: Words = field(default_factory=list)
    last_condition: tuple[tuple[Term, Wording], Words] | None = None  # its subject and predicate
    is_restricted: bool = False  # the sentence holds only under a heading or a lead-in

    def copy_for_claim(self) -> DiscourseReferents:
        """A copy in which to read a claim, so that the referents of the text do not change."""
        copied = ("mentions", "genders", "full_names", "names", "exclusive", "described", "binders", "introduced")
        containers = {name: copy(getattr(self, name)) for name in (*copied, "particular_topics", "rule_clauses")}
        empty: dict[str, object] = {"presupposed": {}, "resolved": {}, "anchored": {}}
        empty |= {name: [] for name in ("generic_rules", "asides", "identities", "likely", "unread_reasons")}
        return replace(self, **containers, **empty)  # type: ignore[arg-type]

    def start_sentence(self, words: Words, is_restricted: bool) -> None:
        self.sentence += 1
        self.is_restricted = is_restricted
        self.resolved.clear()
        self.quote_offsets = {offset for word in words if word.text in "\"'" for offset in (word.start, word.end)}

    def create_variable(self, text: str, personal: bool = False, inanimate: bool = False) -> Variable:
        self.variable_count += 1
        return Variable(f"x{self.variable_count}", text, personal, inanimate)

    def add_mention(
        self, term: Term, pronouns: frozenset[str], role: Role, core: Sequence[Word] = (), is_name: bool = False
    ) -> None:
        if role.preposition in get_word_class("places") and len(pronouns) > 1:  # "in York" is no "he"
            pronouns -= PEOPLE
        self.mentions.append(Mention(term, pronouns, self.sentence, self.statement, role, tuple(core), is_name))

    def is_name(self, term: Term) -> bool:
        return term in self.names

    def is_described(self, individual: Individual) -> bool:
        return individual in self.described

    def add_description(self, individual: Individual, formulas: Sequence[Formula]) -> None:
        self.described.add(individual)
        self.presupposed |= dict.fromkeys(formulas)

    def add_identity(self, description: Individual, name: Individual) -> None:
        if not self.is_restricted:
            self.identities.append((description, name))

    def add_likely_reading(self, formula: Formula, source: str, target: str, kind: str) -> None:
        if not self.is_restricted and not get_free_variables(formula):
            self.likely.append(LikelyReading(formula, source, target, kind))

    def add_exclusive(self, individual: Individual) -> None:
        self.exclusive[individual] = None

    def set_gender(self, term: Term, noun: str) -> None:
        if len(genders := get_pronoun_kinds(noun)) == 1 and genders <= PEOPLE:
            self.genders.setdefault(term, genders)

    def introduce(self, variable: Variable, statement: int) -> None:
        """Make an indefinite of `statement` available to later anaphors, under a constant that is not yet in use."""
        binder = self.binders[variable]
        constant = binder.constant
        if constant in self.described:
            constant = replace(constant, key=f"{constant.key} #{variable.name}")
        self.described.add(constant)
        self.binders[variable] = replace(binder, constant=constant)
        self.introduced[variable] = statement

    def discard_introduced(self, statement: int) -> None:
        """Forget the indefinites of `statement` and later ones, which were withdrawn."""
        while self.introduced and next(reversed(self.introduced.values())) >= statement:
            self.anchored.pop(self.introduced.popitem()[0], None)

    def get_constant(self, variable: Variable) -> Individual:
        if variable in self.introduced:
            self.anchored[variable] = None
        return self.binders[variable].constant

    def find_variable(self, noun: str | None) -> Term | None:
        """The variable of this statement that has `noun`, or for None the subject variable that "it" may refer to."""
        for mention in reversed(self.mentions):
            if mention.sentence != self.sentence:
                break
            is_subject = noun is None and mention.role.is_subject and "thing" in mention.pronouns
            has_noun = mention.noun == noun and mention.statement == self.statement
            if isinstance(mention.term, Variable) and (is_subject or has_noun):
                return mention.term
        return None

    def find_last_noun(self) -> tuple[Word, ...]:
        """The noun group of the last indefinite object of the previous statement."""
        recent = (each for each in reversed(self.mentions) if each.statement == self.statement - 1)
        objects = (each for each in recent if not (each.role.is_subject or each.role.preposition))
        return next((each.core for each in objects if each.term in self.introduced), ())

    def resolve_description(self, core: Sequence[Word], scope: Scope) -> Term | None:
        """The earlier indefinite that "the applicant" refers to. A claim may also shorten a description."""
        noun, modifiers = get_noun_lemma(core[-1].lower), {word.lower for word in core[:-1]}
        candidates = [
            mention
            for mention in reversed(self.mentions)
            if mention.noun == noun and not mention.is_name and modifiers <= {word.lower for word in mention.core}
        ]
        for mention in candidates:
            if isinstance(mention.term, Variable) and mention.statement == self.statement:
                return mention.term
        key = " ".join(word.lower for word in core)
        candidates = [
            mention
            for mention in candidates
            if is_plural(mention.core[-1]) == is_plural(core[-1]) and get_noun_key(mention.core) == get_noun_key(core)
            if isinstance(mention.term, Individual) or self._is_whole_indefinite(mention)
        ]
        if not candidates or (scope.is_claim and Individual(key) in {mention.term for mention in candidates}):
            return None
        nearest = candidates[0]
        rivals = candidates if scope.is_claim else [each for each in candidates if each.sentence == nearest.sentence]
        if len({self._get_referent(mention.term) for mention in rivals}) > 1:
            return None
        if isinstance(nearest.term, Variable):
            constant = self.get_constant(nearest.term)
        elif "#" in getattr(nearest.term, "key", "") or (scope.is_claim and _has_only_attributes(nearest, core)):
            assert isinstance(nearest.term, Individual)
            constant = nearest.term
        else:
            return None
        self.add_mention(constant, nearest.pronouns, nearest.role, nearest.core)
        return constant

    def _is_whole_indefinite(self, mention: Mention) -> bool:
        """Whether "the" with its noun names just what `mention` introduced, unlike after "some of the staff"."""
        if not isinstance(mention.term, Variable) or mention.term not in self.introduced:
            return False
        return self.binders[mention.term].quantifier in ("indefinite", "bare", "number", "exactly")

    def _get_referent(self, term: Term) -> Term:
        return self.binders[term].constant if isinstance(term, Variable) else term

    def resolve_name(self, individual: Individual, words: Sequence[Word], role: Role) -> Individual:
        """The person already named in full, if "Ann" or "Ms. Lee" can only be Ann Lee."""
        individual = self._find_full_name(individual, words) or individual
        if individual not in self.names:
            self._register_name(individual, words)
        self.add_mention(individual, _get_name_pronouns(words), role, words, is_name=True)
        return individual

    def _find_full_name(self, individual: Individual, words: Sequence[Word]) -> Individual | None:
        parts = [word.lower for word in words if word.lower not in _TITLES]
        if len(parts) != 1 or individual in self.names or not (full := self.full_names.get(parts[0])):
            return None
        title = full.key.split()[0]
        return None if len(parts) < len(words) and title in _TITLES and title != words[0].lower else full

    def _register_name(self, individual: Individual, words: Sequence[Word]) -> None:
        parts = [word.lower for word in words if word.lower not in _TITLES]
        is_personal = len(parts) in (2, 3) and all(map(is_capitalised, words)) and len(parts[-1]) > 1
        is_personal = is_personal and (parts[0] in GIVEN_NAMES or not is_in_dictionary(parts[-1]))
        if is_personal or len(parts) < len(words):
            for part in parts:
                self.full_names[part] = None if part in self.full_names else individual
        self.names[individual] = None

    def resolve_pronoun(self, pronoun: Word, role: Role, scope: Scope) -> Term:
        """The referent of `pronoun`. With several candidates it is a new individual, and the likeliest is recorded."""
        if speaker := SPEAKERS.get(pronoun.lower):
            return Individual(speaker, speaker.replace("i", "I"))
        kind = PRONOUN_KINDS[pronoun.lower]
        nominative = WORDS["pronouns"][kind].split()[0]
        candidates = self._find_antecedents(kind, role, scope)
        if kind == "plural" and scope.in_rule and not (candidates and self._is_in_reach(candidates[0])):
            candidates = self._find_named_subjects(role) or candidates  # "if Ann is late, they pay"
        if len(candidates) == 1:
            antecedent = candidates[0]
            term = (
                self.get_constant(antecedent.term)
                if isinstance(antecedent.term, Variable) and antecedent.term in self.introduced
                else antecedent.term
            )
            self.add_mention(term, antecedent.pronouns, role, antecedent.core, antecedent.is_name)
        else:
            term = Individual(f"{nominative} #{self.statement}" if candidates else nominative, nominative)
            self.add_mention(term, frozenset({kind}), role)
            likeliest = candidates[0].term if candidates else None
            if isinstance(likeliest, Individual) and scope.force is Force.ASSERTED:
                equality = make_equality(term, likeliest)
                self.add_likely_reading(equality, pronoun.text, likeliest.text, PRONOUN_READING)
        if kind != "plural" and not (isinstance(term, Variable) and kind in PEOPLE):
            self.genders[term] = frozenset({kind})
        return term

    def _find_antecedents(self, kind: str, role: Role, scope: Scope) -> list[Mention]:
        """The mentions that a pronoun of `kind` may refer to, likeliest first."""
        fitting = [
            mention
            for mention in reversed(self.mentions)
            if kind in self.genders.get(mention.term, mention.pronouns) and mention.term != role.coargument
            if role.preposition == "'s" or mention.term not in role.excluded
            if self._is_accessible(mention, kind)
            if kind in PEOPLE or scope.is_claim or self.sentence - mention.sentence <= _MAX_SENTENCE_DISTANCE
        ]
        if kind in PEOPLE:  # "the clinic" or "a typo" in between does not hide a person
            known = list(filter(self._is_known, fitting)) if scope.is_claim else []
            fitting = known or list(filter(self._is_prominent, fitting)) or fitting
        nearest = [mention for mention in fitting if mention.sentence == fitting[0].sentence]
        if not nearest:
            return []
        is_local = nearest[0].sentence == self.sentence
        best = max(nearest, key=lambda mention: _get_salience(mention, kind, is_local))
        is_bound = isinstance(best.term, Variable) and best.role.is_subject and best.term not in self.introduced
        if is_bound or role.preposition == "'s" or (kind == "thing" and role.voice == "transitive"):
            return [best]
        objects = [each for each in nearest if not each.role.is_subject and not each.role.preposition]
        has_agents = all(each.is_name or is_agent_noun(each.noun) for each in nearest if each.role.is_subject)
        if role.voice == "passive" and kind == "thing" and objects and has_agents:
            return objects[:1]  # "the court will hear the appeal if it is filed"
        rivals = {self._get_referent(best.term): best}
        for mention in nearest:
            if self._is_rival(mention, best, kind):
                rivals.setdefault(self._get_referent(mention.term), mention)
        return list(rivals.values())

    def _is_accessible(self, mention: Mention, kind: str) -> bool:
        """Whether a pronoun can refer to `mention`, as "she" cannot to the "everyone" of another sentence."""
        if kind not in PEOPLE or not isinstance(mention.term, Variable) or mention.sentence == self.sentence:
            return True
        binder = self.binders[mention.term]
        return binder.restrictor is not None or binder.quantifier not in ("all", "no")

    def _is_rival(self, mention: Mention, best: Mention, kind: str) -> bool:
        if isinstance(mention.term, Variable):
            quantifier = self.binders[mention.term].quantifier
            is_accessible = mention.term in self.introduced or mention.statement == self.statement
            if not is_accessible or quantifier not in ("indefinite", "some", "number"):
                return False
        if kind in PEOPLE:
            is_person = (
                mention.is_name or "thing" not in mention.pronouns or mention.noun not in get_word_class("animals")
            )
            is_established = (
                best.term in self.genders and mention.term not in self.genders and len(mention.pronouns) > 1
            )
            is_argument = mention.role.preposition in ("", "to", "with", "by", "from")
            return is_person and is_argument and not is_established
        if mention.role.preposition in get_word_class("locative") and not best.role.is_subject:
            return mention.statement == best.statement and not mention.is_name  # "put the cup on the table"
        return (
            not mention.role.preposition
            and mention.is_name <= best.is_name
            and (mention.statement == best.statement)
            and (mention.role.is_subject != best.role.is_subject)
        )

    def _is_in_reach(self, mention: Mention) -> bool:
        return mention.sentence == self.sentence or isinstance(mention.term, Individual)

    def _find_named_subjects(self, role: Role) -> list[Mention]:
        local = (each for each in self.mentions if each.statement == self.statement and each.term != role.coargument)
        return [each for each in local if each.is_name and each.role.is_subject][:1]

    def _is_known(self, mention: Mention) -> bool:
        """Whether a claim's "he" may mean `mention`: the claim names it, or the text shows its gender."""
        is_local_subject = mention.sentence == self.sentence and mention.role.is_subject
        return is_local_subject or (mention.is_name and len(mention.pronouns) == 1) or mention.term in self.genders

    def _is_prominent(self, mention: Mention) -> bool:
        is_person = mention.term in self.genders or "thing" not in mention.pronouns
        return is_person or mention.is_name or mention.role.is_subject or mention.sentence == self.sentence

    def iter_distinctness_facts(self, aliased: set[Term]) -> Iterator[Formula]:
        """For "only Ann": whoever has an unrelated name is not Ann.

        Each is compared with the names first mentioned near it, and those of a claim, so that the cost stays linear.
        """
        names = list(self.names)
        indices = {name: index for index, name in enumerate(names)}
        latest = [each.term for each in self.mentions if each.is_name and each.sentence == self.sentence]
        for individual in filter(indices.__contains__, self.exclusive):
            index, parts = indices[individual], set(individual.key.split())
            nearby = names[max(index - _MAX_DISTINCT_NAMES, 0) : index + _MAX_DISTINCT_NAMES]
            for name in dict.fromkeys([*nearby, *latest]):
                if isinstance(name, Individual) and parts.isdisjoint(name.key.split()) and name not in aliased:
                    yield Not(make_equality(name, individual))


def _has_only_attributes(mention: Mention, core: Sequence[Word]) -> bool:
    """Whether the description of `mention` is `core` with adjectives or postmodifiers added."""
    added = [word for word in mention.core[:-1] if word.lower not in {each.lower for each in core}]
    has_owner = isinstance(mention.term, Individual) and mention.term.owner is not None
    is_attribute = (is_intersective(word) or word.lower in get_word_class("sizes") for word in added)
    return mention.role.is_subject and not (has_owner or is_superlative(mention.core)) and all(is_attribute)


def _get_name_pronouns(words: Sequence[Word]) -> frozenset[str]:
    first, head = words[0].lower, words[-1]
    if head.tag == "NNPS" or (first == "the" and is_plural(head)):
        return PEOPLE | {"thing", "plural"}
    if first in _TITLES:
        return get_pronoun_kinds(first) & PEOPLE or PEOPLE
    if first in GIVEN_NAMES and (len(words) == 1 or not is_in_dictionary(head.lower)):
        return frozenset({GIVEN_NAMES[first]})
    return frozenset({"thing"}) if first == "the" else PEOPLE | {"thing"}


def _get_salience(mention: Mention, kind: str, is_local: bool) -> tuple[bool, ...]:
    is_bound = is_local and isinstance(mention.term, Variable) and mention.role.is_subject
    is_code = mention.is_name and any(letter.isdigit() for letter in mention.noun)  # "A-2017" names a thing
    return (
        is_bound,
        mention.is_name == (kind in PEOPLE) or is_code,
        mention.role.is_subject,
        not mention.role.preposition,
    )
