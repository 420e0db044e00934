"""Post how the tips fared once their round is over."""

from collections.abc import Sequence
from datetime import timedelta

from bot.jobs.context import Context
from bot.marking import marked
from bot.posts import review
from storage import outbox, rounds
from storage.events import Event
from storage.outbox import Kind
from storage.records import Match, Status

PATIENCE = timedelta(hours=72)  # for results that are late
STALE = timedelta(days=7)  # after the last match
WORTH_A_POST = 3  # matches that missed their round's review; fewer show only in the season's figures


def post_reviews(context: Context, _: Sequence[Event]) -> None:
    now = context.now
    known = [match.as_of(now) for match in context.recent]
    for one_round in rounds.by_round(known).values():
        for rank, cluster in enumerate(rounds.clusters(one_round)):
            end = max(match.ends for match in cluster)
            over = all(match.finished for match in cluster) or now >= end + PATIENCE
            if over and now < end + STALE:
                season = [match for match in known if match.season == cluster[0].season]
                _review(context, cluster, season, main=rank == 0)


def _review(context: Context, cluster: list[Match], season: list[Match], *, main: bool) -> None:
    db, competition, first = context.db, context.competition, cluster[0]
    ids = {match.match_id for match in cluster}
    reviewed = outbox.last_mentions(db, competition.key, first.season, reviews=True)
    if not (ids - reviewed.keys()) & outbox.last_mentions(db, competition.key, first.season, reviews=False).keys():
        return
    first_word = main and not ids & reviewed.keys() and not context.has_posted(Kind.REVIEW, first)
    kind = Kind.REVIEW if first_word else Kind.EXTRA_REVIEW
    one_round = [match for match in season if match.round == first.round]
    if kind == Kind.REVIEW:  # it takes in the matches that were brought forward
        ids |= {match.match_id for match in one_round}
    so_far = marked(competition.sport, season, context.standing(season))
    these = [entry for entry in so_far if entry.match.match_id in ids - reviewed.keys()]
    if len(these) < (1 if kind == Kind.REVIEW else WORTH_A_POST) or not any(match.finished for match in cluster):
        return
    missing = sum(not match.finished and match.status != Status.CANCELLED for match in one_round)
    draft = review.draft(context.asked, kind, cluster, these, so_far, missing)
    context.post(draft, first, max(match.ends for match in cluster) + STALE, [(each.match, each.tip) for each in these])
