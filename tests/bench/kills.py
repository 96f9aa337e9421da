"""SIGKILL in the middle of writing: python -m tests.bench.kills [ROUNDS]"""

import os
import sys
import tempfile

from tests.support.killing import kill_while_writing

if __name__ == "__main__":
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    with tempfile.TemporaryDirectory() as home:
        os.environ["QUIPU_HOME"] = home
        tally = kill_while_writing(rounds)
    print(f"{rounds} kills: {tally}")
    sys.exit(bool(tally.lost or tally.doubled or not tally.check_passed))
