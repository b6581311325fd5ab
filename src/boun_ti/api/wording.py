"""The library's messages name options by their flags. A caller in Python reads them with keywords."""

import re

from boun_ti.api.arguments import ARGUMENTS
from boun_ti.errors import BounTiError
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.index.options import BuildOptions
from boun_ti.measurement.options import SampleOptions
from boun_ti.stories.options import StoryOptions
from boun_ti.views.options import PageOptions, PlotOptions

_OPTIONS = BuildOptions, HashtagOptions, PageOptions, PlotOptions, SampleOptions, StoryOptions
KEYWORDS = {name for options in _OPTIONS for name in options.__dataclass_fields__} | {*ARGUMENTS, "between"}
_NO_KEYWORD = {"--follow ": "follow() ", "Name one with --index": "Give open_index() a folder"}

_QUOTED = r"""(?:'[^']*'|"[^"]*")"""
# What is quoted is the user's own, and a whole command after a colon is for a shell: those match, and are left alone.
_FLAGS = re.compile(
    rf"(?<![^\s(]){_QUOTED}|: boun-ti .*"
    rf"|(?<![^\s(])--(?P<flag>[a-z][a-z-]*)(?![\w/-]|\.\w)(?:=(?P<word>[\w-]+)| (?P<quoted>{_QUOTED}))?"
)


def with_keywords(message: str) -> str:
    """Respell `--min-posts` as `min_posts=`. A value goes along if it is quoted, or follows as in `--window=1d`."""

    def respell(found: re.Match[str]) -> str:
        name = (found["flag"] or "").replace("-", "_")
        if name not in KEYWORDS:
            return found[0]
        return f"{name}={repr(found['word']) if found['word'] else found['quoted'] or ''}"

    for flagged, called in _NO_KEYWORD.items():
        message = message.replace(flagged, called)
    return _FLAGS.sub(respell, message)


def reword(error: BounTiError) -> None:
    """The command uses the public calls too, so the error keeps its first wording."""
    error.with_flags = error.with_flags or str(error)
    error.args = (with_keywords(error.with_flags),)
