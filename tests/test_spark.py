import os
import pickle
import shutil
import sys

import pytest
from pyspark.sql import SparkSession

from sayable import SayableError, Shortener
from sayable.model.folder import BUNDLED
from sayable.spark import with_short_titles

pytestmark = pytest.mark.skipif(
    not shutil.which("java") and not os.environ.get("CI"), reason="Spark needs Java"
)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.warehouse.dir", tmp_path_factory.mktemp("warehouse"))
        .getOrCreate()
    )
    yield session
    session.stop()


def test_answers_match_the_library_and_bad_rows_give_null(spark, shortener, titles):
    cells = [title.encode() for title in titles] + [None, b"x" * 2001, b"Cr\xe8me", b""]
    df = spark.createDataFrame(list(enumerate(cells)), "id long, raw binary").repartition(4)
    df = df.selectExpr("id", "cast(raw as string) as `item.name`")
    rows = with_short_titles(df, "item.name", style="branded").select("id", "short_title").collect()
    right = [*shortener.shorten_many(titles, style="branded"), None, None, None, ""]
    assert [row.short_title for row in sorted(rows)] == right


def test_a_users_model_reaches_executors_that_cannot_see_its_folder(spark, tmp_path):
    folder = shutil.copytree(BUNDLED, tmp_path / "mine")
    assert len(pickle.dumps(Shortener(folder))) > 1_000_000
    df = spark.createDataFrame([("Apples",), ("Figs",)], ["title"])
    filled = with_short_titles(df, model=folder, overrides={"Figs": "fruit"})
    shutil.rmtree(folder)
    assert [row.short_title for row in filled.collect()] == ["apples", "fruit"]


def test_mistakes_are_refused_on_the_driver(spark):
    df = spark.createDataFrame([(1, "a")], ["id", "name"])
    for column, options, cause in [
        ("title", {}, "no column"),
        ("id", {}, "cast it"),
        ("name", {"style": "long"}, "style"),
    ]:
        with pytest.raises(SayableError, match=cause):
            with_short_titles(df, column, **options)
