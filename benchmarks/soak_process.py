"""The soak's `run --once` processes, which can be killed at a chosen point in their work.

Importing is half of a run, and a kill there proves nothing. So this module, run as a program, imports the bot once and
forks a process for each command line that it is sent.
"""

import json
import os
import select
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from bot.channels.x import KEYS

LONGEST_SECONDS = 180
WORKING, PUBLISHING = "working.duckdb", "next.duckdb"  # the file that it has open meanwhile
Launcher = subprocess.Popen[bytes]


@contextmanager
def launching() -> Iterator[Launcher]:
    environment = os.environ | dict.fromkeys(KEYS, "soak") | {"OPENBLAS_NUM_THREADS": "1", "no_proxy": "127.0.0.1"}
    command, project, pipe = [sys.executable, "-m", __name__], Path(__file__).parents[1], subprocess.PIPE
    with subprocess.Popen(command, cwd=project, env=environment, stdin=pipe, stdout=pipe, bufsize=0) as launcher:
        yield launcher


class Run:
    def __init__(self, launcher: Launcher, home: Path, mirror: str, now: datetime) -> None:
        assert launcher.stdin and launcher.stdout
        self.log, self.moment, self._news = home / "last.log", "", launcher.stdout
        words = ["--home", str(home), "--mirror", mirror, "--now", now.isoformat(), "run", "--once"]
        launcher.stdin.write(json.dumps([str(self.log), words]).encode() + b"\n")
        self.pid = int(self._news.readline())

    def ends_within(self, seconds: float) -> bool:
        return bool(select.select([self._news], [], [], seconds)[0])

    def reach(self, file: str) -> None:
        """Wait until it has the file open, or has ended."""
        deadline = time.monotonic() + LONGEST_SECONDS
        while not self.ends_within(0.01) and time.monotonic() < deadline:
            with suppress(OSError):  # files close under our eyes
                if any(link.readlink().name == file for link in Path(f"/proc/{self.pid}/fd").iterdir()):
                    return

    def kill(self, moment: str) -> None:
        self.moment = self.moment or moment
        os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> int:
        """Its exit status, which is -9 only if the signal found it alive."""
        if not self.ends_within(LONGEST_SECONDS):
            self.moment = ""  # stuck, which is a failure and not one of the planned kills
            os.kill(self.pid, signal.SIGKILL)
        return int(self._news.readline())


def _serve() -> None:
    for module in ("bot.cli", "bot.daemon", "bot.channels.x"):
        import_module(module)
    for line in sys.stdin:
        with suppress(ChildProcessError):
            os.wait()  # only now, so that a late kill cannot hit another process with the same id
        if not (pid := os.fork()):
            _be_the_bot(*json.loads(line))
        print(pid, flush=True)
        ended = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        assert ended
        print(ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status, flush=True)


def _be_the_bot(log: str, words: list[str]) -> NoReturn:
    from bot.cli import main

    output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    os.dup2(output, 1)
    os.dup2(output, 2)
    status = 1
    try:
        main(words)
    except SystemExit as end:
        status = int(end.code or 0)
    except BaseException:
        traceback.print_exc()
    sys.stdout.flush()
    os._exit(status)


if __name__ == "__main__":
    _serve()
