"""The server's answers and refusals. test_report.py uses its page."""

import json
import re
import socket
from pathlib import Path

import pytest
from conftest import rows, run
from serving import account, serving


def test_only_our_own_page_with_the_token_is_answered(small_bank):
    verdict = json.dumps({"subjects": [account("mule")], "verdict": "good"}).encode()
    with serving("bank.csv", "--store", "work.db") as server:
        token, own = server.parts.query, f"http://{server.parts.netloc}"
        assert re.fullmatch("token=[0-9a-f]{32}", token)
        for query, headers in [
            ("", {}),
            ("token=" + "0" * 32, {}),
            (token[:-1], {}),
            (token, {"Host": f"bank.example:{server.parts.port}"}),
            (token, {"Origin": "http://bank.example"}),
            (token, {"Origin": "null"}),
            (token, {"Origin": own + "1"}),
        ]:
            status, text = server.send("GET", f"/?{query}", None, headers)
            assert status == 403 and "mule" not in text
            assert server.send("POST", f"/api/review?{query}", verdict, headers)[0] == 403

        review = f"/api/review?{token}"
        assert server.send("POST", review, None, {"Content-Length": "65537"})[0] == 413
        assert server.send("POST", review, None, {"Transfer-Encoding": "chunked"})[0] == 411
        for path in ("/bank.csv", "/work.db", "/../bank.csv"):
            assert server.send("GET", f"{path}?{token}")[0] == 404
        assert not any(row["verdict"] for row in rows(run("alerts", "--store", "work.db").stdout))
        assert server.send("POST", review, verdict, {"Origin": own})[0] == 200

        taken = run("serve", "bank.csv", "--port", server.parts.port, status=2, timeout=120)
        assert "cannot listen" in taken.stderr
        listeners = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        ours = [cells[1] for cells in listeners if cells[3] == "0A"]
        assert [one for one in ours if one.endswith(f":{server.parts.port:04X}")] == [
            f"0100007F:{server.parts.port:04X}"
        ]


def test_a_request_with_too_long_a_head_is_refused_before_it_ends(small_bank):
    with serving("bank.csv") as server:
        page = f"/?{server.parts.query}"
        for start, filler in [
            ("GET /", "x"),
            (f"GET {page} HTTP/1.1\r\nCookie: ", "x"),
            (f"GET {page} HTTP/1.1\r\n", "A: b\r\n"),
        ]:
            with socket.create_connection(("127.0.0.1", server.parts.port), 120) as connection:
                connection.sendall((start + filler * 32768).encode()[:32768])
                assert connection.makefile("rb").readline().startswith(b"HTTP/1.1 431 ")
        cookies = {f"Cookie-{i}": "x" * 4000 for i in range(7)}
        body = json.dumps({"text": "x" * 60000})
        json_type = {"Content-Type": "application/json"}
        path = f"/api/search?{server.parts.query}"
        assert server.send("POST", path, body, cookies | json_type)[0] == 200


def test_answers_agree_with_the_commands(small_bank):
    with serving("bank.csv") as server:
        found = [subject["id"] for subject in server.ask("search", text="a3")["subjects"]]
        assert found[0] == "a3" and sorted(found[1:]) == [f"a{i}" for i in range(30, 40)]
        assert server.ask("search", text="MUL")["subjects"][0]["id"] == "mule"
        (wire,) = server.ask("search", text="t-wire")["subjects"]
        assert (wire["kind"], wire["stake"]) == ("payment", 18000)
        assert server.ask("trace", start=wire, hops=2)["traced"][1][1:] == [2, 17500]

        listed = rows(run("trace", "bank.csv", "--account", "mule").stdout)
        traced = server.ask("trace", start=account("mule"))["traced"]
        assert traced == [[int(r["line"]) - 2, int(r["hop"]), float(r["carried"])] for r in listed]
        told = json.loads(run("explain", "bank.csv", "--account", "boss", "--json").stdout)
        (served,) = server.ask("subject", **account("boss"))["subjects"]
        assert all(served[key] == told[key] for key in ("rank", "reason", "activity", "stake"))


@pytest.mark.parametrize("rank", ["accounts", "payments"])
def test_a_question_that_makes_no_sense_is_refused_and_the_server_goes_on(small_bank, rank):
    with serving("bank.csv", "--rank", rank) as server:
        for name, question in [
            ("subject", account("nobody")),
            ("subject", {"kind": "payment", "payment": 10**6}),
            ("subject", {"kind": "payment", "payment": -1}),
            ("search", {"text": 5}),
            ("trace", {"start": account("mule"), "hops": 1e30}),
            ("review", {"subjects": [account("mule")], "verdict": "maybe"}),
            ("review", {"subjects": [], "verdict": "bad"}),
            ("nothing", {}),
        ]:
            assert server.ask(name, status=400, **question)["error"]
        assert server.send("POST", f"/api/search?{server.parts.query}", b"{")[0] == 400
        assert server.ask("rank") == {}
