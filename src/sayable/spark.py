"""Short titles for a Spark data frame."""

import os
import pickle
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from sayable.errors import SayableError, needs_extra
from sayable.phrasing.style import Phrasing
from sayable.shortener import Shortener
from sayable.text.limits import is_undecoded, title_fault

with needs_extra("spark", "sayable.spark"):
    import pandas as pd
    from pyspark.sql import DataFrame
    from pyspark.sql.pandas.functions import pandas_udf
    from pyspark.sql.types import StringType


def with_short_titles(
    df: DataFrame,
    column: str = "title",
    *,
    result_column: str = "short_title",
    model: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, str] | str | os.PathLike[str] | None = None,
    **options: Any,
) -> DataFrame:
    """Return `df` with short titles: null where the title is null, too long or not UTF-8.

    `options` are those of `Shortener.shorten`. The model and overrides are read on the driver and
    travel with the job, so the executors need no access to their files.
    """
    if column not in df.columns:
        raise SayableError(f"the data frame has no column {column!r}; it has {df.columns}")
    if not isinstance(kind := df.schema[column].dataType, StringType):
        raise SayableError(f"column {column!r} holds {kind.simpleString()}; cast it to string")
    phrasing = asdict(Phrasing(**options))
    packed = pickle.dumps(Shortener(model, threads=1, overrides=overrides))

    def shorten_batches(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        shortener = _unpacked(packed)
        for batch in batches:
            titles = list(map(_title, batch.tolist()))
            answers = iter(shortener.shorten_many((t for t in titles if t is not None), **phrasing))
            yield pd.Series([None if t is None else next(answers) for t in titles], dtype=object)

    # Bytes that are not UTF-8 would fail the whole Arrow batch, so they are read as bytes.
    shorten = pandas_udf(shorten_batches, StringType())  # type: ignore[call-overload]
    return df.withColumn(
        result_column, shorten(df[f"`{column.replace('`', '``')}`"].cast("binary"))
    )


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> Shortener:
    """Load a model once per worker process, not once per task."""
    shortener: Shortener = pickle.loads(packed)
    return shortener


def _title(cell: bytes | None) -> str | None:
    title = None if cell is None else cell.decode(errors="surrogateescape")
    return None if title_fault(title) or is_undecoded(title or "") else title
