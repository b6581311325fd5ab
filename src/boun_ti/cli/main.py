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

MODULE_OF = {
    "demo": "demo",
    "index": "index",
    "inspect": "inspect",
    "topics": "topics",
    "stories": "stories",
    "report": "views",
    "serve": "views",
    "trending": "hashtags",
    "hashtags": "hashtags",
    "links": "topics",
    "suggest": "themes",
    "sample": "themes",
    "validate": "themes",
    "methods": "themes",
    "background": "topics",
    "evaluate": "views",
    "search": "index",
    "info": "index",
}
INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULE_OF:
            return None
        return getattr(import_module(f"boun_ti.cli.{MODULE_OF[cmd_name]}"), cmd_name)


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
