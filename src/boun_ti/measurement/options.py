"""The options of a sample to label."""

from dataclasses import dataclass

from boun_ti.options import Options, option


@dataclass(frozen=True, kw_only=True)
class SampleOptions(Options):
    size: int = option(200, "How many posts to draw.", most=100_000)
    seed: int = option(0, "Another seed draws another sample.", least=0)
