"""`sayable catalog` on each format, and Spark."""

import csv
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.common import SAYABLE, Bench, Rows, seconds, watched
from sayable import Shortener

_COLUMNS = ("sku", "title", "price", "barcode", "url")


def _rows(titles: list[str]) -> Iterator[tuple[str, ...]]:
    for n, title in enumerate(titles):
        yield f"S{n}", title, f"{n % 9000 / 100:.2f}", f"{n:013}", f"https://shop.example/p/{n}"


def _write(path: Path, titles: list[str]) -> None:
    records = (dict(zip(_COLUMNS, row, strict=True)) for row in _rows(titles))
    if path.suffix == ".parquet":
        pq.write_table(pa.table(list(zip(*_rows(titles), strict=True)), names=_COLUMNS), path)
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in (_COLUMNS, *_rows(titles)):
            sheet.append(row)
        book.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            if path.suffix == ".csv":
                csv.writer(file).writerows([_COLUMNS, *_rows(titles)])
            elif path.suffix == ".jsonl":
                file.writelines(f"{json.dumps(record)}\n" for record in records)
            elif path.suffix == ".json":
                json.dump(list(records), file)
            else:
                file.write('<rss xmlns:g="http://base.google.com/ns/1.0"><channel>\n')
                for record in records:
                    fields = "".join(f"<g:{k}>{escape(v)}</g:{k}>" for k, v in record.items())
                    file.write(f"<item>{fields}</item>\n")
                file.write("</channel></rss>\n")


def _catalog(bench: Bench, suffix: str, count: int) -> Path:
    if not (path := bench.work / f"{count}.{suffix}").exists():
        printable = [title if title.isprintable() else "Apples" for title in bench.titles(count)]
        _write(partial := path.with_stem("partial"), printable)
        partial.rename(path)
    return path


def measure(bench: Bench) -> Rows:
    rows = []
    for suffix in ("csv", "parquet", "jsonl", "xml", "json", "xlsx"):
        large = (20_000, 200_000) if suffix in ("json", "xlsx") else (200_000, 2_000_000)
        one, thousand, smaller, larger = (_run(bench, suffix, n) for n in (1, 1000, *large))
        rows.append(
            {
                "format": suffix,
                "1 row, s": one[0],
                "1,000 rows, s": thousand[0],
                **_figures(bench, large[1], larger[0]),
                "peak MB": larger[1],
                "a tenth of the rows": f"{large[0] / smaller[0]:,.0f} rows/s, {smaller[1]:.0f} MB",
            }
        )
    return rows


def _run(bench: Bench, suffix: str, count: int) -> tuple[float, float]:
    out = bench.work / f"out.{suffix}"
    out.unlink(missing_ok=True)
    return watched([*SAYABLE, "catalog", _catalog(bench, suffix, count), "-o", out])


def measure_spark(bench: Bench) -> Rows:
    from pyspark.sql import SparkSession

    from sayable.spark import with_short_titles

    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    count, out = 2_000_000, bench.work / "spark-out"
    builder = SparkSession.builder.master("local-cluster[2,1,2048]")
    with builder.config("spark.ui.enabled", "false").getOrCreate() as spark:
        df = spark.read.parquet(str(_catalog(bench, "parquet", count))).repartition(4)
        with_short_titles(df.limit(4).repartition(2)).collect()  # executors are up

        def run(rows) -> float:
            return seconds(lambda: with_short_titles(rows).write.parquet(str(out), "overwrite"))

        one, thousand = (
            run(spark.read.parquet(str(_catalog(bench, "parquet", n)))) for n in (1, 1000)
        )
        taken = run(df)
    sample = pq.read_table(out, columns=["title", "short_title"])[:100_000].to_pydict()
    identical = Shortener().shorten_many(sample["title"]) == sample["short_title"]
    small = {"format": "Spark", "1 row, s": one, "1,000 rows, s": thousand}
    return [{**small, **_figures(bench, count, taken), "same answers": str(identical)}]


def _figures(bench: Bench, count: int, taken: float) -> dict:
    times = f"{count / taken / bench.library_rate:.2f}×"
    return {"rows": count, "rows/s": count / taken, "of the library on one core": times}
