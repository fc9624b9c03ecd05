"""In CI, a test cannot skip unless .ci/run allows its reason."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

TESTS = """
import pytest
def test_allowed(): pytest.skip("no GPU")
def test_without_its_data(corpus): pass
@pytest.mark.skipif(True, reason="needs fork")
def test_marked(): pass
"""


def test_a_skip_that_is_not_allowed_fails(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "conftest.py", tmp_path)
    (tmp_path / "test_some.py").write_text(TESTS)
    (tmp_path / "test_module.py").write_text("import pytest\npytest.importorskip('no_such_module')")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--continue-on-collection-errors"],
        cwd=tmp_path,
        env={**os.environ, "GRIDARENA_ALLOWED_SKIPS": "no GPU", "GRIDARENA_CORPUS": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, " 1 skipped, 3 errors in " in done.stdout) == (1, True), done.stdout
    assert "set GRIDARENA_CORPUS" in done.stdout
