import http.client
import json
import re
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.scaffold.names import folder_name, is_usable
from judge.storage.files import read_tree
from tests.support.browser import browser_page, needs_browser
from tests.support.driver import ADD, linux_only


def problem(**fields):
    tests = [{"input": "1 2\r\n", "output": "3"}, {"input": "2 2\n", "output": "4\n"}]
    usual = {"name": "A. Sum", "url": "https://example.org/a", "timeLimit": 1500, "memoryLimit": 64}
    return json.dumps({**usual, "tests": tests, **fields}).encode()


class Listening:
    def __init__(self, judge):
        judge.write({"template.py": ADD})
        self.process = judge.start("listen", "--port", "0", "--template", "template.py")
        self.port = int(re.search(rb":(\d+)", self.process.stdout.readline())[1])

    def post(self, body, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        connection.request("POST", "/", body, {k.replace("_", "-"): v for k, v in headers.items()})
        return connection.getresponse().status


@pytest.fixture
def listening(judge):
    server = Listening(judge)
    yield server
    server.process.send_signal(signal.SIGINT)
    outcome = judge.finish(server.process)
    assert (
        outcome.status == 130 and "Traceback" not in outcome.stderr and "\x1b" not in outcome.text
    )


def test_a_problem_arrives_ready_to_judge_and_is_never_overwritten(judge, listening):
    assert listening.post(problem(), Origin="chrome-extension://abc") == 200
    solver = judge.run("a-sum").solver
    assert (solver["verdict"], len(solver["cases"])) == ("AC", 2)
    assert (solver["time_limit_s"], solver["memory_limit_mb"]) == (1.5, 64)
    judge.write({"solutions/a-sum/main.py": "mine", "cases/a-sum/sample/1.ans": "mended"})
    before = read_tree(judge.folder)
    assert listening.post(problem(tests=[])) == 200
    assert read_tree(judge.folder) == before
    assert listening.post(problem(url="https://example.org/another")) == 200
    assert (
        before.items() < read_tree(judge.folder).items()
        and (judge.folder / "cases/a-sum-2").is_dir()
    )


def test_it_names_the_file_for_the_statement_which_then_gives_a_spec(judge, listening):
    listening.post(problem())
    line = next(line for line in listening.process.stdout if b"paste its statement" in line)
    told = "## Input\nThe only line contains two integers a and b (0 <= a, b <= 99)."
    judge.write({line.split()[-1].decode(): told})
    assert judge.plain("spec", "a-sum").stdout == "a b\n\n0 <= a, b <= 99\n"


def test_a_whole_contest_at_once_with_any_titles(judge, listening):
    titles = [
        "麻将 (easy)",
        "../../x",
        "..",
        "",
        "a/b",
        "a\\b",
        "A" * 999,
        "\x1b[2J\ud800",
        "CON",
        "-rf",
    ]
    batch = {"id": "contest", "size": len(titles)}
    bodies = [
        problem(name=title, url=f'"\n{at}', batch=batch, memoryLimit=None)
        for at, title in enumerate(titles)
    ]
    with ThreadPoolExecutor(len(titles)) as pool:
        assert set(pool.map(listening.post, bodies)) == {200}
    assert {path.name for path in judge.folder.iterdir()} == {"cases", "solutions", "template.py"}
    outcome = judge.run()
    assert outcome.status == 0 and len(outcome.report["problems"]) == len(titles)
    assert (judge.folder / "cases/麻将-easy").is_dir()


def test_an_interactive_problem_is_not_judged_on_its_sample_conversation(judge, listening):
    listening.post(problem(interactive=True))
    outcome = judge.run()
    assert outcome.verdicts == {"main.py": "JE"} and "write the interactor" in outcome.text


def test_what_is_refused_writes_nothing(judge, listening):
    for origin in ("https://example.org", "null", f"http://localhost:{listening.port}"):
        assert listening.post(problem(), Origin=origin) == 403
    assert listening.post(problem(), Host="example.org") == 403
    assert listening.post(problem(), Sec_Fetch_Site="cross-site") == 403
    assert listening.post(b"", Content_Length=str(10**10)) == 413
    assert listening.post(b"", Content_Length="-1") == 411
    for body in (b"", b"\xff", b"[]", b"[" * 10**5, problem(name=1), problem(tests=[1])):
        assert listening.post(body) == 400
    assert [path.name for path in judge.folder.iterdir()] == ["template.py"]
    with socket.create_connection(("127.0.0.1", listening.port)):  # one that stays silent
        assert listening.post(problem(timeLimit=10**400, memoryLimit="x")) == 200


@needs_browser
def test_a_real_web_page_cannot_post(judge, listening):
    site = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=judge.folder))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    with site, browser_page() as page:
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        post = "([url, body]) => fetch(url, {method: 'POST', mode: 'no-cors', referrerPolicy: 'no-referrer', body}).then(r => r.type)"
        assert (
            page.evaluate(post, [f"http://127.0.0.1:{listening.port}/", problem().decode()])
            == "opaque"
        )
        site.shutdown()
    assert not (judge.folder / "cases").exists()


@linux_only
def test_it_binds_to_loopback_and_names_a_port_in_use(judge, listening):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert [
        row[1][:8] for row in rows if row[1].endswith(f":{listening.port:04X}") and row[3] == "0A"
    ] == ["0100007F"]
    outcome = judge.plain("listen", "--port", listening.port)
    assert outcome.status == 2 and f"port {listening.port}" in outcome.stderr


@given(st.text())
def test_any_title_gives_a_usable_name(title):
    assert is_usable(name := folder_name(title)) and "." not in name and " " not in name


def test_named_files_arrive_in_the_settings(judge, listening):
    sides = {"input": "sum.in", "output": "sum.out"}
    listening.post(problem(**{side: {"type": "file", "fileName": sides[side]} for side in sides}))
    (solver,) = judge.folder.glob("solutions/*/main.py")
    solver.write_text(
        "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))"
    )
    assert judge.run().status == 0


def test_a_hacker_cup_solver_uses_the_standard_streams(judge, listening):
    given = {"type": "regex", "pattern": "sum_.*input[.]txt"}
    listening.post(problem(input=given, output={"type": "file", "fileName": "sum_output.txt"}))
    (solver,) = judge.folder.glob("solutions/*/main.py")
    solver.write_text("print(sum(map(int, input().split())))")
    assert judge.run().status == 0
