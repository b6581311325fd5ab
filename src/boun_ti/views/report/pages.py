"""A page as one document, with its style, scripts and data inside it."""

import base64
import hashlib
import html
import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

REPORT = (
    "base.css",
    "event.css",
    "stories/timeline.css",
    "themes/table.css",
    "dom.js",
    "themes/table.js",
    "heatmap.js",
    "evidence.js",
    "adding.js",
    "stories/timeline.js",
    "event.js",
)
EXPLORER = (*REPORT[:-1], "search.js", REPORT[-1])
JUDGING = ("base.css", "judge.css", "dom.js", "search.js", "judge.js")


def render_page(assets: Sequence[str], data: Mapping[str, Any]) -> str:
    """Return HTML whose policy lets only these assets run, and nothing load. A live page may call its own server."""
    style, script = (_joined([name for name in assets if name.endswith(kind)]) for kind in (".css", ".js"))
    script = f'"use strict";\n{script}'
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    ) + "; connect-src 'self'" * data["live"]
    # Without a <, the data cannot end its element.
    inert = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(data["title"])}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<noscript>This page draws itself with JavaScript, which is turned off here.</noscript>
<script type="application/json" id="data">{inert}</script>
<script>{script}</script>
</body>
</html>
"""


def _joined(names: Sequence[str]) -> str:
    return "\n".join((files(__package__) / "page" / name).read_text("utf-8") for name in names)


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
