"""--memory: a run by buckets is held against the same run in memory."""

import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, rows, run

MEMORY = ("--memory", "1G", "--work-dir", "work")


def write_payments(name, payments):
    lines = (",".join(map(str, payment)) for payment in payments)
    Path(name).write_text("\n".join(["source,target,amount,step", *lines]) + "\n")
    return [name]


def dense():
    """Like amounts and few times, so that rings abound, walks are cut short and times tie."""
    draw = random.Random(1)
    return write_payments(
        "dense.csv",
        (
            (f"a{draw.randrange(40)}", f"a{draw.randrange(40)}", draw.randint(90, 110), step // 40)
            for step in range(3000)
        ),
    )


def hub():
    draw = random.Random(2)

    def end():
        return "hub" if draw.random() < 0.25 else f"a{int(draw.paretovariate(0.4)) % 900}"

    payments = [(end(), end(), round(draw.lognormvariate(4, 1.5), 2), i) for i in range(6000)]
    draw.shuffle(payments)
    return write_payments("hub.csv", payments)


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    run("generate", "bank", "--rows", 30000, "-o", folder)
    return folder


def bank_input(bank):
    return [
        *(bank / "payments.csv", "--table", bank / "customers.csv"),
        *("--owner", bank / "owners.csv", "--link", f"device={bank / 'devices.csv'}"),
    ]


def scores(*arguments):
    return rows(run(*arguments, "-q").stdout)


def assert_same_ranking(found, expected):
    assert {row["id"]: float(row["score"]) for row in found} == pytest.approx(
        {row["id"]: float(row["score"]) for row in expected}, abs=1e-9, rel=0
    )
    assert [(row["id"], row["rank"]) for row in found] == [
        (row["id"], row["rank"]) for row in expected
    ]


def precision(file, truth):
    return json.loads(run("evaluate", file, "--truth", truth, "--json").stdout)["average_precision"]


@pytest.mark.parametrize("buckets", [1, 3, 64])
@pytest.mark.parametrize("kind", ["dense", "hub", "bank"])
def test_a_model_gives_the_scores_and_reasons_that_it_gives_in_memory(kind, buckets, bank):
    given = bank_input(bank) if kind == "bank" else globals()[kind]()
    run("fit", *given, "--model", "m.gad", "-q")
    expected = scores("score", *given, "--model", "m.gad", "--summary", "whole.json")
    found = scores("score", *given, "--model", "m.gad", *MEMORY, "--buckets", buckets)
    assert_same_ranking(found, expected)
    assert [row["reason"] for row in found[:20]] == [row["reason"] for row in expected[:20]]
    assert not Path("work").exists()
    if kind == "dense":
        notes = json.loads(Path("whole.json").read_text())["steps"][0]["notes"]
        assert notes["ring_walks_cut_short"] > 100


def test_many_pieces_and_a_sample_of_the_payments_change_no_score():
    run("generate", "transactions", "--rows", 280000, "-o", ".")
    run("fit", "payments.csv", "--model", "m.gad", "-q")
    expected = scores("score", "payments.csv", "--model", "m.gad")
    found = scores("score", "payments.csv", "--model", "m.gad", "--memory", "150M")
    assert_same_ranking(found, expected)


def test_several_files_and_filters_are_read_as_in_memory():
    header, *lines = Path(hub()[0]).read_text().splitlines()
    for name, part in (("early.csv", lines[:2500]), ("late.csv", lines[2500:])):
        Path(name).write_text("\n".join([header, *part]) + "\n")
    Path("ignore.csv").write_text("id\na1\n")
    Path("only.csv").write_text("id\n" + "".join(f"a{i}\n" for i in range(0, 900, 2)))
    given = ["early.csv", "late.csv", "--since", 500, "--ignore", "ignore.csv"]
    run("fit", *given, "--model", "m.gad", "-q")
    given += ["--model", "m.gad", "--only", "only.csv", "--top", 40]
    found = scores("score", *given, *MEMORY, "--buckets", 5)
    assert len(found) == 40
    assert_same_ranking(found, scores("score", *given))


def test_a_model_that_was_fitted_by_buckets_is_an_ordinary_one(example):
    payments = example / "payments.csv"
    run("fit", payments, "--model", "m.gad", "-o", "fitted.csv", *MEMORY, "--buckets", 7, "-q")
    again = run("score", payments, "--model", "m.gad")
    assert "at fitting" not in again.stderr
    assert_same_ranking(rows(Path("fitted.csv")), rows(again.stdout))
    run("detect", payments, "-o", "whole.csv", "-q")
    truth = example / "truth.csv"
    assert precision("fitted.csv", truth) > precision("whole.csv", truth) - 0.02


@pytest.mark.parametrize("learns", [False, True])
def test_with_labels_the_precision_is_that_of_a_run_in_memory(bank, learns):
    truth = rows(bank / "truth.csv")
    for name, part in (("known.csv", truth[::2]), ("unknown.csv", truth[1::2])):
        Path(name).write_text("id,label\n" + "".join(f"{r['id']},{r['label']}\n" for r in part))
    command = ["detect", *bank_input(bank), "--labels", "known.csv", "-q"]
    if not learns:
        run("fit", *command[1:], "--model", "m.gad")
        command = ["score", *command[1:], "--model", "m.gad"]
    run(*command, "-o", "whole.csv")
    run(*command, "-o", "buckets.csv", *MEMORY, "--buckets", 3)
    assert precision("buckets.csv", "unknown.csv") > precision("whole.csv", "unknown.csv") - 0.01
    verdicts = [row["verdict"] != "" for row in rows(Path("buckets.csv"))]
    assert verdicts == sorted(verdicts) and sum(verdicts) == len(truth[::2])


def test_cases_patterns_and_the_report_come_from_the_payments_round_the_top(example):
    payments = example / "payments.csv"
    outputs = ("--patterns", "patterns.csv", "--report", "report.html", "--summary", "s.json")
    found = scores("detect", payments, *outputs, *MEMORY, "--buckets", 4)
    assert found[0]["case"] and found[0]["typology"]
    assert found[0]["id"] in Path("report.html").read_text()
    lines = payments.read_text().splitlines()
    patterns = rows(Path("patterns.csv"))
    assert {"cycle", "fan-out"} <= {row["kind"] for row in patterns}
    for row in patterns:
        assert lines[int(row["line"]) - 1].startswith(f"{row['source']},{row['target']},")
    summary = json.loads(Path("s.json").read_text())
    assert (summary["rows"], summary["input"]["edges"]) == (len(found), len(lines) - 1)


@pytest.mark.parametrize("exchange", [1, 3, 9, 22])
def test_a_killed_run_goes_on_from_its_finished_rounds(example, exchange):
    payments = Path(shutil.copy(example / "payments.csv", "."))
    command = ["detect", payments, *MEMORY, "--buckets", 16, "-q"]
    expected = run(*command).stdout
    with subprocess.Popen([PROGRAM, *map(str, command), "-o", "out.csv"]) as first:
        while not list(Path().glob(f"work/*/exchange{exchange}-0")):
            assert first.poll() is None
            time.sleep(0.001)
        first.send_signal(signal.SIGKILL)
    assert not Path("out.csv").exists()

    # The input looks unchanged, but a run that started again would find no payment in it.
    before = payments.stat()
    payments.write_bytes(b"?" * before.st_size)
    os.utime(payments, ns=(before.st_atime_ns, before.st_mtime_ns))
    run(*command, "-o", "out.csv")
    assert Path("out.csv").read_text() == expected
    assert list(Path("work").iterdir()) == []


def test_a_full_disk_keeps_the_old_output_and_the_work(example):
    Path("out.csv").write_text("earlier")
    command = ["detect", example / "payments.csv", "-o", "out.csv", *MEMORY, "--buckets", 1]

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    failed = run(*command, status=1, preexec_fn=small_disk)
    assert "free some space" in failed.stderr and "--work-dir" in failed.stderr
    assert Path("out.csv").read_text() == "earlier"
    assert list(Path().glob("work/*/survey-0"))
    run(*command)
    assert rows(Path("out.csv"))


def test_an_account_too_busy_for_a_bucket_is_named_with_the_remedy():
    given = write_payments("busy.csv", ((f"a{i % 999}", "tax", 5, i) for i in range(120000)))
    failed = run("detect", *given, "--memory", "100M", "--work-dir", "work", status=2)
    assert '"tax"' in failed.stderr and "--ignore" in failed.stderr
    assert not Path("work").exists()
    run("detect", *given, "--memory", failed.stderr.split()[-1], "-q")


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--method", "core_distance"], "core_distance: this step needs the whole graph"),
        (["--preset", "graph"], "this step needs the whole graph"),
        (["--rank", "payments"], "--rank payments cannot"),
        (["--store", "s.db"], "--store cannot"),
        (["-o", "out.graphml"], "GraphML"),
    ],
)
def test_what_cannot_run_by_buckets_is_refused_before_the_input_is_opened(flags, named):
    assert named in run("detect", "missing.csv", *MEMORY, *flags, status=2).stderr
    assert not Path("work").exists()


@pytest.mark.unsanitized
def test_a_graph_with_far_more_triangles_than_payments_keeps_to_its_memory():
    pairs = ((c, i, j) for c in range(8) for i in range(150) for j in range(i))
    given = write_payments("knit.csv", ((f"{c}-{i}", f"{c}-{j}", 5 + i, j) for c, i, j in pairs))
    run("fit", *given, "--model", "m.gad", "-q")
    command = ["score", *given, "--model", "m.gad", "--memory", "150M", "-o", "out.csv", "-q"]
    peak = 0
    with subprocess.Popen([PROGRAM, *command]) as running:
        while running.poll() is None:
            status = Path(f"/proc/{running.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
            time.sleep(0.005)
    assert 0 < peak < 150 << 10
    assert_same_ranking(rows(Path("out.csv")), scores("score", *given, "--model", "m.gad"))


def test_a_repeated_file_and_an_unknown_column_are_warned_of():
    told = run("detect", *hub(), *hub(), "--drop", "nosuch", *MEMORY).stderr
    assert "count twice" in told and 'no column "nosuch"' in told


@pytest.mark.parametrize("size", ["4", "lots", "4GG", "10M"])
def test_a_size_that_is_none_or_too_small_is_refused(size):
    assert f"--memory {size}: is" in run("detect", *hub(), "--memory", size, status=2).stderr


@pytest.mark.unsanitized
def test_a_run_that_cannot_fit_says_so_at_once_and_names_the_flag():
    with Path("huge.csv").open("w") as file:
        file.write("source,target,amount,step\n" + "a,b,1,1\n" * 40000)
        file.truncate(1 << 30)

    def small_memory():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    assert "give --memory" in run("detect", "huge.csv", status=2, preexec_fn=small_memory).stderr
