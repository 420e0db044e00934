"""Each code's models, by their public names. `tipsheet` is the best that there is for that code."""

from functools import partial

from models import movam
from models.afl.ratings import Ratings
from models.afl.soldier import Soldier
from models.model import ModelFactory
from models.soccer.affirmation import SelfAffirmation
from models.soccer.dynamic import DynamicRatings
from models.soccer.spiegelhalter import Spiegelhalter

MODELS: dict[str, dict[str, ModelFactory]] = {
    "afl": {"tipsheet": Ratings, "soldier": Soldier, "movam": partial(movam.Movam, movam.AFL)},
    "soccer": {
        "tipsheet": DynamicRatings,
        "spiegelhalter": Spiegelhalter,
        "self-affirmation": SelfAffirmation,
        "movam": partial(movam.Movam, movam.SOCCER),
    },
}
