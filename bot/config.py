"""config.yaml: its shape, and messages that name what is wrong with it."""

import difflib
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, HttpUrl, ValidationError, model_validator

from storage.records import TipsheetError

LARGEST_CONFIG = 1_000_000


class ConfigError(TipsheetError):
    pass


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _section(value: Any) -> Any:
    """Keys in any case. A section left empty is an empty one, and a list of names is those names' defaults."""
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        value = dict.fromkeys(value)
    return (
        {_lower(key): item for key, item in value.items()}
        if isinstance(value, dict)
        else {}
        if value is None
        else value
    )


def _not_a_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


Hours = Annotated[float, Field(ge=0.25, le=168), BeforeValidator(_not_a_switch)]
Points = Annotated[int, Field(ge=0, le=200), BeforeValidator(_not_a_switch)]
SourceName = Literal[
    "squiggle", "afltables", "footywire", "open_meteo", "football_data", "premier_league", "openfootball"
]
Key = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]{0,39}$")]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, value: Any) -> Any:
        value = _section(value)
        for key in value if isinstance(value, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}{suggestion(str(key), list(cls.model_fields))}")
        return value


class CompetitionConfig(Section):
    name: Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,60}$")] | None = None
    sport: Annotated[Literal["afl", "soccer"], BeforeValidator(_lower)] | None = None
    division: Annotated[str, Field(pattern=r"^[A-Za-z]{1,3}[0-9]?$")] | None = None
    timezone: ZoneInfo | None = None
    history_from: Annotated[int, Field(ge=1897, le=2200)] | None = None
    match_page_seasons: Annotated[int, Field(ge=0), BeforeValidator(_not_a_switch)] | None = None
    tips_hours_before: Hours | None = None
    deductions: dict[Annotated[int, Field(ge=1897, le=2200)], dict[str, Points]] | None = None


class ChannelConfig(Section):
    threads: bool = True  # if not, a post that is too long is cut to its first part
    images: bool = True


class XConfig(ChannelConfig):
    base_url: HttpUrl = HttpUrl("https://api.x.com")
    monthly_cap: Annotated[float, Field(ge=0), BeforeValidator(_not_a_switch)] = 5.0


class MastodonConfig(ChannelConfig):
    base_url: HttpUrl  # no default, so that a token never goes to a server that did not issue it


class BlueskyConfig(ChannelConfig):
    base_url: HttpUrl = HttpUrl("https://bsky.social")


class ChannelsConfig(Section):
    """A channel is on if its key is present, so these defaults are never used."""

    x: XConfig = XConfig()
    mastodon: MastodonConfig = MastodonConfig.model_construct()
    bluesky: BlueskyConfig = BlueskyConfig()
    discord: ChannelConfig = ChannelConfig()


class AlertsConfig(Section):
    after_hours: Hours = 6


class PostsConfig(Section):
    outlook: bool = True
    best_team: bool = True
    officiating: bool = True
    wrap: bool = True


class Config(Section):
    contact: Annotated[str, Field(pattern=r"^[ -~]{3,200}$")] | None = None
    competitions: Annotated[dict[Key, CompetitionConfig], BeforeValidator(_section), Field(min_length=1)] = {
        "afl": CompetitionConfig(),
        "epl": CompetitionConfig(),
    }
    tips_hours_before: Hours = 24
    simulations: Annotated[int, Field(ge=100, le=10_000_000)] = 100_000
    posts: PostsConfig = PostsConfig()
    charts: bool = True
    channels: ChannelsConfig = ChannelsConfig()
    alerts: AlertsConfig = AlertsConfig()  # on if its key is present
    sources: Annotated[dict[SourceName, bool], BeforeValidator(_section)] = {}
    aliases: Annotated[dict[str, str], BeforeValidator(lambda value: value or {})] = {}

    @property
    def alerts_on(self) -> bool:
        return "alerts" in self.model_fields_set

    @property
    def channels_on(self) -> dict[str, Any]:
        return {name: getattr(self.channels, name) for name in sorted(self.channels.model_fields_set)}


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """YAML would silently keep only the last of two equal keys."""
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value).lower()) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def load_config(path: Path) -> Config:
    if path.stat().st_size > LARGEST_CONFIG:
        raise ConfigError(f"{path} is larger than {LARGEST_CONFIG // 1_000_000} MB")
    try:
        return Config.model_validate(yaml.load(path.read_bytes(), _Loader))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(f"{path}{line}: {error.problem}") from None
    except ValidationError as error:
        raise ConfigError("\n".join(f"{path}: {_explained(problem)}" for problem in error.errors())) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ConfigError(f"{path} is not YAML in UTF-8: {str(error).splitlines()[0]}") from None


def _explained(problem: Any) -> str:
    where = ".".join(str(part) for part in problem["loc"] if part != "[key]")
    message = (
        "should be a set of `key: value` lines" if problem["type"] in ("model_type", "dict_type") else problem["msg"]
    )
    given = "" if isinstance(problem["input"], dict | list | None) else f" (got {str(problem['input'])[:60]!r})"
    return f"{where}{': ' * bool(where)}{message.removeprefix('Value error, ')}{given}"


def suggestion(wrong: str, choices: list[str]) -> str:
    close = difflib.get_close_matches(wrong, choices, n=1)
    return f"; did you mean {close[0]!r}?" if close else f"; choose from {', '.join(choices)}"
