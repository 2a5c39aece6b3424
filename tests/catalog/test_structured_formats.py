import datetime
import decimal
import io
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from sayable.tables import workbook


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '{"title": "Apples", "n": 1.50}\r\n\r\n{"title":null}\r\n7',
            '{"title": "Apples", "n": 1.50, "short_title": "apples"}\r\n\r\n'
            '{"title":null, "short_title": null}\r\n7',
        ),
        (
            '{"x":{"short_title":1},"short_title":"","name":"Apples"}\n',
            '{"x":{"short_title":1},"short_title":"apples","name":"Apples"}\n',
        ),
        (
            '\ufeff[\n {\n  "title": "Apples"\n },\n {"title":"Figs"}\n]\n',
            '\ufeff[\n {\n  "title": "Apples",\n  "short_title": "apples"\n },\n'
            ' {"title":"Figs", "short_title": "figs"}\n]\n',
        ),
    ],
)
def test_json_keeps_its_text(fill, before, after):
    assert fill("a.json", before).data.decode() == after


def test_json_details_are_typed(fill):
    record = json.loads(fill("a.jsonl", '{"title": "Apples 3 lb"}', "--details").data)
    assert (record["size"], record["needs_review"], type(record["confidence"])) == (
        "3 lb",
        False,
        float,
    )


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_xml_feed(fill, samples, encoding):
    feed = (samples / "google.xml").read_text().replace("UTF-8", encoding).replace("Coffee", "Café")
    first = (
        "\n      <shop:short_title>Ben &amp; Jerry's vanilla ice cream, 16 oz</shop:short_title>"
    )
    second = "<shop:short_title>Northway vanilla almond milk</shop:short_title>"
    right = feed.replace("</shop:shipping>", f"</shop:shipping>{first}")
    result = fill("feed.xml", feed.encode(encoding))
    assert result.data == right.replace("<shop:short_title/>", second).encode(encoding)
    assert "2 filled, 1 kept, 1 skipped" in result.err


def test_atom_whose_g_prefix_is_not_googles(fill):
    feed = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="other"><entry>{}</entry></feed>'
    old = "<g:title>Figs</g:title><title>Apples</title>"
    new = '<g:short_title xmlns:g="http://base.google.com/ns/1.0">apples</g:short_title>'
    assert fill("feed.xml", feed.format(old)).data.decode() == feed.format(old + new)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jsonl", '{"title": "a"}\n{"title": \n', "line 2: not valid JSON"),
        ("a.json", '[{"title": "a"},\n{"title": "b"}', "line 2: the JSON array is broken"),
        ("a.json", '[{"title": "a"},', "cut short"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.xml", "<rss><item><title>a</title></item>\n<item></rss>", "line 2, column"),
        ("a.xml", "<rss><item><title>a</title></item>", "broken XML"),
        ("a.xml", '<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]><r>&e;</r>', "entities"),
        ("a.xml", "<a>" * 201, "200 deep"),
        ("a.parquet", "PAR1 and no more", "damaged"),
        ("a.xlsx", "PK\3\4 and no more", "no sound workbook"),
    ],
    ids=lambda value: value[:30],
)
def test_broken_structure_is_named(fill, name, data, cause):
    result = fill(name, data)
    assert cause in result.err and result.err.count("\n") == 1


def as_parquet(table):
    pq.write_table(table, file := io.BytesIO(), compression="zstd")
    return file.getvalue()


def test_parquet_keeps_its_types(fill):
    table = pa.table(
        {
            "title": pa.array(["Apples", None]).dictionary_encode(),
            "price": [decimal.Decimal("1.50"), None],
            "seen": pa.array([datetime.datetime(2026, 1, 2), None], pa.timestamp("ns", "UTC")),
            "tags": [[1], []],
        },
        metadata={"shop": "corner"},
    )
    path = fill("a.parquet", as_parquet(table)).path
    filled = pq.read_table(path)
    assert filled.drop_columns("short_title").equals(table)
    assert filled["short_title"].to_pylist() == ["apples", None]
    assert filled.schema.metadata == {b"shop": b"corner"}
    assert pq.read_metadata(path).row_group(0).column(0).compression == "ZSTD"


@pytest.mark.parametrize(
    ("old", "new"),
    [(["mine", None], ["mine", "figs"]), (pa.nulls(2, pa.float64()), ["apples", "figs"])],
)
def test_parquet_with_short_titles_already(fill, old, new):
    table = pa.table({"short_title": old, "title": ["Apples", "Figs"]})
    assert pq.read_table(fill("a.parquet", as_parquet(table)).path)[0].to_pylist() == new


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Stock")
    rows = [["Autumn stock"], [], ["SKU", "Product Name", "Price"], ["007", "Apples", 1.5], []]
    for row in [*rows, ["008", "Figs", "=C4*2", "a note"]]:
        sheet.append(row)
    sheet["B3"].font = Font(bold=True)
    chart = BarChart()
    chart.add_data(Reference(sheet, 3, 4, 3, 6))
    sheet.add_chart(chart, "H1")
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_workbook_changes_only_the_cells_that_it_fills(fill, book, tmp_path):
    (overrides := tmp_path / "fixed.csv").write_text("title,short_title\nFigs,=1+1 <b>\n")
    result = fill("a.xlsx", book, "--overrides", overrides)
    sheet = openpyxl.load_workbook(result.path, read_only=True)["Stock"]
    assert list(sheet.values)[2:] == [
        ("SKU", "Product Name", "Price", None, "short_title"),
        ("007", "Apples", 1.5, None, "apples"),
        (None,) * 5,
        ("008", "Figs", "=C4*2", "a note", "=1+1 <b>"),
    ]
    assert sheet["E3"].font.bold and sheet["E6"].data_type == "s"
    old, new = zipfile.ZipFile(io.BytesIO(book)), zipfile.ZipFile(result.path)
    changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert changed == ["xl/worksheets/sheet2.xml"]


def test_workbook_can_be_filled_again(fill, book):
    again = fill("b.xlsx", fill("a.xlsx", book).data, "--overwrite", "--max-chars", 3, "--details")
    rows = list(openpyxl.load_workbook(again.path)["Stock"].values)
    assert (rows[2][4:6], rows[3][4], rows[3][-1]) == (("short_title", "brand"), "app", False)


def test_workbook_past_its_limit(fill, book, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    assert "the limit is 1,000" in fill("a.xlsx", book).err


def test_fields_that_only_late_rows_have_are_not_lost(fill):
    late = {"title": "Figs 2 lb", "short_title": "mine", "size": "XL"}
    text = '{"title": "Apples"}\n' * 1000 + json.dumps(late)
    last = json.loads(fill("a.jsonl", text, "--details").data.splitlines()[-1])
    assert late.items() < last.items() and last["short_title_size"] == "2 lb"

    items = (
        "<item><title>Apples</title></item>" * 600
        + "<item><title>Figs</title><size>XL</size></item>"
    )
    assert b"<size>XL</size>" in fill("a.xml", f"<rss>{items}</rss>", "--details").data
