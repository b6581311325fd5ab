"""Fit the model on all the judged data, and write it into the package."""

from benchmarks.accuracy.fitting import count_everyday, fit_model
from benchmarks.accuracy.lessons import Data, parser_of
from boun_ti.linking.model import MODEL_PATH, save_model

if __name__ == "__main__":
    given = parser_of(__doc__).parse_args()
    data = Data(given.data, given.folder)
    count_everyday(data)
    save_model(fit_model(list(data.lessons())), MODEL_PATH)
    print(f"Wrote {MODEL_PATH}.")
