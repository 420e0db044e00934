"""Walk-forward accuracy of every model on a home's stored matches, through the daemon's own forecasting code.

python benchmarks/accuracy.py HOME COMP FIRST_SEASON LAST_SEASON
"""

import sys
from datetime import UTC, datetime
from pathlib import Path

from bot.competitions import competition
from bot.config import load_config
from bot.forecasting import Forecaster, model_names
from bot.home import Home
from bot.marking import marked, record_of
from storage import matches
from storage.public import open_public


def main(folder: str, key: str, first: str, last: str) -> None:
    home = Home(Path(folder))
    chosen = competition(load_config(home.config), key)
    with open_public(home.public) as db:
        history = matches.load(db, key)
    played = [match for match in history if match.finished and int(first) <= match.season <= int(last)]
    for model in model_names(chosen):
        tips = Forecaster(chosen, history).tips(model, played, datetime.now(UTC))
        record = record_of(chosen.sport, marked(chosen.sport, played, {tip.match_id: tip for tip in tips}))
        print(
            f"{model}: {record.tipped} matches, {record.correct / record.tipped:.1%} right "
            f"({record.expected / record.tipped:.1%} expected), MAE {record.mae:.2f}, RPS {record.rps:.4f}, "
            f"{record.bits / record.tipped:.4f} bits a match"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
