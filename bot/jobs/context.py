"""What a job has to work with: one competition at one moment."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from bot.channels.channel import Channel
from bot.competitions import POSTED_MODEL, Competition
from bot.forecasting import Forecaster
from storage import matches, outbox, tips
from storage.database import Database
from storage.outbox import Kind, Mention, Post
from storage.records import Match
from storage.tips import Tip

log = logging.getLogger("tipsheet")


@dataclass
class Context:
    db: Database
    competition: Competition
    now: datetime
    channels: Sequence[Channel] = ()
    awaiting_history: bool = False  # past results are about to arrive, so tips made now would be poor

    @cached_property
    def recent(self) -> list[Match]:
        """This season's matches and the last's, which may have run late."""
        return matches.load(self.db, self.competition.key, self.competition.season_at(self.now) - 1)

    @cached_property
    def forecaster(self) -> Forecaster:
        return Forecaster(self.db, self.competition)

    def standing(self, among: Iterable[Match], model: str = POSTED_MODEL) -> dict[int, Tip]:
        return tips.standing(self.db, among, model)

    def has_posted(self, kind: Kind, match: Match) -> bool:
        """Whether the match's round already has a post of this kind."""
        posts = outbox.posts(self.db, match.competition, match.season)
        return any(post.kind == kind and post.round == match.round for post in posts)

    def post(self, kind: Kind, text: str, about: Sequence[tuple[Match, Tip]], expires: datetime) -> None:
        first = about[0][0]
        post = Post(first.competition, first.season, first.round, kind, text, self.now, expires)
        mentions = [Mention(match.match_id, match.kickoff, tip.home, tip.away, tip.winner) for match, tip in about]
        outbox.add(self.db, post, mentions, {channel.name: channel.split(text) for channel in self.channels})
        log.info("%s", text)
