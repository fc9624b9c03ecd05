"""An entry's child process, given a folder to make. With --try, the trial that `export` runs."""

import os
import sys
from pathlib import Path

# Before any import that may print: the pipes are ours alone, and players' output goes to stderr.
questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.stdout = sys.stderr
os.environ.setdefault("GOMP_SPINCOUNT", "3000")  # As in the commands, for busy machines.

if sys.argv[1:] == ["--try"]:
    from gridarena_agents._entry.trial import answer_trial

    answer_trial(questions, answers)
else:
    from gridarena_agents._entry.serving import serve

    serve(questions, answers, Path(sys.argv[1]).absolute())
