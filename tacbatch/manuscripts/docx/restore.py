"""Takes an earlier run's sheets out of a document, leaving the manuscript they were written into."""

from tacbatch.manuscripts.docx import records, sections
from tacbatch.manuscripts.docx.cuts import put_back, top_block
from tacbatch.manuscripts.docx.markup import NAMESPACES, Element, qn, value
from tacbatch.manuscripts.docx.package import Package
from tacbatch.manuscripts.docx.sections import SECTION
from tacbatch.manuscripts.docx.text import PPR, R, T


def remove_sheets(body: Element, package: Package) -> set[str]:
    """Returns the ids of the relationships that only the sheets used."""
    ours = list(records.find_records(body))
    if not ours:
        return set()
    before = _links(body)
    try:
        _restore_sections(body, dict(ours), package)
        put_back([(cut, top_block(p, body)) for p, record in ours for cut in record.get("cuts", ())], body)
    except (ValueError, TypeError, KeyError, IndexError) as error:
        raise records.altered() from error
    for paragraph, _ in ours:
        _remove_paragraph(paragraph)
    for control in body.findall(f".//{qn('w:sdt')}"):
        if (value(control.find(qn("w:sdtPr")), "w:tag") or "").startswith(records.TAG):
            for kept in control.findall(f"{qn('w:sdtContent')}/*"):
                control.addprevious(kept)
            control.getparent().remove(control)
    return before - _links(body)


def _links(body: Element) -> set[str]:
    return set(body.xpath(".//@r:*", namespaces=NAMESPACES, smart_strings=False))


def _restore_sections(body: Element, ours: dict[Element, records.Record], package: Package) -> None:
    """Give each interrupted section the settings that its first stretch has."""
    first_stretch: Element | None = None
    saved: str | None = None
    ended = [section for block in body for section in sections.section_ends(block)]
    changes = {p: record["section"] for p, record in ours.items() if "section" in record}
    stops = {*ended, *body.findall(SECTION)}
    for node in list(body.iter(qn("w:p"), SECTION)):
        if node in changes and saved is None and first_stretch is None:
            saved = changes[node]
        if node not in stops:
            continue
        record = ours.get(node.getparent().getparent())
        if record is not None and not record.get("closes"):
            continue
        if first_stretch is None and saved is not None:
            first_stretch = _from_record(saved, node, package)
        saved = None
        if record is not None:
            first_stretch = node if first_stretch is None else first_stretch
        elif first_stretch is not None:
            first_stretch.tail = node.tail
            node.getparent().replace(node, first_stretch)
            first_stretch = None


def _from_record(saved: str, current: Element, package: Package) -> Element:
    """Saved settings, with today's relationship ids: Word renumbers them on every save."""
    section = records.unpack(saved)[0]
    live = {} if sections.is_sheet(current) else sections.references(current)
    for key, reference in sections.references(section).items():
        link = package.related.get(reference.get(qn("r:id")))
        if key in live:
            reference.set(qn("r:id"), live[key].get(qn("r:id")))
        elif link is None or not reference.tag.endswith(f"{link.kind}Reference"):
            section.remove(reference)
    return section


def _remove_paragraph(paragraph: Element) -> None:
    """Anything that a person has typed into it stays."""
    for run in paragraph.findall(R):
        sheet = any(node.get("name", "").startswith("tacbatch-") for node in run.iter(qn("wp:docPr")))
        if sheet or next(run.iter(T, qn("w:drawing")), None) is None:
            paragraph.remove(run)
    for properties in paragraph.findall(PPR):
        paragraph.remove(properties)
    if next(paragraph.iter(T, qn("w:drawing")), None) is None:
        for marker in paragraph.findall(qn("w:bookmarkStart")) + paragraph.findall(qn("w:bookmarkEnd")):
            paragraph.addprevious(marker)
        paragraph.getparent().remove(paragraph)
