"""`trace` from file to rows. tests/investigate compares its rule with brute force."""

from pathlib import Path

import pytest
from conftest import rows, run

PAYMENTS = """source,target,amount,time
B,early,500,2025-03-01 09:00
A,B,1000.50,2025-03-02 09:00
B,C,600.25,2025-03-02 15:00
B,D,700,2025-03-03 09:00
B,late,50,2025-03-04 09:00
C,E,550,2025-03-09 09:00
D,,300,2025-03-05 09:00
"""


def trace(*arguments):
    Path("payments.csv").write_text(PAYMENTS)
    traced = rows(run("trace", "payments.csv", *arguments).stdout)
    return [(int(row["hop"]), row["source"], row["target"], row["carried"]) for row in traced]


def test_money_is_followed_on_and_cites_its_lines():
    assert trace("--account", "A") == [
        (1, "A", "B", "1000.5"),
        (2, "B", "C", "600.25"),
        (2, "B", "D", "400.25"),
        (3, "D", "", "300"),
        (3, "C", "E", "550"),
    ]
    run("trace", "payments.csv", "--account", "D", "-o", "trace.csv")
    assert Path("trace.csv").read_text() == (
        "hop,source,target,amount,time,line,carried\n1,D,,300,2025-03-05T09:00:00Z,8,300\n"
    )


def test_back_routes_hops_and_window():
    route = [("A", "B"), ("B", "C"), ("C", "E")]
    assert [row[1:3] for row in trace("--account", "A", "--to", "E")] == route
    assert trace("--account", "E", "--back") == [
        (hop, *ends, "550") for hop, ends in enumerate(reversed(route), 1)
    ]
    assert trace("--account", "A", "--to", "late")[-1] == (2, "B", "late", "50")
    assert trace("--account", "A", "--to", "early") == []
    assert len(trace("--account", "A", "--hops", 2)) == 3
    assert [row[2] for row in trace("--account", "A", "--window", "12h")] == ["B", "C"]


def test_it_says_where_it_stopped():
    customers = "".join(f"c{i},C,5,2025-03-01 08:00\n" for i in range(101))
    Path("shop.csv").write_text(PAYMENTS + customers)
    done = run("trace", "shop.csv", "--account", "A", "--hops", 2)
    assert 'stopped at 1 hub with over 100 counterparties: "C"' in done.stderr
    assert "stopped after 2 hops" in done.stderr
    assert "E" not in {
        row["target"] for row in rows(run("trace", "shop.csv", "--account", "A").stdout)
    }


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--account", "EARLY"], 'did you mean "early"'),
        (["--account", "A", "--to", "Z"], '--to: "Z" is not in the input'),
        (["--account", "A", "--hops", 0], "from 1 to 100"),
        (["--account", "A", "--window", 3], "add a unit"),
        (["--account", "A", "-o", "payments.csv"], "already an input"),
    ],
)
def test_mistakes_are_named(flags, words):
    Path("payments.csv").write_text(PAYMENTS)
    assert words in run("trace", "payments.csv", *flags, status=2).stderr


def test_it_needs_times():
    Path("payments.csv").write_text("source,target,amount\nA,B,5\n")
    assert "--time" in run("trace", "payments.csv", "--account", "A", status=2).stderr
