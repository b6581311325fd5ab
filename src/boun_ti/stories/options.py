"""How to find and describe stories."""

from dataclasses import dataclass, fields
from typing import Any, Self

from boun_ti.errors import InputError
from boun_ti.files import PathLike
from boun_ti.options import option
from boun_ti.topics.options import TopicOptions


@dataclass(frozen=True, kw_only=True)
class StoryOptions(TopicOptions):
    top: int = option(5, "The most titles for each story.")
    min_posts: int = option(5, "The fewest posts that make a story.")
    embeddings: PathLike | None = option(
        None, "Also group stories by this ONNX sentence model: a hub name or a folder.", "MODEL"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method_name != "default":
            raise InputError("--method applies to topics. Stories take their titles from links.")

    @classmethod
    def beside(cls, topics: TopicOptions, **own: Any) -> Self:
        """Return options that read posts as a timeline's do."""
        shared = {field.name: getattr(topics, field.name) for field in fields(TopicOptions)}
        return cls(**{name: value for name, value in shared.items() if name not in ("top", "method")}, **own)
