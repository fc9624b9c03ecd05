"""Runs scripts in fresh interpreters, for whatever concerns a whole process."""

import os
import subprocess
import sys
import textwrap

# A test run in a shell's background inherits an ignored SIGINT.
_PRELUDE = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"


def run_python(script, timeout=120, **environment):
    done = subprocess.run(
        [sys.executable, "-c", _PRELUDE + textwrap.dedent(script)],
        capture_output=True,
        text=True,
        timeout=timeout,
        env={**os.environ, **environment},
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
