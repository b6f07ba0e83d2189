"""Parquet and Arrow IPC files through pyarrow, for the wheel's module arrow.so."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow
import pyarrow.ipc
import pyarrow.parquet

_PARQUET, _IPC_FILE, _IPC_STREAM = range(3)  # ArrowFormat in formats/arrow/module.hpp


def _validated(batches: Iterable[Any], full: bool) -> Iterator[Any]:
    for batch in batches:
        batch.validate(full=full)
        yield batch


def _stream(schema: Any, batches: Iterator[Any]) -> object:
    return pyarrow.RecordBatchReader.from_batches(schema, batches).__arrow_c_stream__()


def read(path: bytes, format: int, column: int, threads: int) -> tuple[object, int]:
    """A stream's capsule, and the number of rows or -1."""
    source = pyarrow.OSFile(path)
    if format == _PARQUET:
        file = pyarrow.parquet.ParquetFile(
            source,
            buffer_size=1 << 18,
            pre_buffer=False,
            coerce_int96_timestamp_unit="us",
            page_checksum_verification=True,
        )
        schema = file.schema_arrow if column < 0 else pyarrow.schema([file.schema_arrow[column]])
        names = None if column < 0 else schema.names
        side_by_side = threads >= max(2, pyarrow.cpu_count())
        batches = file.iter_batches(1 << 15, columns=names, use_threads=side_by_side)
        return _stream(schema, _validated(batches, full=False)), file.metadata.num_rows

    fields = None if column < 0 else [column]
    options = pyarrow.ipc.IpcReadOptions(use_threads=False, included_fields=fields)
    if format == _IPC_FILE:
        file = pyarrow.ipc.open_file(source, options=options)
        batches = map(file.get_batch, range(file.num_record_batches))
    else:
        batches = file = pyarrow.ipc.open_stream(source, options=options)
    # Its buffers are used as they are stored, so each offset in them must be checked.
    return _stream(file.schema, _validated(batches, full=True)), -1


class _Output(io.RawIOBase):
    def __init__(self, write: Callable[[bytes], bool]) -> None:
        self._write = write

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if not self._write(bytes(data)):
            raise OSError("cannot write")
        return len(data)


def write(address: int, format: int, output: Callable[[bytes], bool]) -> None:
    batches = pyarrow.RecordBatchReader._import_from_c(address)
    sink = pyarrow.PythonFile(_Output(output), mode="w")
    if format == _PARQUET:
        writer = pyarrow.parquet.ParquetWriter(
            sink, batches.schema, store_schema=False, write_page_checksum=True
        )
    else:
        new = pyarrow.ipc.new_file if format == _IPC_FILE else pyarrow.ipc.new_stream
        writer = new(sink, batches.schema)
    with writer:
        for batch in batches:
            writer.write_batch(batch)
