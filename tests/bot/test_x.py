import random

import pytest

from bot.channels import x
from bot.config import XConfig

HOST = "api.x.com"
LONG_NAMES = [f"The Imaginary Football Club of Place Number {n}" for n in range(6)]


def statuses(bot):
    return [status for (status,) in bot.sql("SELECT status FROM posts WHERE channel = 'x' ORDER BY post_id")]


@pytest.mark.parametrize("fault", [401, 402, 429, 503, "lost", "cut", "hang", "block"])
def test_a_post_goes_out_once_whatever_happens(bot, footy, web, monkeypatch, fault):
    with monkeypatch.context() as impatient:
        impatient.setattr(x, "TIMEOUT_SECONDS", 0.3 if fault == "hang" else 20)
        web.faults[HOST] = [fault]
        log = bot.run("2024-03-22T00:00", exits=1)
    assert "channel x: TROUBLE" in bot("status", exits=1)
    log += bot.run("2024-03-22T00:05") + bot.run("2024-03-22T00:10") + bot("status")
    assert [tweet["text"] for tweet in web.tweets] == [bot.text("tips")]
    assert statuses(bot) == ["sent"]
    assert "secret-" not in log
    assert b"secret-" not in (bot.home / "tipsheet.duckdb").read_bytes()


def test_a_crash_after_sending_does_not_post_again(bot, footy, web, monkeypatch):
    def send_and_die(channel, text, reply_to, send=x.X.send):
        send(channel, text, reply_to)
        raise SystemExit(9)

    with monkeypatch.context() as doomed:
        doomed.setattr(x.X, "send", send_and_die)
        bot.run("2024-03-22T00:00", exits=9)
    bot.run("2024-03-22T00:01")
    assert (len(web.tweets), statuses(bot)) == (1, ["sent"])


def test_a_broken_thread_resumes_where_it_stopped(bot, footy, web):
    footy.add_round(1, "03-22", "03-23", "03-24", clubs=LONG_NAMES)
    web.faults[HOST] = [None, 500]
    bot.run("2024-03-22T00:00", exits=1)
    bot.run("2024-03-22T00:05")
    first, second = web.tweets
    assert second["reply"] == {"in_reply_to_tweet_id": first["id"]}
    assert second["text"].startswith("AFL 2024, Round 1 (2)\n")


def test_tips_that_had_to_wait_go_out_without_the_matches_that_have_started(bot, footy, web):
    web.faults[HOST] = [503]
    bot.run("2024-03-22T00:00", exits=1)
    footy.games[102]["date"] = "2024-03-22 17:00:00"
    bot.run("2024-03-22T08:31")
    (tweet,) = web.tweets
    assert [line[:13] for line in tweet["text"].splitlines()] == ["AFL 2024, Rou", "Drop Bears by"]
    assert bot.value("SELECT text FROM posts WHERE channel = 'x'") == tweet["text"]


def test_tips_that_are_too_late_are_dropped_and_reported(bot, footy, web):
    web.faults[HOST] = [503]
    bot.run("2024-03-22T08:00", exits=1)
    bot.run("2024-03-24T08:31", exits=1)
    assert (web.tweets, statuses(bot)) == ([], ["expired"])
    assert "'AFL 2024, Round 1: tips' was not sent (expired)" in bot("status", exits=1)
    bot.run("2024-03-25")
    assert "was not sent" in bot("status")  # still said, but the channel works again


def test_a_rejected_post_is_reported_and_does_not_block_the_next(bot, footy, web):
    web.faults[HOST] = [403]
    bot.run("2024-03-22", exits=1)
    assert "rejected" in bot("status", exits=1)
    bot.run("2024-03-25")
    assert statuses(bot) == ["rejected", "sent"]


def test_missing_keys_are_named(bot, footy, monkeypatch):
    monkeypatch.delenv("X_API_SECRET")
    assert "lacks X_API_SECRET" in bot.run("2024-03-22", exits=1)


def test_names_cannot_become_mentions_tags_or_links():
    (part,) = x.connect(XConfig()).split("Title: tips\n@everyone #tag bets.example 1.5 St. Kilda")
    assert part == "Title: tips\n@\u200beveryone #\u200btag bets.\u200bexample 1.5 St. Kilda"


@pytest.mark.parametrize("seed", range(20))
def test_every_part_fits_and_no_line_is_lost_or_split(seed):
    chance = random.Random(seed)
    lines = ["".join(chance.choices("ab –é漢⚽", k=chance.randint(1, 110))) for _ in range(chance.randint(1, 15))]
    parts = x.connect(XConfig()).split("\n".join(["League, Round 1: tips", *lines]))
    assert all(len(part) + part.count("漢") + part.count("⚽") <= 280 for part in parts)
    assert [line for part in parts for line in part.split("\n")[1:]] == lines
