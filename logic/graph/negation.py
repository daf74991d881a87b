"""Negation cues, and the words that each one has in its scope.

A scope is the clause or phrase that is denied, subject included, as in the ConanDoyle-neg guidelines.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from logicqa.grammars import load_lexicon
from logicqa.logic.formula import Span
from logicqa.logic.graph.tree import SUBJECTS, Tree
from logicqa.logic.graph.types import Negation
from logicqa.logic.reading import Reading, Word

_OUTSIDE_A_CLAUSE = {"cc", "mark", "intj", "parataxis", "dep", "preconj"}


def find_negations(reading: Reading) -> tuple[Negation, ...]:
    negations = []
    for sentence in reading.sentences:
        tree = None
        for cue in _iter_cues(sentence.words):
            tree = tree or _Scopes(sentence.words)
            scope = tree.find_scope(cue) - {word.index for word in cue}
            negations.append(Negation(((cue[0].start, cue[-1].end),), tuple(_merge_spans(sentence.words, scope))))
    return tuple(negations)


def _iter_cues(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    english, resume = load_lexicon("negation"), 0
    for index, word in enumerate(words):
        if index < resume:
            continue
        following = words[index + 1].lower if index + 1 < len(words) else ""
        for phrase, negates in _load_phrases().get(word.lower, ()):
            if tuple(each.lower for each in words[index : index + len(phrase)]) == phrase:
                resume = index + len(phrase)
                if negates:
                    yield words[index:resume]
                break
        else:
            if word.lower in english["words"]:
                if not _is_question_tag(words, index) and word.text != "No.":
                    yield (word,)
            elif english["governors"].get(word.lemma) == following or _has_negative_affix(word.lower, word.tag):
                yield (word,)


@cache
def _load_phrases() -> dict[str, list[tuple[tuple[str, ...], bool]]]:
    """Each fixed phrase and whether it negates, by its first word."""
    english, phrases = load_lexicon("negation"), defaultdict(list)
    for phrase in english["phrases"] + english["idioms"]:
        phrases[phrase.split()[0]].append((tuple(phrase.split()), phrase in english["phrases"]))
    return dict(phrases)


def _is_question_tag(words: Sequence[Word], index: int) -> bool:
    """The "not" of "..., is it not?" and "..., isn't it?"."""
    ends_question = any(word.text == "?" for word in words[index + 1 : index + 3])
    return ends_question and any(word.text == "," for word in words[max(0, index - 3) : max(0, index - 1)])


@lru_cache(maxsize=20_000)
def _has_negative_affix(word: str, tag: str) -> bool:
    english = load_lexicon("negation")
    formed = english["formed"]
    stems = [word, *(word.removesuffix(ending) for ending in formed["derivations"] if word.endswith(ending))]
    stems += [word[:-1] + "e"] if word.endswith("bly") else []
    if any(stem in formed["false_friends"] for stem in stems):
        return False
    if any(stem in english["affixal"] or stem.endswith(formed["suffix"]) for stem in stems):
        return True
    prefixed = word.startswith(formed["prefix"]) and not word.startswith(tuple(formed["false_prefixes"]))
    return prefixed and (tag in ("JJ", "RB", "VBN") or len(stems) > 1)


def _merge_spans(words: Sequence[Word], indices: set[int]) -> Iterator[Span]:
    """Each unbroken run of the words as one span, without punctuation at its ends."""
    run: list[Word] = []
    for index in range(min(indices, default=0), max(indices, default=0) + 2):
        if index not in indices:
            if run:
                yield run[0].start, run[-1].end
            run = []
        elif any(map(str.isalnum, words[index].text)):
            run.append(words[index])


class _Scopes(Tree):
    def find_scope(self, cue: Sequence[Word]) -> set[int]:
        word, english = cue[-1], load_lexicon("negation")
        if word.lower == "no" and not any(each.text[0].isalnum() for each in self.words[word.index + 1 :][:1]):
            return set()  # "No, thank you" denies something in another sentence
        if word.lower == "without":
            return self.collect_subtrees([word])
        first = self.words[word.head] if word.dep == "conj" else word
        if len(cue) == 1 and word.lower not in english["words"] and first.dep in ("amod", "compound"):
            head = self.words[first.head]
            before = (child for child in self.children[head.index] if child.dep in ("det", "poss"))
            after = (child for child in self.children[head.index] if child.dep in ("prep", "relcl", "acl"))
            return {head.index} | self.collect_subtrees([*before, *after])
        if word.lower == "nor" and (second := self.find_next_conjunct(word)):
            return self._collect_clause(second) if second.tag.startswith("VB") else self._find_governing_phrase(second)
        return self._find_governing_phrase(word)

    def _find_governing_phrase(self, cue: Word) -> set[int]:
        """The clause that the word belongs to, or the phrase if that stands apart from its clause."""
        word = cue
        while not self.heads_clause(word):
            head = self.words[word.head]
            if word.dep == "appos" or (word.dep == "pobj" and head.lower == "with"):
                return self.collect_subtrees([word])
            word = head
        return self._collect_clause(word)

    def _collect_clause(self, verb: Word) -> set[int]:
        children = self.children[verb.index]
        scope = {verb.index} | self.collect_subtrees(child for child in children if self._is_inside(child, verb))
        if verb.dep == "relcl" and not any(child.tag in ("WDT", "WP") for child in children):
            noun = self.words[verb.head]
            scope |= {noun.index} | self.collect_subtrees(c for c in self.children[noun.index] if c.index < noun.index)
        return scope | self.collect_subtrees(self.get_shared_subjects(verb))

    def _is_inside(self, child: Word, verb: Word) -> bool:
        english = load_lexicon("negation")
        if child.dep in _OUTSIDE_A_CLAUSE:
            return False
        if child.dep == "conj":
            return any(each.lower == "or" for each in self.children[verb.index]) and not any(
                each.dep in SUBJECTS for each in self.children[child.index]
            )
        if child.dep == "advmod":
            return child.lower not in english["outside_adverbs"]
        if child.dep not in ("advcl", "ccomp", "npadvmod", "prep"):
            return True
        inside = self.collect_subtrees([child])
        edge = max(inside) + 1 if child.index < verb.index else min(inside) - 1
        set_off = self.words[edge].text in (",", ";", ":", "--")
        if child.dep == "prep":
            return not set_off or child.index < verb.index
        opened = any(
            each.dep == "mark" and each.lower in english["outside_clauses"] for each in self.children[child.index]
        )
        return (
            not set_off
            and (child.dep == "npadvmod" or child.index > verb.index)
            and not (child.dep == "advcl" and opened)
        )
