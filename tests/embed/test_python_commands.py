"""Streams and the other commands give in Python what they give on the command line."""

import io
import json
import signal
import subprocess
import sys
import threading

import graphad
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::graphad.DataWarning")


@pytest.fixture(scope="module")
def payments(example):
    return pd.read_csv(example / "payments.csv")


@pytest.fixture(scope="module")
def model(payments):
    return graphad.fit(payments)


def pieces(frame, size):
    return (frame[start : start + size] for start in range(0, len(frame), size))


def assert_printed(frame, done, *columns):
    printed = pd.read_csv(io.StringIO(done.stdout), float_precision="round_trip")
    assert len(printed) > 0 and list(frame) == list(printed)
    for column in columns:
        assert frame[column].tolist() == printed[column].tolist()


def test_a_stream_of_payments(graphad_command, payments, model):
    model.save("model.gad")
    done = graphad_command(
        "stream", "--model", "model.gad", "--every", 1500, input=payments.to_csv(index=False)
    )
    for frames, given in ((pieces(payments, 700), model), (payments, "model.gad")):
        alerts = pd.concat(graphad.stream(frames, model=given, every=1500))
        assert_printed(alerts, done, "id", "score", "reason")


def test_a_stream_answers_each_frame_before_it_asks_for_the_next():
    table = pl.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), schema=["u", "v"])
    events = []

    def frames():
        for frame in pieces(table, 20):
            events.append(threading.current_thread())
            yield frame

    for results in graphad.stream(frames(), model=graphad.fit(table=table)):
        events.append(results.height)
    assert events == [threading.main_thread(), 20] * 3


def test_a_stream_that_was_left_resumes(payments, model):
    options = {"model": model, "every": 1500, "checkpoint": "state.gad", "checkpoint_every": 1000}
    whole = list(graphad.stream(pieces(payments, 500), model=model, every=1500))
    for count, _ in enumerate(graphad.stream(pieces(payments, 500), **options), 1):
        if count == 2:
            break
    rest = list(graphad.stream(pieces(payments, 500), resume=True, **options))
    pd.testing.assert_frame_equal(pd.concat(rest), pd.concat(whole[1:]))

    options["model"] = graphad.fit(payments, seed=1)
    with pytest.raises(graphad.InputError, match="another"):
        list(graphad.stream([payments], resume=True, **options))


def test_a_streams_mistakes_reach_the_caller(payments, model):
    first = pa.table(payments[:10])
    with pytest.raises(graphad.InputError, match="frame 2 lacks the columns"):
        list(graphad.stream([first, first.drop_columns("amount")], model=model))
    with pytest.raises(graphad.InputError, match="<rows>:11: "):
        list(graphad.stream([first, payments[:1].assign(amount=np.inf)], model=model))
    with pytest.raises(ZeroDivisionError):
        list(graphad.stream((first[: 1 // each] for each in (1, 0)), model=model))


def test_inspect_gives_a_schema_that_can_be_edited(graphad_command, example):
    file = example / "payments.csv"
    described = graphad.inspect(file)
    assert described == json.loads(graphad_command("inspect", file, "--json").stdout)
    assert graphad.inspect(file, schema=described)["total_weight"] == described["total_weight"]


def test_a_backtest(graphad_command, example, payments):
    start = int(payments.timestamp.quantile(0.8))
    labels = example / "truth.csv"
    flags = ("--labels", labels, "--from", start, "--refit", "9d", "--label-delay", "3d")
    done = graphad_command("backtest", example / "payments.csv", *flags, "--json", "-o", "out.csv")
    result = graphad.backtest(payments, labels=labels, from_=start, refit="9d", label_delay="3d")
    assert result.summary["overall"] == json.loads(done.stdout)["overall"]
    assert result.to_pandas()["id"].tolist() == pd.read_csv("out.csv")["id"].tolist()


def test_a_detector_of_payments(payments):
    def amount(graph, payments):
        return graph["weight"]

    result = graphad.detect(payments, rank="payments", method=amount)
    assert result.scores.tolist() == payments.amount.tolist()
    assert result.to_pandas()["amount"][0] == payments.amount.max()


def test_the_working_day(graphad_command, example, payments):
    top = graphad.detect(payments, store="work.db").to_pandas()["id"][0]
    graphad.review(top, store="work.db", verdict="bad", note="A mule")
    alerts = graphad.alerts(store="work.db").to_pandas()
    assert_printed(alerts, graphad_command("alerts", "--store", "work.db"), "id", "alert_status")
    assert alerts.set_index("id").loc[top, ["verdict", "note"]].tolist() == ["bad", "A mule"]

    file = example / "payments.csv"
    explained = graphad_command("explain", file, "--account", top, "--json").stdout
    assert graphad.explain(file, account=top) == json.loads(explained)
    payer = payments.source[0]
    traced = graphad.trace(payments, account=payer, hops=2).to_pandas()
    done = graphad_command("trace", file, "--account", payer, "--hops", 2)
    assert_printed(traced, done, "hop", "source", "target", "amount")


def test_the_server_runs_until_ctrl_c(example):
    script = """
import signal, sys, graphad
signal.signal(signal.SIGINT, signal.default_int_handler)
graphad.serve(sys.argv[1])
"""
    command = [sys.executable, "-c", script, example / "payments.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            assert server.stdout.readline().startswith(b"http://127.0.0.1:")
            server.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in server.communicate(timeout=60)[1]
        finally:
            server.kill()
