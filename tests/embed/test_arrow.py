"""Parquet, Arrow IPC and Arrow streams as pyarrow, Polars and DuckDB make and read them.

Files are tried through both modules: the command's over Arrow C++, and the wheel's over pyarrow.
"""

import datetime
import gzip
import sys
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import graphad
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet as pq
import pytest
from outside import listed, loaded, ranking, run

pytestmark = pytest.mark.filterwarnings("ignore::graphad.DataWarning")
ROWS = 2000


@pytest.fixture(params=["command", "wheel"])
def program(request, graphad_command):
    if request.param == "command":
        return graphad_command
    return lambda *arguments, **options: run(sys.executable, "-m", "graphad", *arguments, **options)


@pytest.fixture(scope="module")
def payments():
    random = np.random.default_rng(1)
    ends = random.integers(1000, 1200, (2, ROWS))
    return pa.table(
        {
            "payer": [f"account number {end}" if end % 2 else f"é{end}" for end in ends[0]],
            "payee": [f"account number {end}" if end % 2 else f"é{end}" for end in ends[1]],
            "amount": random.lognormal(4, 1, ROWS).round(2),
            "time": pa.array(17 * 10**11 + random.integers(0, 2e9, ROWS), pa.timestamp("ms")),
        }
    )


@pytest.fixture(scope="module")
def from_csv(payments, graphad_command, tmp_path_factory):
    pa.csv.write_csv(payments, file := tmp_path_factory.mktemp("arrow") / "payments.csv")
    return ranking(graphad_command("detect", file))


def cast(table, **types):
    return pa.table(
        {
            name: table[name].cast(types.get(name)) if name in types else table[name]
            for name in table.column_names
        }
    )


def in_parts(table, folder):
    """More than ten, so that the order of their names is not that of the alphabet."""
    Path(folder).mkdir()
    Path(folder, "_SUCCESS").touch()
    Path(folder, ".part-0.parquet.crc").write_bytes(b"\0")
    for i, batch in enumerate(table.to_batches(ROWS // 12)):
        part = pa.table(batch).select(table.column_names[:: -1 if i % 2 else 1])
        pq.write_table(part, f"{folder}/part-{i}.parquet")


def as_ipc_stream(table, file):
    with pa.ipc.new_stream(file, table.schema) as writer:
        writer.write_table(table, 300)


def as_gzip(table, file):
    pq.write_table(table, "plain")
    Path(file).write_bytes(gzip.compress(Path("plain").read_bytes()))


WRITERS = {
    "pyarrow": lambda table, file: pq.write_table(table, file, row_group_size=700),
    "spark's times": lambda t, file: pq.write_table(t, file, use_deprecated_int96_timestamps=True),
    "pandas": lambda t, file: t.to_pandas().astype({"payer": "category"}).to_parquet(file),
    "polars": lambda table, file: pl.from_arrow(table).write_parquet(file),
    "duckdb": lambda table, file: (
        duckdb.from_arrow(table)
        .select("payer, payee, amount::decimal(12, 2) amount, time")
        .write_parquet(file)
    ),
    "parts": in_parts,
    "gzip": as_gzip,
    "feather": lambda table, file: pa.feather.write_feather(table, file, chunksize=300),
    "polars ipc": lambda table, file: pl.from_arrow(table).write_ipc(file),
    "ipc stream": as_ipc_stream,
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_gives_the_scores_of_the_csv(writer, payments, from_csv, graphad_command):
    WRITERS[writer](payments, "payments")
    assert ranking(graphad_command("detect", "payments")) == from_csv
    assert listed(graphad.detect("payments")) == from_csv


def test_a_pipe_and_an_encoding_meant_for_other_files(program, payments, from_csv):
    pq.write_table(payments, "payments.parquet")
    assert ranking(program("detect", "payments.parquet", "--encoding", "utf-16")) == from_csv
    with open("payments.parquet") as file:
        assert ranking(program("detect", "-", stdin=file)) == from_csv


def dictionary(values):
    return pa.dictionary(pa.int16(), values)


def decimal_amounts(table, type):
    amounts = [Decimal(str(amount)) for amount in table["amount"].to_pylist()]
    return table.set_column(2, "amount", pa.array(amounts, type))


def own_dictionaries(table):
    """Each batch has its own."""
    for batch in table.to_batches(300):
        yield batch.set_column(0, "payer", batch["payer"].dictionary_encode())


OBJECTS = {
    "table": lambda table: table,
    "batch": lambda table: table.to_batches()[0],
    "reader": lambda table: table.to_reader(7),
    "sliced": lambda table: pa.concat_tables([table[:5], table]).combine_chunks()[5:],
    "large and view": lambda table: cast(table, payer=pa.large_string(), payee=pa.string_view()),
    "dictionaries": lambda table: pa.Table.from_batches(own_dictionaries(table)),
    "decimal64": lambda table: decimal_amounts(table, pa.decimal64(12, 2)),
    "decimal128": lambda table: decimal_amounts(table, pa.decimal128(38, 18)),
    "decimal256": lambda table: decimal_amounts(table, pa.decimal256(70, 40)),
    "zone": lambda table: cast(table, time=pa.timestamp("ns", "Asia/Kolkata")),
    "nested beside": lambda table: table.append_column("tags", [[["a"]] * ROWS]),
    "polars": lambda table: pl.from_arrow(table).cast({"payee": pl.Categorical}),
    "duckdb": duckdb.from_arrow,
    "pandas decimals": lambda table: decimal_amounts(table, pa.decimal128(12, 2)).to_pandas(),
    "pandas on arrow": lambda table: decimal_amounts(
        cast(table, time=pa.timestamp("us", "Asia/Kolkata"), payer=dictionary(pa.string())),
        pa.decimal128(12, 2),
    ).to_pandas(types_mapper=pd.ArrowDtype),
    "columns": lambda table: {name: table[name] for name in table.column_names},
}


@pytest.mark.parametrize("kind", OBJECTS)
def test_an_object_gives_the_scores_of_the_csv(kind, payments, from_csv):
    assert listed(graphad.detect(OBJECTS[kind](payments))) == from_csv


def test_two_queries_of_one_connection(payments):
    bad = sorted(set(payments["payer"].to_pylist()))[:9]
    database = duckdb.connect()
    database.from_arrow(payments).create("payments")
    known = database.sql("select distinct payer id, 1 as label from payments order by id limit 9")
    result = graphad.detect(database.table("payments"), labels=known)
    assert listed(result) == listed(graphad.detect(payments, labels=dict.fromkeys(bad, 1)))


@pytest.mark.parametrize(
    ("type", "ids"),
    [
        (pa.int8(), [-128, 127, 0]),
        (pa.uint16(), [65535, 1, 0]),
        (pa.uint32(), [2**32 - 1, 1, 0]),
        (pa.int64(), [2**53 + 1, 2**53, -5]),
        (pa.uint64(), [2**64 - 1, 2**64 - 2, 5]),
        (pa.decimal128(38, 0), [10**30 + 1, 10**30, 7]),
        (pa.decimal32(9, 0), [-12, 10**8, 7]),
        (dictionary(pa.int64()), [40, 7, 9]),
    ],
)
def test_ids_stay_exact_and_come_back(type, ids):
    column = pa.array(ids, type)
    table = pa.table({"from": column, "to": column.take([1, 2, 0])})
    assert graphad.detect(table).ids.tolist() == ids


def test_uuids_are_ids(program):
    ids = [uuid.UUID(int=7**44 * i) for i in (1, 2, 3)]
    column = pa.array([each.bytes for each in ids], pa.uuid())
    pq.write_table(pa.table({"from": column, "to": column.take([1, 2, 0])}), "ring.parquet")
    assert {row[0] for row in ranking(program("detect", "ring.parquet"))} == set(map(str, ids))


def test_a_date_and_a_clock_together():
    days = [datetime.date(2024, 3, 14), datetime.date(2024, 3, 15)]
    clocks = [datetime.time(10, 20, 30), datetime.time(0, 0, 1, 500000)]
    columns = {"from": ["a", "b"], "to": ["b", "a"], "date": days, "time": clocks}
    frame = pd.DataFrame(columns)
    for given in (pa.table(columns), pl.DataFrame(columns), frame, frame.astype({"date": "M8[s]"})):
        assert loaded("graph", given)["time"].tolist() == [1710411630, 1710460801.5]


def test_a_tables_types_and_nulls(graphad_command):
    random = np.random.default_rng(2)
    blank = random.random((4, 200)) < 0.1
    table = pa.table(
        {
            "id": np.arange(500, 700),
            "age": pa.array(random.integers(18, 90, 200), pa.uint8(), mask=blank[0]),
            "share": pa.array(random.integers(0, 64, 200) / 64, mask=blank[1]).cast(pa.float16()),
            "online": pa.array(random.random(200) < 0.3, mask=blank[2]),
            "branch": pa.array(random.choice([10, 20, 70], 200), mask=blank[3]).dictionary_encode(),
        }
    )
    pa.csv.write_csv(cast(table, share=pa.float64()), "table.csv")
    expected = ranking(graphad_command("detect", "--table", "table.csv", "--category", "branch"))
    nullable = cast(table, share=pa.float32()).to_pandas(types_mapper=pd.ArrowDtype)
    for given in (table, nullable):
        assert listed(graphad.detect(table=given)) == expected


def test_labels_and_lists_as_files_and_in_sequence(program, payments):
    ids = sorted(set(payments["payer"].to_pylist()))
    tables = {"labels": {"id": ids[:40], "label": [True, False] * 20}, "ignore": {"id": ids[-3:]}}
    pq.write_table(payments, "payments.parquet")
    for name, columns in tables.items():
        pq.write_table(pa.table(columns), f"{name}.parquet")
        pa.csv.write_csv(pa.table(columns), f"{name}.csv")
    first, second = (
        program("detect", "payments.parquet", *(f"--{name}={name}.{kind}" for name in tables))
        for kind in ("parquet", "csv")
    )
    assert first.stdout == second.stdout

    edges = pa.table({"from": list("ab"), "to": list("bc")})
    for given in (edges, edges.to_reader(), pl.from_arrow(edges), duckdb.from_arrow(edges)):
        assert loaded("labels", given, labels=pa.array([0, 1]))["label"].tolist() == [0, 1, 1]


def test_folders_that_name_a_column(program, payments):
    kinds = pa.array(["card/web", "wire", None, "wire"] * (ROWS // 4))
    pq.write_to_dataset(payments.append_column("kind", kinds), "payments", ["kind"])
    described = program("inspect", "payments", "--json", "--where", "kind=card/web").stdout
    assert f'"edges": {ROWS // 4}' in described


def test_a_part_whose_column_is_all_null(payments):
    Path("parts").mkdir()
    pq.write_table(payments[:10].append_column("fee", pa.nulls(10)), "parts/a.parquet")
    pq.write_table(payments[10:].append_column("fee", payments["amount"][10:]), "parts/b.parquet")
    assert len(loaded("graph", "parts")["source"]) == ROWS


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda table: cast(table, amount=pa.string()), 'column "amount" holds text, but numbers'),
        (lambda table: table.drop_columns("time"), 'column "time" is missing'),
        (lambda table: table.append_column("fee", table["amount"]), 'column "fee" is not in'),
    ],
)
def test_parts_that_differ_are_refused(program, payments, change, words):
    in_parts(payments, "parts")
    pq.write_table(change(payments), "parts/part-7.parquet")
    assert f"parts/part-7.parquet: {words}" in program("detect", "parts", status=2).stderr


def test_a_nested_column_in_a_role_is_refused(program, payments):
    nested = pa.array([{"value": 1.5, "currency": "EUR"}] * ROWS)
    pq.write_table(payments.set_column(2, "amount", nested), "nested.parquet")
    for flags in ([], ["--amount", "amount"]):
        message = program("detect", "nested.parquet", *flags, status=2).stderr
        assert "nested.parquet" in message and '"amount"' in message


def test_a_damaged_file_is_refused(program, payments):
    table = payments.add_column(0, "tags", [[{"a": 1, "b": 2}] * ROWS])
    pq.write_table(table, "whole.parquet", write_page_checksum=True)
    whole = Path("whole.parquet").read_bytes()
    at = pq.read_metadata("whole.parquet").row_group(0).column(4).data_page_offset + 200
    for content, words in [
        (whole[: len(whole) // 2], "bad.parquet: cannot be read, and may be truncated"),
        (b"", "bad.parquet: cannot be read"),
        (whole[:at] + b"\xff" * 8 + whole[at + 8 :], 'bad.parquet: column "amount": cannot be'),
    ]:
        Path("bad.parquet").write_bytes(content)
        assert words in program("detect", "bad.parquet", "-o", "out.csv", status=2).stderr
        assert not Path("out.csv").exists()


def test_text_that_is_not_utf8_is_refused(graphad_command):
    ids = pa.array([b"a", b"\xff"]).view(pa.string())
    pq.write_table(pa.table({"from": ["b", "c"], "to": ids}), "bad.parquet")
    assert 'column "to"' in graphad_command("detect", "bad.parquet", status=2).stderr


def test_a_stream_that_fails_says_why(payments):
    def batches():
        yield from payments.to_batches()
        raise OSError("the cable is out")

    with pytest.raises(graphad.InputError, match="the cable is out"):
        graphad.detect(pa.RecordBatchReader.from_batches(payments.schema, batches()))


def test_outputs_hold_what_the_csv_does(program, example):
    outputs = ("-o", "out.csv", "-o", "out.parquet", "-o", "out.arrow")
    program("detect", example / "payments.csv", *outputs, "--patterns", "patterns.parquet")
    written = pq.read_table("out.parquet")
    options = pa.csv.ConvertOptions(column_types=written.schema, strings_can_be_null=True)
    assert written == pa.csv.read_csv("out.csv", convert_options=options)
    assert written == pa.feather.read_table("out.arrow").cast(written.schema)
    assert written["rank"].type == written["case"].type == pa.int64()
    assert pq.read_schema("patterns.parquet").field("time").type == pa.timestamp("us", "UTC")
    assert duckdb.sql("select count(*) from 'out.parquet'").fetchall() == [(len(written),)]

    truth = ("--truth", example / "truth.csv")
    assert (
        program("evaluate", "out.parquet", *truth).stdout
        == program("evaluate", "out.csv", *truth).stdout
    )


def test_a_result_is_a_stream(payments, from_csv):
    result = graphad.detect(payments)
    rows = [(id, score, reason or None) for id, score, reason in from_csv]
    assert duckdb.sql("select id, score, reason from result").fetchall() == rows
    assert pl.DataFrame(result).select("id", "score", "reason").rows() == rows
    assert pa.table(result) == result.to_arrow()


def test_without_pyarrow(payments, from_csv):
    pq.write_table(payments, "payments.parquet")
    payments.to_pandas().to_csv("payments.csv", index=False)
    script = """
import sys
sys.modules["pyarrow"] = None
import graphad, pandas
frame = pandas.read_csv("payments.csv", parse_dates=["time"])
print(graphad.detect(frame).to_pandas()["score"].tolist())
graphad.detect("payments.parquet")
"""
    done = run(sys.executable, "-c", script, status=1)
    assert done.stdout.strip() == repr([row[1] for row in from_csv])
    assert "payments.parquet: Parquet and Arrow files need pyarrow; run `pip install" in done.stderr
