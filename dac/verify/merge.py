"""One finding for a sentence, from those for its whole and for its clauses."""

from dataclasses import replace

from dac.findings import Finding, Verdict


def merge_clauses(whole: Finding, *parts: Finding) -> Finding:
    if not parts:
        return whole
    whole = replace(whole, parts=parts)
    worst = min(parts, key=lambda part: (part.verdict.rank, part.fix is None))
    if worst.verdict is Verdict.UNCHECKED:
        return whole if whole.verdict.flagged else _like(whole, worst)
    if worst.verdict is Verdict.SUPPORTED:
        if whole.verdict.flagged:  # Each clause holds, but perhaps not the way they are joined.
            message = f"{whole.evidence[0].where}, backs each part, but perhaps not the whole."
            return replace(whole, verdict=Verdict.DOUBTFUL, message=message, confidence=None)
        evidence = tuple(dict.fromkeys(passage for part in parts for passage in part.evidence))
        weakest = min(parts, key=lambda part: part.confidence or 0)
        return replace(_like(whole, weakest), evidence=evidence, focus=None)
    if worst.verdict.flagged and worst.verdict.rank <= whole.verdict.rank:
        # A clause cut loose can lose what qualified it, so alone it takes a fix to earn red.
        if whole.verdict.flagged or worst.fix:
            return _like(whole, worst)
        return replace(_like(whole, worst), verdict=Verdict.DOUBTFUL)
    if whole.verdict.flagged:
        return whole
    backed = [part for part in parts if part.verdict is Verdict.SUPPORTED]
    if not backed:
        return whole
    return replace(
        whole,
        verdict=Verdict.DOUBTFUL,
        confidence=worst.confidence,
        message=f"{backed[0].evidence[0].where}, backs a part, but nothing backs “{worst.text}”.",
        evidence=backed[0].evidence,
        focus=worst.span,
    )


def _like(whole: Finding, part: Finding) -> Finding:
    return replace(
        whole,
        verdict=part.verdict,
        message=part.message,
        confidence=part.confidence,
        evidence=part.evidence,
        focus=part.focus or part.span,
        fix=part.fix,
    )
