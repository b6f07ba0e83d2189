"""A server of the test's own, on the loopback address."""

import contextlib
import http.client
import json
import subprocess
from urllib.parse import urlsplit

from conftest import PROGRAM


class Server:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        self.parts = urlsplit(self.address)
        assert self.parts.hostname == "127.0.0.1"

    def send(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.parts.port, timeout=120)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode()

    def ask(self, name, status=200, **question):
        path = f"/api/{name}?{self.parts.query}"
        given, text = self.send("POST", path, json.dumps(question).encode())
        assert given == status, text
        return text if name == "export" and status == 200 else json.loads(text)


def account(name):
    return {"kind": "account", "id": name}


@contextlib.contextmanager
def serving(*arguments):
    command = [PROGRAM, "serve", "--quiet", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield Server(process)
        finally:
            process.terminate()
