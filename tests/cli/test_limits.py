"""Input past a limit, or damaged, is refused with its cause, in 1 GB of memory."""

import gzip
import random
import resource
from pathlib import Path

import pytest
from conftest import run

pytestmark = pytest.mark.unsanitized

MIB = 1 << 20
GRAPH = '<graphml><graph><node id="{}"/></graph></graphml>'
MATRIX = "%%MatrixMarket matrix {} real general\n{}\n"


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def capped(*arguments, status=2):
    """The timeout only ends a test that would otherwise hang."""
    return run(*arguments, "--threads", 2, status=status, preexec_fn=cap_memory, timeout=120)


def endless(start, filler):
    """2 GB of text in a small gzip."""
    return gzip.compress(start.encode()) + gzip.compress(filler.encode() * MIB) * 2048


def laughs():
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    return f'<!DOCTYPE graphml [<!ENTITY e0 "ha">{entities}]>' + GRAPH.format("&e10;")


DELIMITED = {
    "long field": (lambda: "source,target\na," + "b" * (MIB + 1) + "\n", "1 MiB"),
    "endless field": (lambda: endless("source,target\na,", "b"), "1 MiB"),
    "endless quote": (lambda: endless('source,target\na,b\nc,"', "\n"), "1 MiB"),
    "endless comment": (lambda: endless("# ", "b"), "1 MiB"),
    "many columns": (lambda: ",".join(f"c{i}" for i in range(100_001)) + "\n", "100,000"),
    "endless columns": (lambda: endless("source,target\na,b\nc", ","), "100,000"),
    "open quote": (lambda: 'source,target\na,b\nc,"d\n', "quote"),
    "empty": (lambda: "", "no rows"),
    "binary": (lambda: b"\xff" + random.Random(1).randbytes(5000), "--encoding"),
    "zeros": (lambda: endless("", "\0"), "not UTF-8"),
    "workbook": (lambda: b"PK\x03\x04\x14\x00", "Excel"),
    "cut gzip": (lambda: gzip.compress(b"source,target\n" + b"a,b\n" * 9)[:-4], "truncated"),
}
GRAPHS = {
    "cut row": (lambda: "source,target,amount\na,b,1\nc,d", "2 fields, not 3"),
    "cut XML": (lambda: GRAPH.format("a")[:-12], "truncated"),
    "deep XML": (lambda: "<graphml>" + "<graph><node id='a'>" * 129, "256"),
    "long XML value": (lambda: GRAPH.format("a" * (MIB + 1)), "1 MiB"),
    "endless XML value": (lambda: endless('<graphml><graph><node id="', "a"), "1 MiB"),
    "endless XML text": (lambda: endless('<graphml><node id="a"><data key="k">', "a"), "1 MiB"),
    "many keys": (
        lambda: "<graphml>" + "".join(f'<key id="k{i}"/>' for i in range(100_001)),
        "100,000",
    ),
    "entity expansion": (laughs, "amplification"),
    "outside entity": (
        lambda: '<!DOCTYPE graphml [<!ENTITY e SYSTEM "other.txt">]>' + GRAPH.format("&e;"),
        "outside",
    ),
    "unknown entity": (
        lambda: '<!DOCTYPE graphml SYSTEM "other.dtd">' + GRAPH.format("a&e;b"),
        "not defined",
    ),
    "many nodes": (lambda: MATRIX.format("coordinate", f"{2**31} {2**31} 0"), "2^31 - 1"),
    "unused nodes": (lambda: MATRIX.format("coordinate", f"{10**9} {10**9} 0"), "far more"),
    "unheld entries": (lambda: MATRIX.format("coordinate", f"9 9 {10**15}"), "holds 0"),
    "unheld matrix": (lambda: MATRIX.format("array", f"{10**9} {10**9}"), "holds 0"),
}


def saved(content):
    Path("file").write_bytes(content.encode() if isinstance(content, str) else content)
    return "file"


@pytest.mark.parametrize("case", DELIMITED | GRAPHS)
def test_graphs(case):
    make, cause = (DELIMITED | GRAPHS)[case]
    assert cause in capped("inspect", saved(make())).stderr


@pytest.mark.parametrize("case", DELIMITED)
@pytest.mark.parametrize("flags", [["--table"], ["edges.csv", "--labels"]], ids=["table", "labels"])
def test_tables_and_labels(case, flags):
    make, cause = DELIMITED[case]
    Path("edges.csv").write_text("source,target\na,b\n")
    assert cause in capped("inspect", *flags, saved(make())).stderr


@pytest.mark.parametrize(
    ("make", "cause"),
    [(lambda: '{"id":' + "[" * 300, "256"), (lambda: endless('{"id":"', "a"), "1 MiB")],
    ids=["deep", "endless"],
)
def test_json_lines(make, cause):
    Path("edges.csv").write_text("source,target\na,b\n")
    assert cause in capped("inspect", "edges.csv", "--labels", saved(make())).stderr


def test_too_many_classes():
    table = saved("id,x,kind\n" + "".join(f"r{i},{i % 7},k{i}\n" for i in range(1001)))
    assert "1000" in capped("inspect", "--table", table, "--label-column", "kind").stderr


def test_what_is_just_within_the_limits_is_read():
    capped("inspect", saved("source,target\na," + "b" * MIB + "\n"), status=0)
    header = "id," + ",".join(f"c{i}" for i in range(99_999))
    table = saved(f"{header}\na{',1' * 99_999}\nb{',2' * 99_999}\n")
    assert "99969 more" in " ".join(capped("inspect", "--table", table, status=0).stdout.split())
