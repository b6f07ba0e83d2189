"""Scores one graph of payments on a Spark cluster.

Spark schedules, shuffles and retries the rounds that `--memory` runs in turn on one machine.
`work_dir` is a folder that the driver and every worker reach under one path.
"""

import itertools
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession

from graphad import _core
from graphad._calls import Call, FilePath, InputError, listed
from graphad._graphs import graph_of
from graphad._inputs import Inputs
from graphad._runs import Model

__all__ = ["detect", "fit", "score"]

_LETTERS = "receiver long, sender long, letter binary"
_ARROW_LETTERS = pa.schema({"receiver": pa.int64(), "sender": pa.int64(), "letter": pa.binary()})
_FIRST_ROWS = 10_000


def _keep_refusal(order: str, error: InputError) -> None:
    """Bad input is left for the driver to raise, since Spark would only try it again."""
    file = Path(json.loads(order)["folder"], f"refusal-{os.urandom(4).hex()}")
    file.write_text(json.dumps([str(error), error.code]))
    file.replace(file.with_name("refusal"))


def _read_partition(order: str, batches: Iterator[Any]) -> Iterator[Any]:
    first, task = next(iter(batches), None), TaskContext.get()
    if first is None or task is None:
        return
    rows = pa.RecordBatchReader.from_batches(first.schema, itertools.chain([first], batches))
    try:
        watch = Call({"threads": task.cpus()}).watch
        _core.read_partition(order, task.partitionId(), graph_of(rows).core(), watch)
    except InputError as error:
        _keep_refusal(order, error)
    yield pa.record_batch({"partition": [task.partitionId()]})


def _run_task(order: str, plugins: Mapping[str, Any], inbox: Any) -> Any:
    task, context = inbox["receiver"][0].as_py(), TaskContext.get()
    senders, contents = inbox["sender"].to_pylist(), inbox["letter"]
    letters = [(at, each.as_py()) for at, each in zip(senders, contents, strict=True) if at >= 0]
    call = Call({**plugins, "threads": context.cpus() if context else 1})
    try:
        posted = _core.run_task(order, task, letters, call.watch, call.registry())
    except InputError as error:
        _keep_refusal(order, error)
        posted = []
    columns = [[to for to, _ in posted], [task] * len(posted), [each for _, each in posted]]
    return pa.table(columns, schema=_ARROW_LETTERS)


class _Engine:
    """Carries out the library's orders, each as one Spark job."""

    def __init__(self, payments: DataFrame, plugins: Mapping[str, Any]) -> None:
        self._payments = payments
        self._plugins = plugins
        self._mail: Path | None = None

    def __call__(self, order: str) -> int:
        asked = json.loads(order)
        folder = Path(asked["folder"])
        if asked["kind"] == "read":
            reader = partial(_read_partition, order)
            read = self._payments.mapInArrow(reader, "partition long").collect()
            tasks = 1 + max((row.partition for row in read), default=-1)
        else:
            tasks = asked["tasks"]
            self._exchange(order, tasks, folder / f"letters{asked['exchange']}")
        if (refusal := folder / "refusal").exists():
            raise InputError(*json.loads(refusal.read_text()))
        return int(tasks)

    def _exchange(self, order: str, tasks: int, mail: Path) -> None:
        spark, plugins = self._payments.sparkSession, self._plugins
        # An empty letter from nobody starts each task, even one that has no mail.
        inboxes = spark.range(tasks, numPartitions=1).selectExpr(
            "id as receiver", "-1L as sender", "X'' as letter"
        )
        if self._mail is not None:
            inboxes = inboxes.union(spark.read.schema(_LETTERS).parquet(self._mail.as_uri()))
        grouped = inboxes.repartition(tasks, "receiver").groupBy("receiver")
        posted = grouped.applyInArrow(lambda inbox: _run_task(order, plugins, inbox), _LETTERS)
        # On disk they outlive a worker, and no job has to replay the ones before it.
        posted.write.parquet(mail.as_uri())
        if self._mail is not None:
            shutil.rmtree(self._mail)
        self._mail = mail


def _payments_of(data: Any) -> DataFrame:
    if isinstance(data, DataFrame):
        return data
    return SparkSession.active().read.parquet(*map(os.fspath, listed(data)))


def _collected(value: Any) -> Any:
    """The driver matches labels, links and tables with the accounts."""
    if isinstance(value, Mapping):
        return {key: _collected(item) for key, item in value.items()}
    return value.toArrow() if isinstance(value, DataFrame) else value


def _run(command: str, payments: DataFrame, parts: FilePath, options: dict[str, Any]) -> None:
    with Call(_collected({"memory": "2G", **options})) as call:
        inputs = Inputs.take(payments.limit(_FIRST_ROWS).toArrow(), call)
        engine = _Engine(payments, {**call.plugins, "plugin": call.modules})
        arguments = inputs.core(), call.options(), call.watch, call.registry()
        _core.run_on_cluster(command, engine, os.fspath(parts), *arguments)


def _rank(command: str, data: Any, output: FilePath | None, options: dict[str, Any]) -> DataFrame:
    payments = _payments_of(data)
    if output is None:
        os.makedirs(options["work_dir"], exist_ok=True)
        output = Path(options["work_dir"], f"scores-{os.urandom(4).hex()}")
    output = Path(output).absolute()
    if output.exists():
        raise InputError(f"{output}: is there already; name a new folder", "output_in_use")
    unfinished = output.with_name(f".{output.name}-{os.urandom(4).hex()}")
    unfinished.mkdir(parents=True)
    shutil.copymode(output.parent, unfinished)  # The workers may be other users.
    try:
        _run(command, payments, unfinished, options)
        unfinished.rename(output)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    return payments.sparkSession.read.parquet(output.as_uri())


def detect(
    data: Any, /, *, work_dir: FilePath, output: FilePath | None = None, **options: Any
) -> DataFrame:
    """Ranks the accounts of a DataFrame of payments, or of Parquet files.

    The ranking is written as Parquet to the new folder `output`, by default one in `work_dir`, and
    the frame reads it from there. `memory` is what one task may use, by default "2G". The other
    keywords are those of `graphad.detect`, and may be DataFrames too.
    """
    return _rank("detect", data, output, {**options, "work_dir": work_dir})


def fit(data: Any, /, *, work_dir: FilePath, **options: Any) -> Model:
    """Learns as `detect` does. The model is an ordinary one, which also scores without Spark."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.gad")
        _run("fit", _payments_of(data), "", {**options, "work_dir": work_dir, "model": file})
        return Model.load(file, plugin=options.get("plugin"), registry=options.get("registry"))


def score(
    data: Any,
    model: Model | FilePath,
    /,
    *,
    work_dir: FilePath,
    output: FilePath | None = None,
    **options: Any,
) -> DataFrame:
    """Ranks as `detect` does, with a model or its file."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.gad") if isinstance(model, Model) else model
        if isinstance(model, Model):
            model.save(file)
            options = {**model._plugins, **options}
        return _rank("score", data, output, {**options, "work_dir": work_dir, "model": file})
