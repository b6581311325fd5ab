"""The options of a build."""

from dataclasses import dataclass

from boun_ti.errors import InputError
from boun_ti.options import ThreadOptions, option


@dataclass(frozen=True, kw_only=True)
class BuildOptions(ThreadOptions):
    overwrite: bool = option(False, "Replace the index in the folder, once the new one is whole.")
    wordnet: bool = option(False, "Add the synonyms that the method `paper` uses.")
    language: str | None = option(None, "The articles' language.", "CODE", unset="the dump's own, or else en")
    wiki: str | None = option(None, "Download this wiki, such as simplewiki, enwiki or itwiki.", "NAME")
    date: str | None = option(None, "The dump to download.", "DATE", unset="the newest that is complete")
    mirror: str | None = option(None, "Download from here.", "URL", unset="https://dumps.wikimedia.org")
    scheduler: str | None = option(None, "Run on the workers of a Dask scheduler, with shared storage.", "ADDRESS")

    def __post_init__(self) -> None:
        from boun_ti.text.languages import language

        super().__post_init__()
        if self.language is not None:
            language(self.language)  # a wrong one is refused before any download
        if self.wiki is None and (self.date or self.mirror):
            raise InputError("--date and --mirror choose a download, so they need --wiki.")
