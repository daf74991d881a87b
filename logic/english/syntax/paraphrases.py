"""Rewrites a clause into the plain form that says the same: subject, verb and the rest."""

from dataclasses import replace
from itertools import dropwhile, pairwise

from logicqa.logic.english.morphology import (
    get_verb_lemma,
    is_adjective,
    is_adverb,
    is_base_verb,
    is_capitalised,
    is_gerund,
    is_participle,
    is_plural,
    make_implicit_word,
)
from logicqa.logic.english.syntax.noun_groups import find_core_end
from logicqa.logic.english.syntax.tagging import retag
from logicqa.logic.english.syntax.verb_groups import starts_infinitive
from logicqa.logic.english.syntax.verbs import find_main_verb, has_finite, is_auxiliary, skip_adverbs
from logicqa.logic.english.vocabulary import (
    DETERMINERS,
    NEGATORS,
    PREPOSITIONS,
    WORDS,
    Phrases,
    UnreadableError,
    Words,
    find_word,
    get_lower,
    get_tag,
    get_word_class,
    has_any,
    join_words,
    strip_punctuation,
)
from logicqa.logic.reading import Word

_IMPERSONAL_MODALS = Phrases(WORDS["impersonal_modals"])


def rewrite_impersonal_modal(subject: Words, predicate: Words) -> Words | None:
    """ "It is mandatory for cyclists to stop" as "cyclists must stop"."""
    denied = get_lower(predicate, 1) == "not"
    matched = _IMPERSONAL_MODALS.match(predicate, 1 + denied)
    if not matched or subject[-1].lower != "it" or predicate[0].lemma != "be":
        return None
    clause = predicate[matched[0] + 1 :]
    if (
        get_lower(predicate, matched[0]) == "that"
        and matched[1] == "must"
        and not denied
        and (verb := find_main_verb(clause))
    ):
        return [
            *clause[:verb],
            make_implicit_word("must", "MD", clause[verb]),
            _make_base_form(clause[verb]),
            *clause[verb + 1 :],
        ]
    modal, *negation = matched[1].split()
    if modal == "may" and starts_infinitive(predicate, matched[0]):  # "it is forbidden to swim"
        retag(clause[0], "VB")
        everyone = make_implicit_word("nobody" if denied != bool(negation) else "everyone", "NN", clause[0])
        return [everyone, make_implicit_word("may", "MD", clause[0]), *clause]
    if get_lower(predicate, matched[0]) != "for":
        return None
    ends = range(matched[0] + 2, len(predicate))
    if not (to := next((at for at in ends if predicate[at].lower == "to" and get_tag(predicate, at + 1) == "VB"), 0)):
        return None
    verbs = [make_implicit_word("need" if denied and modal == "must" else modal, "MD", predicate[to])]
    verbs += [make_implicit_word("not", "RB", predicate[to])] * (denied != bool(negation))
    return [*predicate[matched[0] + 1 : to], *verbs, *predicate[to + 1 :]]


def rewrite_introduction(subject: Words, predicate: Words) -> Words | None:
    """ "There is a man named Tom who sings" as "A man named Tom sings"."""
    named = find_word(predicate, get_word_class("naming"), 3) if join_words(subject) == "there" else None
    who = find_word(predicate[:-1], ("who",), named + 2) if named and get_lower(predicate, 1) in ("a", "an") else None
    return [*strip_punctuation(predicate[1:who]), *predicate[who + 1 :]] if who else None


def rewrite_name_predicate(subject: Words, predicate: Words) -> Words | None:
    """Rewrite "the treasurer is Ann" as "Ann is the treasurer"."""
    name = predicate[1 + (get_lower(predicate, 1) == "the") :]
    if predicate[0].lemma != "be" or len(subject) < 2 or subject[0].lower not in ("the", "one") or not name:
        return None
    is_name = all(word.tag == "NNP" and is_capitalised(word) for word in name) and not is_adjective(name[-1])
    if not is_name or is_capitalised(subject[find_core_end(tuple(subject), 1) - 1]):
        return None
    counts = subject[0].lower == "one" and subject[1].lower != "of"
    return [
        *predicate[1:],
        predicate[0],
        replace(subject[0], lower="a", text="a") if counts else subject[0],
        *subject[1:],
    ]


def rewrite_nominalisation(subject: Words, predicate: Words) -> Words | None:
    """Rewrite "reselling tickets is not allowed" as "nobody may resell tickets".

    "Approval of the plan is required" becomes "the plan must be approved".
    """
    is_negated = get_lower(predicate, 1) == "not"
    status = _IMPERSONAL_MODALS.match(predicate, 1 + is_negated) if predicate[0].lower == "is" else None
    if not status or status[1].startswith("can"):
        return None
    rest, near = predicate[status[0] :], predicate[0]
    if rest and (rest[0].lower not in PREPOSITIONS or rest[0].lower in ("for", "to", "by", "before")):
        return None
    modal, *negation = status[1].split()
    is_negated ^= bool(negation)
    noun = subject[subject[0].lower == "the" :]
    if (participle := WORDS["nominalisations"].get(get_lower(noun, 0))) and get_lower(noun, 1) == "of" and noun[2:]:
        agent = find_word(noun, ("by",), 3) or len(noun)
        verbs = [make_implicit_word("need" if is_negated and modal == "must" else modal, "MD", near)]
        verbs += [make_implicit_word("not", "RB", near)] * is_negated + [make_implicit_word("be", "VB", near)]
        return [
            *noun[2:agent],
            *verbs,
            replace(noun[0], text=participle, lower=participle, lemma=get_verb_lemma(participle), tag="VBN"),
            *noun[agent:],
            *rest,
        ]
    if (
        modal != "may"
        or not is_gerund(subject[0].lower)
        or (len(subject) > 1 and subject[0].tag != "VBG" and not is_plural(subject[-1]))
    ):
        return None
    verb = replace(subject[0], lemma=get_verb_lemma(subject[0].lower))
    everyone = make_implicit_word("nobody" if is_negated else "everyone", "NN", verb)
    return [everyone, make_implicit_word("may", "MD", verb), _make_base_form(verb), *subject[1:], *rest]


def rewrite_directive(subject: Words, predicate: Words) -> Words | None:
    """Rewrite "the licence allows you to copy it" as "you may copy it", and "you agree to pay" as "you must pay"."""
    start = int(predicate[0].lower == "hereby")
    if start == len(predicate) or predicate[start].tag not in ("VBZ", "VBP"):
        return None
    verb, rest = predicate[start], predicate[start + 1 :]
    marker = next((index for index in range(len(rest) - 1) if _starts_directed_action(rest, index)), None)
    if (
        marker is None
        or has_finite(rest[:marker])
        or has_any(subject + rest[:marker], NEGATORS - {"not"} | {"nothing"})
    ):
        return None
    is_negated = get_lower(rest, marker - 1) == "not"
    addressee = rest[: marker - is_negated]
    is_norm = subject[-1].lemma in get_word_class("norms") or join_words(subject) == "we"
    modal = (
        WORDS["directives"].get(verb.lemma)
        if is_norm and not has_any(subject, get_word_class("not_in_force"))
        else None
    )
    if verb.lemma in ("grant", "give") and addressee and addressee[-1].lemma in get_word_class("permissions"):
        length = 1 if addressee[0].tag == "PRP" else find_word(addressee, DETERMINERS, 1) or len(addressee) - 1
        is_general = subject[0].lower in ("each", "every", "any", "all")
        modal, addressee = None if is_general else "may", addressee[:length]
    elif verb.lemma in ("agree", "undertake") and not addressee and join_words(subject) in ("you", "we"):
        modal, addressee = "must", subject
    if not modal or not addressee:
        return None
    modal, *negation = modal.split()
    if is_negated and (negation or modal != "must"):
        return None
    action = [
        _make_base_form(replace(word, lemma=get_verb_lemma(word.lower))) if index == 0 else word
        for index, word in enumerate(rest[marker + 1 :])
    ]
    return [
        *addressee,
        make_implicit_word(modal, "MD", verb),
        *[make_implicit_word("not", "RB", verb)] * (is_negated or bool(negation)),
        *action,
    ]


def _starts_directed_action(words: Words, index: int) -> bool:
    return starts_infinitive(words, index) or (words[index].lower == "from" and is_gerund(words[index + 1].lower))


def extract_parenthetical(predicate: Words) -> tuple[Words, Words]:
    """Split "could, in theory, work" into "could work" and its adverbial."""
    start = find_word(predicate[:5], (",",))
    end = find_word(predicate[:-1], (",",), start + 2) if start else None
    if not start or not end or not (is_auxiliary(predicate[start - 1]) or predicate[start - 1].lower == "not"):
        return predicate, []
    adverbial = predicate[start + 1 : end]
    if has_finite(adverbial) or not (adverbial[0].lower in PREPOSITIONS or is_adverb(adverbial[0])):
        return predicate, []
    return predicate[:start] + predicate[end + 1 :], adverbial


def rewrite_conditional_be(predicate: Words) -> Words:
    """Rewrite the "were to rain" or "is to win" of a condition as a future."""
    if predicate[0].lemma != "be" or not starts_infinitive(predicate, 1):
        return predicate
    return [replace(predicate[0], text="will", lower="will", lemma="will", tag="MD"), *predicate[2:]]


def _fill_prepositional_gap(predicate: Words, conjunct: Words) -> Words | None:
    """The "Bill by train" of "went to Paris by car, and Bill by train" as "Bill went to Paris by train"."""
    start, first = find_word(conjunct, PREPOSITIONS), find_word(predicate, PREPOSITIONS)
    if (
        not start
        or not first
        or has_finite(conjunct)
        or has_any(predicate, (",",))
        or predicate[first - 1].tag[:2] != "VB"
    ):
        return None
    if not (is_capitalised(conjunct[start - 1]) or conjunct[0].lower == "the") or not has_any(
        predicate, (conjunct[start].lower,)
    ):
        return None
    kept, is_replaced = [], False
    for word in predicate:
        is_replaced = has_any(conjunct, (word.lower,)) if word.lower in PREPOSITIONS else is_replaced
        kept += [word] * (not is_replaced)
    return conjunct[:start] + _copy_as_implicit(kept, conjunct[start - 1]) + conjunct[start:]


def expand_gapping(subject: Words, predicate: Words) -> list[Words] | None:
    """ "Hal plays the cello and Mina the flute" as two clauses."""
    at = find_word(predicate, ("and",))
    second = [word for word in predicate[at + 1 :] if word.lower != ","] if at else []
    if (
        at
        and predicate[at - 1].lower == ","
        and (clause := _fill_prepositional_gap(strip_punctuation(predicate[:at]), second))
    ):
        return [subject + strip_punctuation(predicate[:at]), clause]
    if len(second) < 3 or not is_capitalised(subject[-1]) or has_finite(second) or second[0].tag != "NNP":
        return None
    name = next((index for index, word in enumerate(second) if not is_capitalised(word)), 0)
    start = find_word(predicate[:at], DETERMINERS)
    if not name or not start or second[name].lower not in DETERMINERS or not predicate[start - 1].tag.startswith("VB"):
        return None
    verbs = [replace(word, start=second[name].start, end=second[name].start) for word in predicate[:start]]
    return [subject + strip_punctuation(predicate[:at]), second[:name] + verbs + second[name:]]


def rewrite_command(words: Words) -> Words:
    """Rewrite "sign the form" as "you must sign the form". Any other clause is returned unchanged."""
    verb = skip_adverbs(words, 0)
    if (
        verb == len(words)
        or words[verb].tag not in ("VB", "VBP")
        or not is_base_verb(words[verb].lower)
        or find_main_verb(words)
    ):
        return words
    helped = words[verb].lower == "do" and len(words) > verb + 2 and words[verb + 1].lower == "not"
    retag(words[verb], "VB")
    return [make_implicit_word("you", "PRP", words[0]), make_implicit_word("must", "MD", words[0]), *words[helped:]]


def fill_ellipsis(words: Words, earlier: Words) -> Words:
    """The predicate with what "did not" or "does so" leaves out, taken from an earlier one."""
    bare = words[:-2] if join_words(words[-2:]) == "as well" else words
    verbs = [
        word
        for word in bare
        if word.lower not in get_word_class("elliptical") and word.lower not in get_word_class("idle")
    ]
    if not verbs or not all(map(is_auxiliary, verbs)) or not earlier:
        return words
    kept, auxiliary = [word for word in bare if word.lower not in ("so", "too", "either")], verbs[-1]
    head, *rest = earlier[_find_main_verb(earlier) :]
    if auxiliary.lemma == head.lemma != "do":
        return kept + _copy_as_implicit(list(dropwhile(lambda word: word.lower in NEGATORS - {"no"}, rest)), auxiliary)
    if auxiliary.lemma == "be" or (head.lemma == "be" and auxiliary.tag != "MD"):
        raise UnreadableError("an elided verb has no antecedent")
    if head.lemma == "have" and rest and is_participle(rest[0].lower):
        head, *rest = rest
    form = _make_base_form(head) if auxiliary.lemma != "have" else head
    return kept + _copy_as_implicit([form, *rest], auxiliary)


def _find_main_verb(predicate: Words) -> int:
    for index, (word, after) in enumerate(pairwise(predicate)):
        if not (is_adverb(word) or word.tag == "MD" or (word.lemma == "do" and after.tag[:2] in ("RB", "VB"))):
            return index
    return len(predicate) - 1


def _make_base_form(verb: Word) -> Word:
    return replace(verb, text=verb.lemma, lower=verb.lemma, tag="VB")


def _copy_as_implicit(words: Words, near: Word) -> Words:
    return [replace(word, start=near.end, end=near.end) for word in words]
