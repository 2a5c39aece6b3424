import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayable.text.markup import blank_markup
from sayable.text.papers import first_paper_words, second_paper_words
from sayable.text.words import identity, located_words, split_words, trim


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("T-Shirt, B-12 (2%)", "T-Shirt B-12 2%"),
        ("Bags,Lavender Saree/Sari", "Bags Lavender Saree Sari"),
        ("1,5l 1/2 .5oz 25.4oz.", "1,5l 1/2 .5oz 25.4oz"),
        ("M&M's AT&T Mac&Cheese", "M&M's AT&T Mac & Cheese"),
        ("Oxi™Clean ® U.S.A.", "Oxi Clean U.S.A"),
        ("Cr&egrave;me CR&Egrave;ME CR&EGRAVE;ME Cre\u0300me", "Crème CRÈME CRèME Crème"),
        ("Salt &amp;amp; &lt;b&gt;Pepper&lt;/b&gt;<br>Nuts", "Salt & Pepper Nuts"),
        ("🥛 - <b>Milk - 1", "Milk - 1"),
        ("<Organic> Figs <3", "Organic Figs 3"),
        ("Sham\u00adpoo\u200bSet \x1b", "Shampoo Set"),
        ("हिन्दी चाय", "हिन्दी चाय"),
    ],
)
def test_words(title, words):
    assert " ".join(word.text for word in split_words(title)) == words


@given(st.text(alphabet="<>&;#/=amp bx1é", max_size=30))
def test_removing_markup_moves_nothing(text):
    assert len(blank_markup(text)) == len(text)


def test_words_know_their_place():
    title = "<b>Dale&#39;s</b>  (Milk)"
    assert [title[w.start : w.end] for w in located_words(title)] == ["Dale&#39;s", "Milk"]


def test_identity_ignores_how_a_title_is_typed():
    assert identity("Dale’s  CRÈME - 8 oz.") == identity("dale's creme, 8 oz")
    assert identity("creme 8 oz") != identity("creme 9 oz")


def test_trim():
    assert trim(" =<b>Ben &amp;  Jerry's</b>®, ") == "Ben & Jerry's"


def test_the_papers_normalisation():
    chunk = "Crème-2%,A&W"
    assert [word.text for word in first_paper_words(chunk)] == ["crème-2%", ",", "a", "and", "w"]
    assert [word.key for word in second_paper_words(chunk)] == ["crme2%", ",", "a", "and", "w"]
    assert second_paper_words(chunk)[0].text == "crème-2%"
