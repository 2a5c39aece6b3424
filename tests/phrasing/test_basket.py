import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayable.text.words import identity


@pytest.mark.parametrize(
    "basket",
    [
        {
            "Great Value Whole Milk, 1 gal": "whole milk",
            "Great Value 2% Milk, 1 gal": "2% milk",
            "Organic Bananas": "bananas",
        },
        {
            "Tropicana Orange Juice, 52 fl oz": "orange juice, 52 fl oz",
            "Tropicana Orange Juice, 89 fl oz": "orange juice, 89 fl oz",
        },
        {"Dove Shampoo, 12 oz": "Dove shampoo", "Pantene Shampoo, 20 oz": "Pantene shampoo"},
        {
            "Hefty Trash Bags, 13 Gallon, 40 Count": "trash bags, 40 count",
            "Hefty Trash Bags, 13gal, 80 Count": "trash bags, 80 count",
        },
        {"Dell Laptop XR-500": "XR-500 laptop", "Dell Laptop XR-700": "XR-700 laptop"},
        {"Dove Shampoo, 12 oz": "shampoo", "DOVE  SHAMPOO 12 OZ": "shampoo", "": ""},
    ],
)
def test_each_item_gets_the_least_that_separates_it(shortener, basket):
    assert shortener.distinguish(basket) == list(basket.values())


words = st.sampled_from(["Dove", "Whole", "Almond", "Milk", "Shampoo", "2%", "12 oz", "6 ct", "X9"])


@given(st.lists(st.lists(words, min_size=1, max_size=5).map(" ".join), max_size=12))
def test_different_titles_get_different_names_in_any_order(shortener, titles):
    names = shortener.distinguish(titles)
    assert names == shortener.distinguish(titles[::-1])[::-1]
    assert len(set(names)) == len(set(titles)) == len(set(zip(titles, names, strict=True)))
    short = dict(zip(titles, shortener.shorten_many(titles), strict=True))
    for title, name in zip(titles, names, strict=True):
        assert set(identity(name).split()) <= set(identity(title).split())
        if list(short.values()).count(short[title]) == 1:
            assert name == short[title]
