"""Arguments that several commands share, and the flags that are made from the library's options."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, TypeVar

import click

from boun_ti.api.arguments import ARGUMENTS
from boun_ti.options import Options, about, flag_of, kinds_of
from boun_ti.posts.options import READING, ReadOptions
from boun_ti.topics.options import TopicOptions

Command = TypeVar("Command", bound=Callable[..., Any])

# It checks nothing, since the library words that better. It tells a shell to complete the names of files.
PATH = click.Path(path_type=Path, readable=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def flag(options: type[Options], name: str, *spellings: str, **changed: Any) -> Callable[[Command], Command]:
    """Make the flag of a dataclass's field. `spellings` and `changed` are those of `click.option`."""
    declared = options.__dataclass_fields__[name]
    kinds, said, spelling = kinds_of(declared), about(declared), flag_of(name)
    settings: dict[str, Any] = {"metavar": said.metavar, "default": declared.default, "multiple": Iterable in kinds}
    if bool in kinds:
        settings["is_flag"] = True
        spelling += f"/--no-{spelling[2:]}" * bool(declared.default)
    elif Literal in kinds:
        settings["type"] = click.Choice(kinds[Literal], case_sensitive=False)
    elif int in kinds:
        settings["type"] = int
    elif said.metavar in ("FILE", "DIR", "PATH"):
        settings["type"] = PATH
    default = said.unset or (bool not in kinds and declared.default)
    settings["help"] = said.explanation + " Repeatable." * settings["multiple"]
    settings["help"] += f"  [default: {default}]" if default or type(default) is int else ""
    return click.option(*(spellings or [spelling]), **settings | changed)


def flags(options: type[Options], *names: str) -> Callable[[Command], Command]:
    return together(*(flag(options, name) for name in names))


def _post_files(context: click.Context, _parameter: click.Parameter, paths: tuple[str, ...]) -> Any:
    if context.resilient_parsing:  # A shell is asking for completions, and must not wait for polars.
        return paths
    from boun_ti.posts.sources import PostFiles

    return PostFiles(paths)


posts_argument = click.argument("posts", nargs=-1, required=True, type=click.Path(readable=False), callback=_post_files)


def _only_index(context: click.Context, _parameter: click.Parameter, folders: tuple[Path, ...]) -> Path | None:
    if len(folders) > 1:
        raise click.UsageError(f"{context.info_name} takes one --index. Only topics and links take several.")
    return folders[0] if folders else None


def one_index(**described: Any) -> Callable[[Command], Command]:
    return click.option("--index", type=PATH, metavar="DIR", multiple=True, callback=_only_index, **described)


index_option = one_index(help="The index to use.  [default: the one built without --out]")

words_option = one_index(help=ARGUMENTS["index"])

indexes_option = click.option(
    "--index",
    "indexes",
    type=PATH,
    metavar="DIR",
    multiple=True,
    help="The index to use. Repeat it to give each post that of its language.  [default: the one built without --out]",
)

format_option = click.option(
    "--format", type=click.Choice(["table", "csv", "jsonl"], case_sensitive=False), default="table", show_default=True
)

reading_options = flags(ReadOptions, *READING)

window_options = flags(ReadOptions, "window", "step", "by")

labels_option = click.option(
    "--labels", type=PATH, metavar="FILE", multiple=True, help="A labelled sample, to correct shares by. Repeatable."
)

width_option = click.option("--width", type=float, help=ARGUMENTS["width"])

ranking_options = flags(TopicOptions, "top", "method", "mu", "codebook", "background", "exclude", "standing", "threads")

follow_options = together(
    click.option(
        "--follow", is_flag=True, help="Watch a pipe, a file or a folder, and print each window as it closes."
    ),
    click.option("--state", type=PATH, metavar="FILE", help=ARGUMENTS["state"]),
    click.option("--finish", is_flag=True, help=ARGUMENTS["finish"]),
    flag(ReadOptions, "grace"),
)
