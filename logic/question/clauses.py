"""A clause split at its first verb, which is enough to affirm it, deny it or ask it."""

from dataclasses import dataclass, replace

from logicqa.logic.english.morphology import can_be, get_verb_lemma, inflect, is_base_verb, is_gerund, is_participle
from logicqa.logic.question.lexicon import (
    AFFIRMATIVE_SUBJECTS,
    COORDINATORS,
    DETERMINERS,
    PREPOSITIONS,
    RELATIVIZERS,
    SUBJECT_PRONOUNS,
)
from logicqa.logic.question.phrases import (
    LIST_MARKER,
    Phrase,
    get_lower,
    is_adverb,
    is_plural,
    iter_top_level,
    join_phrase,
    make_word,
    remove_parentheses,
    respell,
)
from logicqa.logic.reading import Word

FINITE_TAGS = frozenset({"VBZ", "VBP", "VBD", "MD"})
YOU = (make_word("you", "PRP"),)
IT = (make_word("it", "PRP"),)
WE = (make_word("we", "PRP"),)
BE = make_word("be", "VB")
HAVE = make_word("have", "VB")
_NOT = make_word("not", "RB")
_DO_FORMS = {"VBZ": "does", "VBP": "do", "VBD": "did"}
_FIRST_PERSON = {"your": "my", "yours": "mine", "yourself": "myself"}


@dataclass(frozen=True, slots=True)
class Clause:
    """An affirmative clause. `verb` is finite; `adverbs` stand before it."""

    subject: Phrase
    verb: Word
    rest: Phrase
    adverbs: Phrase = ()

    @property
    def words(self) -> Phrase:
        return (*self.subject, *self.adverbs, self.verb, *self.rest)

    @property
    def has_auxiliary(self) -> bool:
        if self.verb.lemma != "have":
            return self.verb.lemma == "be" or self.verb.tag == "MD"
        following = next((word for word in self.rest if not is_adverb(word)), None)
        return following is not None and is_participle(following.lower) and following.dep != "amod"

    def with_subject(self, subject: Phrase) -> Clause:
        return replace(self, subject=subject, verb=conjugate(self.verb, subject))

    def to_statement(self, is_positive: bool = True) -> str:
        if is_positive:
            return join_phrase(self.words)
        auxiliary, verbs = self._split_auxiliary()
        return join_phrase((*self.subject, auxiliary, _NOT, *self.adverbs, *verbs, *self.rest))

    def to_question(self) -> str:
        auxiliary, verbs = self._split_auxiliary()
        text = join_phrase((auxiliary, *self.subject, *self.adverbs, *verbs, *self.rest))
        return f"{text[0].upper()}{text[1:]}?"

    def to_first_person(self) -> Clause:
        """The clause as the asker would say it: "you rent your home" becomes "I rent my home"."""
        subject, rest = _convert_to_first_person(self.subject, True), _convert_to_first_person(self.rest, False)
        clause = replace(self, subject=subject, rest=rest)
        return clause.with_subject(subject) if get_lower(subject, len(subject) - 1) == "i" else clause

    def _split_auxiliary(self) -> tuple[Word, Phrase]:
        if self.has_auxiliary:
            return self.verb, ()
        return make_word(_DO_FORMS[self.verb.tag], self.verb.tag), (respell(self.verb, self.verb.lemma),)


def _convert_to_first_person(words: Phrase, is_subject: bool) -> Phrase:
    converted: list[Word] = []
    for index, word in enumerate(words):
        if word.lower == "you":
            is_nominative = is_subject or word.dep.startswith("nsubj")
            word = respell(word, "I" if is_nominative else "me")
        elif word.lower in _FIRST_PERSON:
            word = respell(word, _FIRST_PERSON[word.lower])
        elif index and converted[-1].lower == "i" and word.lemma == "be":
            word = conjugate(word, (converted[-1],))
        converted.append(word)
    return tuple(converted)


def conjugate(verb: Word, subject: Phrase) -> Word:
    """The finite form of `verb` that agrees with `subject`. A past form stays past."""
    if verb.tag == "MD":
        return verb
    lemma = verb.lower if verb.tag != "VBD" and is_base_verb(verb.lower) else get_verb_lemma(verb.lower)
    is_past = verb.tag == "VBD" or (verb.lower != lemma and verb.tag == "VBN")
    is_first_person = get_lower(subject, len(subject) - 1) == "i"
    tag = "VBD" if is_past else "VBP" if is_plural(subject) else "VBZ"
    if lemma != "be":
        text = verb.lower if is_past else inflect(lemma, tag)
    elif is_past:
        text = "were" if is_plural(subject) and not is_first_person else "was"
    else:
        text = "am" if is_first_person else inflect(lemma, tag)
    return replace(verb, text=text, lower=text, lemma=lemma, tag=tag)


def make_clause(subject: Phrase, predicate: Phrase) -> tuple[Clause, bool] | None:
    """The clause and whether it is affirmed, or None if `predicate` does not start with a verb after its adverbs."""
    index = skip_adverbs(predicate, 0)
    if index == len(predicate) or not (predicate[index].tag == "MD" or can_be_verb(predicate[index])):
        return None
    adverbs, verb, rest = predicate[:index], predicate[index], predicate[index + 1 :]
    is_inflected = verb.tag in ("VBZ", "MD") or (verb.lemma == "be" and verb.lower != "be")
    if not is_inflected or get_lower(subject, 0) == "you" == get_lower(subject, len(subject) - 1):
        verb = conjugate(verb, subject)
    adverb_count = skip_adverbs(rest, 0)
    if verb.lemma == "do" and adverb_count < len(rest) and is_base_verb(rest[adverb_count].lower):
        main = rest[adverb_count]
        text = inflect(main.lower, verb.tag)
        verb = replace(main, text=text, lower=text, lemma=main.lower, tag=verb.tag)
        adverbs, rest, adverb_count = adverbs + rest[:adverb_count], rest[adverb_count + 1 :], 0
    adverbs, is_negated_before = _remove_negation(adverbs)
    inner_adverbs, is_negated_after = _remove_negation(rest[:adverb_count])
    rest = inner_adverbs + rest[adverb_count:]
    has_negative_object = get_lower(rest, 0) == "no" and get_lower(rest, 2) != "than"
    if has_negative_object:
        rest = (respell(rest[0], "any"), *rest[1:])
    return Clause(subject, verb, rest, adverbs), not (is_negated_before ^ is_negated_after ^ has_negative_object)


def _remove_negation(adverbs: Phrase) -> tuple[Phrase, bool]:
    """The adverbs of the affirmative clause, and whether they negated it. "No longer" becomes "still"."""
    opposites = {"never": "ever", "longer": "still"}
    if [word.lower for word in adverbs[:2]] == ["not", "only"]:
        return adverbs[2:], False
    is_negative = any(word.lower in ("not", "never", "no") for word in adverbs)
    kept = (word for word in adverbs if word.lower not in ("not", "no", "also", "either", "both"))
    return tuple(respell(word, opposites.get(word.lower, word.text)) for word in kept), is_negative


def parse_clause(words: Phrase) -> tuple[Clause, bool] | None:
    """The clause and whether it is affirmed, or None if `words` have no subject with a finite verb."""
    if (index := find_finite_verb(words)) is None:
        return None
    while index > 1 and is_adverb(words[index - 1]):
        index -= 1
    subject = words[:index]
    if subject[0].lower not in AFFIRMATIVE_SUBJECTS:
        return make_clause(subject, words[index:])
    affirmative = (
        respell(word, AFFIRMATIVE_SUBJECTS[word.lower]) if word is subject[0] or word.lower == "nor" else word
        for word in subject
    )
    parsed = make_clause(tuple(affirmative), words[index:])
    return parsed and (parsed[0], not parsed[1])


def can_be_verb(word: Word) -> bool:
    """Whether the word can be the first verb of a clause, whatever its tag."""
    if word.lower in PREPOSITIONS or word.lower in DETERMINERS or is_gerund(word.lower):
        return False
    return word.tag.startswith("VB") or can_be(word.lower, "VERB")


def skip_adverbs(words: Phrase, index: int) -> int:
    while index < len(words) and (
        (is_adverb(words[index]) and get_lower(words, index + 1) != "than")
        or words[index].lower in ("not", "either", "both")
        or (words[index].lower, get_lower(words, index + 1)) == ("no", "longer")
    ):
        index += 1
    return index


def find_finite_verb(words: Phrase) -> int | None:
    """The index of the verb of the subject with which `words` start. Verbs of relative clauses are skipped."""
    if not words or words[0].lower in PREPOSITIONS | COORDINATORS or words[0].tag in FINITE_TAGS - {"VBD"}:
        return None
    if words[0].lower in ("not", "never") and get_lower(words, 1) not in DETERMINERS:
        return None
    if words[0].lower in SUBJECT_PRONOUNS:
        index = skip_adverbs(words, 1)
        if index < len(words) and (words[index].tag == "MD" or can_be_verb(words[index])):
            return index
    open_clause_count, has_relative = 0, False
    for index in iter_top_level(words, 1):
        word, previous = words[index], words[index - 1]
        if word.lower in (":", ";", LIST_MARKER):
            break
        if previous.tag in ("POS", "PRP$"):
            continue
        if word.lower in RELATIVIZERS and word.tag != "DT":
            open_clause_count, has_relative = open_clause_count + 1, True
        elif word.lower in SUBJECT_PRONOUNS and word.dep.startswith("nsubj") and previous.lower not in COORDINATORS:
            open_clause_count, has_relative = open_clause_count + (previous.lower not in RELATIVIZERS), True
        elif (
            word.tag not in FINITE_TAGS
            or not (word.tag == "MD" or can_be(word.lower, "VERB") or not can_be(word.lower, "ADJ"))
            or (word.tag == "VBD" and word.dep in ("acl", "amod"))
        ):
            continue
        elif open_clause_count:
            open_clause_count -= 1
        elif not (has_relative and previous.lower in COORDINATORS):
            return index
    return None


def starts_clause(words: Phrase, index: int = 0) -> bool:
    """Whether a subject and its finite verb start at `index`, before any punctuation that ends a clause."""
    verb = find_finite_verb(words[index:])
    if verb is None or words[index].lower in ("who", "which", "whose") or words[index].tag in ("VB", "VBG", "WRB"):
        return False
    subject = remove_parentheses(words[index : index + verb])
    return not any(word.lower in (",", "if", "unless", "when") for word in subject)


def starts_with_verb(words: Phrase) -> bool:
    """Whether `words` are a predicate without its subject."""
    index = skip_adverbs(words, 0)
    if index == len(words):
        return False
    word, following = words[index], words[index + 1 : index + 2]
    if word.tag == "MD" or word.lemma in ("be", "have", "do"):
        return word.tag != "VBG"
    if starts_clause(words):
        return False
    has_object = any(each.lower in DETERMINERS for each in following)
    if word.tag in ("VBD", "VBN") or (is_participle(word.lower) and not is_base_verb(word.lower)):
        return has_object
    return can_be_verb(word) and (word.tag in ("VB", "VBP", "VBZ") or (has_object and is_base_verb(word.lower)))
