"""A server of one version, on loopback."""

import http.client
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.table.version import Version


@dataclass(frozen=True)
class Server:
    process: int
    connection: http.client.HTTPConnection

    def ask(self, method: str, route: str, body: Any = None) -> Any:
        self.connection.request(method, route, body and json.dumps(body), {"Content-Type": "application/json"})
        reply = self.connection.getresponse()
        assert reply.status == 200, reply.read()
        return json.load(reply)


@contextmanager
def serving(version: Version, folder: Path, *arguments: object) -> Iterator[Server]:
    """The server keeps its labels in `folder`."""
    command = [sys.executable, "-m", "boun_ti", "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=version.environment, cwd=folder) as server:
        try:
            port = next(found[1] for line in server.stderr if (found := re.search(r"Serving at \S+:(\d+)", line)))
            yield Server(server.pid, http.client.HTTPConnection("127.0.0.1", int(port)))
        finally:
            server.terminate()
