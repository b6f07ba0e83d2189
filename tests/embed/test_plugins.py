"""Other people's plugins, built outside the tree against the installed header."""

import json
import pickle
from pathlib import Path

import graphad
import numpy as np
import pytest
from outside import ROOT, ranking, run

KEPT = {"b": 7.25, "c": 2.75, "a": -10.0}


@pytest.fixture
def payments():
    Path("payments.csv").write_text("from,to,amount\na,b,10.5\nb,c,3.25\nc,a,0.5\n")
    return "payments.csv"


@pytest.fixture
def registry(built_with_pkg_config):
    return built_with_pkg_config / "registry.json"


def compiled(source, include, *flags):
    strict = ("-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-fvisibility=hidden")
    run("cc", *strict, "-shared", "-fPIC", "-I", include, *flags, source, "-o", "mine.so")
    return "mine.so"


def scores_in(done):
    return {name: score for name, score, _ in ranking(done)}


def test_the_c_plugin(graphad_command, registry, payments):
    done = graphad_command("detect", payments, "--registry", registry, "--method", "money_kept")
    assert scores_in(done) == KEPT


def test_the_cpp_plugin_and_its_alias(graphad_command, registry):
    # The mean is (1, 1.5).
    Path("table.csv").write_text("id,u,v\na,0.25,0.5\nb,1.75,2.5\nc,1,1.5\n")
    for method, far in (("far_from_mean", 1.25), ("city_blocks", 1.75)):
        done = graphad_command(
            "detect", "--table", "table.csv", "--registry", registry, "--method", method
        )
        assert scores_in(done) == pytest.approx({"a": far, "b": far, "c": 0})


def test_plugins_run_beside_our_steps(graphad_command, registry, example):
    steps = [{"use": "account_features"}, {"use": "money_kept"}, {"use": "far_from_mean"}]
    configuration = {"input": {"graph": str(example / "payments.csv")}, "steps": steps}
    Path("run.json").write_text(json.dumps(configuration))
    scores = scores_in(graphad_command("run", "run.json", "--registry", registry))

    result = graphad.run(configuration, registry=registry, keep_value="account_features.features")
    features = result.value("account_features.features")
    distances = np.linalg.norm(features["values"] - features["values"].mean(axis=0), axis=1)
    assert scores == pytest.approx(dict(zip(features.ids, distances, strict=True)))


def test_the_model_of_a_plugin_is_saved(registry):
    model = graphad.fit(np.array([[0.5, 1], [1.5, 4]]), method="far_from_mean", registry=registry)
    assert pickle.loads(pickle.dumps(model)).score(np.array([[4, 6.5]])).scores == [5]


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ("FAILS", 1, ["faulty", "the dice came up short"]),
        ("WRONG_SHAPE", 1, ["faulty", "mine.so", '"score" is 2 x 1, not 3 x 1']),
        ("REPEATS", 2, ["mine.so", '"knn_graph" is already defined by', "harmonic.so"]),
        ("TOO_NEW", 2, ["mine.so", "needs a newer graphad"]),
    ],
)
def test_a_faulty_plugin_is_named(graphad_command, prefix, payments, fault, status, words):
    plugin = compiled(ROOT / "tests/embed/faulty.c", prefix / "include", f"-D{fault}")
    done = graphad_command(
        "detect", payments, "--plugin", plugin, "--method", "faulty", "-o", "out.csv", status=status
    )
    assert all(word in done.stderr for word in words), done.stderr
    assert not Path("out.csv").exists()


def test_a_file_that_is_no_plugin_is_named(graphad_command, libdir, payments):
    for file in (payments, libdir / "libgraphad.so"):
        assert Path(file).name in graphad_command("plugins", "--plugin", file, status=2).stderr


@pytest.mark.parametrize(
    "release", [header.parent.parent for header in ROOT.glob("tests/released/*/graphad/plugin.h")]
)
def test_a_plugin_built_against_a_released_header_works(graphad_command, payments, release):
    plugin = compiled(release / "every_call.c", release)
    done = graphad_command(
        *("detect", payments, "--plugin", plugin, "--method", "every_call", "--threads", 3),
        *("--set", "every_call.factor=2", "--summary", "summary.json"),
    )
    assert scores_in(done) == {name: 2 * kept for name, kept in KEPT.items()}
    assert "a warning from the plugin" in done.stderr
    steps = json.loads(Path("summary.json").read_text())["steps"]
    assert steps[0]["notes"] == {"read": "input.graph", "threads": 3}

    Path("bare.csv").write_text("from,to\na,b\n")
    done = graphad_command(
        "detect", "bare.csv", "--plugin", plugin, "--method", "every_call", status=2
    )
    assert "every_call: needs amounts" in done.stderr
