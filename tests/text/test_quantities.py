import pytest

from sayable.text.markup import blank_markup
from sayable.text.quantities import find_quantities


@pytest.mark.parametrize(
    ("title", "found"),
    [
        ("Bags - 13 Gallon - 40 Count", ["13 gallon", "40 count"]),
        ("Conditioner, 25.4oz (Pack of 6)", ["25.4oz", "pack of 6"]),
        ("Juice 1,5 L", ["1,5 L"]),
        ("Juice 52 Fl. Oz.", ["52 fl. oz"]),
        ("Chicken 4-6 lbs", ["4-6 lbs"]),
        ('Liner 54" x 78" PEVA', ['54" x 78"']),
        ("Cola 12 x 330ml", ["12 x 330ml"]),
        ("Nails 1 1/2 in, 50/Pack", ["1 1/2 in", "50/pack"]),
        ("Drive 64GB, 32-Ounce", ["64GB", "32-ounce"]),
        ("Milk 1&nbsp;gal", ["1 gal"]),
        ("7 Grain 2% 3 in 1 V8 SKU-B12G $5 each", []),
        ("5G Phone 2 w/ Lid", []),
        ("Rope 3m", ["3m"]),
        ("Model 1990's Levi's", []),
    ],
)
def test_quantities(title, found):
    assert [quantity.text for quantity in find_quantities(blank_markup(title))] == found


def test_weight_is_the_size_before_length(shortener):
    analysis = shortener.analyze("Northway 12in Cheese Pizza 18.5oz 2 pk")
    assert (analysis.size, analysis.count) == ("18.5oz", "2 pk")
