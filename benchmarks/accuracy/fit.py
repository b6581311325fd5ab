"""Fit models on all the judged data, and write them into the package."""

from benchmarks.accuracy.fitting import count_everyday, fit_model
from benchmarks.accuracy.lessons import Data, parser_of
from benchmarks.accuracy.wiki_lessons import wiki_lessons
from boun_ti.linking.model.forests import CASED, ENGLISH, FITTED, UNCASED, save_model

if __name__ == "__main__":
    parser = parser_of(__doc__)
    parser.add_argument("--other-languages", action="store_true", help="fit those two models, not the English one")
    given = parser.parse_args()
    data = Data(given.data, given.folder, given.other_languages)
    if given.other_languages:
        kinds, lessons = [CASED, UNCASED], [*data.lessons(), *wiki_lessons(given.data, given.folder)]
    else:
        count_everyday(data)
        kinds, lessons = [ENGLISH], list(data.lessons())
    for kind in kinds:
        save_model(fit_model(lessons, kind), FITTED / f"{kind}.npz")
        print(f"Wrote {FITTED / kind}.npz.")
