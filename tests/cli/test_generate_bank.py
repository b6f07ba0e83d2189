"""The simulated bank is consistent, repeatable, and gives nothing away through ids or order."""

from collections import Counter
from pathlib import Path

import pytest
from conftest import rows, run

TYPOLOGIES = {"structuring", "pass-through", "round trip", "funnel", "shared device", "dormant"}


@pytest.mark.parametrize(("size", "seed"), [(5000, 0), (5000, 1), (5001, 2), (20_000, 3)])
def test_the_files_agree_with_each_other(size, seed):
    run("generate", "bank", "--rows", size, "--seed", seed, "-o", ".")
    payments = rows(Path("payments.csv"))
    assert len(payments) == len({p["payment_id"] for p in payments}) == size
    assert [p["time"] for p in payments] == sorted(p["time"] for p in payments)
    for payment in payments:
        assert (payment["source"] == "") == (payment["type"] == "cash_deposit")
        assert (payment["target"] == "") == (payment["type"] == "cash_withdrawal")

    truth = {row["id"]: row["label"] for row in rows(Path("truth.csv"))}
    assert set(truth) == {p[end] for p in payments for end in ("source", "target")} - {""}
    schemes = {row["id"]: row["kind"] for row in rows(Path("schemes.csv"))}
    look_alikes = {row["id"]: row["kind"] for row in rows(Path("look_alikes.csv"))}
    assert set(schemes) == {name for name, label in truth.items() if label == "1"}
    assert set(schemes.values()) == set(look_alikes.values()) == TYPOLOGIES
    assert not set(schemes) & set(look_alikes)
    assert all(truth[row["id"]] == row["label"] for row in rows(Path("labels.csv")))

    customers = {row["id"] for row in rows(Path("customers.csv"))}
    assert set(schemes) < customers == {row["id"] for row in rows(Path("owners.csv"))}
    assert {row["id"] for row in rows(Path("devices.csv"))} < customers

    bad = {row["id"] for row in rows(Path("payment_truth.csv")) if row["label"] == "1"}
    ends = [{p["source"], p["target"]} & set(schemes) for p in payments if p["payment_id"] in bad]
    assert all(ends)
    assert set().union(*ends) == set(schemes)


def test_bad_accounts_are_spread_evenly_over_ids_and_rows():
    run("generate", "bank", "--rows", 100_000, "-o", ".")
    bad = {row["id"] for row in rows(Path("schemes.csv"))}
    listed = [[row["id"] for row in rows(Path(f"{name}.csv"))] for name in ("customers", "devices")]
    by_owner = [row["id"] for row in sorted(rows(Path("owners.csv")), key=lambda r: r["owner"])]
    for order in [*listed, sorted(listed[0]), by_owner]:
        thirds = Counter(3 * i // len(order) for i, name in enumerate(order) if name in bad)
        assert len(thirds) == 3
        assert max(thirds.values()) < 0.55 * thirds.total()


def test_a_seed_gives_the_same_bytes_and_another_gives_others():
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        run("generate", "bank", "--rows", 5000, "--seed", seed, "-o", folder)
    for file in Path("a").iterdir():
        assert file.read_bytes() == Path("b", file.name).read_bytes()
        assert file.read_bytes() != Path("c", file.name).read_bytes()


def test_too_few_rows_are_refused_before_anything_is_written():
    done = run("generate", "bank", "--rows", 4999, "-o", "few", status=2)
    assert "from 5,000 to 200,000,000 for bank" in done.stderr
    assert not Path("few").exists()
