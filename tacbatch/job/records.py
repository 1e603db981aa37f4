"""Makes a figure's entry in the manifest from what was drawn."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tacbatch import sheets
from tacbatch.braille import Code
from tacbatch.figure import Figure

from .hashes import content_hash, source_hash
from .ids import Identity
from .manifest import Record, described
from .outcome import Outcome


def make_record(
    figure: Figure, identity: Identity, outcome: Outcome, paths: Sequence[str], print_page: str, code: Code
) -> Record:
    title = f"{figure.label_word or 'Figure'} {figure.label}" if figure.label else ""
    printed = print_page or figure.print_page
    doubts = [*outcome.reasons, *figure.doubts, *_rule_errors(outcome.findings)]
    stamped = [title, printed or "", "" if outcome.sheets else figure.caption]  # a note repeats the caption
    doubts += [reason for text in stamped for reason in sheets.unbrailled(text, code)]
    if identity.ambiguous and outcome.sheets:
        doubts.append(
            "It matches more than one figure of an earlier run, so an edit or review may be another's. "
            "Check it, then approve it."
        )
    doubts = list(dict.fromkeys(doubts))
    source = source_hash(identity.words, identity.art, code.name)
    return Record(
        **described(figure, identity.id),
        route=outcome.route,
        status="failed"
        if outcome.failed
        else "declined"
        if not outcome.sheets
        else "review"
        if doubts
        else "draft",
        reasons=list(doubts),
        subjects=outcome.subjects,
        labels=outcome.labels,
        findings=outcome.findings,
        sheets=list(paths),
        credits=outcome.credits,
        title=title,
        print_page=printed,
        doubts=doubts,
        content=content_hash(source, [sheet.svg for sheet in outcome.sheets]),
    )


def _rule_errors(findings: Sequence[dict[str, Any]]) -> list[str]:
    """One sentence for each rule broken."""
    messages = defaultdict(list)
    for finding in findings:
        if finding["level"] == "error":
            messages[finding["rule"]].append(finding["message"])
    return [
        f"Rule {rule}{f', in {len(found)} places' if len(found) > 1 else ''}: {found[0]}"
        for rule, found in messages.items()
    ]
