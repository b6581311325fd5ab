"""The errors that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class BounTiError(Exception):
    """A fault that the user can mend. Its message is one line that names the file and the cause."""

    with_flags: str | None = None  # the message for the command, once a public call has reworded it


class InputError(BounTiError, ValueError):
    """A file, table or option that cannot be used as given."""


class StoreError(BounTiError):
    """An index, background or label file that is missing, damaged, in use or too new."""


class DownloadError(BounTiError):
    """A server that could not be reached, or did not give what was asked."""


class ClusterError(BounTiError):
    """A Dask cluster that could not be reached, or could not do the work."""


class MissingExtraError(BounTiError, ImportError):
    """An optional part that is not installed."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import in the block into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{purpose} needs {error.name}. In your copy of boun-ti, run: pip install ".[{extra}]"'
        ) from error
