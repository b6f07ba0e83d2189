"""Awkward data gives finite scores or a clear refusal, and a failed run loses nothing."""

import json
import math
import random
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, rows, run


def table(value, count=24):
    noise = random.Random(1)
    cells = (f"n{i},{value(i, noise)},{value(i, noise)},{value(i, noise)}\n" for i in range(count))
    return "id,a,b,c\n" + "".join(cells)


def payments(amount, count=24):
    edges = (f"n{i % count},n{(7 * i + i // count) % count},{amount(i)},{i}\n" for i in range(60))
    return "source,target,amount,step\n" + "".join(edges)


def lone_nodes(count):
    nodes = "".join(f'<node id="n{i}"/>' for i in range(count))
    return f"<graphml><graph>{nodes}</graph></graphml>"


TWO_CLASSES = "id,label\n" + "".join(f"n{i},{int(i % 3 == 0)}\n" for i in range(16))
ONE_CLASS = "id,label\n" + "".join(f"n{i},0\n" for i in range(16))
CASES = {
    "one row": ("--table", table(lambda i, noise: 1.5, 1), TWO_CLASSES),
    "duplicate rows": ("--table", table(lambda i, noise: i // 20), TWO_CLASSES),
    "constant columns": ("--table", table(lambda i, noise: 2.5), TWO_CLASSES),
    "huge values": ("--table", table(lambda i, noise: noise.uniform(-9, 9) * 1e300), TWO_CLASSES),
    "one class of rows": ("--table", table(lambda i, noise: noise.random()), ONE_CLASS),
    "one node": ("--", lone_nodes(1), TWO_CLASSES),
    "no edges": ("--", lone_nodes(24), TWO_CLASSES),
    "no nodes": ("--", "source,target,amount\n", TWO_CLASSES),
    "zero amounts": ("--", payments(lambda i: 0), TWO_CLASSES),
    "huge amounts": ("--", payments(lambda i: (1 + i % 9) * 1e300), TWO_CLASSES),
    "one class of accounts": ("--", payments(lambda i: 1.5 + i), ONE_CLASS),
}


def fault_of(*arguments):
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, encoding="utf-8")
    if done.returncode == 2 and done.stderr.splitlines()[-1].startswith("graphad: "):
        return None
    if done.returncode != 0:
        return f"status {done.returncode}: {done.stderr[-200:]}"
    scores = [float(row["score"]) for row in rows(done.stdout) if row["score"]]
    return None if all(map(math.isfinite, scores)) else "a score is not finite"


@pytest.fixture(scope="module")
def detectors():
    steps = json.loads(run("plugins", "--json").stdout)
    return [
        step["name"]
        for step in steps
        if any(port["type"] in ("scores", "evidence") for port in step["outputs"].values())
    ]


@pytest.mark.parametrize("case", CASES)
def test_every_detector(case, detectors):
    flag, data, labels = CASES[case]
    Path("data").write_text(data)
    Path("labels.csv").write_text(labels)
    labelled = ["--labels", "labels.csv"]
    commands = [["detect"], ["detect", *labelled], ["audit", *labelled]]
    assert len(detectors) > 10
    for name in detectors:
        commands.append(["detect", "--method", name, *(labelled if case != "no nodes" else [])])
    faults = {" ".join(command): fault_of(*command, flag, "data") for command in commands}
    assert {command: fault for command, fault in faults.items() if fault} == {}


@pytest.mark.parametrize("case", [case for case in CASES if case != "no nodes"])
def test_detect_scores_every_row(case):
    flag, data, _ = CASES[case]
    Path("data").write_text(data)
    found = rows(run("detect", flag, "data").stdout)
    assert len(found) == (1 if case in ("one row", "one node") else 24)
    assert all(math.isfinite(float(row["score"])) for row in found)


def test_a_hub_with_a_million_neighbours():
    with Path("star.csv").open("w") as star:
        star.write("source,target,amount,step\n")
        star.writelines(f"{i},hub,{1 + i % 97},{i % 50}\n" for i in range(1_000_000))
    found = rows(run("detect", "star.csv", "--top", 5).stdout)
    assert found
    assert all(math.isfinite(float(row["score"])) for row in found)


def test_a_full_disk_leaves_the_old_file(example):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    Path("out.csv").write_text("old")
    flags = ["detect", example / "payments.csv", "-o", "out.csv"]
    assert "out.csv" in run(*flags, status=1, preexec_fn=cap_files).stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.csv", "old")]


def test_a_closed_pipe_ends_the_run_quietly(example):
    command = [PROGRAM, "detect", example / "payments.csv", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_an_interrupt_while_reading_leaves_the_old_file():
    Path("out.csv").write_text("old")
    command = [PROGRAM, "detect", "-", "-o", "out.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        # More than a pipe holds, so the write returns only once the program is reading.
        process.stdin.write(b"source,target\n" + b"a,b\n" * 300_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=120) == -signal.SIGINT
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.csv", "old")]
