"""The measures laid out as the paper's Tables 2 and 3: a row for each depth, a column for each method and μ."""

import polars as pl

from boun_ti.measurement.judges.judgements import method_name
from boun_ti.measurement.judges.measures import DEPTHS, METHOD

_SCORES = {
    "precision": "Precision of the top 1, 5 and 10 topics (the paper's Table 2)",
    "map": "Mean average precision, out of all the titles that a judge accepted",
}
_AGREEMENT = {
    "f1": "Agreement between judges, F1 (the paper's Table 3)",
    "kappa": "Agreement between judges, Cohen's kappa",
}
_COUNTS = {
    "sets": "sets of posts",
    "judged": "titles judged",
    "judged_twice": "by two or more",
    "unjudged": "titles unjudged",
}


def paper_tables(measures: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Return tables of text by their captions. Those of agreement need a title that two judges answered."""
    methods = {
        method_name(rows["method"][0], rows["mu"][0]): rows
        for rows in measures.partition_by(METHOD, maintain_order=True)
    }
    captions = _SCORES | (_AGREEMENT if measures["judged_twice"].sum() else {})
    tables = {
        caption: pl.DataFrame(
            {" ": [f"top {depth}" for depth in DEPTHS]}
            | {
                name: ["-" if value is None else f"{value:.2f}" for value in rows[measure]]
                for name, rows in methods.items()
            }
        )
        for measure, caption in captions.items()
    }
    tables[f"What the top {DEPTHS[-1]} rests on (unjudged titles are in no measure)"] = pl.DataFrame(
        {" ": list(_COUNTS.values())}
        | {name: [f"{rows[count][-1]:,}" for count in _COUNTS] for name, rows in methods.items()}
    )
    return tables
