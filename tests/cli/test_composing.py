"""Users' presets, includes, and models whose steps grow."""

import json
import struct
import zlib
from pathlib import Path

import pytest
from conftest import rows, run

WITH_FOREST = [
    {"include": "default"},
    {"use": "isolation_forest", "from": {"features": "account_features"}},
    {"use": "combine_scores", "as": "both", "from": {"scores": ["default", "isolation_forest"]}},
]


@pytest.fixture(scope="module")
def payments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("payments")
    run("generate", "transactions", "--rows", 2000, "-o", folder)
    return folder / "payments.csv"


def save(name, document):
    Path(name).write_text(json.dumps(document))
    return name


def edit_header(path, edit):
    old = Path(path).read_bytes()
    (size,) = struct.unpack("<q", old[12:20])
    header = json.loads(old[20 : 20 + size])
    edit(header)
    text = json.dumps(header).encode()
    new = old[:12] + struct.pack("<q", len(text)) + text + old[20 + size : -4]
    Path(path).write_bytes(new + struct.pack("<I", zlib.crc32(new)))


def test_including_the_default_is_detect(payments):
    save("run.json", {"input": {"graph": str(payments)}, "steps": [{"include": "default"}]})
    assert run("run", "run.json").stdout == run("detect", payments).stdout


def test_a_detector_joins_the_default_ranking_in_three_lines(payments):
    save("run.json", {"input": {"graph": str(payments)}, "steps": WITH_FOREST})
    printed = json.loads(run("run", "run.json", "--print-config").stdout)["steps"]
    default = json.loads(run("detect", payments, "--print-config").stdout)["steps"]
    last = [step["as"] for step in default if not step.get("optional")][-1]
    both = next(step for step in printed if step["as"] == "both")
    assert both["from"]["scores"] == [f"{last}.scores", "isolation_forest.scores"]

    combined = run("run", "run.json").stdout
    assert rows(combined)[0]["case"]
    assert combined != run("detect", payments).stdout
    preset = save("mine.json", {"steps": WITH_FOREST})
    assert run("detect", payments, "--preset", preset).stdout == combined


def test_a_registry_adds_a_preset_that_takes_the_place_of_ours(payments):
    steps = [{"use": "account_features"}, {"use": "isolation_forest"}]
    save("house.json", {"description": "Ours.", "for": {"input": "transactions"}, "steps": steps})
    site = save("site.json", {"presets": ["house.json"]})
    assert "house" in run("plugins", "--registry", site).stdout
    forest = run("detect", payments, "--method", "isolation_forest").stdout
    assert run("detect", payments, "--registry", site).stdout == forest


def test_steps_may_depend_on_what_the_input_holds(payments):
    steps = [
        {"use": "account_features"},
        {"use": "isolation_forest", "unless": "labels"},
        {"use": "tail_sum", "if": ["labels", "times"]},
    ]
    preset = save("mine.json", {"steps": steps})
    for flags, detector in [
        ([], "isolation_forest"),
        (["--labels", payments.with_name("labels.csv")], "tail_sum"),
    ]:
        printed = run("detect", payments, "--preset", preset, "--print-config", *flags).stdout
        own = [step["use"] for step in json.loads(printed)["steps"] if not step.get("optional")]
        assert own == ["account_features", detector]


def test_a_preset_that_includes_itself_is_refused(payments):
    save("a.json", {"steps": [{"include": "b.json"}]})
    save("b.json", {"steps": [{"include": "a.json"}]})
    assert "includes itself" in run("detect", payments, "--preset", "a.json", status=2).stderr


def test_output_flags_change_no_result(payments):
    plain = rows(run("detect", payments, "--summary", "plain.json").stdout)
    flags = ["--top", 11, "--patterns", "p.csv", "--report", "r.html", "--summary", "all.json"]
    assert rows(run("detect", payments, *flags).stdout) == plain[:11]
    ran = [
        [s["use"] for s in json.loads(Path(n).read_text())["steps"]]
        for n in ("plain.json", "all.json")
    ]
    assert set(ran[1]) - set(ran[0]) == {"patterns"}


def test_a_model_keeps_no_output_flag(payments):
    run("fit", payments, "--model", "plain.gad")
    run("fit", payments, "--model", "flagged.gad", "--top", 3, "--patterns", "p.csv")
    assert Path("plain.gad").read_bytes() == Path("flagged.gad").read_bytes()
    scored = run("score", payments, "--model", "plain.gad", "--patterns", "scored.csv").stdout
    assert scored == run("detect", payments).stdout
    assert Path("scored.csv").read_text() == Path("p.csv").read_text()


def test_a_model_from_a_later_step_is_refused(payments):
    run("fit", payments, "--model", "m.gad")
    edit_header("m.gad", lambda header: header["step_versions"].update(account_features="1.100"))
    refusal = run("score", payments, "--model", "m.gad", status=2).stderr
    assert "version 1.100 of the step account_features" in refusal


def test_a_model_from_a_printed_configuration_keeps_no_watch_list(payments):
    Path("watch.txt").write_text(rows(payments)[0]["source"] + "\n")
    printed = run("fit", payments, "--watch", "watch.txt", "--model", "m.gad", "--print-config")
    Path("run.json").write_text(printed.stdout)
    run("run", "run.json")
    assert run("score", payments, "--model", "m.gad").stdout == run("detect", payments).stdout


def test_a_model_reads_the_dates_of_a_table_as_its_fitting_did(payments):
    accounts = sorted({row["source"] for row in rows(payments)})
    lines = (
        f"{a},{20 + i % 47},20{10 + i % 15}-12-{10 + i % 19}\n" for i, a in enumerate(accounts)
    )
    Path("table.csv").write_text("id,age,opened\n" + "".join(lines))
    inputs = [payments, "--table", "table.csv"]
    run("fit", *inputs, "--model", "m.gad", "-o", "fitted.csv")
    assert rows(run("score", *inputs, "--model", "m.gad").stdout) == rows(Path("fitted.csv"))

    retired = run("detect", *inputs, "--set", "isolation_forest.trees=50")
    assert "has no effect" in retired.stderr
    assert rows(retired.stdout) == rows(Path("fitted.csv"))
