"""Markdown syntax that the parser does not know, masked out before it runs."""

import re

from dac.findings import Span
from dac.text.links import files_named, link_to, page_in
from dac.text.prose import Link, Markup

_MASK = "\ue000"  # From the private-use area: the parser takes it for a letter.
MASKED = re.compile(f"{_MASK}+")

_KEY = r"(?<![\w.\\/])-?@(?:\{([^{}\s]+)\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))"
_CROSS_REFERENCE = re.compile(r"(fig|tbl|sec|eq|lst|thm)[-:]")
_SYNTAX = re.compile(
    r"""
    (?P<code>^[ ]{0,3}(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?s:.*?)(?:^[ ]{0,3}(?P=fence)|\Z)
        | (?<!`)(?P<ticks>`{1,3})[^`\n]+(?P=ticks)
        | \]\([^()\s]*\))
    | (?P<line>^:::.*                                               # Pandoc and Quarto divs
        | ^(?:import[ ].{0,500}['"][^'"\n]*['"];?|export\s+(?:const|default|function)\b.*)\r?$
        | (?<=^>[ ])\[![\w-]+\][+-]?.*)                             # Obsidian call-outs
    | (?P<comment>(?<!\d)%%(?s:.{0,5000}?)%%                        # Obsidian comments
        | \{/\*(?s:(?!\{/\*).){0,5000}?\*/\})                       # MDX comments
    | (?P<note>\^\[(?:[^\[\]]|\[[^\[\]]*\]){1,1000}\])
    | (?P<citation>(?<![\[!])\[[^\[\]@]{0,200}(?<![\w.\\/])@[^\[\]]{1,500}\](?!\(|\[[^@^]))
    | (?P<key>(?<![\w.\\/\[])@\w+(?:[:.-]\w+)*(?:[ ]\[p[^\[\]]{1,30}\])?)
    | \{\{<[^<>]{0,500}>\}\}                                        # Quarto shortcodes
    | (?:\]|(?<=[)`]))\{[.#][^{}\n]{0,200}\}                        # Attributes
    | \[(?=[^\[\]]{1,200}\]\{[.#][^{}\n]{0,200}\})                  # The spans that they dress
    | (?<=\S[ ])\^[A-Za-z0-9-]{1,40}(?=\r?$)                        # Obsidian block names
    | ==(?=[^\s=]) (?<![\w=]==) | (?<=[^\s=])==(?![\w=])            # Highlights
    """,
    re.M | re.X,
)


def mask(text: str, markup: Markup) -> tuple[str, dict[int, list[Link]]]:
    """The text at its old length, and the links that start at each masked offset."""
    marks: dict[int, list[Link]] = {}

    def hide(match: re.Match[str]) -> str:
        span = Span(*match.span())
        if match["code"]:
            return match[0]
        if match["line"]:
            return " " * len(match[0])
        if match["comment"]:
            markup.comments.append(span)
        elif match["note"]:
            targets = re.findall(r"\]\(([^()\s]+)\)", match[0])
            linked = [link for target in targets if (link := link_to(target, span))]
            named = [] if linked else files_named(match[0][2:-1], span)
            marks[span.start] = linked + named + _keys(match[0], span)
        elif match["citation"]:
            marks[span.start] = _keys(match[0], span)
        elif match["key"]:
            # The key stands for its authors in the sentence, so it stays, without the @.
            marks[span.start] = [
                Link("author", key.target, span, key.page) for key in _keys(match[0], span)
            ]
            name = match[0].split()[0][1:]
            return _MASK + name + _MASK * (len(match[0]) - len(name) - 1)
        return _MASK * len(match[0])

    return _SYNTAX.sub(hide, text), marks


def _keys(citation: str, span: Span) -> list[Link]:
    return [
        Link("key", key, span, page_in(item[match.end() :]))
        for item in citation.split(";")
        if (match := re.search(_KEY, item))
        and not _CROSS_REFERENCE.match(key := match[1] or match[2])
    ]
