"""How posts on no subject use words and names, as counted when the model was fitted."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.index.names.table import Keys
from boun_ti.text.languages import Language
from boun_ti.writing import replacing

Floats = NDArray[np.float32]

FEWEST_VOICES = 3
# Both figures are stored in a byte.
RARITY_STEPS, CAPITALS_STEPS, UNKNOWN = _core.EVERYDAY_SCALES


@dataclass(frozen=True, eq=False)
class Everyday:
    """The high halves of names' keys, ascending. A last row of the other columns stands for every rarer name."""

    keys: NDArray[np.uint32]
    rarities: NDArray[np.uint8]
    capitals: NDArray[np.uint8]

    @classmethod
    def counted(cls, keys: Keys, voices: Floats, capitals: Floats, all_voices: int) -> Everyday:
        common = np.flatnonzero(voices >= FEWEST_VOICES)
        halves, firsts = np.unique((keys[common] >> np.uint64(32)).astype(np.uint32), return_index=True)
        rarities = RARITY_STEPS * np.log(all_voices / np.append(voices[common[firsts]], 1))
        shares = np.nan_to_num(CAPITALS_STEPS * np.append(capitals[common[firsts]], np.nan), nan=UNKNOWN)
        return cls(halves, np.rint(rarities).astype(np.uint8), np.rint(shares).astype(np.uint8))

    def look_up(self, keys: Keys) -> tuple[Floats, Floats]:
        """Return the logarithm of the share of posts that use each name, and how often they give it a capital."""
        return _core.everyday_uses(self, np.ascontiguousarray(keys))

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            np.savez_compressed(
                file, gaps=np.diff(self.keys, prepend=np.uint32(0)), rarities=self.rarities, capitals=self.capitals
            )


def everyday_path(language: Language) -> Path:
    return Path(str(files("boun_ti") / "fitted" / f"everyday-{language.code}.npz"))


@cache
def everyday_of(language: Language) -> Everyday | None:
    if not everyday_path(language).is_file():
        return None
    with np.load(everyday_path(language)) as stored:
        return Everyday(np.cumsum(stored["gaps"], dtype=np.uint32), stored["rarities"], stored["capitals"])
