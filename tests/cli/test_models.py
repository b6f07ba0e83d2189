"""graphad fit and graphad score."""

import json
import os
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, rows, run


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def with_header(model, change):
    """The model with its JSON header changed, written from the documented format."""
    (length,) = struct.unpack_from("<q", model, 12)
    header = json.loads(model[20 : 20 + length])
    change(header)
    text = json.dumps(header).encode()
    return sealed(model[:12] + struct.pack("<q", len(text)) + text + model[20 + length : -4])


@pytest.fixture(scope="module")
def model(example, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.gad"
    run("fit", example / "payments.csv", "--model", path)
    return path


def write_table(name, columns):
    lines = [columns]
    for i in range(60):
        cells = {
            "id": f"r{i}",
            "x": i % 7,
            "z": i * i % 11 + 0.5,
            "kind": "abc"[i % 3],
            "extra": i / 3,
        }
        lines.append([str(cells[column]) for column in columns])
    Path(name).write_text("".join(",".join(line) + "\n" for line in lines))
    return name


def test_score_on_the_fitted_data_equals_detect(example, model):
    payments = example / "payments.csv"
    assert run("score", payments, "--model", model).stdout == run("detect", payments).stdout


def test_a_table_is_matched_by_column_name():
    run("fit", "--table", write_table("one.csv", ["id", "x", "z", "kind"]), "--model", "model.gad")
    shuffled = write_table("two.csv", ["kind", "extra", "z", "id", "x"])
    assert (
        run("score", "--table", shuffled, "--model", "model.gad").stdout
        == run("detect", "--table", "one.csv").stdout
    )
    lacking = write_table("three.csv", ["id", "x", "kind"])
    assert (
        'no column "z"' in run("score", "--table", lacking, "--model", "model.gad", status=2).stderr
    )


def test_columns_that_were_named_at_fitting_need_no_flag_again():
    Path("odd.csv").write_text(
        "p,q,r,s\n" + "".join(f"n{i % 9},x,{i + 1},n{i % 4}\n" for i in range(40))
    )
    named = ["odd.csv", "--source", "s", "--target", "p", "--amount", "r"]
    run("fit", *named, "--model", "model.gad")
    assert run("score", "odd.csv", "--model", "model.gad").stdout == run("detect", *named).stdout
    Path("other.csv").write_text(Path("odd.csv").read_text().replace("r", "amount", 1))
    assert '"r"' in run("score", "other.csv", "--model", "model.gad", status=2).stderr


def test_another_kind_of_input_is_refused(model):
    Path("bare.csv").write_text("source,target\na,b\nb,c\n")
    assert "no amounts" in run("score", "bare.csv", "--model", model, status=2).stderr
    table = write_table("table.csv", ["id", "x", "z"])
    assert (
        "learnt from a graph" in run("score", "--table", table, "--model", model, status=2).stderr
    )


def test_a_step_that_cannot_score_new_data_says_so_at_fit():
    table = [
        "--table",
        write_table("table.csv", ["id", "x", "z", "kind"]),
        "--label-column",
        "kind",
    ]
    done = run("fit", *table, "--method", "cross_outlier", "--model", "model.gad", status=2)
    assert "cannot score new data" in done.stderr
    assert not Path("model.gad").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: model[: len(model) // 2], "damaged"),
        (lambda model: model[:-50] + bytes([model[-50] ^ 1]) + model[-49:], "damaged"),
        (lambda model: sealed(model[:8] + struct.pack("<I", 2) + model[12:-4]), "upgrade graphad"),
        (lambda model: b"id,score\n", "not a graphad model"),
        (
            lambda model: with_header(model, lambda h: h["configuration"].update(modules=["x.so"])),
            "--plugin",
        ),
        (lambda model: with_header(model, lambda h: h.update(training=[1])), "damaged"),
    ],
)
def test_a_damaged_model_is_refused(example, model, damage, message):
    Path("bad.gad").write_bytes(damage(model.read_bytes()))
    done = run("score", example / "payments.csv", "--model", "bad.gad", status=2)
    assert message in done.stderr
    assert "bad.gad" in done.stderr


def test_a_model_cannot_say_where_to_write(example, model):
    output = {"scores": str(Path("planted.csv").resolve())}
    Path("sly.gad").write_bytes(
        with_header(model.read_bytes(), lambda h: h["configuration"].update(output=output))
    )
    assert rows(run("score", example / "payments.csv", "--model", "sly.gad").stdout)
    assert not Path("planted.csv").exists()


@pytest.mark.parametrize(
    ("script", "result"), [("monthly.sh", "march/alerts.csv"), ("stream.sh", "alerts.csv")]
)
def test_the_example_jobs_give_alerts(script, result):
    path = {"PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run([ROOT / "examples" / script, "job"], env=os.environ | path, check=True)
    alerts = rows(Path("job", result))
    assert len(alerts) >= 10
    assert all(alert["reason"] for alert in alerts)


def test_a_model_remembers_the_decimal_mark():
    lines = [f'n{i % 9},n{i % 4},"{i + 1}.{i * 37 % 1000:03}"\n' for i in range(40)]
    Path("dots.csv").write_text("source,target,amount\n" + "".join(lines))
    run("fit", "dots.csv", "--decimal", "comma", "--model", "model.gad")
    assert (
        run("score", "dots.csv", "--model", "model.gad").stdout
        == run("detect", "dots.csv", "--decimal", "comma").stdout
    )
