"""The web server: the report's page with search, the judging page, and the JSON API of docs/http-api.md."""

from __future__ import annotations

import logging
import socket
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Any

from boun_ti.errors import BounTiError, InputError, StoreError, needs_extra
from boun_ti.index.arrays import outlast_copies
from boun_ti.measurement.judges.judgements import judge_name
from boun_ti.measurement.judges.store import LabelStore
from boun_ti.progress import log
from boun_ti.views.event import PageOptions, event_data
from boun_ti.views.guards import MAX_REQUEST_BYTES, Access, guard
from boun_ti.views.judging import Judging, Method
from boun_ti.views.pages import EXPLORER, JUDGING, render_page
from boun_ti.views.topics_api import topics_for
from boun_ti.views.window_posts import WindowPosts

with needs_extra("views", "The server"):
    import waitress
    from flask import Flask, abort, request
    from werkzeug.exceptions import HTTPException

if TYPE_CHECKING:
    from boun_ti.topics.timeline import RankedTimeline

THREADS = 8
MAX_POSTS_A_REPLY = 200
MAX_QUERY_LENGTH = 200
MAX_JUDGE_LENGTH = 60

Json = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class ServeOptions:
    labels: LabelStore
    pool: list[Method]
    title: str | None = None
    access: Access = field(default_factory=Access)


def listen(access: Access) -> socket.socket:
    """Take the port. Done before the posts are read, it tells at once of a port that is in use."""
    try:
        family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
        return socket.create_server((access.host, access.port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).split(" (while")[0]
        raise InputError(
            f"cannot listen on {access.host}:{access.port}: {cause}. Try another --port or --host."
        ) from None


def serve(timeline: RankedTimeline, listener: socket.socket, options: ServeOptions) -> None:
    """Answer requests until Ctrl-C."""
    timeline.index.check_unchanged()
    outlast_copies()
    # A short queue is no fault, and waitress warns of each.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        create_app(timeline, options),
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=MAX_REQUEST_BYTES + 1,
        ident="boun-ti",
    )
    port = listener.getsockname()[1]
    log.warning("Serving at %s (Ctrl-C stops)", options.access.url(port))
    log.info("Judges open %s and their labels go to %s", options.access.url(port, "judge"), options.labels.path)
    server.run()


def create_app(timeline: RankedTimeline, options: ServeOptions) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    guard(app, options.access)
    posts = WindowPosts(timeline)
    judging = Judging(timeline, posts, options.labels, options.pool)
    event = event_data(timeline, PageOptions(title=options.title))
    event["live"] = True
    event["windows"]["post_set"] = posts.keys
    explorer = render_page(EXPLORER, event)
    judging_page = render_page(JUDGING, {"title": "Judge the topics", "summary": event["summary"], "live": True})

    def window_of(post_set: str) -> int:
        if post_set not in posts.numbers:
            abort(404, "The server has no such set of posts. If it was restarted on others, reload the page.")
        return posts.numbers[post_set]

    def check_index() -> None:
        try:
            timeline.index.check_unchanged()
        except StoreError as error:
            abort(503, f"The index is being written over, or was. Try again once the copy is whole. {error}")

    def reads_index(route: Callable[..., Json]) -> Callable[..., Json]:
        @wraps(route)
        def checked(**arguments: str) -> Json:
            check_index()
            try:
                return route(**arguments)
            finally:
                check_index()

        return checked

    @app.get("/")
    def explore() -> str:
        return explorer

    @app.get("/judge")
    def judge() -> str:
        return judging_page

    @app.post("/api/topics")
    @reads_index
    def topics() -> Json:
        return topics_for(_body(), timeline.index, timeline.options)

    @app.get("/api/sets")
    @reads_index
    def sets() -> Json:
        return {"sets": judging.sets(_judge(request.args.get("judge")))}

    @app.get("/api/sets/<post_set>")
    @reads_index
    def sheet(post_set: str) -> Json:
        return judging.sheet(window_of(post_set), _judge(request.args.get("judge")))

    @app.get("/api/sets/<post_set>/posts")
    def search(post_set: str) -> Json:
        query = request.args.get("q", "")
        if len(query) > MAX_QUERY_LENGTH:
            raise InputError(f"q has at most {MAX_QUERY_LENGTH} characters.")
        offset, limit = _number("offset", 0, 10**9), _number("limit", 20, MAX_POSTS_A_REPLY)
        return posts.search(window_of(post_set), query, offset, limit)

    @app.put("/api/sets/<post_set>/labels")
    @reads_index
    def label(post_set: str) -> Json:
        body = _body()
        if not isinstance(body.get("title"), str) or not isinstance(body.get("relevant", ""), bool | None):
            raise InputError("a label has a judge, a title, and relevant: true, false, or null to take it back.")
        judging.label(window_of(post_set), body["title"], _judge(body.get("judge")), body["relevant"])
        return {"saved": True}

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[Json, int]:
        return {"error": error.description}, error.code or 500

    @app.errorhandler(BounTiError)
    def explain(error: BounTiError) -> tuple[Json, int]:
        return {"error": str(error)}, 400 if isinstance(error, InputError) else 500

    return app


def _body() -> Json:
    if not request.is_json:
        abort(415, "Send JSON, with the header Content-Type: application/json.")
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("the body is not a JSON object.")
    return body


def _judge(typed: object) -> str:
    name = judge_name(typed) if isinstance(typed, str) else ""
    if not 1 <= len(name) <= MAX_JUDGE_LENGTH or not name.isprintable():
        raise InputError(f"judge takes a name of 1 to {MAX_JUDGE_LENGTH} printable characters.")
    return name


def _number(name: str, default: int, most: int) -> int:
    given = request.args.get(name, str(default))
    if not given.isdecimal() or len(given) > 10 or int(given) > most:
        raise InputError(f"{name} takes a whole number from 0 to {most:,}.")
    return int(given)
