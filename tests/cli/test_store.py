"""The store: a week of work, what threatens it, and files that are not stores."""

import contextlib
import http.client
import json
import random
import shutil
import sqlite3
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import AWKWARD_IDS, PROGRAM, ROOT, rows, run, write_ring
from serving import account, serving

JANUARY, DAY = 1735689600, 86400
STORE = ["--store", "work.db"]


def alerts(*flags):
    return rows(run("alerts", *STORE, *flags).stdout)


def review(name, verdict, *flags, **options):
    return run("review", *STORE, "--verdict", verdict, *flags, "--", name, **options)


def by_id(table):
    return {row["id"]: row for row in table}


@pytest.fixture
def ring():
    """A small store, and the command that made it."""
    write_ring(Path("ring.csv"), [f"a{i}" for i in range(30)])
    command = ["detect", "ring.csv", "--top", 5, *STORE]
    run(*command)
    return command


def cases_that_stay(yesterday, queue):
    """The ids, then and now, of each case whose shared members are most of it on both days."""
    sizes_then = Counter(row["case_id"] for row in yesterday.values())
    sizes_now = Counter(row["case_id"] for row in queue)
    staying = [row for row in queue if row["id"] in yesterday]
    shared = Counter((yesterday[row["id"]]["case_id"], row["case_id"]) for row in staying)
    return [
        (then, now)
        for (then, now), count in shared.items()
        if 2 * count > max(sizes_then[then], sizes_now[now])
    ]


def test_seven_days():
    run("generate", "transactions", "--rows", 8000, "-o", ".")
    header, *lines = Path("payments.csv").read_text().splitlines()
    payments = rows(Path("payments.csv"))
    bad = {row["id"] for row in rows(Path("schemes.csv"))}
    names, closed, kept_cases, yesterday, wild = {}, {}, [], {}, None

    for day in range(24, 31):
        if day == 28:
            wild = next(name for name, verdict in closed.items() if verdict == "good")
            payees = sorted({payment["source"] for payment in payments} - set(closed))
            for i in range(120):
                wire = {"source": wild, "target": payees[i], "amount": 4000 + 7 * i}
                wire["timestamp"] = JANUARY + 27 * DAY + 300 * i
                payments.append(payments[0] | wire)
                lines.append(",".join(map(str, payments[-1].values())))
        seen = [
            line
            for line, p in zip(lines, payments, strict=True)
            if int(p["timestamp"]) < JANUARY + day * DAY
        ]
        Path("today.csv").write_text("\n".join([header, *seen]))
        scores = rows(run("detect", "today.csv", "--top", 100, *STORE).stdout)
        today, queue = by_id(scores), scores[:100]

        for row in queue:
            assert (row["alert_status"] == "new") == (row["id"] not in names)
            assert names.setdefault(row["id"], row["alert"]) == row["alert"]
        if day == 28:
            assert today[wild]["alert_status"] == "reopened" and int(today[wild]["rank"]) <= 10
            del closed[wild]
        assert {name: row["verdict"] for name, row in today.items() if row["verdict"]} == closed
        assert {today[name]["alert_status"] for name in closed} <= {"closed"}
        kept_cases += cases_that_stay(yesterday, queue)
        yesterday = by_id(queue)

        innocent = [row for row in queue if row["id"] not in bad and row["id"] != wild]
        for row in [*innocent[:3], *[row for row in queue if row["id"] in bad][:2]]:
            closed[row["id"]] = "bad" if row["id"] in bad else "good"
            review(row["alert"], closed[row["id"]], "--reviewer", "Ann", "--note", f"day {day}")

    assert len(set(names.values())) == len(names)
    assert len(kept_cases) > 100 and all(before == after for before, after in kept_cases)
    log = alerts("--log")
    events = Counter(event["event"] for event in log)
    assert (events["raised"], events["verdict"], events["reopened"]) == (len(names), 35, 1)
    assert events["changed"] > 0
    evidence = [json.loads(e["evidence"]) for e in log if e["id"] == wild and e["evidence"]]
    assert evidence[-1]["activity"]["paid"] >= evidence[0]["activity"]["paid"] + 120
    assert by_id(alerts())[wild]["alert_status"] == "reopened"


def test_a_day_twice_adds_nothing_and_neither_does_an_earlier_one(ring):
    first, log = run(*ring).stdout, alerts("--log")
    assert [row["alert_status"] for row in rows(first)] == ["new"] * 5 and len(log) == 5
    shutil.copy("ring.csv", "renamed.csv")
    assert run("detect", "renamed.csv", *ring[2:]).stdout == first
    assert alerts("--log") == log

    run(*ring, "--until", 25)
    log = alerts("--log")
    assert "nothing was added" in run(*ring).stderr
    assert alerts("--log") == log


def test_an_open_alert_changes_when_its_money_grows():
    write_ring(Path("ring.csv"), ["a", "b", "c", "d"])
    run("detect", "ring.csv", *STORE)
    with open("ring.csv", "a") as file:
        file.write("x,a,b,400,9\ny,c,d,1,9\nz,e,a,1,9\n")
    statuses = {r["id"]: r["alert_status"] for r in rows(run("detect", "ring.csv", *STORE).stdout)}
    assert statuses == {"a": "changed", "b": "changed", "c": "open", "d": "open", "e": "new"}


def test_a_cleared_habit_goes_on_without_reopening():
    lines = ["source,target,amount,step"]
    for month in range(3):
        lines += [f"firm,staff{i},{2000 + 31 * i},{30 * month}" for i in range(40)]
        lines += [f"staff{i},staff{(i + 1) % 40},9,{30 * month + 1 + i % 28}" for i in range(40)]
        Path("pay.csv").write_text("\n".join(lines))
        firm = by_id(rows(run("detect", "pay.csv", *STORE).stdout))["firm"]
        assert firm["alert_status"] == ("closed" if month else "new")
        if month == 0:
            review("firm", "good")


def test_verdicts_on_ids_alerts_and_cases(ring):
    queue = alerts()
    unlisted = next(f"a{i}" for i in range(30) if f"a{i}" not in by_id(queue))
    review(queue[0]["id"], "bad", "--reviewer", "Ann", "--note", "x'); DROP TABLE log; --\n=1")
    review(queue[1]["alert"], "good")
    review(queue[1]["alert"], "escalated")
    review(unlisted, "bad")
    run("review", *STORE, queue[2]["id"], "--note", "rang the branch")
    after = by_id(alerts())
    first = after[queue[0]["id"]]
    assert (first["reviewer"], first["note"]) == ("Ann", "x'); DROP TABLE log; --\n=1")
    assert [after[row["id"]]["alert_status"] for row in queue[:3]] == ["closed", "open", "new"]
    assert [e["verdict"] for e in alerts("--log")[5:]] == ["bad", "good", "escalated", "bad", ""]
    labels = {row["id"] for row in rows(run(*ring).stdout) if row["verdict"]}
    assert labels == {queue[0]["id"], unlisted}

    case = next(row["case_id"] for row in alerts() if row["case_id"])
    members = {r["id"] for r in alerts() if r["case_id"] == case and r["alert_status"] != "closed"}
    assert set(by_id(rows(review(case, "good").stdout))) == members
    assert "every alert" in review(case, "bad", status=2).stderr
    assert "no alert, case or id" in review("a300", "bad", status=2).stderr
    assert "escalated" in review("a3", "maybe", status=2).stderr
    told = json.loads(run("explain", "ring.csv", *STORE, "--account", unlisted, "--json").stdout)
    assert [event["verdict"] for event in told["history"]] == ["bad"]


def test_awkward_ids_stay_as_they_are():
    write_ring(Path("ring.csv"), AWKWARD_IDS)
    run("detect", "ring.csv", *STORE)
    for name in AWKWARD_IDS[3:8]:
        review(name, "bad", "--note", name)
    run("alerts", *STORE, "-o", "alerts.jsonl")
    listed = [json.loads(line) for line in Path("alerts.jsonl").read_text().splitlines()]
    assert {row["id"] for row in listed if row["note"] == row["id"]} == set(AWKWARD_IDS[3:8])


def test_the_log_only_grows(ring):
    with contextlib.closing(sqlite3.connect("work.db")) as database:
        for statement in ("DELETE FROM log", "UPDATE log SET note = 'x'"):
            with pytest.raises(sqlite3.IntegrityError, match="only grows"):
                database.execute(statement)


def run_or_kill(arguments, seconds):
    """Whether the command said that it was done. Unless it was killed, it must have."""
    with subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        process.kill()
    assert process.returncode in (0, -9)
    return process.returncode == 0


def test_no_acknowledged_verdict_is_lost_to_other_writers_or_to_kill(ring):
    def keep_killing(seed, count, arguments_of):
        """Kills come at seeded shares of the time that the last whole command took."""
        chance, usual, done = random.Random(seed), None, []
        for i in range(count):
            start = time.monotonic()
            limit = None if i % 4 == 0 else usual * chance.uniform(0.4, 1.1)
            if run_or_kill([*arguments_of(i)], limit):
                usual = time.monotonic() - start
                done.append(i)
        return done

    def at_the_command_line():
        verdict = ["review", *STORE, "--verdict", "escalated"]
        done = keep_killing(1, 32, lambda i: [*verdict, f"a{i % 12}", "--note", f"Ann {i}"])
        return {f"Ann {i}" for i in done}

    def in_the_page():
        chance, notes = random.Random(2), set()
        for turn in range(3):
            with serving("ring.csv", *STORE) as server, ThreadPoolExecutor(1) as killer:
                for i in range(200):
                    if i == 5:
                        wait = chance.uniform(0, 0.05)
                        killer.submit(lambda s=server, w=wait: time.sleep(w) or s.process.kill())
                    try:
                        note = f"Bo {turn} {i}"
                        server.ask(
                            "review", subjects=[account(f"a{i % 3}")], verdict="bad", note=note
                        )
                    except (OSError, http.client.HTTPException):
                        break
                    notes.add(note)
        return notes

    def runs():
        keep_killing(3, 12, lambda i: [*ring, "-q", "--until", 17 + i])
        return set()

    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(writer) for writer in (at_the_command_line, in_the_page, runs)]
        acknowledged = set().union(*(writer.result() for writer in writers))
    notes = [event["note"] for event in alerts("--log") if event["note"]]
    assert len(acknowledged) >= 8 + 15 and acknowledged <= set(notes)
    assert len(notes) == len(set(notes))
    with contextlib.closing(sqlite3.connect("work.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def spoil(how):
    store = Path("work.db")
    whole = store.read_bytes()
    if how in ("foreign", "newer"):
        if how == "foreign":
            store.unlink()
        with contextlib.closing(sqlite3.connect(store)) as database:
            database.executescript("PRAGMA user_version = 99; CREATE TABLE theirs (x)")
        return
    damaged = whole[:8192] + b"\xff" * 8192 + whole[16384:]
    store.write_bytes({"text": b"x", "cut": whole[:10000], "damaged": damaged}[how])


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("text", "not a graphad store"),
        ("foreign", "not a graphad store"),
        ("newer", "newer graphad"),
        ("cut", "damaged"),
        ("damaged", "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_as_it_was(ring, how, words):
    spoil(how)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert words in run(*ring, "-o", "scores.csv", status=2).stderr
    assert words in review("a1", "bad", status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_locked_store_says_so(ring):
    before = Path("work.db").read_bytes()
    with contextlib.closing(sqlite3.connect("work.db")) as database:
        database.execute("BEGIN EXCLUSIVE")
        assert "locked" in review("a1", "bad", status=2).stderr
    assert Path("work.db").read_bytes() == before


def test_a_store_is_neither_made_by_mistake_nor_overwritten(ring):
    assert "no store" in run("alerts", "--store", "wrok.db", status=2).stderr
    run("detect", "missing.csv", "--store", "wrok.db", status=2)
    assert not Path("wrok.db").exists()
    for command in (ring, ["alerts", *STORE]):
        assert "already an input" in run(*command, "-o", "work.db", status=2).stderr
    assert "a store of its own" in run(*ring, "--rank", "payments", status=2).stderr


@pytest.mark.parametrize("sample", sorted(ROOT.glob("tests/released/*/*.db")), ids=str)
def test_a_released_store_opens_whole_and_goes_on(sample):
    shutil.copy(sample, "work.db")
    for flags, suffix in (([], ".alerts.csv"), (["--log"], ".log.csv")):
        kept = rows(sample.with_suffix(suffix))
        assert [{name: row[name] for name in kept[0]} for row in alerts(*flags)] == kept
    before = by_id(alerts())
    scores = rows(run("detect", ROOT / "tests/released/0.1/payments.csv", *STORE).stdout)
    again = [row for row in scores if row["id"] in before]
    assert len(again) == len(before) and all(r["alert"] == before[r["id"]]["alert"] for r in again)
    assert {r["id"] for r in again if r["verdict"] == "bad"} == {
        name for name, row in before.items() if row["verdict"] == "bad"
    }
