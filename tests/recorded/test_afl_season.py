from tests.recorded.checks import assert_all_tipped_in_time, assert_x_has_each_post_once, reader_holding


def test_2018_from_an_empty_home(bot, web):
    bot.configure({"afl": {"history_from": 2015}}, x=True)
    bot.run("2018-03-01")
    assert bot.posts() == []
    assert bot.value("SELECT count(*) FROM matches WHERE season = 2018 AND home IS NULL") == 9

    with reader_holding(bot.home / "tipsheet.duckdb") as still_reads:
        for _ in bot.follow("2018-03-20T22:00", "2018-10-03"):
            assert still_reads()
        bot.run("2018-10-08")

    assert bot.sql("SELECT status, count(*) FROM matches WHERE season = 2018 GROUP BY ALL") == [("finished", 207)]
    assert bot.value("SELECT count(*) FROM player_stats WHERE season = 2018") == 9108
    assert bot.value("SELECT count(DISTINCT match_id) FROM player_stats") == 206 + 3 * 207
    assert bot.value("SELECT count(attendance) FROM matches WHERE season = 2018") == 207
    assert bot.value("SELECT count(DISTINCT match_id) FROM officials WHERE season = 2018") == 207
    assert_all_tipped_in_time(bot, 2018, 207)
    scheduled = [post for post in bot.posts() if post[0] in ("tips", "review", "extra_tips", "extra_review")]
    assert sorted(scheduled) == [(kind, number) for kind in ("review", "tips") for number in range(1, 28)]
    assert bot.sql("SELECT DISTINCT season FROM posts") == [(2018,)]
    assert bot.text("review").startswith("AFL 2018, Grand Final: review")
    assert "The premiership goes to West Coast." in bot.text("wrap")
    assert bot.value("SELECT count(DISTINCT round) FROM ratings WHERE season = 2018") == 27
    assert_x_has_each_post_once(bot)

    tipped, right, mae = bot.sql("SELECT tipped, correct, mae FROM leaderboard WHERE model = 'tipsheet'")[0]
    assert f"Season: {right} of {tipped} right" in bot.text("review")
    assert f"MAE {mae:.1f}" in bot.text("review")

    before = len(web.asked())
    bot.run(bot.now)
    assert len(web.asked()) == before
    bot("status")
