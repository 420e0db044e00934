"""Every source, by name."""

from scrapers import afltables, football_data, footywire, open_meteo, openfootball, premier_league, squiggle

SOURCES = {
    source.name: source
    for source in (
        squiggle.SOURCE,
        squiggle.TIPS_SOURCE,
        afltables.SOURCE,
        footywire.SOURCE,
        footywire.TEAMS_SOURCE,
        open_meteo.SOURCE,
        open_meteo.FORECAST_SOURCE,
        football_data.SOURCE,
        football_data.FIXTURES_SOURCE,
        premier_league.SOURCE,
        openfootball.SOURCE,
    )
}
