"""How long a stream is followed, and what is kept of it."""

import threading
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Following:
    finish: bool = False  # to read only what the files hold now, and to close every window at the input's end
    stop: threading.Event = field(default_factory=threading.Event)
