"""The compiler's cache only ever saves time."""

import pytest

from processes import run_python

pytestmark = pytest.mark.slow
MODULE = """
from griddly_lite._kernel import jit

@jit.entry_point("int64(int64)")
def double(number):
    return 2 * number

jit._entries[:-1] = []
jit.prepare()
print(double(21), len(double.stats.cache_misses))
"""
FULL_DISK = """
from numba.core.caching import IndexDataCacheFile

def save(*arguments):
    raise OSError(28, "No space left on device")

IndexDataCacheFile.save = save
"""


def test_a_full_disk_or_a_damaged_cache_means_compiling_again(tmp_path):
    (tmp_path / "mine.py").write_text(MODULE)

    def run(before=""):
        places = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return run_python(before + "import mine", **places).strip()

    assert [run(FULL_DISK), run()] == ["42 1", "42 1"]
    (stored,) = tmp_path.rglob("*.nbc")
    stored.write_bytes(stored.read_bytes()[:50])
    assert [run(), run(), run()] == ["42 1", "42 1", "42 0"]
