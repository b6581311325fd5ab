"""From a dump to clean pages: speed on one and two threads, beside the libraries it stands on and two peers."""

import bz2
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import indexed_bzip2
import mwparserfromhell
from gensim.corpora.wikicorpus import filter_wiki
from lxml import etree

from benchmarks.folders import DATA
from benchmarks.timing import best_time, report
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.dumps.shards import plan_shards
from boun_ti.wikipedia.dumps.wikitext.markup import clean_wikitext
from boun_ti.wikipedia.site import Site

DUMPS = DATA / "wikipedia" / "dumps"
COPIES = 4
BROKEN = ["{{a|", "[[a|", "[[File:a|", "<ref>", "<!--", "\n{|", "<b ", "a'''", "{{nowrap|a", "&nbsp;{{\n}}"]


def real_xml(folder: Path) -> tuple[bytes, list[bytes]]:
    dumps = [bz2.decompress(path.read_bytes()) for path in sorted(folder.glob("en-20*.xml.bz2"))]
    pages = [page for dump in dumps for page in re.findall(rb"(?s)<page>.*?</page>", dump)]
    return dumps[0].partition(b"<page>")[0], pages


def count_pages(path: Path, threads: int) -> int:
    site, shards = plan_shards([path], "en")
    with ThreadPoolExecutor(threads) as pool:
        return sum(pool.map(lambda shard: sum(map(len, shard.read(site))), shards))


def unpack(path: Path) -> None:
    with indexed_bzip2.open(str(path), parallelization=1) as file:
        while file.read(1 << 20):
            pass


def time_reading(header: bytes, pages: list[bytes], folder: Path) -> None:
    body, footer = b"\n".join(pages), b"</mediawiki>"
    packed, plain = folder / "dump.xml.bz2", folder / "dump.xml"
    packed.write_bytes(bz2.compress(header) + bz2.compress(body) * COPIES + bz2.compress(footer))
    megabytes = plain.write_bytes(header + body * COPIES + footer) / 1e6
    print(f"{megabytes:.0f} MB of XML: {len(pages)} real pages, {COPIES} times over")

    one, two = (best_time(partial(count_pages, packed, threads), patience=6) for threads in (1, 2))
    assert one.answer == two.answer == COPIES * sum(b"<ns>0</ns>" in page for page in pages)
    report("bzip2 dump to clean pages, per CPU second", megabytes / one.cpu_seconds, "MB/s", at_least=110)
    report("  two threads against one", one.seconds / two.seconds, "x", at_least=1.8)
    report("  indexed_bzip2 alone", megabytes / best_time(partial(unpack, packed)).cpu_seconds, "MB/s")
    report("  lxml alone", megabytes / best_time(partial(etree.parse, plain)).cpu_seconds, "MB/s")
    report("plain XML to clean pages", megabytes / best_time(partial(count_pages, plain, 1)).cpu_seconds, "MB/s")


def time_cleaning(pages: list[bytes]) -> None:
    texts = [etree.fromstring(page).findtext("revision/text") for page in pages]
    column, some = Strings.of(texts), texts[::12]
    ours = len(column.data) / 1e6 / best_time(partial(clean_wikitext, column, Site())).cpu_seconds
    report("wikitext to text", ours, "MB/s")
    peers = {"gensim": filter_wiki, "mwparserfromhell": lambda text: mwparserfromhell.parse(text).strip_code()}
    for name, clean in peers.items():
        theirs = len("".join(some).encode()) / 1e6 / best_time(lambda clean=clean: list(map(clean, some))).cpu_seconds
        report(f"  against {name}", ours / theirs, "x", note=f"{theirs:.1f} MB/s")


def time_broken_markup() -> None:
    def seconds(markup: str, size: int) -> float:
        return best_time(partial(clean_wikitext, Strings.of([markup * (size // len(markup))]), Site())).seconds

    growth, worst = max((seconds(markup, 4_000_000) / seconds(markup, 400_000), markup) for markup in BROKEN)
    report("broken markup, ten times as long, at worst", growth, "x", at_most=20, note=repr(worst))


def main() -> None:
    header, pages = real_xml(Path(sys.argv[1]) if sys.argv[1:] else DUMPS)
    with tempfile.TemporaryDirectory() as folder:
        time_reading(header, pages, Path(folder))
    time_cleaning(pages)
    time_broken_markup()


if __name__ == "__main__":
    main()
