"""Parquet, with its types and compression kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from sayable.errors import SayableError
from sayable.tables.columns import PREFIX, read_layout
from sayable.tables.source import Source
from sayable.tables.table import ROWS_PER_BATCH, Batch, Filled, ReadOptions, Table

_BYTES_PER_ROW_GROUP = 8 << 20
_TYPES = {"confidence": pa.float64(), "needs_review": pa.bool_()}


class ParquetTable(Table):
    format = "parquet"
    description = "Parquet"
    place_name = "row"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own pool holds on to freed memory
        self._rows_read = 0
        with self._reading():
            self._file = pq.ParquetFile(source.stream, buffer_size=1 << 20, pre_buffer=False)
        self.layout = read_layout(self._file.schema_arrow.names, options.column)

    def batches(self, columns: Sequence[str | None]) -> Iterator[Batch]:
        with self._reading():
            for rows in self._file.iter_batches(ROWS_PER_BATCH, use_threads=False):
                cells = [
                    rows[name].to_pylist() if name in self.layout.header else [None] * len(rows)
                    for name in columns
                ]
                first = self._rows_read + 1
                self._rows_read += len(rows)
                yield Batch(range(first, first + len(rows)), cells, rows)

    def write(self, out: BinaryIO, columns: Sequence[str], filled: Filled) -> None:
        schema = self._schema_with(columns)
        with pq.ParquetWriter(out, schema, **self._storage()) as writer:
            group, size = [], 0
            for batch, values in filled:
                arrays = dict(zip(batch.rows.schema.names, batch.rows.columns, strict=True))
                for name, new in zip(columns, values, strict=True):
                    old = arrays[name].to_pylist() if name in arrays else [None] * len(new)
                    cells = [was if now is None else now for was, now in zip(old, new, strict=True)]
                    arrays[name] = pa.array(cells, schema.field(name).type)
                group.append(pa.record_batch(list(arrays.values()), schema=schema))
                size += group[-1].nbytes
                if size > _BYTES_PER_ROW_GROUP:
                    writer.write_table(pa.Table.from_batches(group))
                    group, size = [], 0
            writer.write_table(pa.Table.from_batches(group, schema))

    def _schema_with(self, columns: Sequence[str]) -> pa.Schema:
        schema = self._file.schema_arrow
        for name in columns:
            field = pa.field(name, _TYPES.get(name.removeprefix(PREFIX), pa.string()))
            if name not in schema.names:
                schema = schema.append(field)
            elif not _holds(schema.field(name).type, field.type):
                if not self._is_empty(name):
                    raise SayableError(f"column {name!r} holds no {field.type}s; rename or drop it")
                schema = schema.set(schema.get_field_index(name), field)
        return schema

    def _is_empty(self, name: str) -> bool:
        """Data frames give a column of nothing but nulls any type."""
        return all(
            rows[name].null_count == len(rows) for rows in self._file.iter_batches(columns=[name])
        )

    def _storage(self) -> dict[str, object]:
        metadata = self._file.metadata
        codec = metadata.row_group(0).column(0).compression if metadata.num_row_groups else "snappy"
        return {
            "compression": "none" if codec == "UNCOMPRESSED" else codec,
            "use_deprecated_int96_timestamps": any(
                c.physical_type == "INT96" for c in metadata.schema
            ),
        }

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError) as error:
            raise SayableError(
                f"the Parquet data is damaged after row {self._rows_read:,} "
                f"({' '.join(str(error).split())}); export it again"
            ) from None


def _holds(column: pa.DataType, wanted: pa.DataType) -> bool:
    values = column.value_type if pa.types.is_dictionary(column) else column
    alike = (pa.string(), pa.large_string(), pa.string_view())
    return bool(values in alike if wanted == pa.string() else values == wanted)
