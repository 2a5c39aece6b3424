import csv
import gzip
import io

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

SHOPIFY = "Short title (product.metafields.custom.short_title)"
MILK = "vanilla almond milk, 64 fl oz"
PLATFORMS = {
    "shopify.csv": ("Shopify", [SHOPIFY, f"Northway {MILK}", "", "Dove shampoo"]),
    "woocommerce.csv": ("WooCommerce", ["Meta: short_title", f"Silk {MILK}", "Dove shampoo"]),
    "google.tsv": ("Google", ["short_title", f"Northway {MILK}", "Dove shampoo"]),
    "magento.csv": ("Magento", ["short_title", "almond milk", "", "shampoo"]),
}


def parsed(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def written(rows, separator=",", end="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("name", PLATFORMS)
@pytest.mark.parametrize(
    ("separator", "end", "encoding", "above"),
    [
        (",", "\n", "utf-8", ""),
        (";", "\r\n", "cp1252", "Café export\r\n\r\n"),
        ("\t", "\r\n", "utf-16-le", "\ufeff"),
        ("|", "\r\n", "utf-16-be", "\ufeffName|Corner Shop\r\n"),
        ("~", "\n", "utf-8", "\ufeffsep=~\n"),
    ],
)
def test_platforms_as_people_save_them(fill, samples, name, separator, end, encoding, above):
    platform, column = PLATFORMS[name]
    rows = parsed((samples / name).read_text("utf-8-sig"), "\t" if "tsv" in name else ",")
    if above:
        rows[0] = [f" {cell.upper()} " for cell in rows[0]]
    result = fill(name, (above + written(rows, separator, end) + end).encode(encoding))
    filled = [[*row, cell] for row, cell in zip(rows, column, strict=True)]
    assert result.data.decode(encoding) == above + written(filled, separator, end) + end
    assert result.err.startswith(platform)
    assert ("--style detailed --max-chars 65" in result.err) == (platform != "Magento")


@pytest.mark.parametrize(
    ("encoding", "end"), [("cp1252", "\r\n"), ("utf-8-sig", "\n"), ("utf-16", "\r")]
)
def test_amazon_keeps_its_three_headers_and_bare_quotes(fill, samples, encoding, end):
    lines = (samples / "amazon.txt").read_text("cp1252").split("\n")
    added = ["", "", "\tshort_title", "\tjalapeños", "\tpan", ""]
    result = fill("amazon.txt", end.join(lines).encode(encoding), "--max-words", 1)
    assert result.data == end.join(map(str.__add__, lines, added, strict=True)).encode(encoding)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"a","Title"\r"007","Apples"', '"a","Title",short_title\r"007","Apples",apples'),
        ("title,a,b\nApples\n,,\n", "title,a,b,short_title\nApples,,,apples\n,,,\n"),
        ("title,a\nApples,1,,\n", "title,a,short_title\nApples,1,apples,,\n"),
        ('a,title\n9" pot,Apples\n', 'a,title,short_title\n9" pot,Apples,apples\n'),
        ('a, title\n1, "Apples, Red"\n', 'a, title,short_title\n1, "Apples, Red",apples\n'),
        ("title\nApples, 3 lb\n", 'title,short_title\n"Apples, 3 lb",apples\n'),
        (
            "Short Title,title\nmine,Pears\n,Apples\n",
            "Short Title,title\nmine,Pears\napples,Apples\n",
        ),
        ('title,a\nApples,"1,"\n', 'title,a,short_title\nApples,"1,",apples\n'),
        ("Products\ntitle\nApples", "Products\ntitle,short_title\nApples,apples"),
        ("title\n", "title,short_title\n"),
    ],
)
def test_all_else_stays(fill, before, after):
    assert fill("a.csv", before).data.decode() == after


# Lines that each have a row's worth of tabs are read as rows, even between quotes.
cells = st.text(alphabet='a ,;"\n\r', max_size=6) | st.text(alphabet='a\t"', max_size=6)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(st.tuples(cells, cells), max_size=4), st.sampled_from(",;\t"))
def test_whatever_a_csv_library_writes_comes_back(fill, others, separator):
    assume(not any("\t" in x + y and set(x + y) & set("\r\n") for x, y in others))
    rows = [["x", "title", "y"], *([x, "Apples", y] for x, y in others)]
    result = fill("a.csv", written(rows, separator))
    right = [[*row, "apples" if index else "short_title"] for index, row in enumerate(rows)]
    assert parsed(result.data.decode(), separator) == right


def test_one_title_a_line(fill):
    assert (
        fill("a.txt", "Apples, 3 lb\n\nPears, Red").data
        == b"Apples, 3 lb\tapples\n\nPears, Red\tpears"
    )


def test_gzip(fill):
    result = fill("a.csv.gz", gzip.compress(b"title\nApples\n"))
    assert gzip.decompress(result.data) == b"title,short_title\nApples,apples\n"


def test_the_first_accent_may_come_late(fill):
    text = "title,notes\n" + f"Apples,{'x' * 1000}\n" * 400 + "Jalapeños,\n"
    assert fill("a.csv", text.encode("cp1252")).data.endswith(b",,jalape\xf1os\n")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("title,name\nApples,b\n", "'title', 'name'; choose one with --column"),
        ("sku,label\n1,Apples\n", "no title column among 'sku', 'label'"),
        ("sku,label,kind\nA1,Apples,item\n", "no title column"),
        ('title,a\nApples,1\n"Pears,2\nFigs,3\n', "line 3: a quote opens"),
        ('title,a\n"Pears,2\n"Figs",3\n', "line 2: a quote opens"),
        ("title,a\nApples, Red,1\n", "line 2 has 3 cells"),
        ("title\n" + "x" * 16_000_001, "line 2 is longer"),
        (gzip.compress(b"title\n" + b"Apples\n" * 999)[:-12], "cut short"),
        (b"\xd0\xcf\x11\xe0", "Excel"),
        (b"", "no header"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_cannot_be_read_is_named(fill, data, cause):
    result = fill("a.csv", data)
    assert cause in result.err and "a.csv" in result.err and result.err.count("\n") == 1
