"""A spreadsheet's value as its number format displays it."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from operator import eq, ge, gt, le, lt, ne

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[+-]0+|[#0?.][#0?,.]*|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<=": le, ">=": ge, "<>": ne, "<": lt, ">": gt, "=": eq}
_SPACED_GROUP = re.compile(r"(?<=#)\\?[ \u00a0](?=##[#0])")  # As in # ##0, for thousands.
_DIGITS = re.compile(r"\.?[#0?]")
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)
_MONTHS = """January February March April May June July August September October November
    December""".split()


def displayed(value: object, code: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), code[:255])  # All that Excel keeps of either.
    if isinstance(value, date | time):
        return _moment(value, re.sub(r'"[^"]*"|\[[^\]]*\]|\\.|am/pm', "", code[:255].lower()))
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(value)


def unrounded(value: object, code: str) -> str:
    """All the digits of a number that its format rounds, in the unit shown: 7.5% for 8%."""
    if isinstance(value, bool) or not isinstance(value, int | float) or code == "General":
        return ""
    exact = Decimal(f"{value:.15g}")
    full = _number(exact, code[:255], rounded=False)
    return "" if full == _number(exact, code[:255]) else full


def _moment(value: date | time, code: str) -> str:
    """The parts that the format shows, but never as 03/04/23, which countries read differently."""
    parts = []
    if isinstance(value, date):
        if re.match(r"y+\W?mm?\W?dd?\b", code):
            parts.append(value.isoformat()[:10])
        elif "d" in code or "y" in code or "mmm" in code:
            shown = {"d": str(value.day), "m": _MONTHS[value.month - 1], "y": str(value.year)}
            parts += [text for letter, text in shown.items() if letter in code]
    if isinstance(value, datetime | time) and ("h" in code or "s" in code or not parts):
        clock = value.strftime("%H:%M:%S" if "s" in code else "%H:%M")
        parts.append(clock.removeprefix("00:") if "s" in code and "h" not in code else clock)
    return " ".join(parts)


def _section(value: Decimal, code: str) -> tuple[list[str], bool]:
    """The tokens of the section for this value, and whether they still need a minus sign."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if _CONDITION.search(code):
        for tokens in sections:
            test = _CONDITION.search("".join(tokens))
            if not test or _TESTS[test[1]](value, Decimal(test[2])):
                return tokens, value < 0 and not {"-", "\\-", "(", "\\("} & set(tokens)
    n = 1 if value < 0 else 2 if value == 0 else 0
    if n >= len(sections) or "@" in sections[n]:
        return sections[0], value < 0
    # Where only the colour red marks a negative, the sign must stand in for it.
    return sections[n], value < 0 and _bare(sections[n]) == _bare(sections[0])


def _bare(tokens: list[str]) -> str:
    return "".join(token if _DIGITS.match(token) else _literal(token) for token in tokens).strip()


def _number(value: Decimal, code: str, *, rounded: bool = True) -> str:
    tokens, minus = _section(value, _SPACED_GROUP.sub(",", code))
    places = [n for n, token in enumerate(tokens) if _is_place(token)]
    if len(places) > 1 or "@" in tokens:  # A fraction, a telephone number or text.
        return f"{value:f}"
    pieces = list(map(_literal, tokens))
    if places:
        scientific = any(re.match(r"e[+-]", token, re.I) for token in tokens)
        scaled = abs(value) * 100 ** tokens.count("%")
        pattern = tokens[places[0]]
        if not rounded and pattern.lower() != "general":
            trimmed = pattern.rstrip(",")
            pattern = f"{trimmed}{'.' * ('.' not in trimmed)}{'#' * 20}{pattern[len(trimmed) :]}"
        pieces[places[0]] = _digits(scaled, pattern, scientific and rounded)
        minus = minus and bool(re.search(r"[1-9]", pieces[places[0]]))
    return "-" * minus + " ".join("".join(pieces).split())


def _is_place(token: str) -> bool:
    return bool(_DIGITS.match(token)) or token.lower() == "general"


def _digits(value: Decimal, pattern: str, scientific: bool) -> str:
    if pattern.lower() == "general":
        return f"{value if value == value.to_integral() else Decimal(f'{value:.10g}'):f}"
    trimmed = pattern.rstrip(",")
    whole, _, fraction = trimmed.partition(".")
    if scientific:
        return f"{float(value):.{len(fraction)}E}"
    value = value.scaleb(-3 * (len(pattern) - len(trimmed)))  # Each last comma is a thousand.
    value = value.quantize(Decimal(1).scaleb(-len(fraction)), context=_EXACT)
    left, _, right = format(value, ",f" if "," in whole else "f").partition(".")
    right = right.rstrip("0").ljust(fraction.count("0"), "0")
    left = "" if not value and "0" not in pattern else left.zfill(whole.count("0"))
    return f"{left}.{right}" if right else left


def _literal(token: str) -> str:
    if token.startswith("["):  # A colour, a condition or a currency such as [$€-407].
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) > 1 and token[0] in "_*eE":  # Padding, or an exponent already written.
        return ""
    return token[1:] if token.startswith("\\") else token.strip('"')
