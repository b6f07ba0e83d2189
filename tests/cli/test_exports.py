"""Banks' exports as they come: the roles of columns, statements, warnings and schemas."""

import gzip
import json
import os
import pty
import re
import shlex
import subprocess
from datetime import date, timedelta
from pathlib import Path

import pytest
from conftest import PROGRAM, rows, run


def write(name, *lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


def inspect(*arguments):
    return json.loads(run("inspect", *arguments, "--json").stdout)


def warnings(facts):
    return {warning["code"]: warning["message"] for warning in facts["warnings"]}


def refusal(*arguments):
    return run("inspect", *arguments, status=2).stderr


def payments(*arguments):
    """Each payment as "payer>payee amount"."""
    run("detect", *arguments, "-o", "graph.graphml")
    edge = r'<edge [^>]*source="(\w+)" target="(\w+)".*?>(-?[\d.]+)<'
    found = re.findall(edge, Path("graph.graphml").read_text(), re.DOTALL)
    return [f"{payer}>{payee} {float(amount):g}" for payer, payee, amount in found]


@pytest.mark.parametrize(
    ("header", "row", "roles"),
    [
        (
            "source,payer,payee,fee_amount,transfer_amount",
            "web,a,b,1,9",
            "payer payee transfer_amount",
        ),
        ("origin,destination,sender_id,receiver_id", "GB,PH,a,b", "sender_id receiver_id"),
        ("SENDERIBAN,SENDERNAME,RECEIVERIBAN,RECEIVERNAME", ",a,,b", "SENDERNAME RECEIVERNAME"),
        ("Remitter Name,Remitter A/C No,Payee Account", "Ash,1,2", "Remitter A/C No Payee Account"),
        ("cc_num,merchant,merch_lat,amt,dob", "7,Ash,1.5,9,1980-01-02", "cc_num merchant amt"),
        ("from,to,amount,when", "a,b,9,2024-03-14", "from to amount when"),
        ("from,to,day,month,year", "a,b,14,3,2024", "from to year month day"),
        ("From,To,Amount (fee),Amount (total)", "a,b,1,9", "From To Amount (total)"),
    ],
)
def test_roles_come_from_names_and_values(header, row, roles):
    columns = inspect(write("p.csv", header, row))["schema"]["columns"]
    found = [
        name for role in ("source", "target", "amount", "time") for name in columns.get(role, [])
    ]
    assert " ".join(found) == roles


def test_a_close_rival_is_named_unless_it_makes_no_difference():
    header = "sender_id,receiver_id,sender_account,receiver_account"
    message = warnings(inspect(write("p.csv", header, "a,b,1,2", "a,b,3,4")))["rival_column"]
    flags = shlex.split(message.split("pass ")[1])
    assert inspect("p.csv", *flags)["nodes"] > 2
    assert not warnings(inspect(write("p.csv", header, "a,b,1,2", "b,a,2,1")))


def test_a_known_layout_is_named():
    write("p.csv", "From Bank,Account,To Bank,Account,Amount Paid", "01,8A,02,8A,7.5")
    assert inspect("p.csv")["files"][0]["layout"] == "IBM AML"


def test_a_terminal_is_told_what_was_understood():
    write("s.csv", "account,counterparty,amount,dr_cr,date", "m,p,9.5,C,25/03/2024")
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, "detect", "s.csv", "-o", "out.csv"], stderr=theirs, check=True)
    told = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert 'a statement of "account" with "counterparty", side "dr_cr", amount "amount"' in told
    assert 'time "date" (day-first)' in told


def test_a_toss_up_stops():
    write("p.csv", "from,to,amount_eur,amount_usd", "a,b,9,10")
    assert '--amount "amount_eur" or --amount "amount_usd"' in refusal("p.csv")
    assert inspect("p.csv", "--amount", "amount_usd")["total_weight"] == 10


@pytest.mark.parametrize(
    "text",
    [
        "Date,Description,Amount,Balance\n2024-03-14,Rent,-5.25,90.5",
        "customer_id,age,size,target\n1,30,2,0",
    ],
)
def test_other_columns_do_not_stand_in_for_missing_ends(text):
    assert "--source and --target" in refusal(write("p.csv", text))


def test_a_refusal_lists_every_column():
    names = [f"field_{letter}" for letter in "abcdefghijklmnopqrst"]
    assert '"field_t"' in refusal(write("p.csv", ",".join(names), ",".join("1" * 20)))


@pytest.mark.parametrize(
    ("columns", "money_in", "money_out"),
    [
        ("amount,dr_cr", "9.5,C", "4,D"),
        ("amount,is_debit", "9.5,false", "4,true"),
        ("amount", "9.5", "-4"),
        ("amount", "9.50 CR", "4.00 DR"),
        ("Paid in,Paid out,Balance", "9.5,,9.5", ",4,5.5"),
    ],
)
def test_direction_follows_the_money(columns, money_in, money_out):
    write("s.csv", f"account,counterparty,{columns}", f"m,p,{money_in}", f"m,x,{money_out}")
    assert payments("s.csv") == ["p>m 9.5", "m>x 4"]


def test_the_side_can_be_told():
    write("s.csv", "payer,payee,amount,way", "m,p,9.5,in", "m,x,-4,out")
    assert payments("s.csv") == ["m>p 9.5", "m>x -4"]
    assert payments("s.csv", "--side", "way") == ["p>m 9.5", "m>x 4"]
    assert payments("s.csv", "--side", "amount") == ["p>m 9.5", "m>x 4"]
    write("s.csv", "account,counterparty,amount,art", "m,p,9.5,Gut", "m,x,-4,Last")
    assert payments("s.csv", "--side", "none") == ["m>p 9.5", "m>x -4"]
    assert '"Gut"' in refusal("s.csv", "--side", "art")


def test_credits_that_come_late_are_noticed():
    write("s.csv", "account,counterparty,amount,kind", *["m,x,4,Debit"] * 300, "m,p,9,Credit")
    assert '--side "kind"' in warnings(inspect("s.csv"))["side_unused"]
    assert not warnings(inspect("s.csv", "--side", "none"))


def test_a_refund_does_not_turn_a_cards_purchases_round():
    write("s.csv", "card_number,merchant,amount", "c,x,9", "c,y,8", "c,x,-4")
    assert payments("s.csv") == ["c>x 9", "c>y 8", "c>x -4"]


def test_merchants_are_kept_apart_only_where_numbers_overlap():
    header = "customer_id,merchant_id,amount"
    assert payments(write("p.csv", header, "1,2,5", "2,3,6")) == [
        "1>merchant_2 5",
        "2>merchant_3 6",
    ]
    assert payments(write("p.csv", header, "1,8,5", "2,9,6")) == ["1>8 5", "2>9 6"]


CLEAN = [f"T{i},2024-03-{i + 1:02},a{i % 3},b{i % 4},{i + 1},EUR,ok" for i in range(12)]
HEADER = "txn_id,date,payer,payee,amount,currency,status"


@pytest.mark.parametrize(
    ("odd", "code", "told"),
    [
        (["U1,2024-03-05,a1,b1,5,EUR,Declined"], "failed_payments", "1 of 13 payments"),
        ([CLEAN[3]], "payment_id_repeated", '"T3" at'),
        (
            ["U1,2024-03-05,a1,NULL,5,EUR,ok", "U2,2024-03-05,a2,NULL,5,EUR,ok"],
            "placeholder_id",
            "2 of",
        ),
        (["U1,2024-03-05,a1,B 1,5,EUR,ok"], "ids_alike", '"b1" and "B 1"'),
        (["U1,2024-03-05,á1,b1,5,EUR,ok"], "ids_alike", '"a1" and "á1"'),
        (["U1,2024-03-05,42,0042,5,EUR,ok"], "ids_alike", '"42" and "0042"'),
        (["U1,2024-03-05,a1,b1,5,USD,ok"], "mixed_currencies", 'column "currency"'),
        (["U1,1970-01-01,a1,b1,5,EUR,ok"], "far_off_times", "1970-01-01"),
        (["U1,2042-03-05,a1,b1,5,EUR,ok"], "far_off_times", "2042-03-05"),
    ],
)
def test_a_warning_has_a_remedy_that_works(odd, code, told):
    assert not warnings(inspect(write("p.csv", HEADER, *CLEAN)))
    found = warnings(inspect(write("p.csv", HEADER, *CLEAN, *odd)))
    assert list(found) == [code]
    assert told in found[code]
    flags = re.findall(r'(--where|--outside|--since|--until) ("[^"]*"|\S+)', found[code])
    if flags:
        mended = inspect("p.csv", *(word.strip('"') for flag in flags for word in flag))
        assert (mended["edges"], mended["total_weight"]) == (12, 78)
        assert code not in warnings(mended)


def test_no_remedy_leaves_out_most_of_the_rows():
    write("p.csv", HEADER, CLEAN[0], *(row.replace("ok", "failed") for row in CLEAN[1:]))
    assert "--where" not in warnings(inspect("p.csv"))["failed_payments"]


def test_a_feature_named_like_the_label_is_named():
    write("t.csv", "id,is_fraud,fraudStep,age", "a,0,-1,30", "b,1,18,40")
    flags = ["--table", "t.csv", "--label-column", "is_fraud"]
    assert '--drop "fraudStep"' in warnings(inspect(*flags))["column_may_leak"]
    assert "column_may_leak" not in warnings(inspect(*flags, "--keep", "fraudStep"))
    write("p.csv", "from,to,amount,bad,chargeback_code", "a,b,5,0,", "b,c,6,1,K4")
    assert (
        "chargeback_code" in warnings(inspect("p.csv", "--label-column", "bad"))["column_may_leak"]
    )


def test_dates_packed_into_numbers():
    write("p.csv", "from,to,date", "a,b,981230", "a,b,990102")
    assert "--time-format %y%m%d" in warnings(inspect("p.csv"))["packed_dates"]
    assert inspect("p.csv", "--time-format", "%y%m%d")["time"]["last"].startswith("1999-01-02")
    assert '"981230"' in refusal("p.csv", "--time-format", "%d%m%y")
    write("p.csv", "from,to,date", "a,b,14032024", "a,b,1042024")
    assert inspect("p.csv")["time"]["last"].startswith("2024-04-01")


def test_a_short_year_may_come_first():
    write("p.csv", "from,to,date", "a,b,24/03/14", "a,b,24/03/20")
    assert "--date-order year-first" in refusal("p.csv")
    assert inspect("p.csv", "--date-order", "year-first")["time"]["last"].startswith("2024-03-20")
    facts = inspect(write("p.csv", "from,to,date", "a,b,14/03/24", "a,b,20/03/24"))
    assert facts["time"]["last"].startswith("2024-03-20")
    assert not warnings(facts)


@pytest.mark.parametrize("time", ["1710406800000", "1710406800.25"])
def test_unix_times_with_no_header_are_no_amounts(time):
    facts = inspect(write("p.txt", f"a b {time}", f"b c {time}"))
    assert (facts["weighted"], facts["time"]["first"]) == (False, "2024-03-14T09:00:00Z")


def test_what_konect_and_neo4j_declare():
    assert inspect(write("g.txt", "% asym positive", "1 2 3"))["schema"]["columns"]["count"] == [
        "3"
    ]
    assert inspect(write("g.txt", "% sym dynamic", "1 2 1 5", "1 2 -1 6"))["edges"] == 1
    assert inspect(write("g.csv", ":START_ID,:END_ID", "1,2"))["directed"]


def test_bytes_as_tools_write_them():
    Path("p.gz").write_bytes(gzip.compress(b"from,to\na,b\n") + bytes(512))
    assert inspect("p.gz")["edges"] == 1
    xml = (
        '<?xml version="1.0" encoding="windows-1252"?><graphml><graph><edge source="€" target="b"/>'
    )
    Path("g.graphml").write_bytes(f"{xml}</graph></graphml>".encode("cp1252"))
    assert "€" in {row["id"] for row in rows(run("detect", "g.graphml").stdout)}
    Path("p.csv").write_bytes(b"from,to\nb,a")  # This encoding holds back a letter for its accent.
    assert inspect("p.csv", "--encoding", "windows-1258")["edges"] == 1
    Path("p.db").write_bytes(b"SQLite format 3\0" + bytes(84))
    assert "SQLite" in refusal("p.db")
    assert "separator_unused" in warnings(inspect("p.csv", "--separator", ";"))


def test_a_schema_turns_guessing_off():
    write("p.csv", "from;to;amount;other;date", "a;b;1,5;7;25/03/2024")
    facts = inspect("p.csv")
    write("schema.json", json.dumps(facts))
    write("q.csv", "date;sender_id;to;from;amount", "03/04/2024;x;b;a;1,250")
    found = inspect("q.csv", "--schema", "schema.json")
    assert (found["total_weight"], found["time"]["first"][:10]) == (1.25, "2024-04-03")
    assert found["schema"] == facts["schema"]
    assert inspect("p.csv", "--schema", "schema.json", "--amount", "other")["total_weight"] == 7
    assert '"amount"' in refusal(write("r.csv", "from;to;sum", "a;b;1"), "--schema", "schema.json")


def test_a_schema_may_be_written_by_hand():
    write("s.csv", "Konto,Partner,Summe,Art", "m,p,9.5,Gutschrift", "m,x,4,LASTSCHRIFT")
    columns = {"source": "Konto", "target": "Partner", "amount": "Summe", "side": "Art"}
    schema = {
        "columns": columns,
        "flow": "by-side",
        "words_in": "Gutschrift",
        "words_out": "Lastschrift",
    }
    flags = ["s.csv", "--schema", write("schema.json", json.dumps(schema))]
    assert payments(*flags) == ["p>m 9.5", "m>x 4"]
    for wrong, told in [
        ({"flow": "by-sid"}, '"by-side"'),
        ({"flow": "by-column"}, "side"),
        ({"x": 1}, "/x"),
    ]:
        write("schema.json", json.dumps(schema | wrong))
        assert told in refusal(*flags)


def test_a_model_reads_new_files_as_it_read_its_own():
    def scores(*arguments):
        done = run("score", *arguments, "--model", "model.gad")
        return [(row["id"], row["score"]) for row in rows(done.stdout)], done.stderr

    def lines(day):
        return [f"a{i % 7};b{i % 5};{i + 1},250;{day(i):02}/03/2024" for i in range(40)]

    header = "who;whom;sum;day"
    flags = ["--source", "who", "--target", "whom", "--decimal", "comma"]
    run(
        "fit",
        write("old.csv", header, *lines(lambda i: 1 + i % 28)),
        *flags,
        "--model",
        "model.gad",
    )
    expected, _ = scores(write("new.csv", header, *lines(lambda i: 1 + i % 12)))  # No day tells.
    plain = [
        {
            "who": f"a{i % 7}",
            "whom": f"b{i % 5}",
            "sum": i + 1.25,
            "day": f"2024-03-{1 + i % 12:02}",
        }
        for i in range(40)
    ]
    assert scores(write("new.jsonl", *map(json.dumps, plain)), "--decimal", "point")[0] == expected
    renamed = [json.dumps(row).replace('"sum"', '"amount"') for row in plain]
    found, told = scores(write("other.jsonl", *renamed), "--decimal", "point")
    assert found == expected
    assert "found anew" in told


def test_kinds_of_payment_that_come_in_are_noticed():
    kinds = ["TRANSFER_OUT", "CARD_PURCHASE", "TRANSFER_IN", "TRANSFER_IN"]
    write("s.csv", "account,counterparty,amount,kind", *(f"m,x,4,{kind}" for kind in kinds))
    assert (
        '2 payments as coming in, as with "TRANSFER_IN"'
        in (warnings(inspect("s.csv"))["side_unused"])
    )


def test_a_number_at_two_banks_is_noticed_and_the_remedy_parts_them():
    header = "From Sort Code,From Account,To Sort Code,To Account,Amount"
    write("p.csv", header, "20-01,7,20-01,8,5", "30-02,7,20-01,8,6")
    message = warnings(inspect("p.csv"))["banks_share_ids"]
    assert "1 number " in message and '"7"' in message
    facts = inspect("p.csv", *shlex.split(message.split("pass ")[1]))
    assert facts["nodes"] == 3 and not warnings(facts)
    assert not warnings(inspect(write("p.csv", header, "20-01,7,20-01,8,5", "20-01,7,30-02,9,6")))


@pytest.mark.parametrize(
    ("column", "fine", "failed"), [("Resp Code", "00", "U30"), ("return_code", "", "R01")]
)
def test_a_networks_codes_mark_failed_payments(column, fine, failed):
    write("p.csv", f"from,to,amount,{column}", f"a,b,1,{fine}", f"b,c,2,{fine}", f"c,a,3,{failed}")
    message = warnings(inspect("p.csv"))["failed_payments"]
    remedy = shlex.split(message.split("; ")[1])[:2]
    assert payments("p.csv", *remedy) == ["a>b 1", "b>c 2"]


@pytest.mark.parametrize(
    "lines",
    [
        ("conta_destino,conta_origem,valor", "x,m,4", "m,p,9"),
        ("Compte;Contrepartie;Débit;Crédit;Solde", "m;x;4;;1", "m;p;;9;10"),
        ("AC_NO|RELATED_ACCOUNT|DRCR_IND|FCY_AMOUNT|LCY_AMOUNT", "m|x|D|8|4", "m|p|C|18|9"),
    ],
)
def test_the_words_of_other_banks(lines):
    assert payments(write("p.csv", *lines)) == ["m>x 4", "p>m 9"]


def test_a_tables_dates_mean_the_same_however_they_are_written():
    days = [date(2023, 1, 13) + timedelta(9 * i) for i in range(40)]
    ring = (f"a{i},a{(i + 1) % 40},{5 + i},2024-03-{1 + i % 28:02}" for i in range(40))
    write("p.csv", "from,to,amount,date", *ring)
    found = []
    for spell in (str, lambda day: (day - date(1899, 12, 30)).days, lambda day: f"{day:%Y%m%d}"):
        cells = (f"a{i},{spell(day)},{i % 7}" for i, day in enumerate(days))
        write("t.csv", "id,opened_on,visits", *cells)
        facts = inspect("p.csv", "--table", "t.csv")
        assert facts["features"] == ["visits"] and list(warnings(facts)) == ["dates_kept"]
        run("fit", "p.csv", "--table", "t.csv", "--model", "m.gad")
        found.append(run("score", "p.csv", "--table", "t.csv", "--model", "m.gad").stdout)
    assert found[0] == found[1] == found[2]
    assert "opened_on" in inspect("p.csv", "--table", "t.csv", "--keep", "opened_on")["features"]


def test_a_tables_dates_in_doubt_are_named():
    write("p.csv", "from,to,amount", "a,b,1")
    write("t.csv", "id,opened", "a,03/04/2024", "b,05/06/2024")
    assert "03/04/2024" in warnings(inspect("p.csv", "--table", "t.csv"))["date_order_assumed"]
    told = inspect("p.csv", "--table", "t.csv", "--date-order", "month-first")
    assert "date_order_assumed" not in warnings(told)


def test_an_id_whose_accent_is_stored_otherwise_is_shown_beside_its_twin():
    write("p.csv", "from,to,amount", "Jos\u00e9,b,1", "b,c,2")
    write("l.csv", "id,label", "Jose\u0301,1", "b,0")
    message = warnings(inspect("p.csv", "--labels", "l.csv"))["labels_unmatched"]
    assert '"Jose\u0301" (the input has "Jos\u00e9"' in message


@pytest.mark.parametrize("odd", [None, "1e3", "7.", "00000000012.50"])
def test_a_long_file_is_read_alike_with_and_without_an_odd_row(odd):
    """Batches of plain rows take a shorter way than the others."""
    amounts = [f"{(i * 7919) ** 2 % 10 ** (3 + i % 11) / 100:.2f}" for i in range(20_000)]
    amounts[15_000] = odd or amounts[15_000]
    cells = (f"a{i % 97},b{i % 89},{each},{1_700_000_000 + i}" for i, each in enumerate(amounts))
    facts = inspect(write("p.csv", "from,to,amount,time", *cells))
    assert facts["edges"] == 20_000 and facts["nodes"] == 97 + 89
    assert facts["total_weight"] == pytest.approx(sum(map(float, amounts)), rel=1e-13)
    assert facts["time"] == {"first": "2023-11-14T22:13:20Z", "last": "2023-11-15T03:46:39Z"}
