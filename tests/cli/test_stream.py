"""graphad stream: results, bad rows, checkpoints and signals."""

import json
import os
import random
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, rows, run


def table_lines(count, seed=0, labelled=0.2):
    """Two well separated classes; row i is of class i % 2."""
    generator = random.Random(seed)
    lines = ["id,a,b,c,d,label\n"]
    for i in range(count):
        centre = (4, 0, 4, 1) if i % 2 else (0, 4, 1, 4)
        cells = ",".join(f"{generator.gauss(mean, 0.6):.4f}" for mean in centre)
        label = ("good", "bad")[i % 2] if generator.random() < labelled else ""
        lines.append(f"r{i},{cells},{label}\n")
    return lines


@pytest.fixture(scope="module")
def kit(tmp_path_factory, example):
    """For each kind of stream, its arguments and its input."""
    folder = tmp_path_factory.mktemp("stream")
    (folder / "table.csv").write_text("".join(table_lines(300, seed=1, labelled=1)))
    table = ["--table", folder / "table.csv", "--label-column", "label"]
    run("fit", *table, "--method", "toddler", "--model", folder / "toddler.gad")
    run("fit", example / "payments.csv", "--model", folder / "payments.gad")
    header, *payments = (example / "payments.csv").read_text().splitlines(keepends=True)
    payments.sort(key=lambda line: line.split(",")[header.strip().split(",").index("timestamp")])
    return {
        "online_harmonic": (["--set", "online_harmonic.centres=30"], table_lines(2500)),
        "toddler": (["--model", folder / "toddler.gad"], table_lines(2500)),
        "payments": (
            ["--model", folder / "payments.gad", "--window", "3d", "--threshold", "0"],
            [header, *payments[:4000]],
        ),
    }


def stream(arguments, lines, **options):
    return run("stream", *arguments, input="".join(lines), **options)


def start(arguments, **options):
    command = [PROGRAM, "stream", *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, **options)


def next_line(process):
    assert select.select([process.stdout], [], [], 60)[0], "no answer"
    return process.stdout.readline().decode()


def covered_rows(checkpoint):
    return json.loads(run("inspect", checkpoint, "--json").stdout)["stream"]["rows"]


@pytest.mark.parametrize("kind", ["online_harmonic", "toddler"])
def test_each_row_gets_its_class(kit, kind):
    results = rows(stream(*kit[kind]).stdout)
    assert [(r["row"], r["id"]) for r in results] == [(str(i + 1), f"r{i}") for i in range(2500)]
    right = [r["predicted"] == ("good", "bad")[i % 2] for i, r in enumerate(results)]
    assert sum(right[200:]) > 0.98 * 2300


def test_json_lines_give_the_same_results(kit):
    arguments, lines = kit["toddler"]
    objects = [
        {key: float(cell) if key in "abcd" else cell for key, cell in reversed(row.items()) if cell}
        for row in rows("".join(lines))
    ]
    del objects[0 : next(i for i, row in enumerate(objects) if "label" not in row)]
    lines = [lines[0], *lines[-len(objects) :]]
    as_json = [json.dumps(row) + "\r\n" for row in objects]
    assert (
        stream([*arguments, "--format", "csv"], as_json).stdout == stream(arguments, lines).stdout
    )
    assert json.loads(stream(arguments, as_json).stdout.splitlines()[0])["row"] == 1


def test_a_row_is_answered_before_the_next_is_sent(kit):
    arguments, lines = kit["online_harmonic"]
    with start(arguments, stdout=subprocess.PIPE) as process:
        process.stdin.write(lines[0].encode())
        answers = []
        for line in lines[1:40]:
            process.stdin.write(line.encode())
            answers += [next_line(process) for _ in range(1 if answers else 2)]
    assert "".join(answers) == stream(arguments, lines[:40]).stdout


def test_a_model_that_does_not_learn_streams_what_score_gives():
    Path("table.csv").write_text("".join(table_lines(400)))
    run("fit", "--table", "table.csv", "--model", "model.gad")
    lines = table_lines(3000, seed=5)
    Path("new.csv").write_text("".join(lines))
    scored = rows(run("score", "--table", "new.csv", "--model", "model.gad").stdout)
    streamed = rows(stream(["--model", "model.gad"], lines).stdout)
    assert {r["id"]: (r["score"], r["reason"]) for r in streamed} == {
        r["id"]: (r["score"], r["reason"]) for r in scored
    }


def test_alerts_are_the_scores_of_the_window(kit):
    arguments, (header, *payments) = kit["payments"]
    model = arguments[:2]
    Path("window.csv").write_text("".join([header, *payments]))
    scored = rows(run("score", "window.csv", *model).stdout)
    threshold = (float(scored[19]["score"]) + float(scored[20]["score"])) / 2
    old = payments[0].replace(rows(header + payments[0])[0]["timestamp"], "1000000000")
    done = stream(
        [*model, "--threshold", threshold, "--every", 10**9, "--window", "999d"],
        [header, old, *payments],
    )
    alerts = [r for r in rows(done.stdout) if r["row"] == str(len(payments) + 1)]
    assert [(r["id"], r["score"]) for r in alerts] == [(r["id"], r["score"]) for r in scored[:20]]
    assert all(r["reason"] for r in alerts)
    assert ":3: the time jumps" in done.stderr


def test_an_account_alerts_once_in_a_window(kit):
    arguments, lines = kit["payments"]
    ids = [r["id"] for r in rows(stream([*arguments[:2], "--threshold", 0], lines).stdout)]
    assert len(ids) == len(set(ids)) > 100


def test_a_late_payment_counts_while_its_time_is_in_the_window(kit):
    arguments, (header, *_) = kit["payments"]
    columns = header.strip().split(",")

    def line(source, day):
        cells = {"source": source, "target": "z", "amount": "5", "timestamp": f"2024-03-{day}"}
        return ",".join(cells.get(name, "1") for name in columns) + "\n"

    lines = [header, line("first", 20), line("late", 18), line("too late", 17)]
    done = stream([*arguments[:4], "--threshold=-1"], lines)
    assert {r["id"] for r in rows(done.stdout)} == {"first", "late", "z"}
    assert ":4: left out a late payment" in done.stderr


@pytest.mark.parametrize("bad", ["x,1,2,oops,4,\n", "x,1,2\n", ",1,2,3,4,\n"])
def test_a_bad_row_stops_the_stream_or_is_skipped(kit, bad):
    arguments, lines = kit["toddler"]
    broken = [*lines[:6], bad, *lines[6:10]]
    stopped = stream([*arguments, "--checkpoint", "state"], broken, status=2)
    assert "standard input:7:" in stopped.stderr
    assert len(rows(stopped.stdout)) == covered_rows("state") == 5

    resumed = stream([*arguments, "--checkpoint", "state", "--resume", "--skip-invalid"], broken)
    assert "standard input:7:" in resumed.stderr
    assert [r["row"] for r in rows(resumed.stdout)] == ["7", "8", "9", "10"]
    clean = rows(stream(arguments, lines[:10]).stdout)
    assert [r["score"] for r in rows(resumed.stdout)] == [r["score"] for r in clean[5:]]


@pytest.mark.parametrize(
    "bad", ["{", "[1]", '{"id": "x", "a": [1]}', '{"id": "x", "a": 1, "a": 2}']
)
def test_a_bad_json_line_is_named(bad):
    good = '{"id": "y", "a": 1, "label": 1}\n'
    assert "standard input:3:" in stream([], [good, "\n", bad], status=2).stderr


@pytest.mark.parametrize("kind", ["online_harmonic", "toddler", "payments"])
def test_a_killed_stream_resumes_to_the_same_output(kit, kind):
    arguments, lines = kit[kind]
    unbroken = stream(arguments, lines).stdout.splitlines()
    arguments = [*arguments, "--checkpoint", "state", "--checkpoint-every", 97, "--resume"]
    generator = random.Random(7)
    seen, reached = [], []
    for point in sorted(generator.sample(range(200, len(lines) - 800, 400), 4)):
        Path("sent").write_text("".join(lines[: point + 300]) + "half a li")
        with start(arguments, stdout=subprocess.PIPE) as process:
            # The pipe stays open, so the stream never sees an end.
            with subprocess.Popen(["cat", "sent"], stdout=process.stdin) as feeder:
                row = "row"
                while row == "row" or int(row) < point:
                    seen.append(next_line(process).rstrip("\n"))
                    row = seen[-1].split(",")[0]
                time.sleep(generator.random() / 200)
                process.kill()
                feeder.kill()
            seen += process.stdout.read().decode().splitlines()
        reached.append(covered_rows("state"))
    seen += stream(arguments, lines).stdout.splitlines()
    assert list(dict.fromkeys(seen)) == unbroken
    assert reached == sorted(reached)
    assert reached[-1] > 0


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_every_row_that_was_answered(kit, sent):
    arguments, lines = kit["toddler"]
    with start([*arguments, "--checkpoint", "state"], stdout=subprocess.PIPE) as process:
        process.stdin.write("".join(lines[:31]).encode())
        for _ in range(31):
            next_line(process)
        process.send_signal(sent)
        assert process.wait(60) == -sent
    assert covered_rows("state") == 30


def test_a_checkpoint_is_never_lost_or_misapplied(kit):
    arguments, lines = kit["toddler"]
    arguments = [*arguments, "--checkpoint", "state"]
    stream(arguments, lines[:50])
    saved = Path("state").read_bytes()
    for more, given, message in [
        ([], lines, "already exists"),
        (["--resume", "--set", "toddler.mode=frozen"], lines, "another --set"),
        (["--resume"], [lines[0], *lines[2:]], "does not start with the 49 rows"),
        (["--resume"], lines[:20], "does not start with the 49 rows"),
    ]:
        done = stream([*arguments, *more], given, status=2)
        assert message in done.stderr
        assert (done.stdout, Path("state").read_bytes()) == ("", saved)


@pytest.mark.parametrize("kind", ["online_harmonic", "toddler"])
def test_a_checkpoint_given_as_the_model_goes_on_with_new_rows(kit, kind):
    arguments, lines = kit[kind]
    stream([*arguments, "--checkpoint", "state"], lines[:1501])
    later = rows(stream(["--model", "state"], [lines[0], *lines[1501:]]).stdout)
    unbroken = rows(stream(arguments, lines).stdout)[1500:]
    assert [r["score"] for r in later] == [r["score"] for r in unbroken]


def test_a_slow_reader_loses_nothing(kit):
    arguments, lines = kit["toddler"]
    Path("input.csv").write_text("".join(lines))
    command = [PROGRAM, "stream", *arguments]
    with (
        open("input.csv") as source,
        subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE) as process,
    ):
        received = b""
        while block := os.read(process.stdout.fileno(), 8192):
            received += block
            time.sleep(0.005)
    assert received.decode() == stream(arguments, lines).stdout


def test_a_failed_write_is_not_covered_by_the_checkpoint(kit):
    arguments, lines = kit["toddler"]
    with (
        open("/dev/full", "w") as full,
        start([*arguments, "--checkpoint", "state"], stdout=full) as process,
    ):
        process.communicate("".join(lines[:50]).encode())
    assert (process.returncode, covered_rows("state")) == (1, 0)


def test_a_step_number_that_looks_like_a_date_is_still_a_step():
    lines = ["source,target,step\n", *(f"a{i % 7},b{i % 5},{i}\n" for i in range(50))]
    run("fit", "-", "--model", "model.gad", input="".join(lines))
    done = stream(["--model", "model.gad", "--threshold=-1"], [lines[0], "a,b,20240314\n"])
    assert {r["time"] for r in rows(done.stdout)} == {"20240314"}


def test_decimal_commas_are_read_or_refused_but_never_guessed(kit):
    arguments, lines = kit["toddler"]
    commas = [line.replace(",", ";").replace(".", ",") for line in lines[:20]]
    assert stream(arguments, commas).stdout == stream(arguments, lines[:20]).stdout
    doubtful = [commas[0], "q;1,250;2,500;1;1;\n"]
    assert "--decimal" in stream(arguments, doubtful, status=2).stderr


def test_a_checkpoint_given_as_the_model_brings_its_settings(kit):
    lines = table_lines(400)
    lines[0] = lines[0].replace("label", "outcome")
    flags = ["--label-column", "outcome", "--positive", "good"]
    for arguments, (header, *given) in [(flags, lines), kit["payments"]]:
        Path("state").unlink(missing_ok=True)
        stream([*arguments, "--checkpoint", "state"], [header, *given[:200]])
        later = rows(stream(["--model", "state"], [header, *given[200:1200]]).stdout)
        unbroken = rows(stream(arguments, [header, *given[:1200]]).stdout)
        expected = [
            row | {"row": str(int(row["row"]) - 200)} for row in unbroken if int(row["row"]) > 200
        ]
        assert later == expected != []


@pytest.mark.parametrize("header", ["", "payer_code,payee_code,amount,date,time\n"])
def test_a_stream_reads_the_columns_that_fit_found(header):
    when = ",2024-03-14,10:{:02}" if header else ""
    lines = [header, *(f"a{i % 7},b{i % 5},{i + 1}{when.format(i)}\n" for i in range(50))]
    flags = ["--source", 1, "--target", 2] if header else []
    run("fit", "-", *flags, "--model", "model.gad", input="".join(lines))
    assert (
        len(
            {
                r["id"]
                for r in rows(stream(["--model", "model.gad", "--threshold=-1"], lines).stdout)
            }
        )
        == 12
    )


@pytest.mark.parametrize("place", [0, 100])
def test_a_mistyped_year_does_not_make_the_rest_late(kit, place):
    arguments, (header, *payments) = kit["payments"]
    typo = payments[0].replace(rows(header + payments[0])[0]["timestamp"], "2051222400")
    lines = [header, *payments[:place], typo, *payments[place:300]]
    flags = [*arguments[:2], "--threshold=-1", "--every", 10**9, "--window", "99d"]
    done = stream([*flags, "--checkpoint", "whole"], lines)
    assert "2035" in done.stderr
    assert done.stderr.count("left out") == (1 if place else 7)
    assert {r["source"] for r in rows(header + "".join(payments[8:300]))} <= {
        r["id"] for r in rows(done.stdout)
    }

    stream([*flags, "--checkpoint", "cut"], lines[: place + 2])
    stream([*flags, "--checkpoint", "cut", "--resume"], lines)
    assert Path("cut").read_bytes() == Path("whole").read_bytes()


def test_resuming_drops_the_half_line_that_a_kill_left(kit):
    arguments, lines = kit["toddler"]
    whole = stream(arguments, lines[:40]).stdout
    resuming = [*arguments, "--checkpoint", "state", "--resume"]
    Path("out").write_text(whole[: len(stream(resuming, lines[:20]).stdout) + 5])
    with open("out", "a") as out:
        command = [PROGRAM, "stream", *map(str, resuming)]
        subprocess.run(command, input="".join(lines[:40]), text=True, stdout=out, check=True)
    assert Path("out").read_text() == whole


def test_an_idle_stream_saves_and_keeps_its_checkpoint_to_itself(kit):
    arguments, lines = kit["toddler"]
    arguments = [*arguments, "--resume", "--checkpoint"]
    with start([*arguments, "state"], stdout=subprocess.PIPE) as process:
        process.stdin.write("".join(lines[:11]).encode())
        for _ in range(11):
            next_line(process)
        for _ in range(120):
            if covered_rows("state") == 10:
                break
            time.sleep(0.5)
        assert covered_rows("state") == 10
        assert "another stream" in stream([*arguments, "./state"], lines[:20], status=2).stderr
        assert len(rows(stream([*arguments, "other"], lines[:20]).stdout)) == 19
        process.kill()
    assert len(rows(stream([*arguments, "state"], lines[:20]).stdout)) == 9


def test_an_id_cannot_command_the_terminal():
    screen, terminal = os.openpty()
    with start([], stdout=terminal) as process:
        process.communicate("id,x,label\n\x1b[2J\x9bé,1,0\n".encode())
    os.close(terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    assert b"\x1b" not in shown and r"\x1b[2J\xc2\x9bé".encode() in shown


def test_a_row_of_totals_is_passed_over():
    lines = table_lines(20)
    done = stream([], [*lines, "Total,40.5,,,,\n"])
    assert done.stdout == stream([], lines).stdout and "a row of totals" in done.stderr
    assert "oops" in stream([], [*lines, "Total,oops,1,1,1,0\n"], status=2).stderr
