"""Tables that took long to compute, kept under a hash of what they were computed from."""

import contextlib

import pandas as pd
import pyarrow as pa

from .folders import cache_folder, write_whole

MAX_BYTES = 500_000_000


def recall(key: str) -> pd.DataFrame | None:
    path = cache_folder() / "tables" / f"{key}.parquet"
    try:
        return pd.read_parquet(path)
    except (OSError, pa.ArrowException):
        return None


def remember(key: str, table: pd.DataFrame) -> None:
    """The oldest tables make room. A cache that cannot be written costs only time."""
    folder = cache_folder() / "tables"
    with contextlib.suppress(OSError):
        write_whole(folder / f"{key}.parquet", table.to_parquet(index=False))
        size = 0
        for path in sorted(folder.glob("*.parquet"), key=lambda path: -path.stat().st_mtime):
            if (size := size + path.stat().st_size) > MAX_BYTES:
                path.unlink()
