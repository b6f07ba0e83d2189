"""Ranking payments: detect, fit, score and stream."""

import json
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, rows, run
from ledgers import FAST, HEADER, is_bad, ledger, scores_of, write, write_labels

PAYMENTS = ledger(1500)
PAST, FUTURE = PAYMENTS[:1000], PAYMENTS[1000:]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("payment_model")
    write(folder / "past.csv", PAST, labelled=True)
    run("fit", folder / "past.csv", "--rank", "payments", "--label-column", "label",
        "--label-delay", "6h", "--model", folder / "model.gad", *FAST)  # fmt: skip
    return folder / "model.gad"


def streamed(model, text, *flags, **options):
    return run("stream", "--model", model, *flags, input=text, **options)


def test_payments_are_listed_with_their_ends_and_a_true_reason():
    odd = ["odd", PAYMENTS[700][1], "stranger", "", "88000.5", "1", "web"]
    write(Path("p.csv"), [*PAYMENTS[:700], odd, *PAYMENTS[700:]])
    first = rows(run("detect", "p.csv", "--rank", "payments").stdout)[0]
    assert list(first) == [
        "id",
        "score",
        "rank",
        "source",
        "target",
        "amount",
        "time",
        "line",
        "reason",
        "verdict",
    ]
    assert [first[key] for key in ("id", "source", "target", "line")] == [
        "odd",
        "stranger",
        "",
        "702",
    ]
    assert first["reason"].startswith("the amount is 88,001 (typical: ")


def test_ids_are_lines_unless_given_and_are_kept_apart():
    Path("p.csv").write_text("source,target,amount,step\na,b,5,1\nb,c,7,2\n")
    assert set(scores_of(run("detect", "p.csv", "--rank", "payments"))) == {"2", "3"}
    Path("q.csv").write_text("source,target,amount,step\nc,d,5,3\n")
    done = run("detect", "p.csv", "q.csv", "--rank", "payments")
    assert set(scores_of(done)) == {"p.csv:2", "p.csv:3", "q.csv:2"}
    Path("r.csv").write_text("id,source,target,amount,step\nx,a,b,5,1\nx,b,c,7,2\ny,c,d,7,2\n")
    done = run("detect", "r.csv", "--rank", "payments")
    assert set(scores_of(done)) == {"x", "x#2", "y"} and "payments share 1 id" in done.stderr


@pytest.mark.parametrize("only_bad", [False, True])
def test_labels_on_earlier_payments_find_the_later_ones(only_bad):
    write(Path("p.csv"), PAYMENTS)
    write_labels(Path("known.csv"), [p for p in PAST if is_bad(p) or not only_bad])
    write_labels(Path("truth.csv"), FUTURE)
    run("detect", "p.csv", "--rank", "payments", "--labels", "known.csv", "-o", "scores.csv",
        "--summary", "summary.json", *FAST)  # fmt: skip
    measured = json.loads(run("evaluate", "scores.csv", "--truth", "truth.csv", "--json").stdout)
    assert measured["average_precision"] > 0.8
    assert (
        json.loads(Path("summary.json").read_text())["steps"][0]["notes"]["cross_validated_roc_auc"]
        > 0.8
    )


def test_mistakes_are_named():
    Path("untimed.csv").write_text("source,target,amount\na,b,5\nb,c,7\n")
    assert "--time" in run("detect", "untimed.csv", "--rank", "payments", status=2).stderr
    write(Path("p.csv"), PAST[:100])
    Path("accounts.csv").write_text("id,label\na3,1\na4,0\n")
    done = run("detect", "p.csv", "--rank", "payments", "--labels", "accounts.csv", status=2)
    assert "labels name payments" in done.stderr
    write_labels(Path("labels.csv"), PAST[:100])
    assert "--rank payments" in run("detect", "p.csv", "--labels", "labels.csv", status=2).stderr
    Path("when.csv").write_text("id,label,time\np1,1,soon\n")
    done = run("detect", "p.csv", "--rank", "payments", "--labels", "when.csv", status=2)
    assert '"soon"' in done.stderr
    write(Path("none.csv"), [])
    assert "no payment to rank" in run("detect", "none.csv", "--rank", "payments", status=2).stderr


def test_a_rank_that_does_not_fit_is_refused(model):
    text = write(Path("p.csv"), FUTURE[:100]).read_text()
    assert "graphad fit" in run("stream", "--rank", "payments", input=text, status=2).stderr
    assert "graphad fit" in streamed(model, text, "--rank", "accounts", status=2).stderr
    assert streamed(model, text, "--rank", "payments").stdout == streamed(model, text).stdout
    run("score", "p.csv", "--model", model, "-o", "scores.csv")
    write_labels(Path("truth.csv"), FUTURE[:100])
    evaluate = ["evaluate", "scores.csv", "--truth", "truth.csv"]
    assert run(*evaluate, "--rank", "payments").stdout == run(*evaluate).stdout
    assert "does not list accounts" in run(*evaluate, "--rank", "accounts", status=2).stderr


def test_the_card_counts_payments_and_dates_its_test(model):
    card = json.loads(run("inspect", model, "--json").stdout)["card"]
    bad = [p for p in PAST if is_bad(p)]
    assert (card["counts"]["payments"], card["counts"]["labelled 1"]) == (len(PAST), len(bad))
    tested = [p for p in bad if p[1].replace(" ", "T") >= card["validation"]["forward_from"][:-1]]
    assert len(tested) == len(bad) // 3


def test_a_suspicious_payment_lifts_its_account():
    write(Path("p.csv"), PAYMENTS, labelled=True)
    done = run("detect", "p.csv", "--rank", "payments", "--label-column", "label",
               "--preset", "lifted_accounts", *FAST)  # fmt: skip
    assert any("in one of its payments" in row["reason"] for row in rows(done.stdout)[:5])
    lifted = scores_of(run("detect", "p.csv", "--preset", "lifted_accounts"))
    assert set(lifted) == set(scores_of(done)) == {end for p in PAYMENTS for end in p[2:4] if end}


def test_the_future_changes_no_score(model):
    write(Path("all.csv"), FUTURE, labelled=True)
    whole = scores_of(run("score", "all.csv", "--model", model, "--label-column", "label"))
    # Payments are 10 minutes apart, so the last 30 labels are still on their way.
    write(Path("early.csv"), FUTURE[:200])
    write_labels(Path("labels.csv"), FUTURE[:200], flip=FUTURE[170:200])
    early = scores_of(run("score", "early.csv", "--model", model, "--labels", "labels.csv"))
    assert early == {id_: whole[id_] for id_ in early}
    write_labels(Path("labels.csv"), FUTURE[:200], flip=FUTURE[:200])
    assert early != scores_of(run("score", "early.csv", "--model", model, "--labels", "labels.csv"))


def test_a_stream_equals_the_batch_however_it_is_cut(model):
    text = write(Path("p.csv"), FUTURE, labelled=True).read_text()
    batch = rows(run("score", "p.csv", "--model", model, "--label-column", "label").stdout)
    whole = rows(streamed(model, text).stdout)
    shared = ("id", "score", "source", "target", "amount", "time", "reason")
    assert sorted([row[key] for key in shared] for row in whole) == sorted(
        [row[key] for key in shared] for row in batch
    )
    header, *lines = text.splitlines(keepends=True)
    state, parts = model, {}
    for start, end in [(0, 1), (1, 230), (230, 500)]:
        parts |= scores_of(streamed(state, header + "".join(lines[start:end]), "--checkpoint", end))
        state = end
    assert parts == {row["id"]: row["score"] for row in whole}
    high = scores_of(streamed(model, text, "--threshold", "0.5"))
    assert high and high == {id_: score for id_, score in parts.items() if float(score) >= 0.5}


def test_a_killed_stream_resumes(model):
    text = write(Path("p.csv"), FUTURE, labelled=True).read_text()
    flags = ["--checkpoint", "state.gad", "--checkpoint-every", "50", "--resume"]
    with subprocess.Popen([PROGRAM, "stream", "--model", model, *flags], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:  # fmt: skip
        header, *lines = text.splitlines(keepends=True)
        process.stdin.write(header)
        answers = ""
        for count, line in enumerate(lines[:120]):
            process.stdin.write(line)
            process.stdin.flush()
            answers += "".join(process.stdout.readline() for _ in range(1 if count else 2))
        process.send_signal(signal.SIGKILL)
    whole = rows(streamed(model, text).stdout)
    assert rows(answers) == whole[:120]
    assert rows(streamed(model, text, *flags).stdout) == whole[100:]


def test_a_stream_takes_labels_as_they_arrive(model):
    chosen = next(p for p in FUTURE if is_bad(p))
    write(Path("p.csv"), FUTURE)
    Path("labels.csv").write_text(f"id,label,time\n{chosen[0]},1,{FUTURE[300][1]}\n")
    batch = scores_of(run("score", "p.csv", "--model", model, "--labels", "labels.csv"))
    assert batch != scores_of(run("score", "p.csv", "--model", model))

    late = [[id_, *[""] * 6, "1"] for id_ in (chosen[0], "nobody")]
    table = [[*p, ""] for p in FUTURE]
    table[300:300] = late
    done = streamed(model, "".join(",".join(row) + "\n" for row in [[*HEADER, "label"], *table]))
    assert scores_of(done) == batch
    assert ':303: no payment "nobody"' in done.stderr

    records = [{k: v for k, v in zip([*HEADER, "label"], row, strict=False) if v} for row in table]
    done = streamed(
        model, "".join(json.dumps(record) + "\n" for record in records), "--format", "csv"
    )
    assert scores_of(done) == batch


def test_a_row_of_totals_is_no_late_label(model):
    text = write(Path("p.csv"), FUTURE[:20], labelled=True).read_text()
    done = streamed(model, text + "Total,,,,912.50,44,,2\n")
    assert done.stdout == streamed(model, text).stdout
    assert "a row of totals" in done.stderr and "waiting for a label" not in done.stderr


def test_inputs_that_change_no_score_are_named():
    write(Path("p.csv"), PAST[:200])
    Path("ages.csv").write_text("id,age\n" + "".join(f"a{i},{20 + i % 9}\n" for i in range(60)))
    Path("owners.csv").write_text("id,owner\n" + "".join(f"a{i},o{i // 2}\n" for i in range(40)))
    detect = ["detect", "p.csv", "--rank", "payments"]
    plain = scores_of(run(*detect))
    for flag, file in [("--table", "ages.csv"), ("--owner", "owners.csv")]:
        done = run(*detect, flag, file)
        assert f"{flag} changes no payment's score" in done.stderr and scores_of(done) == plain
    linked = run(*detect, "--link", "holder=owners.csv")
    assert "changes no" not in linked.stderr and scores_of(linked) != plain
