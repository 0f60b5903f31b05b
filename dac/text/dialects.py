"""Markdown syntax that the parser does not know, masked out before it runs."""

import re
from dataclasses import dataclass, field

from dac.findings import Span
from dac.text.links import files_named, link_to, page_in
from dac.text.prose import Link, Markup

_MASK = "\ue000"  # From the private-use area: the parser takes it for a letter.
MASKED = re.compile(f"{_MASK}+")

_KEY = r"(?<![\w.\\/])-?@(?:\{([^{}\s]+)\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))"
_CROSS_REFERENCE = re.compile(r"(fig|tbl|sec|eq|lst|thm)[-:]", re.I)
# MyST's directives that hold prose. Any other is a listing, a formula or a setting.
_PROSE = """admonition attention caution danger error hint important note seealso tip warning figure
    table card dropdown tab-set tab-item grid grid-item grid-item-card epigraph margin sidebar topic
    pull-quote highlights versionadded versionchanged deprecated""".split()
_SYNTAX = re.compile(
    rf"""(?P<directive>^[ ]{{0,3}}(?P<around>`{{3,}}+|~{{3,}}+)[ ]?\{{(?:{"|".join(_PROSE)})\}})"""
    r"""
    | (?P<fence>^[ ]{0,3}(?:`{3,}+(?!.*`)|~{3,}+))
    | (?P<code>(?<!`)(?P<ticks>`{1,3})[^`\n]+(?P=ticks) | \]\([^()\s]*\))
    | (?P<hides><!--|<(?P<tag>script|style|pre|textarea)\b[^<>]{0,500}>)
    | (?P<box>^[ ]*(?:!!!|\?\?\?\+?|===)[ ])(?:[\w -]{0,60}"(?P<title>.*)"|[\w -]+)[ ]*(?=\r?$)
    | (?P<callout>(?<=>[ ])\[![\w-]+\][+-]? | (?<=>)\[![\w-]+\][+-]?
        | ^[ ]*:::+[ ]?(?:\{[\w-]+\}|\w+)(?=[ ]+\w))
    | (?P<line>^[ ]*:::.* | ^:[\w-]+:(?=\s).*                       # Divs, and their options
        | ^import[ ](?:.{0,500}|\{[\w\s,]{0,2000}\}\s*from\s*)['"][^'"\n]*['"];?\r?$
        | ^export\s+(?:const|default|function)\b.*(?:\n[ \t})\]].*)*)
    | (?P<comment>(?<!\d)%%(?s:.{0,5000}?)%%                        # Obsidian comments
        | \{/\*(?s:(?!\{/\*).){0,5000}?\*/\})                       # MDX comments
    | (?P<note>\^\[(?:[^\[\]]|\[[^\[\]]*\]){1,1000}\])
    | (?P<citation>(?<![\[!])\[[^\[\]@]{0,200}(?<![\w.\\/])@[^\[\]]{1,500}\](?!\(|\[[^@^]))
    | (?P<key>(?<![\w.\\/\[])@\w+(?:[:.-]\w+)*(?:[ ]\[p[^\[\]]{1,30}\])?)
    | (?P<computed>\{\{<[ ]*(?:var|meta|env)[ ][^<>]{0,500}>\}\})
    | \{\{<[^<>]{0,500}>\}\}                                        # Quarto shortcodes
    | (?:\]|(?<=[)`]))\{[.#][^{}\n]{0,200}\}                        # Attributes
    | \[(?=[^\[\]]{1,200}\]\{[.#][^{}\n]{0,200}\})                  # The spans that they dress
    | (?<=\S[ ])\^[A-Za-z0-9-]{1,40}(?=\r?$)                        # Obsidian block names
    | ==(?=[^\s=]) (?<![\w=]==) | (?<=[^\s=])==(?![\w=])            # Highlights
    | (?P<jsx></?[A-Z][\w.]*\s(?:[^<>{}]|\{(?:[^{}]|\{[^{}]{0,999}\}){0,999}\}){0,999}?(?<=[}\s/])>)
    """,
    re.M | re.X,
)


@dataclass
class Mark:
    """What a masked stretch stood for."""

    links: list[Link] = field(default_factory=list)
    label: int = 0  # The length of the label of a figure or table, which follows.
    computed: bool = False
    printed: str = ""  # A citation, as it is written.
    note: bool = False


class Masked:
    """`text` has its old length, and `marks` are by the offset at which each starts."""

    def __init__(self, text: str, markup: Markup) -> None:
        self.marks: dict[int, Mark] = {}
        self.notes: list[Span] = []  # The insides of ^[inline notes].
        self._source = text
        self._markup = markup
        self._directives: list[str] = []  # The fences of those that are open.
        self._endless: set[str] = set()  # Endings that were looked for in vain.
        pieces, at = [], 0
        while match := _SYNTAX.search(text, at):
            masked = self._block(match) or self._inline(match)
            pieces += [text[at : match.start()], masked]
            at = match.start() + len(masked)
        self.text = "".join([*pieces, text[at:]])

    def _block(self, match: re.Match[str]) -> str:
        """What stands for the match, and perhaps for more text after it."""
        blank, fence = " " * len(match[0]), match[0].strip()
        if match["directive"]:
            self._directives.append(match["around"])
        if match["directive"] or match["callout"]:  # The rest of the line is its title.
            return "#".ljust(len(blank))
        if match["fence"] and self._directives[-1:] == [fence] and _ends_line(match):
            self._directives.pop()
            return blank
        if match["fence"]:
            return self._through(match, rf"^[ >]*{fence}")
        if match["hides"]:
            return self._through(match, f"</{match['tag']}>" if match["tag"] else "-->")
        if match["box"]:  # As an item of a list, it takes in the indented text under it.
            lead = " " * match["box"].index(fence[0]) + "- # "
            start = match.start("title") - match.start() if match["title"] else len(blank)
            return (lead.ljust(start) + (match["title"] or "")).ljust(len(blank))
        return re.sub(r"[^\n]", " ", match[0]) if match["line"] else ""

    def _through(self, opening: re.Match[str], ending: str) -> str:
        """What never closes would hide all the rest, so its opening is taken away."""
        text, pattern = self._source, re.compile(ending, re.M | re.I)
        if ending not in self._endless and (end := pattern.search(text, opening.end())):
            return text[opening.start() : end.end()]
        self._endless.add(ending)
        self._markup.unclosed.append(Span(opening.end() - len(opening[0].strip()), opening.end()))
        return _MASK * len(opening[0])

    def _inline(self, match: re.Match[str]) -> str:
        span, text = Span(*match.span()), match[0]
        if match["code"] or (match["jsx"] and "{" not in text):
            return text
        if match["comment"]:
            self._markup.comments.append(span)
        elif match["computed"]:
            self.marks[span.start] = Mark(computed=True)
        elif match["note"]:
            targets = re.findall(r"\]\(([^()\s]+)\)", text)
            linked = [link for target in targets if (link := link_to(target, span))]
            named = [] if linked else files_named(text[2:-1], span)
            self.marks[span.start] = Mark(linked + named + _keys(text, span), note=True)
            self.notes.append(Span(span.start + 2, span.end - 1))
        elif match["citation"]:
            self.marks[span.start] = Mark(_keys(text, span), printed=text.replace("@", ""))
        elif match["key"]:
            # The key stands for its authors in the sentence, so it stays, without the @.
            name = text.split()[0][1:]
            links = [Link("author", key.target, span, key.page) for key in _keys(text, span)]
            self.marks[span.start] = Mark(links, 0 if links else len(name))
            return _MASK + name + _MASK * (len(text) - len(name) - 1)
        return _MASK * len(text)


def _ends_line(match: re.Match[str]) -> bool:
    return bool(re.compile(r"[ \t\r]*$", re.M).match(match.string, match.end()))


def _keys(citation: str, span: Span) -> list[Link]:
    return [
        Link("key", key, span, page_in(item[match.end() :]))
        for item in citation.split(";")
        if (match := re.search(_KEY, item))
        and not _CROSS_REFERENCE.match(key := match[1] or match[2])
    ]
