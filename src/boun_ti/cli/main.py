"""The `boun-ti` command: finds the subcommand, and turns failures into one line."""

import gc
import io
import logging
import os
import signal
import sys
from importlib import import_module

import click

from boun_ti.errors import BounTiError

# Each command's module, and its line in the list of commands, which is so printed without loading any.
COMMANDS = {
    "demo": ("demo", "Rank a small made-up event, offline."),
    "index": ("index", "Build an index from Wikipedia, or from your own articles."),
    "inspect": ("inspect", "Show how files of posts are read."),
    "topics": ("topics", "Rank Wikipedia titles for posts, whole or by time window."),
    "stories": ("stories", "Group posts by the happening that they report."),
    "report": ("views", "Write one HTML file that shows an event."),
    "serve": ("views", "Explore, judge and label in a browser."),
    "trending": ("hashtags", "List the hashtags that burst."),
    "hashtags": ("hashtags", "Tell what each burst of a hashtag stood for."),
    "links": ("topics", "List what each post names."),
    "suggest": ("themes", "Suggest titles, words and hashtags for a theme."),
    "sample": ("themes", "Draw posts to label."),
    "validate": ("themes", "Correct a theme's share by labels."),
    "methods": ("themes", "Write a methods paragraph, with references."),
    "background": ("topics", "Count the terms of posts on no subject."),
    "evaluate": ("views", "Measure precision and agreement from judges' labels."),
    "search": ("index", "Find articles by their title or their words."),
    "info": ("index", "Describe an index."),
}
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"boun_ti.cli.commands.{COMMANDS[cmd_name][0]}"), cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


class PlainLines(logging.Formatter):
    """Notes and errors quote users' files, which must not steer the terminal."""

    def format(self, record: logging.LogRecord) -> str:
        from boun_ti.text.display import plain_text

        return "\n".join(map(plain_text, record.getMessage().split("\n")))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="boun-ti")
@click.option("--quiet", "-q", is_flag=True, help="Print no progress or notes.")
def command(quiet: bool) -> None:
    """Tell what a mass of microblog posts is about, in Wikipedia titles. Start with `boun-ti demo`."""
    logging.getLogger("boun_ti").setLevel(logging.WARNING if quiet else logging.INFO)


def main() -> None:
    # No matrix here is dense, and idle BLAS threads would spin on the cores that score.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Importing Numba makes many lasting objects, and the collector would walk them again and again.
    gc.set_threshold(200_000)
    # Services are stopped so, and temporary files must go then too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    log, handler = logging.getLogger("boun_ti"), logging.StreamHandler()
    handler.setFormatter(PlainLines())
    log.handlers = [handler]
    try:
        return command.main(arguments, "boun-ti", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        return _fail("interrupted.", INTERRUPTED)
    except BounTiError as error:
        return _fail(error.with_flags or str(error))
    except MemoryError:
        return _fail("there is not enough memory.")
    except OSError as error:
        _discard_output()
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")


def _fail(message: str, status: int = 1) -> int:
    logging.getLogger("boun_ti").error("error: %s", message.replace("\n", " "))
    return status


def _discard_output() -> None:
    """Python flushes standard output as it exits, and on a full disk would report the failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
