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


def add_payments(path, payments):
    """To a file from write_ring."""
    with open(path, "a") as file:
        file.writelines(f"{payment.replace(',', '-')},{payment}\n" for payment in payments)


@pytest.fixture
def ring():
    """A small store, and the command that made it."""
    write_ring(Path("ring.csv"), [f"a{i}" for i in range(30)])
    command = ["detect", "ring.csv", "--top", 5, *STORE]
    run(*command)
    return command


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
        staying = [row for row in queue if row["id"] in yesterday]
        kept_cases += [row["case_id"] == yesterday[row["id"]]["case_id"] for row in staying]
        yesterday = by_id(queue)

        innocent = [row for row in queue if row["id"] not in bad and row["id"] != wild]
        for row in [*innocent[:3], *[row for row in queue if row["id"] in bad][:2]]:
            closed[row["id"]] = "bad" if row["id"] in bad else "good"
            review(row["alert"], closed[row["id"]], "--reviewer", "Ann", "--note", f"day {day}")

    assert len(set(names.values())) == len(names)
    assert len(kept_cases) > 200 and sum(kept_cases) >= 0.9 * len(kept_cases)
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

    queue = alerts()
    assert "nothing was added" in run(*ring, "--until", 25).stderr
    assert (alerts(), alerts("--log")) == (queue, log)
    assert run(*ring).stdout == first

    add_payments("ring.csv", ["a3,a20,5000,40"])
    run(*ring)
    log = alerts("--log")
    assert "nothing was added" in run("detect", "renamed.csv", *ring[2:]).stderr
    assert alerts("--log") == log and len(log) > 5


def test_a_payment_dated_years_ahead_does_not_make_the_next_day_an_earlier_one(example):
    Path("typo.csv").write_text(f"source,target,amount,timestamp\nx,y,5,{JANUARY + 3650 * DAY}\n")
    run("detect", example / "payments.csv", "typo.csv", "--top", 5, *STORE)
    assert "nothing was added" not in run("detect", example / "payments.csv", *STORE).stderr


def test_cases_take_in_new_alerts_and_merge_but_never_split():
    def cases(*payments):
        Path("day.csv").write_text("\n".join(["source,target,amount,step", *payments]))
        scores = rows(run("detect", "day.csv", *STORE).stdout)
        return {row["id"]: row["case_id"] for row in scores}

    def triangle(names, step):
        return [f"{names[i]},{names[i - 1]},{500 + i},{step}" for i in range(3)]

    first = cases(*triangle("abc", 1), "d,e,70,1", *triangle("xyz", 1))
    assert len({first[name] for name in "adx"}) == 3
    second = cases(*triangle("abc", 2), *triangle("cde", 2), "x,y,9,2", "z,n,800,2")
    assert {second[name] for name in "abcde"} == {first["a"]}
    assert {second[name] for name in "xyzn"} == {first["x"]}
    assert {e["id"] for e in alerts("--log") if e["event"] == "moved"} == {"d", "e"}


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


@pytest.mark.parametrize("known_bad", [0, 10])
def test_cleared_accounts_that_were_long_quiet_come_back_when_they_turn_wild(example, known_bad):
    """Each dealt on the first day alone, and there are more of them than ten."""
    quiet = [f"quiet{i}" for i in range(14)]
    others = sorted({payment["source"] for payment in rows(example / "payments.csv")})
    lines = ["source,target,amount,timestamp"]
    for i, name in enumerate(quiet):
        lines += [f"{name},{others[i + j]},{9000 + j},{JANUARY + 1800 * j}" for j in range(1, 9)]
    command = ["detect", example / "payments.csv", "more.csv", "--top", 50, *STORE]
    Path("more.csv").write_text("\n".join(lines))
    run(*command, "--until", "2025-01-29")
    for name in quiet:
        review(name, "good")
    for row in rows(example / "schemes.csv")[:known_bad]:
        review(row["id"], "bad")

    for i, name in enumerate(quiet[1:]):
        for j in range(120):
            wire = [name, others[(97 * i + j) % len(others)], 4000 + 7 * j]
            lines.append(",".join(map(str, [*wire, JANUARY + 29 * DAY + 300 * j])))
    Path("more.csv").write_text("\n".join(lines))
    scores = rows(run(*command).stdout)
    assert {row["id"] for row in scores[:13] if row["alert_status"] == "reopened"} == {*quiet[1:]}
    assert by_id(scores)[quiet[0]]["alert_status"] == "closed"


def test_a_cleared_account_is_reopened_by_a_hit_that_its_reviewer_did_not_see(ring):
    def status(*flags):
        row = by_id(rows(run(*ring, *flags).stdout))["a9"]
        assert (row["verdict"] == "") == (row["alert_status"] == "reopened")
        return row["alert_status"]

    review("a9", "good")
    Path("rules.json").write_text('[{"name": "odd sum", "where": "amount=77"}]')
    assert status("--rules", "rules.json") == "closed"
    add_payments("ring.csv", ["a9,a10,77,60"])
    assert status("--rules", "rules.json") == "reopened"
    review("a9", "good")
    assert status("--rules", "rules.json") == "closed"

    # The payments stay the same, while the list gains a payee, a payer, and the account itself.
    for watched in ("a10", "a10\na8", "a10\na8\na9"):
        Path("watch.csv").write_text(f"id\n{watched}\n")
        assert status("--watch", "watch.csv", "--until", 25) == "closed"
        assert status("--watch", "watch.csv") == "reopened"
        review("a9", "good")
        assert status("--watch", "watch.csv") == status() == "closed"
    assert Counter(event["event"] for event in alerts("--log"))["reopened"] == 4


def test_an_escalated_alert_stays_in_the_queue_whatever_older_labels_say(ring):
    name = alerts()[0]["id"]
    Path("labels.csv").write_text(f"id,label\n{name},good\na20,bad\n")
    review(name, "escalated")
    row = by_id(rows(run("detect", "ring.csv", *STORE, "--labels", "labels.csv").stdout))[name]
    assert row["verdict"] == "" and int(row["rank"]) <= 29


def test_a_verdict_on_a_case_spares_those_of_its_members():
    write_ring(Path("ring.csv"), list("abcd"))
    run("detect", "ring.csv", *STORE)
    (case,) = {row["case_id"] for row in alerts()}
    review("a", "bad")
    review("b", "escalated")
    assert set(by_id(rows(review(case, "good").stdout))) == {"c", "d"}
    assert set(by_id(rows(review(case, "bad").stdout))) == {"b"}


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
    while members:
        judged = set(by_id(rows(review(case, "good").stdout)))
        assert judged and judged <= members
        members -= judged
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
        def next_day(i):
            add_payments("growing.csv", [f"a{i},a{i + 15},{3000 + i},{40 + i}"])
            return ["detect", "growing.csv", *ring[2:], "-q"]

        shutil.copy("ring.csv", "growing.csv")
        keep_killing(3, 12, next_day)
        return set()

    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(writer) for writer in (at_the_command_line, in_the_page, runs)]
        acknowledged = set().union(*(writer.result() for writer in writers))
    notes = [event["note"] for event in alerts("--log") if event["note"]]
    assert len(acknowledged) >= 8 + 15 and acknowledged <= set(notes)
    assert len(notes) == len(set(notes))
    with contextlib.closing(sqlite3.connect("work.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*) FROM runs").fetchone()[0] >= 1 + 3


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
