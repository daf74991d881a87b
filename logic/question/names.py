"""The names in a document: its author, its topic, and the people that it states facts about."""

import re
from collections import Counter
from collections.abc import Sequence

from logicqa.logic.proof.evidence import get_term
from logicqa.logic.question.lexicon import get_class
from logicqa.logic.question.phrases import Phrase, Terms, join_phrase
from logicqa.logic.question.provisions import Provision
from logicqa.logic.reading import Force, Reading

_MIN_TOPIC_SHARE = 0.15  # of the sentences
_MIN_TOPIC_COUNT = 4
_MAX_STATEMENTS = 20
_OPENING_CHARACTERS = 100


def _count_names(reading: Reading) -> Counter[str]:
    words = (word for sentence in reading.sentences for word in sentence.words[1:])
    return Counter(get_term(word.lower) for word in words if word.tag == "NNP" or word.text.istitle())


def find_topic_terms(reading: Reading) -> Terms:
    """The capitalised words that are so frequent that a question may omit them: "the Service", "the Event"."""
    minimum = max(_MIN_TOPIC_SHARE * len(reading.sentences), _MIN_TOPIC_COUNT)
    return frozenset(term for term, count in _count_names(reading).items() if count >= minimum)


def find_author_terms(reading: Reading, provisions: Sequence[Provision]) -> Terms:
    """The name for the document's "we": a mixed-case name in its title, or its most frequent named subject."""
    if not any(word.lower in get_class("speaker") for sentence in reading.sentences for word in sentence.words):
        return frozenset()
    subjects = (each.predication.subject for each in provisions if each.party is True)
    counts = Counter(
        get_term(subject[0].lower) for subject in subjects if len(subject) == 1 and subject[0].tag == "NNP"
    )
    opening = re.findall(r"\w+", reading.text[:_OPENING_CHARACTERS])
    brands = [
        get_term(word.lower())
        for word in opening
        if not word.islower() and not word.istitle() and not word.isupper() and not word.isdigit()
    ]
    return frozenset(brands[:1] or [term for term, _ in counts.most_common(1)])


def find_statements_about(name: Phrase, reading: Reading) -> list[str]:
    """The asserted sentences that start with `name`."""
    if name[0].tag != "NNP":
        return []
    asserted = (each.sentence for each in reading.statements if each.force is Force.ASSERTED)
    sentences = map(reading.document.get_content, dict.fromkeys(asserted))
    return [each for each in sentences if each.startswith(f"{join_phrase(name)} ")][:_MAX_STATEMENTS]
