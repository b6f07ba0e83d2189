"""Times that are written as bare numbers."""

import json
from pathlib import Path

from conftest import rows, run


def inspect(header, *cells, status=0):
    text = f"source,target,{header}\n" + "".join(f"a,b,{cell}\n" for cell in cells)
    return run("inspect", "-", "--json", input=text, status=status)


def test_twelve_digits_are_a_date_with_minutes():
    time = json.loads(inspect("time", 202501010005, 202502032359).stdout)["time"]
    assert (time["first"], time["last"]) == ("2025-01-01T00:05:00Z", "2025-02-03T23:59:00Z")


def test_a_clock_without_colons_joins_the_date():
    time = json.loads(inspect("date,time", "20250101,235959", "20250109,506").stdout)["time"]
    assert (time["first"], time["last"]) == ("2025-01-01T23:59:59Z", "2025-01-09T00:05:06Z")


def test_a_clock_of_unclear_width_does_not_displace_the_date():
    done = inspect("date,time", "2025-01-01,2359", "2025-01-09,506")
    assert json.loads(done.stdout)["time"]["last"].startswith("2025-01-09")
    assert 'left out the numbers in "time"' in done.stderr


def test_a_spreadsheets_day_takes_its_clock():
    time = json.loads(inspect("date,time", "45365,16:43:00").stdout)["time"]
    assert time["first"] == "2024-03-14T16:43:00Z"
    assert 'left out the numbers in "time"' in inspect("date,time", "45365,0.75").stderr


def test_seconds_and_milliseconds_do_not_mix():
    seconds, milliseconds = 1735742525, 1735742525000
    for times in ([seconds, seconds, milliseconds], [milliseconds, milliseconds, seconds]):
        assert "another unit" in inspect("time", *times, status=2).stderr


def test_placeholder_dates_leave_the_ranking_as_it_was(example):
    def planted_in_top(path):
        return sum(row["id"] in bad for row in rows(run("detect", path, "--top", len(bad)).stdout))

    bad = {row["id"] for row in rows(example / "truth.csv") if row["label"] == "1"}
    header, *lines = (example / "payments.csv").read_text().splitlines()
    lines[::50] = [line.rpartition(",")[0] + ",0" for line in lines[::50]]
    Path("dirty.csv").write_text("\n".join([header, *lines]))
    assert planted_in_top("dirty.csv") >= 0.75 * planted_in_top(example / "payments.csv") > 0
