"""What a subordinate clause does to its main clause."""

from dataclasses import dataclass

from logicqa.logic.english.syntax.connectives.symbols import Symbol
from logicqa.logic.english.syntax.connectives.tree import ConnectiveTree, Node, get_words, iter_leaves
from logicqa.logic.english.syntax.verbs import SAME_SUBJECT, find_main_verb
from logicqa.logic.english.vocabulary import NEGATORS, PRONOUN_KINDS, get_word_class, has_any, join_words

_CONDITIONALS = ("IF", "ONLY_IF", "IFF", "UNLESS", "WHEN")


@dataclass(frozen=True, slots=True)
class Subordination:
    cue: Symbol
    dependent: Node
    main: Node
    fronted: bool
    set_off: bool  # by a comma

    @property
    def narrates(self) -> bool:
        """Whether "when" or "after" tells of something that happened, rather than stating a rule."""
        clause = next((leaf.words for leaf in iter_leaves(self.dependent) if leaf.kind == "CLAUSE"), [])
        verb = find_main_verb(clause)
        return verb is not None and clause[verb].tag == "VBD"

    @property
    def conditional(self) -> bool:
        return self.cue.kind in _CONDITIONALS and not (self.cue.kind == "WHEN" and self.narrates)

    @property
    def contrasts(self) -> bool:
        return (
            self.cue.words[0].lower in get_word_class("contrasting")
            and self.set_off
            and not (self.narrates and self.fronted)
            and not self.is_temporary_state
        )

    @property
    def is_temporary_state(self) -> bool:
        """Whether a fronted "while" may mean "as long as": "while the light is red"."""
        words = get_words(self.dependent)
        is_state = (
            len(words) <= 5 and words[-2:][0].lower in ("is", "are") and words[-1].tag in ("JJ", "VBG", "VBN", "RP")
        )
        return self.fronted and is_state and get_words(self.main)[0].lower not in PRONOUN_KINDS

    @property
    def may_deny_reason(self) -> bool:
        """Whether "not" may belong to the reason, as in "Kim did not leave because she was angry"."""
        words = get_words(self.main)
        is_person = words[0].tag == "NNP" or words[0].lower in get_word_class("subject_pronouns")
        is_action = "did not" in join_words(words) and words[-1].lemma not in get_word_class("happenings")
        return (
            join_words(self.cue.words) == "because" and not (self.fronted or self.set_off) and is_person and is_action
        )

    @property
    def denies(self) -> bool:
        return has_any(get_words(self.main), NEGATORS | {"nobody"})

    @property
    def limits_time(self) -> bool:
        """Whether the main clause holds only at that time: "is not open until ..." does not say "is not open"."""
        return self.cue.kind in ("WHEN", "WHILE") and not self.contrasts and (self.denies or not self.narrates)

    @property
    def asserts_dependent(self) -> bool:
        happened = self.cue.kind in ("WHEN", "WHILE") and self.cue.words[0].lower not in get_word_class("anticipating")
        return not self.limits_time and (happened or self.cue.kind in ("BECAUSE", "ALTHOUGH"))

    @property
    def dependent_first(self) -> bool:
        """Whether it is read first. One that borrows its subject is read after the main clause."""
        return self.fronted and get_words(self.dependent)[0].lower != SAME_SUBJECT


def make_subordination(form: ConnectiveTree) -> Subordination:
    if form.name == "fronted":
        cue, dependent, _, main = form.children
    else:
        main, (cue, dependent) = form.children[0], form.children[-2:]
    assert isinstance(cue, Symbol)
    return Subordination(cue, dependent, main, form.name == "fronted", set_off=len(form.children) == 4)
