"""What dac knows of LaTeX's vocabulary, and a parser that a half-typed file cannot derail."""

import logging
import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec, SpecialsSpec

from dac.findings import Span
from dac.text.prose import Markup

logging.getLogger("pylatexenc").setLevel(logging.ERROR)  # It remarks on every half-typed macro.

CITES = """cite citep citealp citeyearpar parencite autocite footcite footcitetext smartcite
    supercite Cite Citep Parencite Autocite citeyear citenum shortcite fullcite footfullcite
    cites parencites autocites footcites""".split()
NAMED_CITES = "citet Citet citealt citeauthor citeA newcite textcite Textcite textcites".split()
HEADINGS = "part chapter section subsection subsubsection paragraph subparagraph".split()
REFERENCES = "ref eqref pageref autoref cref Cref".split()
QUANTITIES = {"SI": "[{{", "qty": "[{{", "num": "[{", "si": "[{", "unit": "[{"}
RANGES = {"SIrange": "[{{{", "qtyrange": "[{{{", "numrange": "[{{"}
INCLUDES = ["input", "include", "subfile"]
IMPORTS = "import subimport inputfrom subinputfrom includefrom subincludefrom".split()
BIBLIOGRAPHIES = ["bibliography", "addbibresource"]
DEFINITIONS = ["newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"]
# Macros whose arguments are no part of the prose.
SILENT = {
    **dict.fromkeys(["label", "index", "nocite", "bibliographystyle", "pagestyle"], "{"),
    **dict.fromkeys(["thanks", "date", "keywords", "thispagestyle", "cline", "email"], "{"),
    **dict.fromkeys(["includegraphics", "usepackage", "documentclass", "todo", "author"], "*[{"),
    **dict.fromkeys(["vspace", "hspace", "title", "affiliation", "color", "rowcolor"], "*[{"),
    **dict.fromkeys(["cellcolor", "captionsetup", "lstinputlisting", "pagenumbering"], "[{"),
    **dict.fromkeys(["newenvironment", "renewenvironment"], "*{[[{{"),
    **dict.fromkeys(["setlength", "setcounter", "addtolength", "DeclareMathOperator"], "*{{"),
    **dict.fromkeys(["printbibliography", "footnotemark", "addlinespace", "toprule"], "["),
    **{"addcontentsline": "{{{", "maketitle": ""},
}
MATHS = re.compile(r"(equation|align|alignat|gather|multline|eqnarray|displaymath|math)\*?")
TABLES = {"tabular": "[{", "tabularx": "{{", "tabular*": "{{", "longtable": "[{"}
SYMBOLS = {"%": "%", "&": "&", "$": "$", "#": "#", "_": "_", "-": "", "@": "", "/": ""}
SYMBOLS |= dict.fromkeys(["\\", ",", ";", " ", "\n", "\r", "quad", "newline"], " ")
SYMBOLS |= {"LaTeX": "LaTeX", "TeX": "TeX"}
TYPED = {"~": " ", "``": "“", "''": "”", "--": "–", "---": "—"}
SIGNS = {r"\%": "%", r"\$": "$", "{,}": ",", r"\,": " ", "&": "", r"\times": "×", r"\cdot": "·"}
SIGNS |= {r"\pm": "±", r"\approx": "≈", r"\sim": "~"}

_LAST_ARGUMENT = {
    **dict.fromkeys(["multicolumn", "multirow", "resizebox"], "{{{"),
    **{"textcolor": "[{{", "caption": "*[{", "scalebox": "{{", "parbox": "[{{"},
    **dict.fromkeys(["enquote", "textsuperscript", "url"], "{"),
}
_UNITS = dict(
    pair.split(">")
    for pair in """percent>% kilo>k milli>m micro>µ centi>c nano>n mega>M giga>G metre>m meter>m
    gram>g kilogram>kg litre>l liter>l second>s minute>min hour>h day>days celsius>°C
    degreeCelsius>°C degree>° kelvin>K watt>W hertz>Hz joule>J volt>V pascal>Pa tonne>t mole>mol
    byte>B hectare>ha per>/ squared>² cubed>³""".split()
)
_UNSEEN = re.compile(
    r"""(?P<keep>\\[\\%] | %[^\r\n]* | \\(?:url|href)\{[^{}\n]{0,2000}\})
    | \\begin\{(?P<name>(?:lstlisting|minted|comment|[Vv]erbatim|tikzpicture|algorithmic
        |thebibliography|filecontents)\*?)\}
    | (?P<off>\\iffalse\b)
    | \\cmidrule(?:\[[^\]]{0,20}\])?(?:\([a-z]{0,2}\))?\{[\d-]{1,9}\}""",
    re.S | re.X,
)
_REASONS = {"comment": "comment", r"\iffalse": "not typeset", "thebibliography": "citation"}
_REASONS |= {"tikzpicture": "image", "filecontents": "not typeset"}
_STRUCTURE = re.compile(
    r"""(?P<literal>\\(?:url|href)\{[^{}\n]{0,2000}\}
        | \\(?:verb\*?|lstinline)(?P<fence>[^\w\s{\[]).{0,500}?(?P=fence))
    | \\(?:begin|end)\{[\w*]{1,40}\} | \\[\s\S] | %.* | \$\$? | [{}] | \n[ \t\r]*(?=\n) | \Z""",
    re.X,
)
# The parser goes letter by letter, in quadratic time. It takes this many at once as one symbol.
_STRIDE = "\x01" * 48
_PLAIN = re.compile(
    r"""(\\(?:[A-Za-z]+|.)\s*[^\\%]?|%[^\n]*\s*|--+|'')
    | (?:[^\\{}\[\]$%&~`'-] | ['-](?![-']) ){48}""",
    re.S | re.X,
)
_OPENERS = {"}": "{", r"\]": r"\[", r"\)": r"\("}


def visible(text: str, markup: Markup) -> str:
    """The text at its old length, with spaces for listings, drawings and what is switched off."""
    text = re.sub(r"\r(?!\n)", "\n", text)
    letters, at, endless = list(text), 0, set[str]()
    while match := _UNSEEN.search(text, at):
        at, name = match.end(), match["name"] or match["off"]
        ending = r"\\(?:fi|else)\b" if match["off"] else re.escape(rf"\end{{{name}}}")
        if name and name not in endless and (end := re.compile(ending).search(text, at)):
            at = end.end()
            markup.unread.append((Span(match.start(), at), _REASONS.get(name.rstrip("*"), "code")))
        elif name:
            endless.add(name)
            markup.unclosed.append(Span(*match.span()))
        if not match["keep"]:
            letters[match.start() : at] = " " * (at - match.start())
    return "".join(letters)


def is_known(macro: str) -> bool:
    """Whether dac reads a macro by its name, however the document defines it."""
    return macro in _specs() or macro in SYMBOLS


def cites(macro: str) -> bool:
    """Packages and classes bring their own, such as \\citeonline and \\onlinecite."""
    named = "cite" in macro.lower() and not re.search("style|color|^no|Field|Format", macro)
    return named or macro in CITES


def nodes(text: str) -> Any:
    text = _PLAIN.sub(lambda match: match[1] or _STRIDE, _balanced(text))
    return latexwalker.LatexWalker(text, _context(), tolerant_parsing=True).get_latex_nodes()[0]


def is_text(node: Any) -> bool:
    strides = getattr(node, "specials_chars", None) == _STRIDE
    return strides or isinstance(node, latexwalker.LatexCharsNode)


def _balanced(text: str) -> str:
    """Disarm what never closes, or it would take all that follows for maths or an argument."""
    letters = list(text)
    waiting: dict[str, list[re.Match[str]]] = {}
    stray = []
    for match in _STRUCTURE.finditer(text):
        token = match[0]
        if match["literal"]:
            letters[match.start() : match.end()] = re.sub(r"[%$]", "x", token)
        elif token in ("$", "$$") and waiting.get(token):
            waiting[token].pop()
        elif token == "$$" and waiting.get("$"):
            continue  # One formula ends and the next begins.
        elif token in ("$", "$$", *_OPENERS.values()) or token.startswith(r"\begin{"):
            waiting.setdefault(token, []).append(match)
        elif token in _OPENERS or token.startswith(r"\end{"):
            if opened := waiting.get(_OPENERS.get(token) or token.replace("end", "begin", 1)):
                opened.pop()
            else:
                stray.append(match)
        elif not token.strip():  # Maths cannot outlast its paragraph.
            stray += [m for kind in ("$", "$$", r"\[", r"\(") for m in waiting.pop(kind, [])]
    waiting.pop(r"\begin{document}", None)
    for match in stray + [match for matches in waiting.values() for match in matches]:
        # A lone dollar sign is read as one. The rest becomes a macro that prints nothing.
        length = len(match[0])
        blank = "x" * length if "$" in match[0] else r"\-".ljust(length) if length > 1 else "~"
        letters[match.start() : match.end()] = blank
    return "".join(letters)


@cache
def _specs() -> dict[str, str]:
    return {
        **dict.fromkeys([*CITES, *NAMED_CITES, *INCLUDES, *IMPORTS], ""),
        **dict.fromkeys(["def", "verb", "lstinline", "abstract"], ""),
        **dict.fromkeys(HEADINGS + REFERENCES + BIBLIOGRAPHIES, "*[{"),
        **dict.fromkeys(DEFINITIONS, "*{[[{"),
        **{"href": "{{", "footnote": "[{", "item": "["},
        **QUANTITIES,
        **RANGES,
        **SILENT,
        **_LAST_ARGUMENT,
    }


@cache
def _context() -> Any:
    environments = {**TABLES, "minipage": "[{", "wrapfigure": "[{{", "multicols": "{"}
    environments |= {"subfigure": "[{", "itemize": "[", "enumerate": "["}
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "dac",
        prepend=True,
        macros=[MacroSpec(*spec) for spec in _specs().items()],
        specials=[SpecialsSpec(_STRIDE)],
        environments=[EnvironmentSpec(*spec) for spec in environments.items()],
    )
    return context


@cache
def _converter() -> Any:
    return latex2text.LatexNodes2Text()


@lru_cache(maxsize=4096)
def printed(latex: str) -> str:
    """What an accent or a symbol prints."""
    try:
        return unicodedata.normalize("NFC", _converter().latex_to_text(latex))
    except (IndexError, KeyError, TypeError, AttributeError, ValueError):
        return ""  # The converter trips over macros whose arguments are still being typed.


def quantity(argument: str) -> str:
    argument = argument.replace(r"\%", "%").replace(r"\,", "").replace("{,}", ",")
    return re.sub(r"\\([A-Za-z]+) ?", lambda unit: _UNITS.get(unit[1], unit[1]), argument)
