import pytest

from sayable.phrasing.spelling import learn_spellings, spell
from sayable.phrasing.style import Phrasing
from sayable.text.words import split_words


@pytest.mark.parametrize(
    ("product", "head", "limits", "right"),
    [
        ("shampoo and conditioner", "conditioner", {"max_words": 2}, "conditioner"),
        ("beans in tomato sauce", "beans", {"max_words": 3}, "beans"),
        ("pork sausage patties", "patties", {"max_words": 2}, "sausage patties"),
        ("crème fraîche", "fraîche", {"max_chars": 13}, "crème fraîche"),
        ("navy t-shirt", "t-shirt", {"max_words": 1}, "t-shirt"),
        ("2% milk", "milk", {"max_words": 2, "output": "speech"}, "milk"),
    ],
)
def test_the_head_goes_last(product, head, limits, right):
    assert Phrasing(**limits).say({"product": product, "head": head}) == right


def test_ssml_is_escaped():
    assert Phrasing(output="ssml").say({"product": "milk", "brand": "A<B"}) == "A&lt;B milk"


def test_spelling_is_learned_from_titles_whose_case_says_something():
    titles = ["Voltix HDMI Cable & Case For iPhone T-Shirt"] * 3 + [
        "HDMI CABLE IPHONE",
        "Hdmi cable",
    ] * 9
    usual = {form.lower(): form for form in learn_spellings(map(split_words, titles))}
    written = ["hdmi", "IPHONE", "CABLE", "T-SHIRT", "Mini-Hdmi", "&"]
    assert " ".join(spell(word, usual) for word in written) == (
        "HDMI iPhone cable t-shirt mini-HDMI and"
    )
