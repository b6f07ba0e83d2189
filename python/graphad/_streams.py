"""Scoring rows as they arrive."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from graphad import _core
from graphad._calls import Call, InputError
from graphad._columns import is_a
from graphad._frames import ArrowTable, is_frame
from graphad._runs import Model

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from graphad._keywords import Stream

_WANTS_ROWS, _ENDED, _STOP = object(), object(), object()


class _Worker:
    """Runs the library's loop on a thread, which waits whenever it is the caller's turn.

    So the caller's iterator runs on the caller's thread, and no checkpoint covers results that the
    caller has not yet taken.
    """

    def __init__(self, loop: Callable[[_Worker], object]) -> None:
        self._questions: SimpleQueue[Any] = SimpleQueue()
        self._answers: SimpleQueue[Any] = SimpleQueue()
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=[loop], daemon=True)

    def _run(self, loop: Callable[[_Worker], object]) -> None:
        try:
            loop(self)
        except Exception as error:
            self._failure = error
        self._questions.put(_ENDED)

    def ask(self, question: Any) -> Any:
        self._questions.put(question)
        if (answer := self._answers.get()) is _STOP:
            self._answers.put(_STOP)
            raise InterruptedError("the caller has stopped")
        return answer

    def results(self, batches: Iterator[Any]) -> Generator[Any, None, None]:
        self._thread.start()
        try:
            while (question := self._questions.get()) is not _ENDED:
                if question is _WANTS_ROWS:
                    self._answers.put(next(batches, None))
                else:
                    yield question
                    self._answers.put(None)
        finally:
            self._answers.put(_STOP)
            self._thread.join()
        if self._failure is not None:
            raise self._failure


def _batches(frames: Iterable[Any]) -> Iterator[Any]:
    """With the columns and types of the first frame that has rows."""
    import pyarrow

    schema = None
    for number, frame in enumerate(frames, 1):
        if is_a(frame, "pandas", "DataFrame"):
            frame = pyarrow.Table.from_pandas(frame, preserve_index=any(frame.index.names))
        elif not is_frame(frame):
            frame = pyarrow.table(frame)
        for batch in pyarrow.RecordBatchReader.from_stream(frame):
            if batch.num_rows == 0:
                continue
            # A column that is blank so far may hold anything later, and anything can be text.
            schema = schema or pyarrow.schema(
                each.with_type(pyarrow.string()) if each.type == pyarrow.null() else each
                for each in batch.schema
            )
            try:
                batch = batch.select(schema.names).cast(schema)
            except (KeyError, ValueError, NotImplementedError) as error:
                message = f"frame {number} lacks the columns or the types of the first: {error}"
                raise InputError(message, "bad_frame") from None
            yield batch


def _like(frame: Any, table: Any) -> Any:
    if is_a(frame, "polars", "DataFrame"):
        return sys.modules["polars"].from_arrow(table)
    return table.to_pandas() if is_a(frame, "pandas", "DataFrame") else table


def stream(frames: Iterable[Any], /, **options: Unpack[Stream]) -> Iterator[Any]:
    """Scores frames as they arrive, as `graphad stream` scores lines. It needs pyarrow.

    Yields the results that are due before it asks for the next frame: as pandas or Polars frames if
    the first frame is one, and else as pyarrow tables. `model` is a `Model` or a file.
    """
    import pyarrow

    frames = iter([frames] if is_frame(frames) else frames)
    first_frame = next(frames, None)
    batches = _batches(chain([] if first_frame is None else [first_frame], frames))
    if (first := next(batches, None)) is None:
        return

    keywords: dict[str, Any] = dict(options)
    model = keywords.pop("model") if isinstance(keywords.get("model"), Model) else None
    with Call(keywords | (model._plugins if model else {})) as call:

        def loop(worker: _Worker) -> None:
            rest = iter(lambda: worker.ask(_WANTS_ROWS), None)
            rows = pyarrow.RecordBatchReader.from_batches(first.schema, chain([first], rest))

            def receive(address: int) -> None:
                worker.ask(pyarrow.RecordBatchReader._import_from_c(address).read_all())

            data, fitted = ArrowTable(rows).core(), model._model if model else None
            _core.stream(data, receive, fitted, call.options(), call.watch, call.registry())

        with closing(_Worker(loop).results(batches)) as results:
            for table in results:
                call.give_warnings()
                yield _like(first_frame, table)
