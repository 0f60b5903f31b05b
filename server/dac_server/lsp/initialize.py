"""A client may know a later protocol, whose new values lsprotocol refuses to parse."""

from collections.abc import Callable
from typing import Any

Fits = Callable[[Any], bool]


def understood(params: dict[str, Any], fits: Fits) -> dict[str, Any]:
    """The request's parameters, without the values that keep them from being parsed."""
    return params if fits(params) else _pruned({"capabilities": {}}, params, fits)


def _pruned(kept: dict[str, Any], given: dict[str, Any], fits: Fits) -> dict[str, Any]:
    for name, value in given.items():

        def with_it(inner: Any, name: str = name) -> bool:
            return fits(kept | {name: inner})

        if isinstance(value, dict) and not with_it(value):
            value = _pruned({}, value, with_it)
        elif isinstance(value, list) and not with_it(value):
            value = [item for item in value[:100] if with_it([item])]
        if with_it(value):
            kept[name] = value
    return kept
