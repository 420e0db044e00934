"""Time the commands as whole processes, and the quick ones beside a bare import of penaltyblog.

    pip install -e '.[benchmark]'
    python benchmarks/command_speed.py HOME NOW [--all] [--peer PYTHON]

The home must follow the AFL and the Premier League, and have been run at NOW, so that the round's tips are recorded.
"""

import argparse
import sys

from timing import timed

QUICK = (("--help",), ("tips",), ("status",), ("sql", "SELECT competition, count(*) FROM matches GROUP BY ALL"))
OTHERS = (
    "review", "leaderboard", "preview", "ratings", "ladder afl", "ladder epl", "referees afl", "referees epl",
    "players", "grounds", "goals epl", "backtest afl", "backtest epl",
)  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home")
    parser.add_argument("now")
    parser.add_argument("--all", action="store_true", help="also time the slower commands")
    parser.add_argument("--peer", default=sys.executable, help="a Python that has penaltyblog")
    given = parser.parse_args()
    tipsheet = ("-m", "bot", "--home", given.home, "--now", given.now)
    peer = timed("import penaltyblog", "-c", "import penaltyblog", repeats=5, python=given.peer)
    slowest = max(timed(words[0], *tipsheet, *words, repeats=9) for words in QUICK)
    print(f"The slowest takes {slowest / peer:.0%} of the time of that import.")
    for command in OTHERS if given.all else ():
        timed(command, *tipsheet, *command.split(), repeats=2)


if __name__ == "__main__":
    main()
