"""The kinds of model that ``train`` can make. A new one is a package here, and a line below."""

from pkgutil import resolve_name
from typing import Any, NamedTuple


class Preset(NamedTuple):
    """Its code is named and not imported, so that one preset does not wait for the others."""

    model: str  # a ``decoding.model.Model``
    trainer: str  # a function from a ``task.Task`` to a ``task.Trained``
    calibration: tuple[float, float]  # the slope and intercept that plenty of data comes to
    takes: tuple[str, ...] = ()  # which of the optional parts of a task it uses


_TEXT = ("lexicon", "unlabelled")
PRESETS = {
    "classic": Preset("classic.model:ClassicModel", "classic.model:train", (0.5, -0.5)),
    "informative": Preset(
        "informative.model:InformativeModel", "informative.training:train", (0.5, -0.5), _TEXT
    ),
    "full": Preset(
        "full.model:FullModel",
        "full.fitting.training:train",
        (0.3, -0.5),
        (*_TEXT, "gazetteers", "base"),
    ),
}
DEFAULT_PRESET = "full"


def resolved(name: str) -> Any:
    """What ``Preset.model`` or ``Preset.trainer`` names."""
    return resolve_name(f"{__name__}.{name}")
