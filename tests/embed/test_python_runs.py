"""Results, models, single steps, and how a run behaves inside a Python program."""

import html
import json
import multiprocessing
import os
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import graphad
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from graphad.sklearn import OutlierDetector
from outside import ranking
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

POINTS = np.random.default_rng(0).normal(size=(200, 3))


def test_the_frame_is_the_commands_file(graphad_command, example):
    payments, labels = example / "payments.csv", example / "labels.csv"
    graphad_command("detect", payments, "--labels", labels, "-o", "command.csv")
    result = graphad.detect(payments, labels=labels)
    result.write("python.csv")
    assert Path("python.csv").read_bytes() == Path("command.csv").read_bytes()

    frame = result.to_pandas()
    saved = pd.read_csv("command.csv", dtype=dict(frame.dtypes))
    pd.testing.assert_frame_equal(frame.replace("", np.nan), saved)
    pd.testing.assert_frame_equal(result.to_polars().to_pandas().astype(frame.dtypes), frame)
    pd.testing.assert_frame_equal(pd.DataFrame(result.to_dict()).astype(frame.dtypes), frame)
    assert dict(zip(result.ids, result.scores, strict=True)) == dict(frame[["id", "score"]].values)


def test_a_notebook_gets_the_report_in_a_frame():
    result = graphad.detect(table=pd.DataFrame(POINTS, index=[f'"><b>{i}' for i in range(200)]))
    result.write(report="report.html")
    start, page, end = result._repr_html_().rsplit('"', 2)
    assert (start[:7], end) == ("<iframe", "></iframe>")
    assert html.unescape(page) == Path("report.html").read_text()
    assert result.to_dict()["id"][0] in repr(result)


def test_a_configuration_repeats_its_run(example):
    for data in (example / "payments.csv", pd.read_csv(example / "payments.csv")):
        first = graphad.detect(data, seed=3)
        again = graphad.run(first.configuration, None if isinstance(data, Path) else data)
        assert np.array_equal(again.scores, first.scores)


def test_models_pass_between_python_and_the_command(graphad_command, example):
    payments = example / "payments.csv"
    graphad_command("fit", payments, "--model", "command.gad")
    graphad.fit(pd.read_csv(payments)).save("python.gad")
    expected = ranking(graphad_command("score", payments, "--model", "python.gad"))
    model = pickle.loads(pickle.dumps(graphad.Model.load("command.gad")))
    assert model.score(payments).to_dict()["score"].tolist() == [row[1] for row in expected]


def test_errors_and_warnings_are_the_commands(graphad_command):
    Path("bad.csv").write_text("from,to,amount\na,b,1.5\nb,c,soon\nc,a,2.5\n")
    with pytest.raises(graphad.InputError) as caught:
        graphad.detect("bad.csv")
    assert graphad_command("detect", "bad.csv", status=2).stderr == f"graphad: {caught.value}\n"
    assert pickle.loads(pickle.dumps(caught.value)).code == "bad_row"

    with pytest.warns(graphad.DataWarning) as warned:
        graphad.detect("bad.csv", skip_invalid=True)
    printed = graphad_command("detect", "bad.csv", "--skip-invalid").stderr
    assert printed == "".join(f"warning: {each.message}\n" for each in warned)
    assert (warned[0].message.code, warned[0].filename) == ("rows_skipped", __file__)


def test_steps_take_arrays_and_each_others_values():
    graph = graphad.step("knn_graph", features=POINTS, k=4, standardise=False)["graph"]
    weights = graph.to_scipy().toarray()
    nearest = np.linalg.norm(POINTS[:, None] - POINTS, axis=2).argsort()[:, 1:5]
    joined = np.zeros((200, 200), bool)
    joined[np.arange(200)[:, None], nearest] = True
    assert np.array_equal(weights > 0, joined | joined.T)

    for given in (graph, graph.to_scipy(), pickle.loads(pickle.dumps(graph))):
        laplacian = graphad.step("laplacian", graph=given)["matrix"].to_scipy().toarray()
        assert laplacian == pytest.approx(np.diag(weights.sum(axis=1)) - weights)


@pytest.mark.filterwarnings("ignore::graphad.DataWarning")
def test_an_array_takes_the_rows_of_the_graph_beside_it():
    outputs = graphad.step("harmonic", graph=nx.path_graph("abcd"), labels=[0, None, None, 1])
    assert outputs["evidence"].ids == list("abcd")
    assert outputs["evidence"]["values"][1:3].argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("knn", {}, "unknown step"),
        ("knn_graph", {}, '"features": needs a value'),
        ("knn_graph", {"features": POINTS, "kk": 3}, 'did you mean "k"'),
        ("knn_graph", {"features": POINTS * np.nan}, "NaN"),
        ("knn_graph", {"features": POINTS, "labels": [0, 1]}, "different rows"),
        (
            "laplacian",
            {"graph": graphad.Value("graph", 2, {"source": [0], "target": [2]})},
            "0 to 1",
        ),
    ],
)
def test_a_step_refuses_mistakes(name, arguments, words):
    with pytest.raises(graphad.InputError, match=words):
        graphad.step(name, **arguments)


def test_the_manifests_are_the_commands(graphad_command):
    assert list(graphad.steps().values()) == json.loads(graphad_command("plugins", "--json").stdout)


def long_step(**options):
    """Takes many seconds unless it is stopped."""
    points = np.random.default_rng(0).normal(size=(200_000, 40))
    graphad.step("knn_graph", features=points, k=100, threads=1, **options)


def test_other_threads_run_meanwhile_and_ctrl_c_stops_it():
    # A shell starts its background jobs with SIGINT ignored, and Python leaves it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = threading.Event()

    def press_ctrl_c():
        started.wait()
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)

    with ThreadPoolExecutor() as pool, pytest.raises(KeyboardInterrupt):
        pool.submit(press_ctrl_c)
        long_step(progress=lambda *_: started.set())


def test_progress_is_reported_and_may_stop_the_run():
    stages = []
    result = graphad.detect(POINTS, progress=lambda stage, _: stages.append(stage))
    assert {step["name"] for step in result.summary["steps"]} <= set(stages)
    with pytest.raises(ZeroDivisionError):
        long_step(progress=lambda *_: 1 / 0)


def scores_on(threads):
    return graphad.detect(np.tile(POINTS, (20, 1)), threads=threads).scores.tolist()


def test_runs_side_by_side_and_after_a_fork():
    expected = scores_on(2)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(scores_on, [1, 2, 3])) == [expected] * 3
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(scores_on, [2]).get(timeout=60) == expected


def test_threadpoolctl_sets_the_default_number_of_threads():
    def new_threads():
        before, seen = set(os.listdir("/proc/self/task")), set()

        def look(*_):
            seen.update(set(os.listdir("/proc/self/task")) - before)

        graphad.detect(np.random.default_rng(1).normal(size=(30_000, 5)), progress=look)
        return len(seen)

    with threadpool_limits(1):
        assert new_threads() <= 1  # The one that does the work, while this one waits.


@pytest.mark.filterwarnings("ignore::graphad.DataWarning")
def test_the_estimator_passes_scikit_learns_checks():
    check_estimator(OutlierDetector(), on_skip=None)


def test_the_estimator_finds_an_outlier():
    detector = OutlierDetector(contamination=0.05).fit(POINTS)
    assert detector.predict([[0.1, -0.2, 0.1], [9, -9, 9]]).tolist() == [1, -1]
    assert (detector.predict(POINTS) == -1).sum() == 10


def test_further_tables_are_the_commands(graphad_command, example):
    payments = pd.read_csv(example / "payments.csv")
    payments[["source", "target"]] = payments[["source", "target"]].map(lambda id: int(id[2:]))
    result = graphad.detect(payments, keep_value=["patterns", "features"])
    assert result.tables == ["ranks", "patterns", "cases", "features"]

    result.write(patterns="patterns.csv")
    patterns, saved = result.to_pandas("patterns"), pd.read_csv("patterns.csv")
    for column in ("pattern", "source", "target", "amount", "line"):
        assert patterns[column].tolist() == saved[column].tolist()
    assert patterns["time"].tolist() == pd.to_datetime(saved["time"]).tolist()

    ranks, cases = result.to_pandas(), result.to_pandas("cases")
    assert (ranks["case"].dtype, result.to_polars()["case"].is_null().any()) == ("Int64", True)
    assert cases["id"].tolist() == ranks.dropna().sort_values(["case", "rank"])["id"].tolist()

    features = result.to_pandas("features")
    assert features["id"].tolist() == result.ids.tolist()
    paid = payments.groupby("source").size().reindex(features["id"], fill_value=0)
    assert any(np.array_equal(features[name], paid) for name in features)
    with pytest.raises(graphad.InputError, match="keep-value"):
        graphad.detect(payments).to_pandas("features")


def test_a_result_pickles(example):
    result = graphad.detect(example / "payments.csv", keep_value=["patterns", "input.graph"])
    again = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
    for table in result.tables:
        pd.testing.assert_frame_equal(again.to_pandas(table), result.to_pandas(table))
    assert (repr(again), again.summary) == (repr(result), result.summary)
    assert np.array_equal(again.scores, result.scores) and np.array_equal(again.ids, result.ids)
    assert again.value("input.graph").ids == result.value("input.graph").ids
    with pytest.raises(graphad.Error, match="before pickling"):
        again.write("scores.csv")
