"""Scales, currencies and units of measure, as writers spell them and as pint converts them."""

from decimal import Decimal
from functools import cache
from typing import Any

SCALES = {
    **dict.fromkeys(["thousand", "k", "K"], 3),
    **dict.fromkeys(["million", "m", "M", "mn", "mln", "mm", "MM"], 6),
    **dict.fromkeys(["billion", "b", "B", "bn", "bln"], 9),
    **dict.fromkeys(["trillion", "tn", "tln", "T"], 12),
    "hundred": 2,
    "lakh": 5,
    "crore": 7,
}
# The first spelling of each stands for the others.
_CURRENCIES = """$ US$ USD dollars dollar, € EUR euros euro, £ GBP, ¥ JPY yen, ₹ INR Rs Rs. rupees,
    CHF SFr francs, CAD C$ CA$, AUD A$ AU$, NZD NZ$, HKD HK$, SGD S$, TWD NT$, BRL R$ reais,
    CNY RMB yuan renminbi, KRW ₩, RUB ₽ roubles rubles, TRY ₺ lira, NGN ₦ naira, ILS ₪ shekels,
    ZAR rand, PLN zloty, SEK kronor, NOK, DKK, MXN, AED, SAR, IDR rupiah, THB baht, MYR ringgit"""
CURRENCIES = {
    spelling: group.split()[0] for group in _CURRENCIES.split(",") for spelling in group.split()
}
CENTS = {"cents": "$", "cent": "$", "¢": "$", "pence": "£"}
_SPELLINGS = {
    "microgram": "µg μg mcg microgram",
    "milligram": "mg milligram",
    "gram": "g gram",
    "kilogram": "kg kilogram kilo",
    "metric_ton": "tonne",
    "pound": "lb pound",
    "ounce": "oz ounce",
    "nanometer": "nm nanometre nanometer",
    "millimeter": "mm millimetre millimeter",
    "centimeter": "cm centimetre centimeter",
    "meter": "m metre meter",
    "kilometer": "km kilometre kilometer",
    "inch": "inch inches",
    "foot": "ft foot feet",
    "yard": "yard",
    "mile": "mile",
    "hectare": "ha hectare",
    "acre": "acre",
    "meter ** 2": "m² square_metre square_meter",
    "kilometer ** 2": "km² square_kilometre square_kilometer",
    "foot ** 2": "square_feet sq_ft",
    "mile ** 2": "square_mile",
    "milliliter": "ml mL millilitre milliliter",
    "liter": "L litre liter",
    "gallon": "gallon",
    "millisecond": "ms millisecond",
    "second": "sec second",
    "minute": "min minute",
    "hour": "h hr hour",
    "day": "day",
    "week": "week",
    "month": "month",
    "year": "year",
    "decade": "decade",
    "century": "century centuries",
    "kilometer / hour": "km/h kph",
    "mile / hour": "mph",
    "degC": "°C degrees_Celsius",
    "degF": "°F degrees_Fahrenheit",
    **{
        symbol: symbol for symbol in "W kW MW GW kWh MWh GWh TWh kB MB GB TB Hz kHz MHz GHz".split()
    },
    "kilowatt": "kilowatt",
    "megawatt": "megawatt",
    "gigawatt": "gigawatt",
}
UNITS = {
    spelling.replace("_", " ") + plural: unit
    for unit, spellings in _SPELLINGS.items()
    for spelling in spellings.split()
    for plural in ("", "s")
    if not plural or (spelling.islower() and (len(spelling) > 2 or spelling in ("lb", "hr")))
}


@cache
def _registry() -> Any:
    import pint  # Slow to load, and most drafts use their sources' units.

    return pint.UnitRegistry()


def convert(value: Decimal, unit: str, into: str) -> Decimal | None:
    """None if the two units measure different things."""
    if unit == into:
        return value
    quantity = _registry().Quantity(float(value), unit)
    if not quantity.is_compatible_with(into):
        return None
    return Decimal(f"{quantity.to(into).magnitude:.12g}")
