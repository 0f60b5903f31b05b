"""The links and the title in a draft's YAML front matter."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from dac.errors import cause
from dac.findings import Problem, Span
from dac.text.prose import Link, Markup


def read(path: Path, text: str, markup: Markup) -> Iterator[Problem]:
    """Add the links to `markup`, and give what is wrong with them."""
    if not (matter := markup.front_matter):
        return

    def problem(fault: str, span: Span) -> Problem:
        message = f"The front matter of {path.name} {fault}"
        return Problem("bad-front-matter", message, path, link=(path, span))

    try:
        # Nodes, not values: they know where they stand, and an alias is never expanded.
        root = yaml.compose(matter.of(text), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        fault = getattr(error, "problem", None) or cause(error)
        yield problem(f"is not valid YAML: {fault}. Put quotes around odd values.", matter)
        return
    fields = {"evidence": markup.evidence, "bibliography": markup.bibliographies}
    for key, value in root.value if isinstance(root, yaml.MappingNode) else []:
        name = key.value.lower() if isinstance(key, yaml.ScalarNode) else ""
        if name == "title" and isinstance(value, yaml.ScalarNode):
            markup.title = " ".join(value.value.split())
        if name not in fields:
            continue
        for node in value.value if isinstance(value, yaml.SequenceNode) else [value]:
            span = Span(node.start_mark.index, node.end_mark.index).shifted(matter.start)
            if isinstance(node, yaml.ScalarNode) and node.value.strip():
                fields[name].append(Link("path", node.value.strip(), span))
            else:
                whole = Span(matter.start + key.start_mark.index, span.end)
                yield problem(f"must give `{name}` as a path or a list of paths.", whole)
