"""Whole runs: configurations, registries, threads, and what a failure leaves behind."""

import json
import os
import pty
import random
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, rows, run

RING = "source,target,amount\na,b,10\nb,c,9\nc,a,8\nd,a,1\n"


def write_json(name, content):
    Path(name).write_text(json.dumps(content))
    return name


def configuration(steps, **more):
    Path("ring.csv").write_text(RING)
    return write_json("run.json", {"input": {"graph": "ring.csv"}, "steps": steps} | more)


@pytest.fixture(params=["none", "labels", "known"])
def arguments(request, example):
    if request.param == "none":
        return [example / "payments.csv"]
    if request.param == "labels":
        return [example / "payments.csv", "--labels", example / "labels.csv"]
    bad = [row["id"] for row in rows(example / "labels.csv") if row["label"] in ("1", "bad")]
    Path("known.txt").write_text("\n".join(bad))
    return [example / "payments.csv", "--labels", "known.txt"]


def test_the_printed_configuration_and_any_threads_give_the_same_bytes(arguments):
    detected = run("detect", *arguments, "--threads", 1).stdout
    Path("elsewhere").mkdir()
    Path("elsewhere/run.json").write_text(run("detect", *arguments, "--print-config").stdout)
    assert run("run", "elsewhere/run.json", "--threads", 2).stdout == detected
    assert run("detect", *arguments, "--threads", 7).stdout == detected


def test_planted_accounts_come_first(example):
    run("detect", example / "payments.csv", "-o", "scores.csv")
    truth = {row["id"]: row["label"] in ("1", "bad") for row in rows(example / "truth.csv")}
    top = [truth[row["id"]] for row in rows(Path("scores.csv"))[:20]]
    assert sum(top) / 20 > 5 * sum(truth.values()) / len(truth)


def test_a_registry_adds_disables_and_renames(example):
    payments = example / "payments.csv"
    source = [ROOT / "examples/money_kept.c", "-I", ROOT / "libgraphad/include"]
    subprocess.run(["cc", "-shared", "-fPIC", *source, "-o", "mine.so"], check=True)
    registry = write_json(
        "registry.json",
        {
            "modules": ["mine.so"],
            "aliases": {"dictionary_error": {"use": "dictionary_error", "with": {"atoms": 4}}},
            "disable": ["cases"],
        },
    )
    before = {step["name"] for step in json.loads(run("plugins", "--json").stdout)}
    listed = json.loads(run("plugins", "--json", "--registry", registry).stdout)
    after = {step["name"] for step in listed}
    assert before - after == {"cases"}
    (added,) = after - before

    coarse = rows(
        run("detect", payments, "--method", "dictionary_error", "--registry", registry).stdout
    )
    plain = ["detect", payments, "--method", "dictionary_error"]
    spelt_out = rows(run(*plain, "--set", "dictionary_error.atoms=4").stdout)
    scores = [
        [row["score"] for row in one] for one in (coarse, spelt_out, rows(run(*plain).stdout))
    ]
    assert scores[0] == scores[1] != scores[2]
    assert "case" in spelt_out[0]
    assert "case" not in coarse[0]
    assert len(
        rows(run("detect", payments, "--method", added, "--registry", registry).stdout)
    ) == len(coarse)


@pytest.mark.parametrize(
    ("steps", "more", "message"),
    [
        ([{"use": "acount_features"}], {}, 'did you mean "account_features"'),
        ([{"use": "account_features", "with": {"windw": 1}}], {}, 'did you mean "window"'),
        ([{"use": "dictionary_error"}], {}, "/steps/0"),
        ([], {"modules": ["./mine.so"]}, "--plugin"),
        ([{"use": "./mine.so"}], {}, "--plugin"),
        ([{"use": "account_features", "module": "mine.so"}], {}, "--plugin"),
    ],
)
def test_a_bad_configuration_is_refused_before_any_data_is_read(steps, more, message):
    name = configuration(steps, **more)
    Path("ring.csv").unlink()
    assert message in run("run", name, status=2).stderr


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["absent.csv"], "absent.csv"),
        (["broken.csv"], "broken.csv:6"),
        (["ring.csv", "--labels", "strangers.csv"], "strangers.csv"),
        (["ring.csv", "--plugin", "ring.csv"], "ring.csv"),
        (["ring.csv", "--method", "harmonik"], 'did you mean "harmonic"'),
        (["negative.csv", "--labels", "labels.csv", "--method", "harmonic"], "negative"),
        (["ring.csv", "--thread", "2"], 'did you mean "--threads"'),
    ],
)
def test_bad_input_leaves_earlier_output_whole(more, message):
    files = {
        "ring.csv": RING,
        "broken.csv": RING + "a,b,much\n",
        "negative.csv": RING.replace("9", "-9"),
        "labels.csv": "id,label\na,1\nc,0\n",
        "strangers.csv": "id,label\nx,1\ny,0\n",
        "scores.csv": "earlier",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    assert message in run("detect", *more, "-o", "scores.csv", status=2).stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_a_full_disk_is_a_failure_that_replaces_nothing(example):
    Path("summary.json").write_text("earlier")
    done = run(
        "detect", example / "payments.csv", "--summary", "summary.json", "-o", "/dev/full", status=1
    )
    assert "No space left" in done.stderr
    assert Path("summary.json").read_text() == "earlier"


def test_a_closed_pipe_is_quiet_and_spares_the_files(example):
    reader, writer = os.pipe()
    os.close(reader)
    command = [PROGRAM, "detect", example / "payments.csv", "--summary", "summary.json"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
    assert json.loads(Path("summary.json").read_text())["rows"] > 0


def test_an_interrupt_leaves_no_unfinished_file():
    os.mkfifo("in")
    # The outputs are created before the input is opened.
    with (
        subprocess.Popen([PROGRAM, "detect", "in", "-o", "scores.csv"]) as process,
        open("in", "w"),
    ):
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert os.listdir() == ["in"]


def test_a_terminal_gets_a_table_in_which_ids_stay_text():
    Path("ring.csv").write_text(RING.replace("d,a", "\x1b[2Jd,a"))
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "detect", "ring.csv"], stdout=terminal, check=True)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert shown.split()[:3] == ["rank", "id", "score"]
    assert "[2Jd" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    "command",
    [
        "score ring.csv --model model.gad -o model.gad",
        "fit ring.csv --labels labels.csv --model labels.csv",
        "detect ring.csv --labels labels.csv --patterns labels.csv",
        "audit ring.csv --labels labels.csv -o labels.csv",
        "detect ring.csv --ignore hubs.csv -o hubs.csv",
        "detect ring.csv --ignore hubs.csv --labels labels.csv -o labels.csv",
    ],
)
def test_no_output_destroys_an_input_or_a_verdict(command):
    Path("ring.csv").write_text(RING)
    Path("labels.csv").write_text("id,label\na,1\nb,1\nc,0\nd,0\n")
    Path("hubs.csv").write_text("id\nd\n")
    run("fit", "ring.csv", "--model", "model.gad")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "another file" in run(*command.split(), status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("seed", range(3))
def test_one_glaring_account_in_a_small_file_is_not_learnt_as_usual(seed):
    when = random.Random(seed).randrange
    lines = [f"n{i},n{(i + 1) % 200},{10 + i % 7},{when(100)}\n" for i in range(200)]
    lines += [f"n{5 * i},hub,950,{when(100)}\n" for i in range(40)]
    ranked = rows(run("detect", "-", input="source,target,amount,step\n" + "".join(lines)).stdout)
    assert "hub" in [row["id"] for row in ranked[:3]]
