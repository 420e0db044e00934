"""Every source, by name."""

from scrapers import afltables, football_data, openfootball, premier_league, squiggle

SOURCES = {
    source.name: source
    for source in (
        squiggle.SOURCE,
        afltables.SOURCE,
        football_data.SOURCE,
        football_data.FIXTURES_SOURCE,
        premier_league.SOURCE,
        openfootball.SOURCE,
    )
}
