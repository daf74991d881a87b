"""The cue tables and word classes of grammars/question.toml."""

from functools import cache

from logicqa.grammars import load_lexicon
from logicqa.logic.english.vocabulary import Phrases

_LEXICON = load_lexicon("question")

CUES = Phrases(_LEXICON["cues"])
MODALS = Phrases(_LEXICON["modals"], by_lemma=True)
OPENERS = Phrases(_LEXICON["openers"])
LIST_REFERENCES = Phrases(_LEXICON["phrases"]["list_references"])
EXAMPLES = Phrases(_LEXICON["phrases"]["examples"])
QUESTION_OPENERS = Phrases(_LEXICON["phrases"]["question_openers"])
UNRESTRICTIVE = Phrases(_LEXICON["phrases"]["unrestrictive"])
DEFINITIONS = Phrases(_LEXICON["phrases"]["definitions"], by_lemma=True)
OPPOSITE_PREPOSITIONS = {frozenset(pair.split()) for pair in _LEXICON["phrases"]["opposite_prepositions"].split(",")}
AFFIRMATIVE_SUBJECTS: dict[str, str] = _LEXICON["affirmative_subjects"]
NUMBERS: dict[str, int] = _LEXICON["numbers"]


@cache
def get_class(name: str) -> frozenset[str]:
    return frozenset(_LEXICON["classes"][name].split())


COORDINATORS = get_class("coordinators")
DETERMINERS = get_class("determiners")
PREPOSITIONS = get_class("prepositions")
RELATIVIZERS = get_class("relativizers")
SUBJECT_PRONOUNS = get_class("subject_pronouns")
