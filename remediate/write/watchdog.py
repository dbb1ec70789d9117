"""Waits beside a process that is writing in place, and takes its work back if it dies.

The writer ends this process when it is done. If standard input closes first, the writer was killed.
"""

import sys
from pathlib import Path

from remediate.errors import RemediateError
from remediate.write.in_place import recover

if __name__ == "__main__":
    sys.stdin.buffer.read()
    try:
        recover(Path(sys.argv[1]))
    except (RemediateError, OSError):
        sys.exit("remediate: killed while writing; run `remediate undo` to restore the files")
