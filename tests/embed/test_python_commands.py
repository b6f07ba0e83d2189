"""Streams and the other commands give in Python what they give on the command line."""

import io
import json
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
