import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac.judges.exact.compare import Match, compare
from dac.judges.exact.derived import derive
from dac.judges.exact.rewrite import correction, smallest
from dac.text import figures


def one(text):
    [figure] = figures.find(text)
    return figure


@pytest.mark.parametrize(
    ("claimed", "given"),
    [
        ("nine", "9"),
        ("twenty-one", "21"),
        ("two hundred and five", "205"),
        ("a dozen", "12"),
        ("1,500", "1500"),
        ("7.5 per cent", "7.5%"),
        ("6.3%", "6,3%"),
        ("$4.25 million", "$4,25 million"),
        ("12,500 m", "12,5 km"),
        ("$3.9bn", "US$3,905 million"),
        ("4 million dollars", "$4,000,000"),
        ("about 20%", "18.6%"),
        ("8%", "8.4%"),
        ("nearly 500", "488"),
        ("more than 11,000", "11,480"),
        ("fewer than 50", "46"),
        ("at least 46", "46"),
        ("11,000", "11,480"),
        ("a quarter of", "24.6%"),
        ("one in five adults", "20%"),
        ("0.5 g", "500 mg"),
        ("10 miles", "16.1 km"),
        ("three quarters of an hour", "45 minutes"),
        ("about half an hour", "29 minutes"),
        ("two weeks", "14 days"),
        ("212 °F", "100 °C"),
        ("-1,200", "(1,200)"),
        ("third", "3rd"),
        ("January 14, 2025", "14th of Jan. 2025"),
        ("14/01/2025", "2025-01-14"),
        ("March 2019", "3 march 2019"),
        ("2019", "3 March 2019"),
    ],
)
def test_agrees(claimed, given):
    assert compare(one(claimed), one(given)).agrees


@pytest.mark.parametrize(
    ("claimed", "given"),
    [
        ("11,840", "11,480"),
        ("$4,218 billion", "$4,218 million"),
        ("10%", "14%"),
        ("8.0%", "8.4%"),
        ("about 30%", "18%"),
        ("about $1,160", "$1,234"),
        ("nearly 500", "540"),
        ("more than 12,000", "11,480"),
        ("under 40", "46"),
        ("200", "240"),
        ("5 g", "500 mg"),
        ("2020", "2024"),
        ("24 January 2025", "January 14, 2025"),
        ("Monday", "Tuesday"),
    ],
)
def test_differs(claimed, given):
    assert compare(one(claimed), one(given)) is Match.DIFFERENT


@pytest.mark.parametrize(
    ("claimed", "given"),
    [
        ("$4,218 million", "$4.2 billion"),
        ("512", "more than 500"),
        ("2 January 2024", "01/02/2024"),
        ("1 February 2024", "01/02/2024"),
        ("3 March 2019", "March 2019"),
        ("$5", "€6"),
        ("5 kg", "6 km"),
        ("5%", "6 percentage points"),
    ],
)
def test_neither_agrees_nor_differs(claimed, given):
    assert compare(one(claimed), one(given)) in (Match.OPEN, Match.UNRELATED)


@pytest.mark.parametrize("text", ["COVID-19", "GPT-4", "someone", "no one may march", "H2O", "B52"])
def test_not_a_figure(text):
    assert figures.find(text) == ()


@pytest.mark.parametrize(
    ("claim", "given", "old", "new"),
    [
        ("It grew 21 per cent.", "12%", "21", "12"),
        ("It made $4,218 billion.", "$4,218 million", "billion", "million"),
        ("It made about $5.1 billion.", "$4,218 million", "$5.1", "$4.2"),
        ("It made $999 million.", "$67 million", "$999", "$67"),
        ("It has 1,840 staff.", "11480", "1,840", "11,480"),
        ("Eight ships sank.", "9", "Eight", "Nine"),
        ("Each dose was 5 g.", "500 mg", "5", "0.5"),
        ("She came 2nd.", "third", "2nd", "3rd"),
        ("It opens on January 24th, 2025.", "2025-01-03", "24th", "3rd"),
        ("It opens on 2025-03-14.", "14 January 2025", "03", "01"),
        ("It opened in 2018.", "4 May 2019", "2018", "2019"),
    ],
)
def test_a_fix_is_small_and_in_the_writers_format(claim, given, old, new):
    fix = smallest(claim, correction(claim, one(claim), one(given)))
    assert (fix.span.of(claim), fix.text) == (old, new)


@pytest.mark.parametrize(
    ("claim", "sentence", "derived"),
    [
        ("Sales grew 8%.", "Sales were $4,218m, up from $3,905m.", ["an increase of 8%"]),
        ("Sales fell 25%.", "Sales went from 980 to 735.", ["a decrease of 25%"]),
        ("Sales rose by 300.", "Sales went from 1,200 to 1,500.", ["an increase of 300"]),
        ("Some 22.5% agreed.", "45 of the 200 members agreed.", ["22.5% of them"]),
        ("Sales grew 8%.", "Sales were down from $9m and up from $4m.", []),
        ("Sales grew 8%.", "We sold 400 boats and 432 cars.", []),
    ],
)
def test_growth_and_shares(claim, sentence, derived):
    found = [d.sentence for d in derive(claim, one(claim), sentence)]
    assert found == [f"That is {text}." for text in derived]


PIECES = "1 20 000 , . - ( ) $ % / : m bn million half of May 2019 th about one kg ° e ٣".split()
TEXTS = st.lists(st.sampled_from([*PIECES, " ", " "]), max_size=14).map("".join)


@given(TEXTS, TEXTS)
def test_any_text_gives_true_spans_and_can_be_compared(claim, passage):
    found = figures.find(claim)
    assert all(figure.span.of(claim) == figure.text for figure in found)
    assert all(a.span.end <= b.span.start for a, b in zip(found, found[1:], strict=False))  # noqa: RUF007
    for ours in found:
        for theirs in figures.find(passage):
            if compare(ours, theirs) is Match.DIFFERENT and (
                fix := correction(claim, ours, theirs)
            ):
                assert smallest(claim, fix).apply(claim) == fix.apply(claim)


@given(st.integers(0, 10**15), st.integers(0, 10**15))
def test_a_corrected_number_agrees(wrong, right):
    claim, given = f"It cost ${wrong:,}.", one(f"${right}")
    if compare(one(claim), given) is Match.DIFFERENT:
        assert compare(one(correction(claim, one(claim), given).apply(claim)), given).agrees


@pytest.mark.parametrize(
    ("claimed", "given"),
    [("up to 9%", "5%"), ("over 65", "over 75"), ("1 g", "600 mg"), ("1 year", "7 months")],
)
def test_an_error_is_not_explained_away(claimed, given):
    assert not compare(one(claimed), one(given)).agrees


@pytest.mark.parametrize(
    ("claim", "given", "mended"),
    [
        ("It saw an 8% rise.", "5%", "It saw a 5% rise."),
        ("It took 3 hours.", "1 hour", "It took 1 hour."),
        ("It has five hundred staff.", "350", "It has 350 staff."),
        ("It cost $5-7 million.", "$6 million", None),
        ("It has two thousand five hundred staff.", "2,600", None),
        ("It opens on 31 May.", "in April", None),
        ("It rose 10 degrees Celsius.", "18 °F", None),
    ],
)
def test_a_fix_reads_well_or_is_not_offered(claim, given, mended):
    fixes = [correction(claim, figure, one(given)) for figure in figures.find(claim)]
    assert {fix and fix.apply(claim) for fix in fixes} == {mended}


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Sales more than doubled.", ["above 2 ratio"]),
        ("Sales more than halved.", ["below 0.5 ratio"]),
        ("It is twice the size, or half as dear.", ["about 2 ratio", "about 0.5 ratio"]),
        ("A seventeenfold rise, then a 3-fold one", ["17 ratio", "3 ratio"]),
        ("It is three times as big, and won three times.", ["3 ratio", "3 number"]),
        ("A double-blind trial doubled down in the first half of the year.", ["1 ordinal"]),
        ("Nearly half agreed, and two-thirds left.", ["nearly 50 percent", "about 66.67 percent"]),
        ("It fell by a third, to about a fifth.", ["about 33.33 percent", "about 20 percent"]),
        ("It pays $5 a quarter.", ["5 money"]),
        ("An eighth of them left.", ["about 12.5 percent"]),
        ("It went up to 80.", ["80 number"]),
        ("It is one in nine.", ["about 11.11 percent"]),
        ("Seven in 10 stay and 1 in 1,000 dies.", ["about 70 percent", "about 0.1 percent"]),
        ("It had 5 in 2019.", ["5 number", "2019 year"]),
        ("half a million, two dozen", ["5e+05 number", "24 number"]),
        ("25 basis points, a quarter-point cut", ["0.25 points", "0.25 points"]),
        ("half a percentage point or 1/4 percentage point", ["0.5 points", "0.25 points"]),
        ("4 to 4-1/4 percent, or 4½%", ["4 percent", "4.25 percent", "4.5 percent"]),
        ("$5-6bn", ["5e+09 money", "6e+09 money"]),
        ("from 900 to 1.2 million", ["900 number", "1.2e+06 number"]),
        ("16 cents, 7.30 francs, HK$4", ["0.16 money", "7.3 money", "4 money"]),
    ],
)
def test_how_writers_put_figures(text, read):
    found = [f"{n.hedge} {float(n.value):.4g} {n.kind}".strip() for n in figures.numbers(text)]
    assert found == read


@pytest.mark.parametrize("text", ["Oct. 28-29, 2025", "28–29 October 2025", "28 and 29 Oct 2025"])
def test_both_ends_of_a_range_of_days_are_dates(text):
    assert [(d.year, d.month, d.day) for d in figures.find(text)] == [
        (2025, 10, 28),
        (2025, 10, 29),
    ]
