"""Fonts that draw other signs in the places of the letters."""

UNKNOWN = "\ufffd"  # A sign is never dropped: without its minus, a figure is another figure.

_SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~",
        0x20,
    )
) | dict(
    enumerate(
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
        0xA0,
    )
)
_WINGDINGS = {0x20: " ", 0x6C: "●", 0x6E: "■", 0x6F: "☐", 0x71: "☐", 0x9F: "•", 0xA7: "▪"}
_WINGDINGS |= {0xA8: "☐", 0xD8: "➢", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑", 0x4A: "☺"}
_WINGDINGS |= dict(zip((0xDF, 0xE0, 0xE1, 0xE2, 0xE7, 0xE8, 0xE9, 0xEA), "←→↑↓" * 2, strict=True))
_FONTS = {"symbol": _SYMBOL, "symbolmt": _SYMBOL, "wingdings": _WINGDINGS}
_FONTS |= {name: {0x20: " "} for name in ("wingdings 2", "wingdings 3", "webdings")}


def is_symbolic(font: str) -> bool:
    return font.lower() in _FONTS


def sign(code: int, font: str) -> str:
    """Word stores such a font's codes either as they are or moved up to U+F000."""
    low = code - 0xF000 if 0xF000 <= code <= 0xF0FF else code
    if low <= 0xFF and is_symbolic(font):
        return _FONTS[font.lower()].get(low, UNKNOWN)
    return chr(code) if 0x20 <= code < 0xD800 else UNKNOWN
