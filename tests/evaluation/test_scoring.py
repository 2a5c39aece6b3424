import json

import pytest

from sayable.evaluation.alignment import tag_words
from sayable.evaluation.metrics import rouge1, score
from sayable.tables.pairs import Pair


def test_rouge_ignores_case_accents_and_punctuation():
    assert rouge1("Mac & Chéese®", "mac and cheese") == (1, 1, 1)
    assert rouge1("t-shirt 2.5% dale’s", "shirt dale's 2.5") == pytest.approx((2 / 3, 1 / 2, 4 / 7))
    assert (rouge1("", "-"), rouge1("a", "")) == ((1, 1, 1), (0, 0, 0))


def test_scores_are_averaged_per_title():
    scores = score(["olive oil", "milk", "tea"], ["oil", "Milk", ""])
    assert (scores.f1, scores.exact_match, scores.empty) == pytest.approx((5 / 9, 1 / 3, 1))


@pytest.mark.parametrize(
    ("pair", "tags"),
    [
        (Pair("Dog Chow Dry Dog Food", "dog food", brand="dog chow", variant="dry"), "BBVPH"),
        (Pair("Beans in Sauce", "beans in sauce", head="beans"), "HPP"),
        (Pair("Navy T-Shirt", "t-shirt", head="shirt"), "OH"),
        (Pair("Milk-Free Oat Milk", "milk"), "OOH"),
        (Pair("Mac & Cheese", "mac and cheese"), "PPH"),
    ],
)
def test_labels_find_their_tightest_match(pair, tags):
    assert "".join(tag.name[0] for tag in tag_words(pair.title.split(), pair)) == tags


@pytest.mark.parametrize("short_title", ["oil olive", "olive oils", "-"])
def test_a_label_that_is_not_extractive_does_not_align(short_title):
    assert tag_words(["Olive", "Oil"], Pair("Olive Oil", short_title)) is None


def test_evaluate_command(command, tmp_path):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text('title\tshort_title\n"Apples\tapples\nOlive Oil 9"\toil\nPears\t\n')
    report = json.loads(command("evaluate", pairs, "--json").out)
    assert (report["titles"], report["exact_match"], report["empty"]) == (2, 0.5, 0)
    assert (report["precision"], report["recall"]) == (0.75, 1)
    assert report["worst_misses"] == [
        {"title": 'Olive Oil 9"', "wanted": "oil", "got": "olive oil"}
    ]
    assert "0.8333" in command("evaluate", pairs).out
