"""Impossible numbers under a valid checksum are refused or do no harm. They never crash a run."""

import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from conftest import PROGRAM, run

TEXT = 5
ELEMENTS = {1: "<d", 2: "<i", 3: "<q", 4: "<B"}
IMPOSSIBLE = {"<d": [float("nan"), -1e308], "<i": [2**31 - 1], "<q": [-(2**62)], "<B": []}
DATA = ["--table", "table.csv", "--labels", "labels.csv", "--threads", "1"]


def arrays_of(model):
    """The name, place, element format and number of cells of each array of numbers."""
    place = 12

    def text():
        nonlocal place
        (length,) = struct.unpack_from("<q", model, place)
        place += 8 + length
        return model[place - length : place].decode()

    text()
    while place < len(model) - 4:
        name = f"{text()}:{text()}"
        kind, height, width = struct.unpack_from("<iqq", model, place)
        place += 20
        if kind == TEXT:
            for _ in range(height):
                text()
        else:
            yield name, place, ELEMENTS[kind], height * width
            place += struct.calcsize(ELEMENTS[kind]) * height * width


def with_cells(model, place, cells):
    body = model[:place] + cells + model[place + len(cells) : -4]
    return body + struct.pack("<I", zlib.crc32(body))


@pytest.mark.parametrize("method", ["class_lof", "graph_cuts", "soft_harmonic", "weighted_knn"])
def test_each_array_of_a_model(method):
    run("generate", "core", "--rows", 200, "-o", ".")
    run("fit", *DATA, "--method", method, "--model", "model.gad")
    model = Path("model.gad").read_bytes()
    statuses = {}
    for name, place, element, count in arrays_of(model):
        for number in IMPOSSIBLE[element]:
            cells = struct.pack(element, number) * count
            Path("bad.gad").write_bytes(with_cells(model, place, cells))
            score = [PROGRAM, "score", *DATA, "--model", "bad.gad"]
            statuses[name, number] = subprocess.run(score, capture_output=True).returncode
    assert {case: status for case, status in statuses.items() if status not in (0, 2)} == {}
    assert 2 in statuses.values()
