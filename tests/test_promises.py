import multiprocessing
import os
import pickle
import random
import re
import subprocess
import sys
import tracemalloc
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from sayable import SayableError, Shortener
from sayable.evaluation.metrics import terms
from sayable.model import reader
from sayable.text.words import fold, has_letter_or_digit, visible

WORDS = """Dale's Organic Almond Milk and with of for & - | , 2% 12 oz 4-6 lbs T-Shirt HDMI Cable
    Crème Fraîche Straße (Pack 6) Mac&Cheese w/Lid 54" x Bags, Shampoo/Conditioner ½ 牛乳 우유
    iPhone Oxi™ Brightly® U.S.A. M&M's 1,5 l""".split()
MARKUP = ["<b>", "</b>", "<br/>", '<a href="x y">', "&amp;", "&nbsp;", "&eacute;", "&#8482;"]

plain_titles = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)
titles_with_markup = st.lists(st.sampled_from(WORDS + MARKUP), max_size=14).map(" ".join)
any_text = st.one_of(titles_with_markup, st.text(st.characters(), max_size=40))
options = st.fixed_dictionaries(
    {
        "style": st.sampled_from(["short", "branded", "detailed"]),
        "output": st.sampled_from(["text", "speech", "ssml"]),
        "max_words": st.none() | st.integers(1, 8),
        "max_chars": st.none() | st.integers(1, 60),
    }
)


@given(st.one_of(plain_titles, st.text(st.characters(exclude_characters="<&"), max_size=40)))
def test_there_is_an_answer_exactly_when_there_is_a_letter_or_digit(shortener, title):
    assert bool(shortener.shorten(title)) == has_letter_or_digit(title)


@given(plain_titles)
def test_the_answer_is_a_few_of_the_titles_words_in_order(shortener, title):
    assume(set(terms(title)) - {"and", "with", "of", "for"})
    answer = shortener.shorten(title)
    words, offered = answer.split(" "), iter(terms(title))
    assert 1 <= len(words) <= 4
    assert all(term in offered for term in terms(answer))
    assert not {words[0], words[-1]} & {"and", "with", "of", "for", "&"}
    assert "&" not in words and "shirt" not in words


@given(titles_with_markup, options)
def test_markup_never_comes_out(shortener, title, options):
    answer = shortener.shorten(title, **options | {"output": "text"})
    assert not re.search(r"[<>™®\xad]|&\w+;|href|nbsp", answer)


@given(any_text, options)
def test_limits_are_hard_and_leave_an_answer(shortener, title, options):
    answer = shortener.shorten(title, **options)
    assert len(answer) <= (options["max_chars"] or len(answer))
    assert len(answer.split()) <= (options["max_words"] or len(answer))
    assert bool(answer) == bool(shortener.shorten(title))
    assert answer == shortener.analyze(title).say(**options)
    if options["output"] == "ssml":
        assert len(ElementTree.fromstring(f"<speak>{answer}</speak>")) == 0


@given(any_text)
def test_spans_hold_the_product_and_do_not_overlap(shortener, title):
    analysis = shortener.analyze(title)
    spans = sorted(s for role, found in analysis.spans.items() if role != "head" for s in found)
    assert all(a[1] <= b[0] for a, b in pairwise(spans))
    if "&" not in title and "<" not in title:
        spanned = fold(visible("".join(title[a:b] for a, b in analysis.spans["product"])))
        assert all(fold(word) in spanned for word in analysis.product.split())


@given(titles_with_markup)
def test_case_spacing_and_unicode_form_change_nothing(shortener, title):
    retyped = [
        title.upper(),
        title.lower(),
        title.replace(" ", "  "),
        title.replace(" ", "\N{NO-BREAK SPACE}"),
        unicodedata.normalize("NFD", title),
    ]
    assert {fold(answer) for answer in shortener.shorten_many(retyped)} == {
        fold(shortener.shorten(title))
    }


def test_batch_order_and_threads_change_nothing():
    rng = random.Random(0)
    titles = [" ".join(rng.choices(WORDS, k=rng.randint(0, 20))) for _ in range(5000)]
    shortener = Shortener(threads=1)
    alone = list(map(shortener.analyze, titles))
    assert list(shortener.analyze_many(titles)) == alone
    assert list(Shortener(threads=3).analyze_many(reversed(titles)))[::-1] == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shortener.shorten, titles)) == [each.product for each in alone]


def test_pickles_with_its_overrides(titles):
    original = Shortener(overrides={"Apples": "fruit"})
    copy = pickle.loads(pickle.dumps(original))
    assert copy.shorten_many(["apples", *titles]) == ["fruit", *original.shorten_many(titles)]
    assert pickle.loads(pickle.dumps(copy.analyze(titles[0]))) == original.analyze(titles[0])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_works_after_fork(titles):
    shortener, forking = Shortener(threads=2), multiprocessing.get_context("fork")
    before, answers = shortener.shorten_many(titles * 8), forking.Queue()
    forking.Process(target=lambda: answers.put(shortener.shorten_many(titles * 8))).start()
    assert answers.get(timeout=60) == before


def test_use_touches_no_network_file_or_heavy_library(tmp_path):
    program = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit(event))
import sayable
sayable.shorten("Apples")
print(*sorted({"torch", "pyarrow", "fastapi", "pandas", "chardet"} & set(sys.modules)))
"""
    run = subprocess.run(
        [sys.executable, "-B", "-c", program],
        env={"HOME": str(tmp_path), "TMPDIR": str(tmp_path)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stdout, run.stderr) == (0, "\n", "")
    assert list(tmp_path.iterdir()) == []


def test_memory_is_flat_over_endless_new_words(monkeypatch):
    monkeypatch.setattr(reader, "_CACHED_CHUNKS", 500)
    shortener, new = Shortener(threads=1), (f"{n}a {n}b {n}c Milk" for n in count())
    tracemalloc.start()
    held = []
    for _ in range(2):
        shortener.shorten_many(islice(new, 3000))
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] - held[0] < 500_000  # keeping each word would take 3 MB


def test_analyze_many_is_lazy(shortener):
    assert next(shortener.analyze_many(f"Apples {n} lb" for n in count())).product == "apples"


def test_all_of_the_longest_title_is_read(shortener):
    assert shortener.shorten(" Almond Milk".rjust(2000, "-")) == "almond milk"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [(None, "NoneType"), (b"milk", "bytes"), (7, "int"), ("x" * 2001, "2,001 characters")],
)
def test_bad_titles_are_refused_with_their_place(shortener, bad, cause):
    with pytest.raises(SayableError, match=cause):
        shortener.shorten(bad)
    for many in (shortener.shorten_many, shortener.analyze_many, shortener.distinguish):
        with pytest.raises(SayableError, match=f"index 1 .*{cause}"):
            list(many(["milk", bad]))


@pytest.mark.parametrize(
    "bad",
    [{"style": "long"}, {"output": 3}, {"max_words": 0}, {"max_chars": "9"}, {"max_words": True}],
)
def test_bad_options_are_refused_by_name(shortener, bad):
    with pytest.raises(SayableError, match=next(iter(bad))):
        shortener.shorten("milk", **bad)


def test_one_string_is_not_a_batch(shortener):
    with pytest.raises(SayableError, match="iterable of strings"):
        shortener.shorten_many("milk")
