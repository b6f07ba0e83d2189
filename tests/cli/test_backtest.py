import json
import random
from pathlib import Path

import pytest
from conftest import rows, run
from ledgers import FAST, is_bad, ledger, scores_of, write, write_labels

PAYMENTS = ledger(144 * 9)  # Nine days.
WALK = ["--from", "2024-03-06", "--refit", "2d"]


def backtest(payments, *flags, flip=(), **options):
    write(Path("p.csv"), payments)
    write_labels(Path("labels.csv"), payments, flip)
    return run("backtest", "p.csv", "--rank", "payments", "--labels", "labels.csv", *FAST, *flags,
               **options)  # fmt: skip


def test_the_measures_follow_from_the_scores():
    done = backtest(PAYMENTS, *WALK, "--label-delay", "12h", "--budget", 7, "--json",
                    "-o", "scores.csv", "--report", "report.html")  # fmt: skip
    summary, scored = json.loads(done.stdout), rows(Path("scores.csv"))
    assert {row["id"] for row in scored} == {p[0] for p in PAYMENTS[720:]}

    def check(measures, alerts, among=scored):
        hits = [row for row in alerts if row["truth"] == "bad"]
        assert measures["alerts"] == len(alerts)
        assert measures["precision"] == pytest.approx(len(hits) / len(alerts))
        bad = sum(row["truth"] == "bad" for row in among)
        assert measures["recall"] == pytest.approx(len(hits) / bad)
        assert measures["money_caught"] == pytest.approx(sum(float(row["amount"]) for row in hits))

    def daily(queue):
        days = {row["time"][:10] for row in queue}
        return [row for day in days for row in [r for r in queue if r["time"][:10] == day][:7]]

    check(summary["overall"], daily(scored))
    check(summary["largest_amounts"], daily(sorted(scored, key=lambda row: -float(row["amount"]))))
    threshold = summary["at_threshold"]["threshold"]
    assert threshold == pytest.approx(float(scored[27]["score"]))
    second = [row for row in scored if row["time"] >= "2024-03-08"]
    check(summary["periods"][1], daily(second), second)
    assert summary["periods"][0]["bad_labels_known"] == sum(map(is_bad, PAYMENTS[:648]))

    def untainted(i):
        known = {end for p in PAYMENTS[: i - 71] if is_bad(p) for end in p[2:4] if end}
        return not known & set(PAYMENTS[i][2:4])

    assert summary["no_earlier_bad_label"]["rows"] == sum(map(untainted, range(720, len(PAYMENTS))))
    assert sum(band["rows"] for band in summary["calibration"]) == len(scored)
    assert summary["overall"]["average_precision"] > 0.85
    assert len(summary["warnings"]) == 1  # Of the blank payees.
    page = Path("report.html").read_text()
    assert page.count("<svg") == 5 and f"{100 * summary['overall']['recall']:.1f}%" in page


def test_the_future_changes_no_score():
    flags = ["--from", "2024-03-06", "--label-delay", "1d"]
    whole = scores_of(backtest(PAYMENTS[:960], *flags))
    early = scores_of(backtest(PAYMENTS[:900], *flags, flip=PAYMENTS[756:900]))
    assert len(early) == 180 and early == {id_: whole[id_] for id_ in early}
    assert early != scores_of(backtest(PAYMENTS[:900], *flags, flip=PAYMENTS[700:900]))


def test_a_time_column_says_when_labels_arrive():
    delayed = scores_of(backtest(PAYMENTS[:900], *WALK, "--label-delay", "10h"))
    lines = (
        f"{p[0]},{int(is_bad(p))},{later[1]}\n"
        for p, later in zip(PAYMENTS[:900], PAYMENTS[60:], strict=False)
    )
    Path("timed.csv").write_text("id,label,time\n" + "".join(lines))
    done = run("backtest", "p.csv", "--rank", "payments", "--labels", "timed.csv", *WALK, *FAST)
    assert scores_of(done) == delayed and "arrive at once" not in done.stderr


def test_random_labels_are_not_learnt():
    draw = random.Random(5)
    coin = [p for p in PAYMENTS if (draw.random() < 0.3) != is_bad(p)]
    summary = json.loads(backtest(PAYMENTS, *WALK, "--json", flip=coin).stdout)
    assert abs(summary["overall"]["roc_auc"] - 0.5) < 0.08
    assert "no_label_delay" in [warning["code"] for warning in summary["warnings"]]


def test_accounts_are_judged_until_their_label_arrives():
    def walk(payments, late_label):
        write(Path("p.csv"), payments)
        lines = [f"a{i},{int(i % 5 == 3)},2024-03-0{2 if i < 30 else 7}\n" for i in range(40)]
        Path("l.csv").write_text(
            "id,label,time\n" + "".join(lines) + f"a50,{late_label},2024-03-20\n"
        )
        done = run("backtest", "p.csv", "--labels", "l.csv", *WALK)
        return {(row["id"], row["period"][:10]): row["score"] for row in rows(done.stdout)}

    newcomer = ["new", "2024-03-09 12:00:00", "newcomer", "a1", "5", "1", "post"]
    whole = walk([newcomer, *PAYMENTS], 1)
    assert ("a35", "2024-03-06") in whole and ("a35", "2024-03-08") not in whole
    assert ("a5", "2024-03-06") not in whole and ("newcomer", "2024-03-08") in whole
    first = {key: score for key, score in whole.items() if key[1] == "2024-03-06"}
    assert walk(PAYMENTS[:1008], 0) == first


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--from", "2024-04-01"], "no payment to test on; the times run from 2024-03-01"),
        (["--from", "2024-02-01"], "no payment to learn from"),
        (["--from", "soon"], "write the date as in"),
        (["--from", "2024-03-02", "--label-delay", "2d"], "no bad label had arrived by 2024-03-02"),
        (["--from", "2024-03-02", "--label-delay", "2"], "add a unit"),
        (["--from", "2024-03-02", "--refit", "1s"], "over 1,000 periods"),
    ],
)
def test_mistakes_are_named(flags, message):
    assert message in backtest(PAYMENTS[:300], *flags, status=2).stderr


def test_a_period_with_no_bad_label_is_named():
    done = backtest(PAYMENTS, *WALK, "--json", flip=filter(is_bad, PAYMENTS[1008:]))
    assert "no bad label in 1 of 2 periods, the first from 2024-03-08" in done.stderr
    assert json.loads(done.stdout)["periods"][1]["recall"] is None


def test_the_summary_tests_accounts_on_the_latest_labels(example):
    labels = rows(example / "truth.csv")[::2]
    lines = [f"{row['id']},{row['label']},{1_800_000_000 + i}\n" for i, row in enumerate(labels)]
    Path("timed.csv").write_text("id,label,time\n" + "".join(lines))
    run("detect", example / "payments.csv", "--labels", "timed.csv", "--summary", "summary.json")
    steps = json.loads(Path("summary.json").read_text())["steps"]
    notes = next(step["notes"] for step in steps if "forward_precision" in step["notes"])

    early, late = ["id,label\n"], ["id,label\n"]
    for label in "01":
        lines = [f"{row['id']},{label}\n" for row in labels if row["label"] == label]
        cut = len(lines) - len(lines) // 3
        early += lines[:cut]
        late += lines[cut:]
    Path("early.csv").write_text("".join(early))
    Path("late.csv").write_text("".join(late))
    run("detect", example / "payments.csv", "--labels", "early.csv", "-o", "scores.csv")
    measured = json.loads(run("evaluate", "scores.csv", "--truth", "late.csv", "--json").stdout)
    assert notes["forward_roc_auc"] == pytest.approx(measured["roc_auc"], abs=1e-3)
    assert notes["forward_chance_precision"] == pytest.approx(measured["bad"] / measured["rows"])


def test_hits_take_the_budget_first_and_are_measured_apart():
    Path("rules.json").write_text('[{"name": "small", "where": "amount<5"}]')
    Path("watch.csv").write_text("id\na55\n")
    flags = [*WALK, "--label-delay", "12h", "--budget", 7]
    done = backtest(PAYMENTS, *flags, "--rules", "rules.json", "--watch", "watch.csv", "--json",
                    "-o", "scores.csv", "--report", "report.html")  # fmt: skip
    summary, scored = json.loads(done.stdout), rows(Path("scores.csv"))
    assert {row["id"]: row["score"] for row in scored} == scores_of(backtest(PAYMENTS, *flags))
    hits = [p for p in PAYMENTS[720:] if float(p[4]) < 5 or p[2] == "a55"]
    assert {row["id"] for row in scored if row["rule"]} == {p[0] for p in hits}
    assert summary["rules"]["alerts"] == len(hits)
    assert summary["rules"]["precision"] == pytest.approx(sum(map(is_bad, hits)) / len(hits))

    alerts = []
    for day in {row["time"][:10] for row in scored}:
        queue = sorted((r for r in scored if r["time"][:10] == day), key=lambda r: not r["rule"])
        alerts += queue[: max(7, sum(bool(row["rule"]) for row in queue))]
    assert summary["overall"]["alerts"] == len(alerts)
    caught = sum(float(row["amount"]) for row in alerts if row["truth"] == "bad")
    assert summary["overall"]["money_caught"] == pytest.approx(caught)
    assert "watch list alone" in Path("report.html").read_text()


def test_an_account_hits_a_rule_only_once_it_has_paid():
    large = ["large", "2024-03-09 12:00:00", "a50", "", "70000", "1", "web"]
    write(Path("p.csv"), [*PAYMENTS, large])
    Path("rules.json").write_text('[{"name": "large", "where": "amount>50000"}]')
    Path("l.csv").write_text("id,label,time\na3,1,2024-03-02\na50,1,2024-03-20\n")
    done = run("backtest", "p.csv", "--labels", "l.csv", "--rules", "rules.json", *WALK)
    hits = [(row["id"], row["period"][:10]) for row in rows(done.stdout) if row["rule"]]
    assert hits == [("a50", "2024-03-08")]
