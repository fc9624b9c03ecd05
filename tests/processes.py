"""Runs scripts in fresh interpreters, for whatever concerns a whole process."""

import os
import subprocess
import sys
import textwrap


def run_python(script, timeout=120, **environment):
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script)],
        capture_output=True,
        text=True,
        timeout=timeout,
        env={**os.environ, **environment},
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
