"""All that a tagger holds, and its form in a file."""

import math
from dataclasses import dataclass
from hashlib import blake2b
from typing import Annotated, Literal

import msgspec
import numpy as np

from identifinder.decoding.model import Model
from identifinder.errors import ModelError
from identifinder.presets import PRESETS, resolved
from identifinder.quantities import Language
from identifinder.support.arrays import Keys
from identifinder.support.container import Arrays, Metadata, checked_array
from identifinder.text import rules

KIND = "model"
MOST_LABELS = 200


class Description(msgspec.Struct, frozen=True, kw_only=True):
    """What a file says beside the model's own numbers."""

    preset: str
    labels: Annotated[tuple[str, ...], msgspec.Meta(max_length=MOST_LABELS)]
    case: Literal["lower", "upper", "speech"] | None = None
    scanner: Annotated[int, msgspec.Meta(ge=1, le=rules.VERSION)] = 1  # see rules.VERSION
    skipping: bool = False  # whether to pass over tokens that are surely no name
    bias: Annotated[float, msgspec.Meta(ge=-100, le=100)] = 0.0
    calibration: tuple[float, float] = (1.0, 0.0)
    held_out_f1: float | None = None
    sentences: int = 0
    tokens: int = 0
    names: dict[str, int] = {}
    licence: str = ""
    quantities: Language | None = None  # whose rules find dates, times, sums and percentages
    always_tag: dict[str, list[str]] = {}
    never_tag: list[str] = []
    patterns: list[tuple[str, str]] = []  # (label, regular expression)
    only_labels: list[str] = []  # none: all


@dataclass(frozen=True)
class Contents:
    description: Description
    model: Model
    seen_names: Keys  # sorted; see name_key

    def arrays(self, self_contained: bool = False) -> tuple[Metadata, Arrays]:
        metadata, arrays = self.model.arrays(self_contained)
        described = msgspec.to_builtins(self.description)
        # As pairs, because the order of the lists matters and a file's keys are sorted.
        described["always_tag"] = list(described["always_tag"].items())
        return {"tagger": described, "model": metadata}, {**arrays, "seen_names": self.seen_names}

    @classmethod
    def from_arrays(cls, metadata: Metadata, arrays: Arrays) -> "Contents":
        try:
            described = metadata["tagger"] | {"always_tag": dict(metadata["tagger"]["always_tag"])}
            description = msgspec.convert(described, Description)
            kind = resolved(PRESETS[description.preset].model)
            model: Model = kind.from_arrays(dict(metadata["model"]), arrays)
        except ModelError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(
                f"the file is damaged: its description is unreadable ({error})"
            ) from None
        fits = model.class_count - model.hidden == len(description.labels) + 1
        if not (fits and all(map(math.isfinite, description.calibration))):
            raise ModelError("the file is damaged: its description does not fit its model")
        return cls(description, model, checked_array(arrays, "seen_names", np.uint64, (None,)))


def name_key(name: str) -> int:
    """The same for a name however it is spaced, so for its raw and its tokenised form."""
    spelled = "".join(name.split()).encode("utf-8", "surrogatepass")
    return int.from_bytes(blake2b(spelled, digest_size=8).digest(), "little")
