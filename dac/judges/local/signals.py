"""All that is measured about a claim against one source, as plain numbers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Signals:
    """A test that holds is 1. docs/accuracy.md explains each."""

    # The model's own scores, and those of our heads on its states, in log-odds.
    entailment: float = 0
    contradiction: float = 0
    support: float = 0
    conflict: float = 0
    fault: float = 0
    framing: float = 0
    # Search.
    relevance: float = 0
    words_in_passage: float = 0
    words_in_source: float = 0
    # Figures and dates.
    figure_agrees: float = 0
    figure_missing: float = 0
    figure_unfounded: float = 0
    figure_rival: float = 0
    figure_replaced: float = 0
    other_period: float = 0
    # Cells, each by how well its labels fit the claim.
    cell_agrees: float = 0
    cell_differs: float = 0
    on_cells: float = 0
    # Quotations.
    quotation_found: float = 0
    quotation_altered: float = 0
    quotation_missing: float = 0
    # Names.
    name_missing: float = 0
    name_unknown: float = 0
    subject_unknown: float = 0
    same_speaker: float = 0
    other_speaker: float = 0
    # Limits on the verdict, which are not fitted.
    specific: float = 0  # It holds a figure, date, name or quotation.
    ocr: float = 0
    unsure_cell: float = 0
    # The log-odds that the claim is right with a fix in it, if one was tried.
    mended: float | None = None
