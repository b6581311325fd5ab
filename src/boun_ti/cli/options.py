"""Arguments that several commands share. Their names are the fields of the library's options."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _post_files(_context: click.Context, _parameter: click.Parameter, paths: tuple[str, ...]) -> Any:
    from boun_ti.posts.sources import PostFiles

    return PostFiles(paths)


posts_argument = click.argument("posts", nargs=-1, required=True, callback=_post_files)


def _only_index(context: click.Context, _parameter: click.Parameter, folders: tuple[Path, ...]) -> Path | None:
    if len(folders) > 1:
        raise click.UsageError(f"{context.info_name} takes one --index. Only topics and links take several.")
    return folders[0] if folders else None


def one_index(**described: Any) -> Callable[[Command], Command]:
    return click.option("--index", type=Path, metavar="DIR", multiple=True, callback=_only_index, **described)


index_option = one_index(help="The index to use.  [default: the one built without --out]")

words_option = one_index(help="Cut words as this index does.  [default: as in English]")

indexes_option = click.option(
    "--index",
    "indexes",
    type=Path,
    metavar="DIR",
    multiple=True,
    help="The index to use. Repeat it to give each post that of its language.  [default: the one built without --out]",
)

format_option = click.option(
    "--format", type=click.Choice(["table", "csv", "jsonl"], case_sensitive=False), default="table", show_default=True
)

threads_option = click.option("--threads", type=int, help="[default: all cores]")

reading_options = together(
    click.option("--text-column", metavar="NAME", help="The column or field that holds the text, or several as A+B."),
    click.option("--time-column", metavar="NAME", help="The column or field that holds the time."),
    click.option(
        "--time-format", metavar="FORM", help="day-first, month-first, year-first, or one like '%d/%m/%Y %H'."
    ),
    click.option("--timezone", metavar="ZONE", help="For windows, and for times with no zone.  [default: UTC]"),
    click.option("--encoding", metavar="NAME", help="The files' encoding, such as cp1252.  [default: UTF-8]"),
    click.option("--since", metavar="TIME", help="Use posts from this time on, such as 2015-04-30T21:30."),
    click.option("--until", metavar="TIME", help="Use posts before this time."),
    click.option("--match", metavar="REGEX", help="Use posts that match, in any letter case."),
    click.option("--language", metavar="CODE", help="Use posts in these languages, such as en or en,es."),
    click.option(
        "--reposts",
        type=click.Choice(["keep", "once", "drop"], case_sensitive=False),
        default="keep",
        show_default=True,
        help="Count every repost, count each text once a window, or leave reposts out.",
    ),
    click.option("--private", is_flag=True, help="Use direct and followers-only posts too."),
)

window_options = together(
    click.option("--window", metavar="LENGTH", help="Cut the posts into windows such as 2m, 1h, 1d or 1mo."),
    click.option("--step", metavar="LENGTH", help="Start a window this often, so that windows slide."),
    click.option("--by", metavar="COLUMN", help="Compare the groups of a column, `author` or `language`."),
)

background_option = click.option(
    "--background", type=Path, metavar="FILE", help="Weigh words by a file of `boun-ti background`."
)

exclude_option = click.option(
    "--exclude", metavar="WORDS", multiple=True, help="Leave out titles with these words: obama,romney."
)

embeddings_option = click.option(
    "--embeddings", metavar="MODEL", help="Also group stories by this ONNX sentence model: a hub name or a folder."
)

codebook_option = click.option("--codebook", type=Path, metavar="FILE", help="Your themes and corrections, as TOML.")

labels_option = click.option(
    "--labels", type=Path, metavar="FILE", multiple=True, help="A labelled sample, to correct shares by. Repeatable."
)

width_option = click.option("--width", type=float, help="Say how many more labels an interval this wide needs: 0.02.")

ranking_options = together(
    click.option("--top", type=int, default=10, show_default=True, help="Titles for each window."),
    click.option(
        "--method",
        type=click.Choice(["default", "cosine", "paper"], case_sensitive=False),
        default="default",
        help="default counts links; cosine is the paper's, exact; paper adds WordNet and the prefilter.",
    ),
    click.option("--mu", type=int, default=100, show_default=True, help="Terms in the prefilter of --method paper."),
    codebook_option,
    background_option,
    exclude_option,
    click.option(
        "--standing/--no-standing", default=True, help="List subjects that fill every window after the new ones."
    ),
    threads_option,
)

follow_options = together(
    click.option(
        "--follow", is_flag=True, help="Watch a pipe, a file or a folder, and print each window as it closes."
    ),
    click.option(
        "--state", type=Path, metavar="FILE", help="Keep --follow's place here, to go on after a stop or a kill."
    ),
    click.option("--finish", is_flag=True, help="Make --follow read what is there, print the open windows, and end."),
    click.option("--grace", metavar="LENGTH", help="How long --follow waits for late posts.  [default: 10s]"),
)
