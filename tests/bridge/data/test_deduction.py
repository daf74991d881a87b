from collections import Counter

import pytest

from logicqa.bridge.data.deduction import SPLITS, Problem, generate_questions


@pytest.fixture(scope="module")
def splits():
    return {name: generate_questions(name).questions for name in SPLITS}


@pytest.mark.parametrize(
    ("rules", "entailed"),
    [([(1, 2), (2, 3)], [0, 1]), ([(2, 1), (-1, 3)], []), ([(1, -2), (-3, 2)], [1])],
    ids=["a chain", "fallacies", "modus tollens"],
)
def test_the_solver_finds_the_options_that_follow(rules, entailed):
    assert Problem(1, rules, [2, 3], 1).get_entailed_options() == entailed


def test_no_passage_of_another_split_is_trained_on(splits):
    trained = {question.context for question in splits["train"]}
    assert not trained & {question.context for name in SPLITS if name != "train" for question in splits[name]}


def test_held_out_questions_use_other_words(splits):
    def things(name):
        return {option.split()[1] for question in splits[name] for option in question.options}

    assert not things("train") & (things("new-words") | things("longer"))


@pytest.mark.parametrize(
    "feature",
    [lambda index, _: index, lambda _, text: text, lambda _, text: " not " in text, lambda _, text: len(text)],
)
def test_an_option_alone_does_not_tell_whether_it_is_the_answer(splits, feature):
    seen, right = Counter(), Counter()
    for question in splits["train"]:
        seen.update(feature(*each) for each in enumerate(question.options))
        right[feature(question.label, question.options[question.label])] += 1

    def guess(question):
        features = [feature(*each) for each in enumerate(question.options)]
        return max(range(4), key=lambda index: right[features[index]] / (1 + seen[features[index]]))

    assert 0.19 < sum(guess(question) == question.label for question in splits["test"]) / len(splits["test"]) < 0.31
