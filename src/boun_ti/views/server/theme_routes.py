"""The routes of the pages for writing and labelling themes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from boun_ti.errors import InputError, needs_extra
from boun_ti.views.grid import describe
from boun_ti.views.report.pages import render_page
from boun_ti.views.server.fields import Json, body_of_request, person_named, whole_number
from boun_ti.views.server.workbench import Workbench

with needs_extra("views", "The server"):
    from flask import Flask, request

_SHARED = "base.css", "judge.css", "themes/pages.css", "dom.js", "themes/calls.js"
WRITING = *_SHARED, "themes/table.css", "themes/table.js", "themes/writing.js"
LABELLING = *_SHARED, "themes/labelling.js"

Route = Callable[..., Json]


def add_theme_routes(app: Flask, bench: Workbench, reads_index: Callable[[Route], Route]) -> None:
    def page(assets: tuple[str, ...], title: str) -> str:
        return render_page(assets, {"title": title, "summary": describe(bench.timeline), "live": True})

    app.add_url_rule("/themes", "writing", lambda: page(WRITING, "Themes"))
    app.add_url_rule("/label", "labelling", lambda: page(LABELLING, "Label a sample"))

    @app.get("/api/themes")
    @reads_index
    def themes() -> Json:
        return bench.state()

    @app.put("/api/themes/codebook")
    @reads_index
    def save_codebook() -> Json:
        bench.save(*_fields(text=str, before=str))
        return bench.state()

    @app.post("/api/themes/additions")
    @reads_index
    def add_to_theme() -> Json:
        bench.add(*_fields(theme=str, key=str, value=str))
        return bench.state()

    @app.get("/api/themes/posts")
    @reads_index
    def theme_posts() -> Json:
        if (kind := request.args.get("kind", "matched")) not in ("matched", "doubtful"):
            raise InputError("kind is matched or doubtful.")
        return bench.posts(request.args.get("theme", ""), kind == "doubtful", whole_number("offset", 0, 10**9))

    @app.get("/api/themes/suggestions")
    @reads_index
    def suggestions() -> Json:
        return bench.suggestions(request.args.get("theme", ""))

    @app.post("/api/themes/samples")
    @reads_index
    def draw() -> Json:
        bench.draw(*_fields(theme=str, size=int))
        return {"saved": True}

    @app.get("/api/themes/sheet")
    @reads_index
    def sample_sheet() -> Json:
        return bench.sheet(request.args.get("theme", ""), person_named("coder", request.args.get("coder")))

    @app.put("/api/themes/labels")
    def label_post() -> Json:
        theme, key, coder, label = _fields(theme=str, key=str, coder=str, label=bool | None)
        bench.label(theme, key, person_named("coder", coder), label)
        return {"saved": True}


def _fields(**kinds: Any) -> list[Any]:
    body = body_of_request()
    for name, kind in kinds.items():
        if name not in body or not isinstance(body[name], kind):
            raise InputError(f"{name} is missing, or of the wrong type. The fields are: {', '.join(kinds)}.")
    # JSON can hold half of an emoji, and neither a file nor SQLite can.
    return [
        body[name].encode("utf-8", "replace").decode() if kind is str else body[name] for name, kind in kinds.items()
    ]
