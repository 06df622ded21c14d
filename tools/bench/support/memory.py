"""How much memory this process has needed."""

import sys


def peak_memory_mb() -> int | None:
    """None on Windows, where the standard library cannot tell."""
    if sys.platform == "win32":
        return None
    import resource

    unit_bytes = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit_bytes / 1e6)
