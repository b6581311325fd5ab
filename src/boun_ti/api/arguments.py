"""The arguments that several public calls share and that are no dataclass's fields: their types and explanations."""

from collections.abc import Iterable, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from boun_ti.files import PathLike

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Table: TypeAlias = "pd.DataFrame | pl.DataFrame"
Posts: TypeAlias = "PathLike | Table | pl.LazyFrame | IO[Any] | Iterable[str | PathLike | Mapping[str, Any]]"
Labels: TypeAlias = "PathLike | Table | Sequence[PathLike | Table]"
Titles: TypeAlias = str | Iterable[str]

ARGUMENTS = {
    "posts": "A file, archive or folder, or a list of `Path`s; a pandas or polars table; an open file; or an iterable\n"
    "of texts or of dicts. A list of strings is texts, and is refused if they name files.",
    "index": "Cut words as this index does. Without one, they are cut as in English.",
    "state": "Keep the stream's place in this file, to go on after a stop or a kill.",
    "finish": "Read only what the stream holds now, close the open windows, and end.",
    "stop": "The stream ends when this is set.",
    "explain": "Add each title's terms, examples and section.",
    "titles": "Titles of articles, in any letter case; their redirects; or themes of the codebook.",
    "theme": "A theme of the codebook, or a title.",
    "labels": "A table of `Timeline.sample` with its labels filled in, a sheet's or the server's file, or a list.",
    "width": "Say how many more labels an interval this wide needs: 0.02.",
}
