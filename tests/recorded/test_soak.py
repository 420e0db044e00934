"""A short soak, and proof that each of its checks can fail."""

import shutil
import sys

import duckdb
import pytest

from benchmarks import soak_checks as checks
from benchmarks.soak import Plan, soak
from tests.driver import at

PLAN = Plan("epl", at("2025-08-13"), at("2025-08-26"), kills=6, faults=12, match_page_seasons=1, timeouts=0)
DAMAGE = {
    "UPDATE store.matches SET home_score = home_score + 1 WHERE season = 2025": "matches lacks",
    "DELETE FROM store.team_stats WHERE stat = 'passes'": "team_stats lacks",
    "INSERT INTO store.officials FROM store.officials": "officials has an extra",
    "DELETE FROM store.tips": "made a tip that the soaked one did not",
    "UPDATE store.deliveries SET status = 'expired'": "made a post that the soaked one did not",
    "UPDATE store.deliveries SET status = 'pending'": "a post is pending",
    "UPDATE store.deliveries SET sent_ids = []": "only the channel has",
    "INSERT INTO store.posts FROM store.posts": "has its tips twice",
    "UPDATE store.tips SET made_at = made_at + INTERVAL 30 DAYS": "tipped after kick-off",
    "UPDATE store.matches SET kickoff = kickoff - INTERVAL 9 DAYS": "posted after kick-off",
}


@pytest.mark.skipif(sys.platform != "linux", reason="it watches its processes through /proc")
def test_two_rounds_of_kills_and_faults_end_as_a_clean_run_does(shared, tmp_path):
    clean, soaked = soak(PLAN, shared, tmp_path, seed=1)
    assert soaked.problems == []
    assert soaked.opened > soaked.runs

    def findings(path, tweets=soaked.tweets, repeats=0):
        return "\n".join(checks.everything(clean.public, path, tweets, repeats))

    for number, (damage, finding) in enumerate(DAMAGE.items()):
        copy = shutil.copyfile(soaked.public, tmp_path / f"damaged{number}.duckdb")
        with duckdb.connect(copy) as connection:
            connection.execute(damage)
        assert finding in findings(copy), damage
    assert "the channel lacks" in findings(soaked.public, tweets=soaked.tweets[1:])
    assert "sent to the channel again" in findings(soaked.public, repeats=1)


def test_the_reader_notices_a_file_that_is_cut_short_or_gone(tmp_path):
    reader = checks.Reader(tmp_path / "tipsheet.duckdb")
    reader.look()
    assert reader.failures == []
    reader.path.write_bytes(b"half a file")
    reader.look()
    reader.path.unlink()
    reader.look()
    assert (len(reader.failures), reader.opened) == (2, 0)
