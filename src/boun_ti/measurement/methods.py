"""A paragraph on how a result was made, written from its record, with the works to cite."""

import json
import textwrap
from pathlib import Path
from typing import Any

from boun_ti.errors import InputError
from boun_ti.files import PathLike, open_bytes
from boun_ti.measurement.estimates import Interval
from boun_ti.topics.themes.codebook import Theme, parse_codebook

MAX_BYTES = 16 << 20

Record = dict[str, Any]

_METHODS = {
    "default": "linked the names and concepts in each post to articles, and ranked each window's articles from those",
    "cosine": "ranked articles by their tf-idf cosine with each window's posts",
    "paper": "ranked articles for each window's posts by the pipeline of that paper",
}
_SELECTION = "since", "until", "match", "language"
_REPOSTS = {
    "keep": "Reposts were counted.",
    "once": "Each text counted once a window.",
    "drop": "Reposts were left out.",
}
_REFERENCES = {
    "Yıldırım": "Yıldırım, A., Üsküdarlı, S. and Özgür, A. (2016). Identifying topics in microblogs using Wikipedia. "
    "PLoS ONE 11(3).",
    "Egami": "Egami, N., Hinck, M., Stewart, B. and Wei, H. (2023). Using imperfect surrogates for downstream "
    "inference: design-based supervised learning for social science applications of large language models. NeurIPS.",
    "Korn": "Korn, E. L. and Graubard, B. I. (1998). Confidence intervals for proportions with small expected number "
    "of positive counts estimated from survey data. Survey Methodology 24(2).",
    "Krippendorff": "Krippendorff, K. (2004). Content Analysis: An Introduction to Its Methodology. Sage.",
}


def methods_of_file(path: PathLike) -> str:
    with open_bytes(Path(path).expanduser()) as file:
        try:
            return methods_text(json.loads(file.read(MAX_BYTES)))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{path} is not a file of --record.") from None


def methods_text(record: Record) -> str:
    """Return the paragraph, a blank line, and a line for each reference."""
    paragraph = " ".join([*_posts(record), _method(record), *_codebook(record), *_validation(record)])
    cited = [reference for author, reference in _REFERENCES.items() if author in paragraph]
    return "\n".join([paragraph, "", *cited])


def _posts(record: Record) -> list[str]:
    posts, options = record["posts"], record["options"]
    chosen = ", ".join(f"{name} {options[name]}" for name in _SELECTION if options.get(name))
    cuts = [f"into windows of {options['window']}"] * bool(options["window"]) + [f"by {options['by']}"] * bool(
        options["by"]
    )
    return [
        f"We analysed {posts['used']:,} posts, of {posts['read']:,} records read"
        + f" (selection: {chosen})" * bool(chosen)
        + f"{', divided ' * bool(cuts)}{' and '.join(cuts)}.",
        _REPOSTS[options["reposts"]],
    ]


def _method(record: Record) -> str:
    index = record["index"]
    source = [
        index["wiki"],
        index["dump_date"] and f"dump of {index['dump_date']}",
        f"fingerprint {index['fingerprint']}",
    ]
    return (
        f"We used boun-ti {record['version']}, which builds on Yıldırım, Üsküdarlı and Özgür (2016), with an index of "
        f"{index['articles']:,} articles ({', '.join(filter(None, source))}). "
        f"It {_METHODS[record['options']['method']]}."
    )


def _codebook(record: Record) -> list[str]:
    if not (described := record.get("codebook")):
        return []
    book = parse_codebook(described["text"], Path(described["name"]))
    corrections = len(book.fixed) + len(book.banned) + len(book.blocked)
    opening = f"Our codebook (SHA-256 {described['sha256'][:12]}) had {_count(len(book.themes), 'theme')}"
    return [f"{opening} and {_count(corrections, 'correction')} of links.", *map(_theme, book.themes.values())]


def _theme(theme: Theme) -> str:
    titles = f"links to {', '.join(theme.titles)}" + " (with their other names and related words)" * theme.related
    own = [_count(len(given), noun) for given, noun in ((theme.words, "word"), (theme.patterns, "pattern")) if given]
    exclusions = len(theme.exclude) + len(theme.exclude_patterns)
    ways = " and ".join([titles] * bool(theme.titles) + own)
    less = f", less {_count(exclusions, 'exclusion')}" * bool(exclusions)
    return f"“{textwrap.shorten(theme.name, 200)}” was matched by {ways}{less}."


def _validation(record: Record) -> list[str]:
    if not (rows := [row for row in record.get("validation", []) if row["labelled"]]):
        return ["Shares are raw counts of matched posts, and were not checked against labels."]
    sentences = [
        "To correct the shares, we drew distinct texts with known chances from matched, doubtful and unmatched posts, "
        "and labelled them on a sheet that did not show the matcher's verdict. Estimates add the inverse-probability-"
        "weighted errors to the matcher's prediction, as in design-based supervised learning (Egami and others, 2023). "
        "Copies of a text were one unit. The 95% intervals are beta intervals, adapted from Korn and Graubard (1998)."
    ]
    for row in rows:
        told = f"For “{row['title']}”, {_count(row['coders'], 'coder')} labelled "
        told += f"{row['labelled']:,} texts of {row['drawn']:,} drawn"
        if row["alpha"] is not None:
            told += (
                f" (alpha {row['alpha']:.2f} on the {row['labelled_twice']:,} with several labels; Krippendorff, 2004)"
            )
        sentences.append(f"{told}.")
        sentences += [
            f"The matcher's {name} was {row[name]:.2f} ({row[f'{name}_low']:.2f} to {row[f'{name}_high']:.2f})."
            for name in ("precision", "recall")
            if row[name] is not None
        ]
        corrected = (
            "too few labels gave no corrected one"
            if row["note"]
            else f"the corrected one {Interval(row['estimate'], row['low'], row['high'])}"
        )
        sentences.append(f"The raw share was {row['share']:.1%}, and {corrected}.")
    return sentences


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
