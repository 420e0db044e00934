"""Each code's models, by their public names. `tipsheet` is the best that there is for that code."""

from models.afl.margin_rating import MarginRating
from models.model import ModelFactory
from models.soccer.spiegelhalter import Spiegelhalter

MODELS: dict[str, dict[str, ModelFactory]] = {
    "afl": {"tipsheet": MarginRating},
    "soccer": {"tipsheet": Spiegelhalter, "spiegelhalter": Spiegelhalter},
}
