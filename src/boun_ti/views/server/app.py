"""The web server: the report's page with search, the judging page, and the API of docs/reference/http-api.md."""

from __future__ import annotations

import logging
import socket
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING

from boun_ti.columns.tables import chosen
from boun_ti.errors import BounTiError, InputError, StoreError, needs_extra
from boun_ti.index.storage.arrays import outlast_copies
from boun_ti.measurement.judges.store import LabelStore
from boun_ti.progress import log
from boun_ti.views.options import PageOptions
from boun_ti.views.report.event import event_data, page_stories
from boun_ti.views.report.pages import EXPLORER, JUDGING, render_page
from boun_ti.views.report.stories import largest_stories
from boun_ti.views.report.titles import title_data
from boun_ti.views.server.fields import Json, body_of_request, person_named, whole_number
from boun_ti.views.server.guards import MAX_REQUEST_BYTES, Access, guard
from boun_ti.views.server.judging import Judging, Method
from boun_ti.views.server.theme_routes import add_theme_routes
from boun_ti.views.server.topics_api import topics_for
from boun_ti.views.server.window_posts import WindowPosts
from boun_ti.views.server.workbench import Workbench

with needs_extra("views", "The server"):
    import waitress
    from flask import Flask, abort, request
    from werkzeug.exceptions import HTTPException

if TYPE_CHECKING:
    from boun_ti.files import PathLike
    from boun_ti.topics.timeline import RankedTimeline

THREADS = 8
MAX_POSTS_A_REPLY = 200
MAX_QUERY_LENGTH = 200
MAX_TITLE_LENGTH = 300


@dataclass(frozen=True, kw_only=True)
class ServeOptions:
    labels: LabelStore
    pool: list[Method]
    title: str | None = None
    codebook: Path | None = None  # where edits go, if not to the file that the timeline read
    stories: bool = True
    embeddings: PathLike | None = None
    access: Access = field(default_factory=Access)


def default_codebook(labels: LabelStore) -> Path:
    return labels.path.with_name("codebook.toml")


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
    log.info("Write and label themes at %s", options.access.url(port, "themes"))
    server.run()


def create_app(timeline: RankedTimeline, options: ServeOptions) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    guard(app, options.access)
    posts = WindowPosts(timeline)
    judging = Judging(timeline, posts, options.labels, options.pool)
    path = options.codebook or (
        timeline.options.book.path if timeline.options.codebook else default_codebook(options.labels)
    )
    bench = Workbench(timeline, path, options.labels)
    page = PageOptions(title=options.title, stories=options.stories, embeddings=options.embeddings)
    stories, story_posts = page_stories(timeline, page), posts
    if stories is not None:
        shown = largest_stories(stories).sets
        story_posts = WindowPosts(replace(timeline, posts=shown, ranking=chosen(timeline.columns, slice(0)).copy))

    @lru_cache(maxsize=1)
    def event_of(current: RankedTimeline) -> Json:
        event = event_data(current, page, stories)
        if stories is not None:
            for story, key in zip(event["stories"]["shown"], story_posts.keys, strict=True):
                story["post_set"] = key
        event["windows"]["post_set"] = posts.keys
        return event | {"live": True}

    event = event_of(timeline)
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
        return render_page(EXPLORER, event_of(bench.timeline) | {"themes": bench.themes()})

    add_theme_routes(app, bench, reads_index)

    @app.get("/judge")
    def judge() -> str:
        return judging_page

    @app.post("/api/topics")
    @reads_index
    def topics() -> Json:
        return topics_for(body_of_request(), timeline.index, bench.timeline.options)

    @app.get("/api/title")
    @reads_index
    def title() -> Json:
        return title_data(bench.timeline, request.args.get("title", "")[:MAX_TITLE_LENGTH])

    @app.get("/api/sets")
    @reads_index
    def sets() -> Json:
        return {"sets": judging.sets(person_named("judge", request.args.get("judge")))}

    @app.get("/api/sets/<post_set>")
    @reads_index
    def sheet(post_set: str) -> Json:
        return judging.sheet(window_of(post_set), person_named("judge", request.args.get("judge")))

    @app.get("/api/sets/<post_set>/posts")
    def search(post_set: str) -> Json:
        query = request.args.get("q", "")
        if len(query) > MAX_QUERY_LENGTH:
            raise InputError(f"q has at most {MAX_QUERY_LENGTH} characters.")
        offset, limit = whole_number("offset", 0, 10**9), whole_number("limit", 20, MAX_POSTS_A_REPLY)
        if post_set in story_posts.numbers:
            return story_posts.search(story_posts.numbers[post_set], query, offset, limit)
        return posts.search(window_of(post_set), query, offset, limit)

    @app.put("/api/sets/<post_set>/labels")
    @reads_index
    def label(post_set: str) -> Json:
        body = body_of_request()
        if not isinstance(body.get("title"), str) or not isinstance(body.get("relevant", ""), bool | None):
            raise InputError("a label has a judge, a title, and relevant: true, false, or null to take it back.")
        judging.label(window_of(post_set), body["title"], person_named("judge", body.get("judge")), body["relevant"])
        return {"saved": True}

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[Json, int]:
        return {"error": error.description}, error.code or 500

    @app.errorhandler(BounTiError)
    def explain(error: BounTiError) -> tuple[Json, int]:
        return {"error": str(error)}, 400 if isinstance(error, InputError) else 500

    return app
