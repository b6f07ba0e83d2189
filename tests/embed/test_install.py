"""The installed tree, once it has been moved, and programs that are built against it."""

import os
import re
import shutil

import graphad
import numpy as np
import pytest
from outside import ROOT, ranking, run


@pytest.fixture(scope="module")
def built_with_cmake(prefix, tmp_path_factory):
    source = shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("cmake") / "examples")
    run("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=source)
    run("cmake", "--build", "build", cwd=source)
    return source / "build"


@pytest.fixture(params=["built_with_pkg_config", "built_with_cmake"])
def built(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def expected(graphad_command, example):
    return ranking(graphad_command("detect", example / "payments.csv"))


def listed_by(program, example):
    done = run(program, example / "payments.csv")
    assert done.stderr == ""
    lines = (line.split("\t") for line in done.stdout.splitlines())
    return [(name, float(score), reason) for name, score, reason in lines]


def test_a_program_gets_the_scores_of_the_command(built, example, expected):
    assert len(expected) > 100
    assert listed_by(built / "score_file", example) == expected


def test_a_static_program_has_the_modules_inside(built, example, expected):
    alone = shutil.copy(built / "score_file_static", os.getcwd())
    assert "graphad" not in "".join(re.findall("NEEDED.*", run("objdump", "-p", alone).stdout))
    assert listed_by(alone, example) == expected


def test_an_error_is_caught_by_the_program(built):
    assert "absent.csv" in run(built / "score_file", "absent.csv", status=1).stderr


def test_a_boost_graph(built):
    payments = np.zeros((200, 200))
    for i in range(200):
        payments[i, (i + 1) % 200] = 10 + i % 7
    payments[100:140, 42] = 950
    first = graphad.detect(graph=payments).to_pandas().iloc[0]
    assert run(built / "score_boost").stdout == f"{first.id}\t{first.reason}\n"


def test_an_eigen_matrix(built):
    figures = dict(line.split("\t") for line in run(built / "score_eigen").stdout.splitlines())
    assert figures["odd row"] == "17"
    # A Laplacian's diagonal holds the degrees.
    assert float(figures["trace"]) == pytest.approx(float(figures["weight"]))
    assert float(figures["trace"]) > 1


def test_the_plugins_load(built, graphad_command):
    listed = graphad_command("plugins", "--registry", built / "registry.json").stdout
    assert all(name in listed for name in ("far_from_mean", "money_kept", "city_blocks"))


def test_as_a_subproject(tmp_path, example, expected):
    source = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    others = shutil.ignore_patterns("build*", ".*", "tests")
    shutil.copytree(ROOT, source / "subprojects/graphad", ignore=others)
    compiler = {"CXX": f"{ROOT}/tests/embed/reuse-objects {os.environ.get('CXX', 'c++')}"}
    options = ("--buildtype=plain", "--force-fallback-for=graphad")
    run("meson", "setup", "build", *options, cwd=source, env=os.environ | compiler)
    programs = ["score_file", "score_file_static"]
    run("meson", "compile", "-C", "build", *programs, cwd=source)
    for program in programs:
        assert listed_by(source / "build" / program, example) == expected


def test_the_library_exports_only_what_its_headers_declare(prefix, libdir):
    library = libdir / "libgraphad.so"
    assert re.search(r"SONAME +libgraphad\.so\.0\n", run("objdump", "-p", library).stdout)
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", "-j", library).stdout
    headers = "".join(path.read_text() for path in (prefix / "include/graphad").iterdir())
    exported = set(re.findall(r"GRAPHAD_EXPORT[^(;{]*?(\w+)(?:\(| final| :| \{)", headers))
    names = {re.match(r"(?:\w[\w ]* for )?graphad::(\w+)", s)[1] for s in symbols.splitlines()}
    assert "detect" in names
    assert names <= exported


def test_the_presets_and_the_schema_are_installed(prefix):
    names = {path.name for path in (prefix / "share/graphad/presets").iterdir()}
    assert names == {path.name for path in (ROOT / "jobs/presets").glob("*.json")}
    assert (prefix / "share/graphad/graphad.schema.json").is_file()


def test_the_man_page_has_every_flag(prefix, graphad_command):
    shown = run("groff", "-man", "-ww", "-Tascii", "-P-cbu", prefix / "share/man/man1/graphad.1")
    assert shown.stderr == ""
    for command in re.findall(r"^  ([a-z]+) ", graphad_command("--help").stdout, re.MULTILINE):
        assert f"GRAPHAD {command.upper()}" in shown.stdout
        flags = set(re.findall(r"--[a-z-]+", graphad_command(command, "--help").stdout))
        assert {flag for flag in flags if flag not in shown.stdout} <= {"--help"}


@pytest.mark.parametrize(
    ("line", "offered"),
    [("de", ["detect"]), ("detect --thr", ["--threads"]), ("evaluate --thr", []), ("run a", [])],
)
def test_bash_completes(prefix, line, offered):
    script = f"""
        source {prefix}/share/bash-completion/completions/graphad.bash
        COMP_WORDS=(graphad {line}) COMP_CWORD={len(line.split())}
        _graphad
        echo "${{COMPREPLY[@]}}"
    """
    assert run("bash", "-c", script).stdout.split() == offered


def test_zsh_is_given_the_flags_of_the_command(prefix):
    script = f"""
        _arguments() {{ print -l -- "$@" }}
        words=(graphad evaluate --) CURRENT=3
        source {prefix}/share/zsh/site-functions/_graphad
    """
    given = run("zsh", "-fc", script).stdout
    assert re.search(r"^--truth\[.*\]:FILE:_files$", given, re.MULTILINE)
    assert "--threads" not in given
