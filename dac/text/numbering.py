"""The numerals of lists and notes."""

from string import ascii_lowercase

_ROMAN = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def numeral(number: int, like: str) -> str:
    """`like` is the first of its kind: 1, a, A, i or I."""
    said = ""
    if like == "1" or not 0 < number < 400:
        return str(number)
    if like in "aA":
        said = ascii_lowercase[(number - 1) % 26] * ((number + 25) // 26)
    else:
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            said += letters * times
    return said.upper() if like.isupper() else said
