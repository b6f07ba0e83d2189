"""Parquet and Arrow files that graphad itself writes. tests/embed has those of other programs."""

from pathlib import Path

import pytest
from conftest import AWKWARD_IDS, rows, run, write_ring


@pytest.mark.parametrize("name", ["scores.parquet", "scores.arrow"])
def test_scores_read_back_whole_and_not_when_cut(name):
    write_ring(Path("ring.csv"), AWKWARD_IDS)
    run("detect", "ring.csv", "-o", name)
    Path("bad.csv").write_text("id,label\n__proto__,1\nZoë 銀行,0\n", encoding="utf-8")
    run("detect", "ring.csv", "-o", "scores.csv")
    measures = [run("evaluate", each, "--truth", "bad.csv").stdout for each in (name, "scores.csv")]
    assert measures[0] == measures[1]
    again = run("detect", "ring.csv", "--trusted", name, "--labels", "bad.csv")
    assert len(rows(again.stdout)) == len(AWKWARD_IDS)
    assert "left out" not in again.stderr

    Path(name).write_bytes(Path(name).read_bytes()[:-20])
    message = run("evaluate", name, "--truth", "bad.csv", status=2).stderr
    assert f"{name}: cannot be read, and may be truncated" in message


def test_a_full_disk_fails_the_run():
    write_ring(Path("ring.csv"), [f"account {i}" for i in range(9)])
    Path("full.parquet").symlink_to("/dev/full")
    done = run("detect", "ring.csv", "-o", "scores.arrow", "-o", "full.parquet", status=1)
    assert "cannot write" in done.stderr
    assert not Path("scores.arrow").exists()


def test_text_that_starts_like_parquet_is_text():
    Path("edges.csv").write_text("PAR1,PAR2\nPAR2,PAR3\nPAR3,PAR1\n")
    assert len(rows(run("detect", "edges.csv").stdout)) == 3


def test_folders_that_are_no_table_are_refused():
    Path("empty").mkdir()
    Path("delta/_delta_log").mkdir(parents=True)
    assert "no Parquet or Arrow files" in run("detect", "empty", status=2).stderr
    assert "deleted rows" in run("detect", "delta", status=2).stderr
