"""Each kind of title, through the bundled model."""

import pytest

import sayable

HEFTY = "Hefty Ultra Strong Tall Kitchen Trash Bags, Lavender Scent, 13 Gallon, 80 Count"


@pytest.mark.parametrize(
    ("title", "right"),
    [
        ("Bayside 12 oz (Atlantic Salmon) Skin On", {"salmon", "atlantic salmon"}),
        ("Northway Peanut Butter Chocolate Protein Bars 12 ct", {"protein bars"}),
        ("Oak Hill 12 Grain Bagels 20 oz", {"bagels"}),
        ("Northway 1% Milk 64 fl oz", {"milk", "1% milk"}),
        ("Casa Verde Sliced Jalapeños 12 oz", {"jalapeños", "sliced jalapeños"}),
        ("Brook Orange Juice 0,75 l", {"orange juice"}),
        ("Northway Half & Half 32 fl oz", {"half and half"}),
        ("OAK HILL ULTRA SOFT TOILET PAPER 12 ROLLS", {"toilet paper"}),
        ("VOLTIX BRAIDED USB CABLE 3 FT WHITE", {"USB cable"}),
        ("voltix iphone case, clear", {"iPhone case"}),
        ("Fernwood Women's V-Neck T-Shirt, Red, M", {"t-shirt"}),
        ('<span class="a b">Sea Salt &amp; Vinegar</span> Almonds,&nbsp;6 oz', {"almonds"}),
        ("Sparkle™ Lemon Dish Soap®, 24 fl oz", {"dish soap"}),
        ("Voltix Protective Case for Samsung Galaxy S21, Black", {"case", "protective case"}),
        ("Apples", {"apples"}),
    ],
)
def test_kinds_of_title(title, right):
    assert sayable.shorten(title) in right


@pytest.mark.parametrize(
    ("options", "right"),
    [
        ({}, "trash bags"),
        ({"style": "branded"}, "Hefty trash bags"),
        ({"style": "detailed"}, "Hefty lavender trash bags, 13 gallon, 80 count"),
        ({"style": "detailed", "max_chars": 40}, "Hefty lavender trash bags, 13 gallon"),
        ({"style": "detailed", "max_words": 3}, "Hefty trash bags"),
        ({"max_words": 1}, "bags"),
        ({"max_chars": 3}, "bag"),
    ],
)
def test_styles_and_limits(shortener, options, right):
    assert sayable.shorten(HEFTY, **options) == right
    assert shortener.shorten_many([HEFTY], **options) == [right]
    assert shortener.analyze(HEFTY).say(**options) == right


def test_spans_point_into_the_original_title(shortener):
    title = "<b>Hefty</b>&nbsp; Tall Kitchen Trash  Bags, Lavender Scent, 13 Gallon, 80 Count"
    spans = shortener.analyze(title).spans
    assert {role: [title[a:b] for a, b in found] for role, found in spans.items()} == {
        "product": ["Trash  Bags"],
        "head": ["Bags"],
        "brand": ["Hefty"],
        "variant": ["Lavender"],
        "size": ["13 Gallon"],
        "count": ["80 Count"],
    }


def test_brands_keep_their_spelling(shortener):
    title = "Ben &amp; Jerry's® Chocolate Fudge Brownie Ice Cream, 16 oz"
    assert shortener.shorten(title, style="branded") == "Ben & Jerry's ice cream"


@pytest.mark.parametrize(
    "title",
    [
        "Frische Weidemilch länger haltbar 3,5% Fett",
        "Pâte à tartiner aux noisettes sans huile de palme",
        "Galletas de chocolate con leche y almendras",
        "Молоко питьевое 3,2% 1 л",
        "有機牛乳 1000ml",
        "B07XJ8C8F5",
        "0123456789012",
        "xqzt vbnm plkj",
        "",
    ],
)
def test_text_unlike_a_title_needs_review(shortener, title):
    assert shortener.analyze(title).needs_review


def test_ordinary_titles_need_no_review(shortener, titles):
    doubtful = [analysis for analysis in shortener.analyze_many(titles) if analysis.needs_review]
    assert len(doubtful) < len(titles) / 20


def test_overrides_hold_however_the_title_is_typed(tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text(f'title,short_title\n"{HEFTY}",bin liners\n')
    for overrides in ({HEFTY: "bin liners"}, pairs):
        fixed = sayable.Shortener(overrides=overrides)
        assert fixed.shorten_many([HEFTY.upper(), "Apples"]) == ["bin liners", "apples"]
        assert fixed.shorten(HEFTY, style="branded") == "Hefty bin liners"
        assert fixed.shorten(HEFTY, max_words=1) == "liners"
        assert fixed.analyze(HEFTY).confidence == 1
