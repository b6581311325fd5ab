"""A mirror of Wikimedia's site on this machine, which serves one dump at a set rate."""

import hashlib
import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

WIKI, DAY = "enwiki", "20260101"
NAME = f"{WIKI}-{DAY}-pages-articles-multistream.xml.bz2"
CHUNK_BYTES = 1 << 16


@dataclass
class Mirror:
    url: str = ""
    dump_bytes: int = 0  # sent so far


@contextmanager
def throttled_mirror(dump: Path, bytes_a_second: float) -> Iterator[Mirror]:
    content, mirror = dump.read_bytes(), Mirror()
    files = {NAME: {"size": len(content), "sha1": hashlib.sha1(content).hexdigest()}}
    status = json.dumps({"jobs": {"articlesmultistreamdump": {"status": "done", "files": files}}}).encode()
    bodies = {f"/{WIKI}/{DAY}/dumpstatus.json": status, f"/{WIKI}/{DAY}/{NAME}": content}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body, start = bodies.get(self.path, b""), time.perf_counter()
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            for sent in range(0, len(body), CHUNK_BYTES):
                chunk = body[sent : sent + CHUNK_BYTES]
                time.sleep(max(start + (sent + len(chunk)) / bytes_a_second - time.perf_counter(), 0))
                mirror.dump_bytes += self.wfile.write(chunk) * (body is content)

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        mirror.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever).start()
        try:
            yield mirror
        finally:
            server.shutdown()
