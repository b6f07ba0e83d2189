"""Outputs lose nothing: not an input, not a log, not a file's owner."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, rows, run, write_ring


@pytest.fixture(autouse=True)
def _payments(_in_scratch_folder):
    write_ring(Path("p.csv"), [f"a{i}" for i in range(12)])


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_a_name_for_standard_output_appends_to_a_log(name):
    Path("link").symlink_to("/dev/stdout")
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        subprocess.run([PROGRAM, "detect", "p.csv", "-q", "-o", name], stdout=log, check=True)
    assert Path("log").read_text() == "earlier\n" + run("detect", "p.csv").stdout


def test_no_output_replaces_what_the_run_reads():
    Path("run.json").write_text(run("detect", "p.csv", "--print-config").stdout)
    Path("labels.csv").write_text("id,label,note\na1,mule,seen\na2,shop,\na3,person,\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run("run", "run.json", "--summary", "run.json", status=2)
    run(
        "detect",
        "p.csv",
        "--labels",
        "labels.csv",
        "--positive",
        "mule",
        "-o",
        "labels.csv",
        status=2,
    )
    with open("p.csv") as payments:
        run("detect", "-", "-o", "p.csv", stdin=payments, status=2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_read_only_file_is_kept_and_a_dangling_link_is_followed():
    Path("kept.csv").write_text("kept")
    Path("kept.csv").chmod(0o444)
    assert "read-only" in run("detect", "p.csv", "-o", "kept.csv", status=2).stderr
    assert Path("kept.csv").read_text() == "kept"

    Path("link.csv").symlink_to("target.csv")
    run("detect", "p.csv", "-o", "link.csv")
    assert Path("link.csv").is_symlink()
    assert len(rows(Path("target.csv"))) == 12


def test_a_replaced_file_keeps_its_mode_and_group():
    Path("s.csv").touch(0o640)
    group = 12 if os.geteuid() == 0 else max([os.getgid(), *os.getgroups()])
    os.chown("s.csv", -1, group)
    run("detect", "p.csv", "-o", "s.csv")
    assert (Path("s.csv").stat().st_mode & 0o777, Path("s.csv").stat().st_gid) == (0o640, group)


def test_a_killed_run_leaves_no_file():
    os.mkfifo("in")
    running = subprocess.Popen([PROGRAM, "detect", "in", "-o", "s.csv"])
    with open("in", "w"):  # The outputs are created before the input is opened.
        running.send_signal(signal.SIGKILL)
        running.wait()
    assert sorted(path.name for path in Path().iterdir()) == ["in", "p.csv"]


def test_a_standard_output_that_does_not_block_gets_everything():
    write_ring(Path("p.csv"), [f"a{i}" + "x" * 300 for i in range(600)])
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    running = subprocess.Popen([PROGRAM, "detect", "p.csv", "-q"], stdout=writing)
    os.close(writing)
    with open(reading) as piped:
        assert len(rows(piped.read())) == 600
    assert running.wait() == 0


def test_messages_do_not_land_in_an_output_when_standard_error_is_closed():
    Path("labels.csv").write_text("id,label\na1,1\nabsent,0\n")
    command = f"'{PROGRAM}' detect p.csv --labels labels.csv -o s.csv 2>&-"
    subprocess.run(command, shell=True, check=True)
    assert Path("s.csv").read_text().startswith("id,score")


@pytest.mark.parametrize("name", ["s.xlsx", "s.ORC", "s.csv.zst", "s.json"])
def test_a_format_that_cannot_be_written_is_refused(name):
    assert ".jsonl" in run("detect", "p.csv", "-o", name, status=2).stderr
    assert not Path(name).exists()
