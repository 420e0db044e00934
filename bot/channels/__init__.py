"""The places that posts are sent to, by their keys in config.yaml."""

from importlib import import_module

from bot.channels.channel import Channel
from bot.config import Config


def configured(config: Config) -> list[Channel]:
    """Each key names a module here with a `connect` function, so an unused channel's library is never imported."""
    return [import_module(f"{__name__}.{name}").connect(settings) for name, settings in config.channels_on.items()]
