"""Word's equations on one line, with the brackets that keep their meaning."""

import re
from collections.abc import Callable
from typing import Any

from docx.oxml.ns import qn

from dac.text.word.runs import Styles, child, inside, is_gone, is_unseen, piece

_SIMPLE = re.compile(r"[\d.,]*|[^\W\d_]|\([^()]*\)")
_BUILT = {qn(f"m:{name}") for name in ("f", "sSup", "sSub", "sSubSup", "rad", "nary")}
_SIGNS = str.maketrans("∗∙", "*·", "\u2061\u2062\u2063\u200b")


def linear(element: Any, styles: Styles) -> str:
    if is_gone(element):
        return ""
    name = str(element.tag).rpartition("}")[2]
    if name.endswith("Pr"):
        return ""
    if name == "r":
        parts = inside(element, qn("m:t"), qn("w:t"), qn("w:sym"))
        text = "".join(part.text or piece(part) for part in parts)
        # A tracked insertion stands between the run and its properties.
        owners = (element, *element.iterfind(qn("w:ins")))
        return "" if any(is_unseen(styles.look(o)) for o in owners) else text.translate(_SIGNS)
    deleted = element.find(f"*/{qn('m:ctrlPr')}/{qn('w:del')}")
    if deleted is None and (form := _structure(name, element, styles)) is not None:
        return form
    text, built = "", False
    for part in element:
        if reading := linear(part, styles):
            touching = text[-1:].isdigit() and reading[0].isdigit()
            apart = touching and (built or part.tag in _BUILT)  # Or 2½ would read 21/2.
            text, built = text + " " * apart + reading, part.tag in _BUILT
    return text


def _structure(name: str, element: Any, styles: Styles) -> str | None:
    def each(tag: str) -> list[str]:
        return [linear(part, styles) for part in element.iterfind(qn(f"m:{tag}"))]

    def one(tag: str, lead: str = "") -> str:
        text = "".join(each(tag)).strip()
        return text and lead + (text if _SIMPLE.fullmatch(text) else f"({text})")

    def setting(tag: str, default: str) -> str:
        found = child(element, f"m:{name}Pr", f"m:{tag}")
        return default if found is None else str(found.get(qn("m:val"), ""))

    def body(joint: str = "") -> str:
        return joint.join(each("e"))

    def scripts() -> str:
        return one("sub", "_") + one("sup", "^")

    forms: dict[str, Callable[[], str]] = {
        "d": lambda: setting("begChr", "(") + body(setting("sepChr", "|")) + setting("endChr", ")"),
        "f": lambda: _fraction(element, one("num"), one("den"), setting("type", "bar"), styles),
        "rad": lambda: f"{one('e')}^(1/{n})" if (n := one("deg")) else f"√{one('e')}",
        **dict.fromkeys(["sSup", "sSub", "sSubSup"], lambda: body() + scripts()),
        "sPre": lambda: scripts() + body(),
        "nary": lambda: f"{setting('chr', '∫')}{scripts()} {one('e')}",
        "func": lambda: f"{''.join(each('fName'))} {one('e')}",
        "limLow": lambda: body() + one("lim", "_"),
        "limUpp": lambda: body() + one("lim", "^"),
        "acc": lambda: one("e") + setting("chr", "\u0302"),
        "bar": lambda: one("e") + "\u0305",
        "phant": lambda: "" if setting("show", "on") in ("0", "false", "off") else body(),
        "eqArr": lambda: body("; ").replace("&", ""),
        "m": lambda: "; ".join(each("mr")),
        "mr": lambda: body(", "),
    }
    return forms[name]() if name in forms else None


def _fraction(element: Any, top: str, bottom: str, kind: str, styles: Styles) -> str:
    """After a sign of division, or under a power, it needs brackets of its own."""
    text = f"{top} choose {bottom}" if kind == "noBar" else f"{top}/{bottom}"
    before, holder = element.getprevious(), element.getparent().getparent()
    run = before is not None and before.tag == qn("m:r")
    divides = run and linear(before, styles).rstrip().endswith(("÷", "/"))
    based = element.getparent().tag == qn("m:e") and holder.tag == qn("m:sSup")
    return f"({text})" if based or divides else text
