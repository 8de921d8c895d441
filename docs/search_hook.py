"""A MkDocs hook: the search index as a script, since a page opened from disk may fetch nothing."""

from pathlib import Path
from typing import Any


def on_post_build(config: Any) -> None:
    index = Path(config.site_dir, "search/search_index.json")
    index.with_suffix(".js").write_bytes(b"showResults(" + index.read_bytes() + b".docs);")
    index.unlink()
