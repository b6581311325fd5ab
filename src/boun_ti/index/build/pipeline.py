"""From sources to a published index: shard jobs, a merge, and one rename."""

import errno
import json
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from boun_ti.errors import InputError, StoreError
from boun_ti.files import PathLike
from boun_ti.index.build.draft import Draft
from boun_ti.index.build.merge import Merge, NothingToIndex, merge
from boun_ti.index.build.shard_jobs import ShardLike, ShardStore, bundled, source_name
from boun_ti.index.fulltext.documents import FULLTEXT, FULLTEXT_CHECKSUMS
from boun_ti.index.lexicon.term_writer import TermGatherer
from boun_ti.index.names.source import Source
from boun_ti.index.names.table import NAMES
from boun_ti.index.options import BuildOptions
from boun_ti.index.storage.checksums import check_sizes, file_names
from boun_ti.index.storage.folder import MERGED, claimed, index_folder, is_index_file, new_build_name, publish
from boun_ti.index.storage.manifest import VERSION, Manifest, hash_of
from boun_ti.index.vectors.bounds import write_all_bounds
from boun_ti.jobs import Workers, side_by_side
from boun_ti.progress import log, progress
from boun_ti.threads import thread_count
from boun_ti.wikipedia.site import Site
from boun_ti.writing import cache_folder

__all__ = ["BuildOptions", "build", "build_from_shards"]

Plan = tuple[Site, Sequence[ShardLike]]

NO_ROOM = {errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)}


def build(sources: PathLike | Iterable[PathLike], out: PathLike | None, options: BuildOptions) -> Path:
    """Index dumps, files of articles or `options.wiki` in the folder `out`, or else as the default index."""
    paths = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    if not paths and not options.wiki:
        raise InputError("name a dump or a file of articles, or a wiki to download, such as --wiki=simplewiki.")
    folder = _build(partial(_plan, paths, options), out, options)
    if options.wiki:
        from boun_ti.wikipedia.download.fetching import finish_dump

        finish_dump(options.wiki, options.date, cache_folder("dumps"))
    return folder


def build_from_shards(site: Site, shards: Sequence[ShardLike], out: PathLike | None, options: BuildOptions) -> Path:
    return _build(lambda *_: (site, shards), out, options)


def _plan(paths: list[PathLike], options: BuildOptions, unfinished: Path, store: ShardStore) -> Plan:
    from boun_ti.wikipedia.dumps.shards import plan_shards

    # After a kept merge, there may be nothing to read.
    start = store.start if store.workers.size > 1 and not (unfinished / MERGED).exists() else None
    plan = partial(
        plan_shards,
        language=options.language,
        scratch=unfinished / "pieces",
        skip=is_index_file,
        repacked=start,
        threads=options.threads,
    )
    if not options.wiki:
        return plan(paths)
    from boun_ti.index.build.early_reading import EarlyReader
    from boun_ti.wikipedia.download.fetching import fetch_dump

    early = EarlyReader(store, options.language)
    dump = fetch_dump(options.wiki, options.date, options.mirror, cache_folder("dumps"), early.note)
    log.info("The dump is in %s. Once it is indexed, you may delete it.", dump[0].parent)
    site, shards = plan([*dump, *paths])
    return site, early.finish(shards)


def _build(plan: Callable[[Path, ShardStore], Plan], out: PathLike | None, options: BuildOptions) -> Path:
    folder = index_folder(out)
    with claimed(folder, options.overwrite) as unfinished:
        kept, scratch, draft = unfinished / "shards", unfinished / "scratch", Draft(unfinished)
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            scratch.mkdir()
            with Workers(options.threads, options.scheduler) as workers:
                store = ShardStore(kept, scratch, workers)
                manifest = _write(*plan(unfinished, store), store, draft, options)
            publish(folder, draft.folder, manifest)
        except NothingToIndex:
            shutil.rmtree(unfinished)
            raise
        except OSError as error:
            if error.errno is None or error.errno not in NO_ROOM:
                raise
            raise StoreError(
                f"{folder} cannot be written: {os.strerror(error.errno)}. Make room, and run the same command to go on."
            ) from error
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            draft.discard_unless_kept()
            if kept.is_dir() and not any(kept.iterdir()):
                kept.rmdir()
    articles = manifest.counts["articles"]
    log.info("Indexed %s article%s in %s.", f"{articles:,}", "s" * (articles > 1), folder)
    return folder


def _write(site: Site, shards: Sequence[ShardLike], store: ShardStore, draft: Draft, options: BuildOptions) -> Manifest:
    shards, threads = bundled(shards), thread_count(options.threads)
    key = hash_of([VERSION, [store.key_of(site, shard) for shard in shards], options.wordnet])
    partitions: Iterable[int] = ()
    if counts := draft.resume(key):
        log.info("Went on from an unfinished build, which had read and merged every shard.")
    else:
        counts, partitions = _merge(site, shards, store, draft.folder, options)
    # They load polars, which by now keeps no core waiting.
    from boun_ti.index.build.habits import with_habits
    from boun_ti.index.names.writing import write_names

    arrays = file_names(draft.folder)
    site = replace(site, language=with_habits(Source(draft.folder, site, counts)))

    def add_bounds() -> None:
        draft.seal(arrays)
        with progress("Writing the Tantivy index", counts["postings"], " postings") as bar:
            for postings in partitions:
                bar.update(postings)
        draft.seal(name for name in file_names(draft.folder) if name.startswith(FULLTEXT))
        draft.keep(key, counts)
        # The postings take the room that the parts leave.
        store.clear()
        write_all_bounds(draft.folder, counts["articles"], threads)

    def add_names() -> None:
        write_names(Source(draft.folder, site, counts), draft.folder, store.scratch, threads)

    side_by_side([add_bounds, add_names], threads)
    return _manifest(draft, site, counts, options)


def _merge(
    site: Site, shards: Sequence[ShardLike], store: ShardStore, folder: Path, options: BuildOptions
) -> tuple[dict[str, int], Iterable[int]]:
    wordnet = None
    if options.wordnet:
        from boun_ti.index.vectors.wordnet import load_wordnet

        wordnet = load_wordnet(site.language)
    terms = TermGatherer(site.language, store.scratch)
    parts = store.tokenize(site, shards, terms.add)
    names = list(map(source_name, shards))
    if not any(parts):
        raise NothingToIndex(names, "articles")
    filled = {name for name, own in zip(names, parts, strict=True) if own}
    if empty := [name for name in dict.fromkeys(names) if name not in filled]:
        log.info("Sources that hold no articles: %d, such as %s.", len(empty), empty[0])
    paths = [path for own in parts for path in own]
    sources = [name for name, own in zip(names, parts, strict=True) for _ in own]
    threads = thread_count(options.threads)
    return merge(Merge(paths, sources, terms, site.language, wordnet, folder, store.scratch, threads), store.workers)


def _manifest(draft: Draft, site: Site, counts: dict[str, int], options: BuildOptions) -> Manifest:
    tantivy_files = {name: checksum for name, checksum in draft.checksums().items() if name.startswith(FULLTEXT)}
    (draft.folder / FULLTEXT_CHECKSUMS).write_text(json.dumps(tantivy_files), "utf-8")
    files = {name: checksum for name, checksum in draft.checksums().items() if name not in tantivy_files}
    # Tantivy names its files at random, and the names follow from the rest, so neither is part of the fingerprint.
    content = {name: checksum for name, checksum in files.items() if not name.startswith((NAMES, FULLTEXT))}
    fingerprint, built = hash_of([site.to_json(), content]), datetime.now(UTC).isoformat(timespec="seconds")
    stamps = check_sizes(draft.folder, files)
    return Manifest(new_build_name(), fingerprint, built, site, counts, options.wordnet, files, stamps)
