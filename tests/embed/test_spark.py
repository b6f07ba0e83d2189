"""graphad.spark, on a cluster of two worker processes on loopback."""

import os
import random
import signal
import sys
from pathlib import Path

import graphad
import graphad.spark
import pandas as pd
import pyspark
import pytest
from pyspark.sql import SparkSession
from sklearn.metrics import average_precision_score

pytestmark = pytest.mark.filterwarnings(
    "ignore::graphad.DataWarning", "ignore:PySpark does not yet"
)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(Path(pyspark.__file__).parent))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.local.dir", str(folder))
            .config("spark.locality.wait", "0")
            .getOrCreate()
        )
        yield session
        session.stop()


def payments_with_a_hub_and_a_dense_part():
    draw = random.Random(3)

    def payment(step):
        if step % 4 == 0:
            return f"d{draw.randrange(30)}", f"d{draw.randrange(30)}", draw.uniform(90, 110), step
        ends = ["hub" if draw.random() < 0.2 else f"a{draw.randrange(600)}" for _ in range(2)]
        return *ends, draw.lognormvariate(4, 1.5), step

    return pd.DataFrame(map(payment, range(4000)), columns=["source", "target", "amount", "step"])


def frame_of(spark, table):
    return spark.createDataFrame(table).coalesce(3)


def executors():
    """Those that this test's own Spark has started."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            command = (process / "cmdline").read_bytes()
            if b"CoarseGrainedExecutorBackend" in command and is_ours(int(process.name)):
                found.append(int(process.name))
        except OSError:
            continue
    return found


def is_ours(pid):
    while pid > 1 and pid != os.getpid():
        pid = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
    return pid == os.getpid()


def test_scores_are_those_in_memory_even_if_a_worker_is_killed(spark):
    payments = payments_with_a_hub_and_a_dense_part()
    model = graphad.fit(payments)
    expected = model.score(payments).to_pandas()
    killed = []

    def kill_a_worker(stage, _):
        if stage.startswith("money_features") and not killed:
            assert len(executors()) == 2
            killed.append(executors()[0])
            os.kill(killed[0], signal.SIGKILL)

    found = graphad.spark.score(
        frame_of(spark, payments), model, work_dir="work", buckets=2, progress=kill_a_worker
    )
    found = found.orderBy("rank").toArrow().to_pandas()
    assert killed and killed[0] not in executors()
    assert list(found.id) == list(expected.id)
    assert list(found.score) == pytest.approx(list(expected.score), abs=1e-9, rel=0)
    assert list(found.reason[:20]) == list(expected.reason[:20])
    assert [path.name[:7] for path in Path("work").iterdir()] == ["scores-"]


def test_with_labels_it_learns_as_well_as_a_run_in_memory(spark, example):
    pd.read_csv(example / "payments.csv").to_parquet("payments.parquet")
    truth = pd.read_csv(example / "truth.csv")
    known, unknown = truth[::2], truth[1::2]

    def precision(ranking):
        scored = unknown.merge(ranking, on="id")
        return average_precision_score(scored.label, scored.score)

    parquet, labels = os.path.abspath("payments.parquet"), spark.createDataFrame(known)
    found = graphad.spark.detect(parquet, labels=labels, work_dir="work", output="out", buckets=2)
    expected = precision(graphad.detect(parquet, labels=known).to_pandas())
    assert precision(found.toArrow().to_pandas()) > expected - 0.01
    assert len(pd.read_parquet("out")) == len(truth)


def test_a_fitted_model_is_an_ordinary_one(spark):
    payments = payments_with_a_hub_and_a_dense_part()
    model = graphad.spark.fit(frame_of(spark, payments), work_dir="work")
    found, expected = model.score(payments), graphad.detect(payments)
    assert pd.Series(found.scores).corr(pd.Series(expected.scores), method="spearman") > 0.9


def test_a_bad_row_on_a_worker_is_an_input_error_and_leaves_nothing(spark):
    payments = pd.concat([payments_with_a_hub_and_a_dense_part()] * 3, ignore_index=True)
    payments["amount"] = payments.amount.round(2).astype(str)
    payments.loc[11999, "amount"] = "plenty"
    with pytest.raises(graphad.InputError, match="plenty"):
        graphad.spark.detect(frame_of(spark, payments), work_dir="work")
    assert list(Path("work").iterdir()) == []


def test_a_step_that_needs_the_whole_graph_is_refused_by_name(spark):
    payments = frame_of(spark, payments_with_a_hub_and_a_dense_part())
    with pytest.raises(graphad.InputError, match="core_distance: this step needs the whole"):
        graphad.spark.detect(payments, work_dir="work", method="core_distance")
