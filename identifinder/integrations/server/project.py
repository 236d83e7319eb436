"""What a Label Studio project's labelling configuration asks for."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from xml.etree import ElementTree

from identifinder.errors import InputError
from identifinder.support.labels import usual_name

_VARIABLE = re.compile(r"\$(\w+(?:\.\w+)*)")
# The key of a text that was imported from a plain file, before the project had a configuration.
_UNNAMED = "$undefined$"
_MOST_CHARACTERS = 2**20


class Control(NamedTuple):
    """A ``<Labels>`` tag."""

    name: str
    labels: dict[str, list[str]]  # as results spell them, each with its other names

    def matches(self, labels: Sequence[str]) -> dict[str, str]:
        """This tag's label for each of a model's that it has: by name, or else by a synonym."""
        named = {name: own for own, others in self.labels.items() for name in others}
        named |= {own: own for own in self.labels}
        exact = {label: named[label] for label in labels if label in named}
        usual = {usual_name(name): own for name, own in named.items() if own not in exact.values()}
        alike = {label: usual[name] for label in labels if (name := usual_name(label)) in usual}
        return alike | exact


class Subject(NamedTuple):
    """A ``<Text>`` tag, and the controls that mark spans in it."""

    name: str
    template: str
    controls: list[Control]

    def text(self, data: dict[str, Any]) -> str:
        def value(variable: re.Match[str]) -> str:
            found: Any = data
            for key in [variable[1]] if variable[1] in data else variable[1].split("."):
                found = found.get(key) if isinstance(found, dict) else None
            found = data.get(_UNNAMED) if found is None else found
            if not isinstance(found, str | int | float):
                raise InputError(f"a task has no text under {variable[1]!r} in its data")
            return str(found)

        return _VARIABLE.sub(value, self.template)


@lru_cache(maxsize=16)
def subjects_of(configuration: str) -> list[Subject]:
    if len(configuration) > _MOST_CHARACTERS:
        raise InputError(f"the configuration is over the limit of {_MOST_CHARACTERS:,} characters")
    if "<!DOCTYPE" in configuration:
        raise InputError("the labelling configuration may not have a DOCTYPE")
    try:
        root = ElementTree.fromstring(configuration.strip())
    except (ElementTree.ParseError, UnicodeError) as error:
        raise InputError(f"the labelling configuration is not XML: {error}") from None
    controls: dict[str, list[Control]] = {}
    for tag in _tags(root, "labels"):
        for name in tag.get("toname", "").split(","):
            controls.setdefault(name.strip(), []).append(_control(tag))
    subjects = []
    for tag in _tags(root, "text"):
        if (name := tag.get("name", "")) in controls:
            if tag.get("valuetype", "").lower() == "url":
                raise InputError('the server fetches nothing: import texts, not valueType="url"')
            subjects.append(Subject(name, tag.get("value", ""), controls[name]))
    if not subjects:
        raise InputError("the labelling configuration needs <Labels> whose toName is a <Text>")
    return subjects


def _control(tag: ElementTree.Element) -> Control:
    labels = {}
    for label in _tags(tag, "label"):
        if value := label.get("value") or (label.text or "").strip():
            others = [name.strip() for name in label.get("predicted_values", "").split(",")]
            labels[label.get("alias") or value] = [value, *filter(None, others)]
    if not labels:
        raise InputError("the labelling configuration must list a <Label> in each <Labels>")
    return Control(tag.get("name", ""), labels)


def _tags(root: ElementTree.Element, name: str) -> list[ElementTree.Element]:
    """Label Studio's editor ignores the case of tags and attributes."""
    tags = [tag for tag in root.iter() if tag.tag.lower() == name]
    for tag in tags:
        tag.attrib = {key.lower(): value for key, value in tag.attrib.items()}
    return tags
