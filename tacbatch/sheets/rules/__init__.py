"""Measures a finished sheet against the rules, in millimetres. It trusts nothing that layout did."""

from collections import Counter
from dataclasses import replace

from tacbatch.drawing.proximity import TooDense
from tacbatch.sheets.model import Finding, Sheet
from tacbatch.sheets.rules import areas, braille, key, lines, page, spacing
from tacbatch.sheets.rules.survey import Survey

MOST_OF_A_KIND = 8  # findings with one rule and level; the last says how many more there are

_CHECKS = (*page.CHECKS, *braille.CHECKS, *spacing.CHECKS, *lines.CHECKS, *areas.CHECKS, *key.CHECKS)


def check(sheet: Sheet) -> tuple[Finding, ...]:
    """Every rule that a sheet breaks, errors first. An embosser's sheet is measured as its dots."""
    survey = Survey(sheet)
    found = list(sheet.faults)
    for measure in _CHECKS:
        try:
            found += measure(survey)
        except TooDense as dense:
            found.append(Finding("SP-1", "error", str(dense), survey.middle(survey.paths[0][1])))
    found = list(dict.fromkeys(found))
    totals = Counter((finding.rule, finding.level) for finding in found)
    seen: Counter[tuple[str, str]] = Counter()
    findings = []
    for finding in sorted(found, key=lambda finding: finding.level):
        kind = finding.rule, finding.level
        seen[kind] += 1
        if seen[kind] == MOST_OF_A_KIND < totals[kind]:
            finding = replace(
                finding, message=f"{finding.message} {totals[kind] - seen[kind]} more are not listed."
            )
        if seen[kind] <= MOST_OF_A_KIND:
            findings.append(finding)
    return tuple(findings)
