"""Where `quipu` begins and ends. Whatever goes wrong, the user gets one line on standard error."""

import errno
import gc
import os
import sys

from assistant.errors import QuipuError
from assistant.text import one_line

_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_NEW_OBJECTS_PER_COLLECTION = 200_000  # More than the imports make, none of which is garbage.


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        status = _run()
        sys.stdout.flush()
    except QuipuError as error:
        status = _fail(str(error))
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would otherwise complain again as it exits.
        _drop_output()
        status = 1
    except Exception as error:
        status = _fail(_cause_of(error))
    gc.freeze()  # Spares a last collection of everything.
    sys.exit(status)


def _run() -> int:
    # Quipu uses none, and to look for them pydantic reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if len(sys.argv) > 1 or "_QUIPU_COMPLETE" in os.environ:
        gc.set_threshold(_NEW_OBJECTS_PER_COLLECTION)
        from ui.cli import run_command

        return run_command()
    # Building the commands would add half again to the app's start-up, and it needs none of them.
    from ui.app.running import launch

    launch(None)
    return 0


def _cause_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
        _drop_output()
        return f"Cannot write {error.filename or 'the output'}: {error.strerror}."
    from assistant.logs import log_crash

    return log_crash(error)


def _drop_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str) -> int:
    print(f"quipu: {one_line(message)}", file=sys.stderr)
    return 1
