"""How to find and describe stories."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields
from typing import Any

from boun_ti.errors import InputError
from boun_ti.files import PathLike
from boun_ti.topics.options import TopicOptions, check_count


@dataclass(frozen=True, kw_only=True)
class StoryOptions(TopicOptions):
    """`top` counts a story's titles."""

    top: int = 5
    min_posts: int = 5
    embeddings: PathLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("min-posts", self.min_posts)
        if self.method_name != "default":
            raise InputError("--method applies to topics. Stories take their titles from links.")
        if not isinstance(self.embeddings, str | os.PathLike | None):
            raise InputError(f"--embeddings takes a model's name or folder, not {self.embeddings!r:.100}.")

    @classmethod
    def beside(cls, topics: TopicOptions, **own: Any) -> StoryOptions:
        """Return options that read posts as a timeline's do."""
        shared = {field.name: getattr(topics, field.name) for field in fields(TopicOptions)}
        return cls(**{name: value for name, value in shared.items() if name not in ("top", "method")}, **own)
