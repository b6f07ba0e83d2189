"""graphad.dask on a local cluster of two worker processes, against plain loops."""

import os
import signal
from pathlib import Path

import dask.dataframe as dd
import graphad
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from graphad.dask import score_table, score_transactions

pytestmark = pytest.mark.filterwarnings("ignore::graphad.DataWarning")
START = pd.Timestamp("2024-01-06")  # A multiple of 6 days from 1970.


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def payments():
    random = np.random.default_rng(4)
    return pd.DataFrame(
        {
            "source": random.integers(0, 150, 4000).astype(str),
            "target": random.integers(0, 150, 4000).astype(str),
            "amount": random.lognormal(4, 1, 4000).round(2),
            "time": START + pd.to_timedelta(random.integers(0, 24 * 24, 4000), "h"),
            "bank": random.choice(list("abcdefgh"), 4000),
        }
    )


@pytest.fixture(scope="module")
def model(payments):
    return graphad.fit(payments)


def assert_matches(scored, key, groups, model):
    assert set(scored[key]) == set(groups)
    for name, rows in groups.items():
        expected = model.score(rows).to_pandas()[["id", "score", "rank", "reason"]]
        found = scored[scored[key] == name].drop(columns=key).reset_index(drop=True)
        pd.testing.assert_frame_equal(found, expected, check_exact=True)


def test_a_table_in_parquet_files(client, tmp_path):
    table = pd.DataFrame(np.random.default_rng(5).normal(size=(600, 3)), columns=list("uvw"))
    table = table.assign(
        kind=np.where(table.u > 1, "rare", "usual"), who=[f"c{i}" for i in range(600)]
    )
    graphad.fit(table=table, id="who").save("model.gad")
    for part, (begin, end) in enumerate([(0, 1), (1, 1), (1, 350), (350, 600)]):
        table[begin:end].to_parquet(f"{part}.parquet")

    scored = score_table(sorted(tmp_path.glob("*.parquet")), "model.gad", id="who").compute()
    expected = graphad.Model.load("model.gad").score(table=table, id="who")
    assert scored["who"].tolist() == expected.ids.tolist()
    assert scored["score"].tolist() == expected.scores.tolist()


def test_overlapping_windows(client, payments, model):
    frame = dd.from_pandas(payments, npartitions=5)
    scored = score_transactions(frame, model, time="time", window="10D", overlap="4D").compute()
    groups = {
        start: payments[payments.time.between(start, start + pd.Timedelta("10D"), "left")]
        for start in pd.date_range(START - pd.Timedelta("6D"), periods=5, freq="6D")
    }
    assert_matches(scored, "window", groups, model)


def test_groups_by_key_with_a_worker_killed_midway(client, payments, model, tmp_path):
    def kill_on_the_third_group(stage, _):
        if stage.startswith("reading"):
            with Path(tmp_path, "groups").open("a") as groups:
                groups.write(".")
            if Path(tmp_path, "groups").stat().st_size >= 3:
                try:
                    with Path(tmp_path, "killed").open("x") as killed:
                        killed.write(str(os.getpid()))
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    workers = set(client.run(os.getpid).values())
    frame = dd.from_pandas(payments, npartitions=6)
    scored = score_transactions(frame, model, by="bank", progress=kill_on_the_third_group).compute()
    assert int(Path("killed").read_text()) in workers
    assert_matches(scored, "bank", dict(list(payments.groupby("bank"))), model)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"window": "7D"},
        {"time": "time", "window": 7},
        {"time": "time", "window": "1D", "overlap": "1D"},
    ],
)
def test_groups_must_be_well_defined(payments, model, options):
    with pytest.raises(graphad.InputError):
        score_transactions(dd.from_pandas(payments, npartitions=2), model, **options)


def test_top_is_refused_for_a_table(payments):
    table = payments[["amount"]]
    with pytest.raises(graphad.InputError, match="nlargest"):
        score_table(dd.from_pandas(table, npartitions=2), graphad.fit(table=table), top=5)


@pytest.mark.parametrize("kind", ["category", "nullable", "arrow", "arrow dates"])
def test_keys_and_times_of_any_type(client, payments, model, kind):
    plain = payments[payments.bank < "c"].assign(time=payments.time.dt.floor("D"))
    options = {"by": "bank", "time": "time", "window": "24D"}
    if kind == "nullable":
        plain = plain.assign(time=plain.time.astype("M8[s]").astype("int64"))
        options["window"] = 24 * 86400
    types = {
        "category": {"bank": "category"},
        "nullable": {"time": "Int64"},
        "arrow": {"time": "timestamp[us][pyarrow]"},
        "arrow dates": {"time": "date32[pyarrow]"},
    }[kind]
    found, expected = (
        score_transactions(frame, model, **options)
        .compute()
        .astype({"bank": str})
        .sort_values(["bank", "window", "rank"])
        .to_numpy()
        .tolist()
        for frame in (dd.from_pandas(plain, 2).astype(types), dd.from_pandas(plain, 2))
    )
    assert found == expected
