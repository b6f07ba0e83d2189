"""--link, --owner and --rank owners."""

import csv
import json
from collections import defaultdict
from pathlib import Path

import pytest
from conftest import rows, run


def write(name, text):
    Path(name).write_text(text.replace(" ", "\n") + "\n")


def save(name, table):
    with open(name, "w", newline="") as file:
        writer = csv.DictWriter(file, table[0])
        writer.writeheader()
        writer.writerows(table)


def cases(*arguments):
    groups = defaultdict(set)
    for row in rows(run("detect", "pay.csv", *arguments, "-o", "-").stdout):
        groups[row["case"]].add(row["id"])
    return groups.values()


@pytest.fixture(autouse=True)
def _three_pairs(_in_scratch_folder):
    write("pay.csv", "source,target,amount,time,phone a,x,10.5,1,07 b,y,20,2,07 c,z,35,3,7")


@pytest.mark.parametrize(
    ("flag", "text"),
    [
        ("--link=device=k.csv", "id,key a,d1 b,d1 c,d2"),
        ("--link=k.csv", "a,d1 b,d1 c,d2"),
        ("--link=device=k.csv", "seen;model;device_id;account 1;m;d1;a ;m;d1;b 3;m;NA;c 3;m;NA;x"),
        ("--link=device=k.csv", '{"id":"a","key":1} {"id":"b","key":1} {"id":"c","key":2}'),
        ("--owner=k.csv", "customer_id,account_id Ann,a Ann,b Bo,c"),
        ("--owner=k.csv", "owner,id Ann,a Ann,b Bo,c"),
        ("--owner=k.csv", "id,owner a,Ann b,Cy b,Ann c,Bo"),
    ],
)
def test_a_shared_key_or_owner_joins_cases(flag, text):
    write("k.csv", text)
    assert {"a", "x"} in cases()
    assert sorted(map(sorted, cases(flag))) == [["a", "b", "x", "y"], ["c", "z"]]


@pytest.mark.parametrize("flag", ["--link", "--owner"])
def test_a_column_gives_keys_as_text_and_is_no_feature(flag):
    write("t.csv", "id,age,card a,30,007 b,41,007 c,52,7 x,63, y,24, z,35,")
    assert {"a", "b", "x", "y"} in cases("--table", "t.csv", flag, "card")
    assert {"a", "b", "x", "y"} in cases(flag, "phone")
    write("plain.csv", "id,age a,30 b,41 c,52 x,63 y,24 z,35")
    write("k.csv", "id,card a,007 b,007 c,7")
    from_file = "card=k.csv" if flag == "--link" else "k.csv"
    assert (
        run("detect", "pay.csv", "--table", "t.csv", flag, "card", "-o", "-").stdout
        == run("detect", "pay.csv", "--table", "plain.csv", flag, from_file, "-o", "-").stdout
    )


@pytest.mark.parametrize(
    ("flags", "text", "words"),
    [
        (
            "--link device=k.csv",
            "id,key q,d1",
            ['k.csv: none of the ids in its column "id"', '"q"'],
        ),
        ("--owner k.csv", "id,owner q,Ann", ["k.csv: none of the ids", "a column named id"]),
        ("--link device=k.csv", "id,p,q a,1,2", ["k.csv", "give it the columns id and device"]),
        ("--link device=k.csv", "id,key,time a,d,1 b,d,soon", ["k.csv:3", '"soon"']),
        ("--link graph=k.csv", "id,key a,d", ["cannot name a kind of link"]),
        ("--owner lost.csv", "", ['no file or column is called "lost.csv"']),
        ("--rank owners", "", ["--rank owners", "--owner"]),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_remedy(flags, text, words):
    write("k.csv", text)
    message = run("detect", "pay.csv", *flags.split(), status=2).stderr
    assert all(word in message for word in words), message


def test_a_no_break_space_in_a_key_is_a_space():
    Path("k.csv").write_text("id,key\na,1 Elm Row\nb,1\u00a0Elm\u00a0Row\n", encoding="utf-8")
    assert {"a", "b", "x", "y"} in cases("--link", "address=k.csv")


def test_ids_that_match_nothing_are_counted():
    write("k.csv", "id,key a,d1 q,d1 q,d2 r,d1")
    message = run("detect", "pay.csv", "--link", "device=k.csv").stderr
    assert 'left out 2 ids that the input does not have, such as "q"' in message


def test_ranking_owners_equals_ranking_a_file_of_their_payments():
    run("generate", "bank", "--rows", 5000, "-o", ".")
    holders = defaultdict(list)
    for row in rows(Path("owners.csv")):
        holders[row["id"]].append(row["owner"])

    def party(account):
        return holders.get(account, [account])[0]

    payments = rows(Path("payments.csv"))
    kept = [
        {**p, "source": party(p["source"]), "target": party(p["target"])}
        for p in payments
        if not set(holders.get(p["source"], [])) & set(holders.get(p["target"], []))
    ]
    assert len(kept) < len(payments)
    save("merged.csv", kept)
    save("keys.csv", [{**row, "id": party(row["id"])} for row in rows(Path("devices.csv"))])
    bad = sorted({party(row["id"]) for row in rows(Path("schemes.csv"))})[:5]
    write("bad.csv", " ".join(["id", *bad]))

    common = ["--labels", "bad.csv", "-o", "-"]
    by_owner = ["--owner", "owners.csv", "--rank", "owners", "--link", "device=devices.csv"]
    ranked = run("detect", "payments.csv", *by_owner, *common)
    assert f"left out {len(payments) - len(kept)} payments between accounts" in ranked.stderr
    assert ranked.stdout == run("detect", "merged.csv", "--link", "device=keys.csv", *common).stdout


def test_an_owner_has_the_mean_number_and_the_worst_label_of_its_accounts():
    write("k.csv", "id,owner a,x b,x c,x")
    write("t.csv", "id,size,fraud a,1,0 b,4.5,1 c,,0 x,9,0 y,8, z,7,")
    steps = [{"use": "isolation_forest"}]
    config = {"steps": steps, "output": {"input.features": "f.csv", "scores": "s.csv"}}
    config["input"] = {"graph": "pay.csv", "table": "t.csv", "owner": "k.csv", "rank": "owners"}
    Path("run.json").write_text(json.dumps(config))
    run("run", "run.json", "--label-column", "fraud")
    sizes = {row["id"]: float(row["size"]) for row in rows(Path("f.csv"))}
    assert sizes == {"x": 2.75, "account:x": 9, "y": 8, "z": 7}
    verdicts = {row["id"]: row["verdict"] for row in rows(Path("s.csv"))}
    assert verdicts == {"x": "bad", "account:x": "good", "y": "", "z": ""}


def test_a_model_says_which_links_it_needs():
    run("generate", "bank", "--rows", 5000, "-o", ".")
    link, owner = ["--link", "device=devices.csv"], ["--owner", "owners.csv"]
    fitted = run("fit", "payments.csv", *link, *owner, "--model", "m.gad", "-o", "-").stdout
    scoring = ["score", "payments.csv", "--model", "m.gad", "-o", "-"]
    assert run(*scoring, *link, *owner).stdout == fitted
    assert "--link device=FILE" in run(*scoring, *owner, status=2).stderr
    assert "--owner" in run(*scoring, *link, status=2).stderr
