"""The report, used as an analyst would in headless Chromium."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest
from conftest import AWKWARD_IDS, rows, run, write_ring
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from serving import serving

pytestmark = pytest.mark.unsanitized


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    # The sandbox cannot start as root, and the browser itself has no business on the network.
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    for flag in ("no-proxy-server", "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.until = WebDriverWait(driver, 60, poll_frequency=0.05).until

    def open(self, width=1400, address=None):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        folder = {"behavior": "allow", "downloadPath": str(Path.cwd())}
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior", folder)
        self.address = address or Path("report.html").resolve().as_uri()
        self.driver.get(self.address)

    def find(self, selector):
        return self.until(lambda driver: driver.find_element(By.CSS_SELECTOR, selector))

    def texts(self, selector):
        self.find(selector)
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.driver.execute_script(script, selector)

    def shows(self, selector, words):
        """Waits for them."""
        self.until(lambda _: any(words in text for text in self.texts(selector)))

    def click(self, selector):
        element = self.find(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def download(self):
        self.find("#download").click()
        saved = Path("verdicts.csv")
        self.until(lambda _: saved.exists() and saved.stat().st_size > 0)
        return rows(saved)


@pytest.fixture
def page(browser):
    """Fails the test if the page wrote to the console or sent a request elsewhere."""
    used = Page(browser)
    yield used
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    own = used.address
    addresses = {request["request"]["url"] for request in asked if request["documentURL"] == own}
    inward = ("data:", "blob:", own.split("?")[0] + "api/")
    assert {address for address in addresses if not address.startswith(inward)} == {own}
    assert browser.get_log("browser") == []


def detect(*arguments):
    run("detect", *arguments, "-o", "scores.csv", "--report", "report.html")
    return rows(Path("scores.csv"))


def verdicts_in(table):
    return {row["id"]: row["verdict"] for row in table if row["verdict"]}


def test_search_open_a_case_judge_it_and_feed_the_download_back(page, example):
    payments = example / "payments.csv"
    scores = detect(payments, "--labels", example / "labels.csv")
    cases = [row["case"] for row in scores]
    sought = next(row for row in scores if cases.count(row["case"]) >= 3)
    members = [row["id"] for row in scores if row["case"] == sought["case"]]
    page.open()

    page.find("#cases-tab").click()
    page.find("#cases input").send_keys(sought["id"])
    assert page.texts("#cases .master tbody button") == [f"Case {sought['case']}"]
    page.find("#cases .master tbody button").click()
    assert set(members) <= set(page.texts("#cases .drawing .node title"))
    _, source, target, amount, line = page.texts("#cases section:last-child tr:first-child td")
    payment = rows(payments)[int(line) - 2]
    assert (source, target) == (payment["source"], payment["target"])
    assert float(amount.replace(",", "")) == float(payment["amount"])

    page.find("#cases .detail > header [value=bad]").click()
    page.find("#cases .detail tbody tr:last-child [value=good]").click()
    expected = verdicts_in(scores) | dict.fromkeys(members, "bad") | {members[-1]: "good"}
    page.driver.refresh()
    assert verdicts_in(page.download()) == expected
    assert verdicts_in(detect(payments, "--labels", "verdicts.csv")) == expected


def test_the_keyboard_is_enough_on_a_narrow_window(page, example):
    scores = detect(example / "payments.csv")
    page.open(width=380)
    page.press("/", scores[7]["id"], Keys.ENTER, "b", Keys.ENTER)
    assert scores[7]["id"] in page.find("#alerts .detail h2").text
    assert not page.find("#alerts .master").is_displayed()
    assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 380
    page.press(Keys.ESCAPE, "/", Keys.BACKSPACE * 20, Keys.ENTER, Keys.HOME, Keys.DOWN, "g")
    assert verdicts_in(page.download()) == {scores[7]["id"]: "bad", scores[1]["id"]: "good"}


def test_sorting_patterns_and_curves(page, example):
    truth = ["--truth", example / "truth.csv"]
    scores = detect(example / "payments.csv", "--patterns", "patterns.csv", *truth)
    page.open()
    page.find("#alerts .master th:nth-child(2) button").click()
    assert page.texts("#alerts .master bdi") == sorted(row["id"] for row in scores[:500])

    page.find("#patterns-tab").click()
    lines = [row["line"] for row in rows(Path("patterns.csv")) if row["pattern"] == "1"]
    assert page.texts("#patterns section:last-child td:last-child") == lines

    page.find("#charts-tab").click()
    page.find("#charts .curve")
    measured = json.loads(run("evaluate", "scores.csv", *truth, "--json").stdout)
    assert f"average precision {measured['average_precision']:.3f}" in page.find("#charts").text
    page.find("#run-tab").click()
    assert json.loads(page.texts("#run pre")[-1])["steps"][-1]["use"] == "cases"


def test_awkward_ids_are_shown_as_text_and_survive_the_download(page):
    write_ring(Path("ring.csv"), AWKWARD_IDS)
    detect("ring.csv", "--window", 99)
    page.open()
    spelt = [name.replace("\x1b", "\\u001b").replace("\n", "\\u000a") for name in AWKWARD_IDS]
    assert sorted(page.texts("#alerts .master bdi")) == sorted(spelt)
    page.find("#cases-tab").click()
    assert sorted(page.texts("#cases .node title")) == sorted(spelt)
    assert page.driver.find_elements(By.CSS_SELECTOR, "img, main script") == []

    page.find("#cases .detail > header [value=bad]").click()
    page.find("#cases .detail tbody [value=good]").click()
    saved = verdicts_in(page.download())
    assert len(saved) == len(AWKWARD_IDS) and "'=SUM(A1)" in saved
    assert verdicts_in(detect("ring.csv", "--labels", "verdicts.csv")) == saved


def write_two_clusters(label_columns):
    """Rows "=0" to "=79" lie in two clusters by parity, and only "=6" is mislabelled."""
    signs = ["+even", "-odd"]
    noise = random.Random(1)
    with open("table.csv", "w") as table, open("labels.csv", "w") as labels:
        csv.writer(table).writerow(["id", *"abcdef"])
        csv.writer(labels).writerow(["id", *label_columns])
        for i in range(80):
            csv.writer(table).writerow([f"={i}", *(noise.gauss(6 * (i % 2), 1) for _ in range(6))])
            others = [signs[i % 2]] * (len(label_columns) - 1)
            csv.writer(labels).writerow([f"={i}", signs[i % 2 or i == 6], *others])


@pytest.mark.parametrize("columns", [["sign"], ["sign", "second"]])
def test_an_audit_shows_neighbours_and_its_download_corrects_the_label(page, columns):
    write_two_clusters(columns)
    audit = ["audit", "--table", "table.csv", "--labels", "labels.csv"]
    run(*audit, "--report", "report.html")
    page.open()
    assert page.texts("#alerts .detail h2 bdi") == ["=6"]
    assert page.texts("#alerts .detail td strong") == ["+even"] * 3

    page.find("#alerts .detail > header [value=bad]").click()
    assert len(page.download()) == 1
    after = rows(run(*audit, "--labels", "verdicts.csv").stdout)
    assert {row["label"] for row in after if row["id"] == "'=6"} == {"'+even"}


def test_a_collection_is_drawn(page):
    run("generate", "graphs", "-o", "made")
    scores = detect("--graphs", "made")
    page.open()
    terms, figures = page.texts("#alerts .facts dt"), page.texts("#alerts .facts dd")
    assert len(page.texts("#alerts .drawing circle")) == int(figures[terms.index("Nodes")])
    page.find("#graphs-tab").click()
    assert page.texts("#graphs .gallery button")[:3] == [row["id"] for row in scores[:3]]


def test_dictionary_steps_get_their_charts(page):
    write_two_clusters(["sign"])
    config = {
        "input": {"table": {"path": "table.csv"}, "labels": {"path": "labels.csv"}},
        "steps": [{"use": "error_filter"}, {"use": "atom_diagnostics"}],
        "output": {"report": "report.html"},
    }
    Path("run.json").write_text(json.dumps(config))
    run("run", "run.json")
    page.open()
    page.find("#charts-tab").click()
    captions = page.texts("#charts figcaption")
    assert captions[0].startswith("Filter progress") and captions[1].startswith("Quantile")
    assert len(page.texts("#charts figure:last-child .dot")) == 49


def test_keys_work_at_once_and_no_verdict_falls_on_a_look_alike(page):
    write_ring(Path("ring.csv"), [f"AC{i}" for i in range(120, 130)])
    scores = detect("ring.csv")
    page.open()
    page.press(Keys.DOWN, "g")
    for missing in ("AC12", "AC1234"):
        page.find("#alerts input").clear()
        page.press("/", missing, Keys.ENTER)
        assert page.texts("#alerts .detail")[0].count("Nothing among these alerts") == 1
        page.find("h1").click()
        page.press("b")
    assert verdicts_in(page.download()) == {scores[1]["id"]: "good"}


def test_an_account_lists_its_own_payments_and_its_drawing_says_what_it_lacks(page, example):
    scores = detect(example / "payments.csv")
    page.open()
    payments = rows(example / "payments.csv")
    for row in scores[:6]:
        listed = page.texts("#alerts .detail section:last-child td:last-child")
        ends = [{payments[int(n) - 2][end] for end in ("source", "target")} for n in listed]
        assert all(row["id"] in pair for pair in ends)
        pairs = [{p["source"], p["target"]} for p in payments]
        others = set().union(*(pair for pair in pairs if row["id"] in pair)) - {row["id"]}
        drawn = others & set(page.texts("#alerts .node title"))
        caption = f"of {len(others)} counterparties"
        assert drawn == others or caption in page.texts("#alerts .detail")[0]
        page.press(Keys.DOWN)


def test_a_banks_data_is_shown(page, small_bank):
    Path("watch.csv").write_text("id\nboss\n")
    scores = {row["id"]: row for row in detect(*small_bank, "--watch", "watch.csv")}
    page.open()
    page.press("/", "mule")
    shown = page.texts("#alerts .detail")[0]
    for words in ("9,100.50 EUR", "70.00 USD", "outside", "cash", "phone-1", "Ann", "PT"):
        assert words in shown
    assert page.texts("#alerts .detail .rule") == [scores["mule"]["rule"]]
    assert page.texts("#alerts .detail .typology") == [scores["mule"]["typology"]]


def test_ranked_payments_are_listed_and_judged(page, small_bank):
    scores = detect("bank.csv", "--rank", "payments")
    page.open()
    assert page.texts("#alerts .master bdi") == [row["id"] for row in scores]
    page.press("/", "t-wire", Keys.ENTER, "b")
    assert page.texts("#alerts .detail .facts bdi") == ["mule", "boss"]
    assert verdicts_in(page.download()) == {"t-wire": "bad"}


def test_from_the_queue_through_a_neighbour_a_trace_and_a_verdict_to_an_export(page, example):
    payments, note = example / "payments.csv", "<img src=x onerror=console.error(3)> b g"
    with serving(payments, "--store", "work.db", "--reviewer", "Ann", "--top", 30) as server:
        queue = rows(run("alerts", "--store", "work.db").stdout)
        first, second = queue[0]["id"], queue[1]["id"]
        page.open(address=server.address)
        page.shows("#alerts .detail h2", first)

        page.find("#alerts .node")
        drawn = page.texts("#alerts .node title")
        page.click("#alerts .node:last-child circle")
        page.click("#alerts .picked .expand")
        page.until(lambda _: len(page.texts("#alerts .node title")) > len(drawn))
        page.click("#alerts [aria-label=Counterparties] tbody button")
        page.shows("#alerts .trail", first)
        (neighbour,) = page.texts("#alerts .detail h2 bdi")
        assert page.texts("#alerts .bar")

        page.click("#alerts .tools [value=on]")
        page.shows("#alerts .detail h2", "Money from")
        traced = rows(run("trace", payments, "--account", neighbour, "--hops", 4).stdout)
        assert page.texts("#alerts .detail td:last-child") == [row["line"] for row in traced] != []
        page.click("#alerts .detail tbody [value=back]")
        page.shows("#alerts .detail h2", "Money that reached")
        for title in ("Money from", neighbour, first):
            page.press(Keys.ESCAPE)
            page.shows("#alerts .detail h2", title)

        page.find("#alerts textarea").send_keys(note)
        page.click("#alerts .detail > header [value=bad]")
        page.shows("#alerts .detail h2", second)
        saved = rows(run("alerts", "--store", "work.db").stdout)[-1]
        assert [saved[key] for key in ("id", "verdict", "reviewer", "note")] == [
            first,
            "bad",
            "Ann",
            note,
        ]
        page.press("g")
        page.shows("#progress", "2 of 30")

        page.click("#rerank")
        page.shows("#progress", "2 earlier")
        ranked = rows(run("detect", payments, "--store", "work.db", "--top", 30).stdout)
        assert page.texts("#alerts .master bdi") == [row["id"] for row in ranked[:30]]
        page.find("#alerts .master th:nth-child(3) button").click()
        stakes = {
            r["id"]: float(r["stake"]) for r in rows(run("alerts", "--store", "work.db").stdout)
        }
        by_stake = [stakes[name] for name in page.texts("#alerts .master bdi")]
        assert by_stake == sorted(by_stake, reverse=True)

        page.press("/", first)
        page.shows("#alerts .history", note)
        page.click("#alerts .export")
        export = Path(f"{first}.html")
        page.until(lambda _: export.exists() and export.stat().st_size > 0)

    page.open(address=export.resolve().as_uri())
    assert page.texts(".detail h2 .tag") == ["bad"] and page.texts(".history q") == [note]
    assert page.texts(".drawing .node")


def test_a_verdict_on_a_case_leaves_those_of_its_members_in_a_saved_report(page):
    write_ring(Path("ring.csv"), list("abcd"))
    scores = detect("ring.csv")
    page.open()
    page.press("b")
    page.find("#cases-tab").click()
    assert page.texts("#cases .detail > header [value=good]") == ["Rest good"]
    page.click("#cases .detail > header [value=good]")
    page.click("#cases .detail > header [value=good]")
    assert verdicts_in(page.download()) == dict.fromkeys("abcd", "good") | {scores[0]["id"]: "bad"}


def test_a_verdict_on_a_case_leaves_one_that_another_reviewer_has_just_given(page):
    write_ring(Path("ring.csv"), list("abcd"))
    with serving("ring.csv", "--store", "work.db") as server:
        page.open(address=server.address)
        page.find("#cases-tab").click()
        run("review", "--store", "work.db", "c", "--verdict", "bad")
        page.click("#cases .detail > header [value=good]")
        page.shows("#progress", "4 of 4")
        assert page.texts("#cases .detail [data-status=bad]") == ["bad"]
    stored = rows(run("alerts", "--store", "work.db").stdout)
    assert verdicts_in(stored) == dict.fromkeys("abd", "good") | {"c": "bad"}


def test_explain_writes_a_page_on_one_account(page, small_bank):
    run("explain", *small_bank, "--account", "boss", "--report", "report.html")
    page.open()
    assert page.texts("h1") == ["Account boss in bank.csv, customers.csv"]
    assert page.texts("[aria-label=Payments] td:last-child") == ["t-wire", "t-on"]
