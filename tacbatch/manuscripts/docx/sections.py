"""Section settings: a sheet's own, and those that let the print text resume as it was."""

from copy import deepcopy

from docx.shared import Mm

from tacbatch.figure import Page
from tacbatch.manuscripts.docx.markup import Element, build, qn
from tacbatch.manuscripts.docx.text import VAL, P

SECTION = qn("w:sectPr")
RUNNING_KINDS = ("header", "footer")
_REFERENCES = [qn(f"w:{kind}Reference") for kind in RUNNING_KINDS]
_BLANKED_PAGES = ("default", "even")  # a sheet is never a title page, so the first-page header passes through

References = dict[tuple[str, str], Element]


def references(section: Element) -> References:
    """The headers and footers that a section names. It inherits any others from the section before."""
    return {
        (found.tag, found.get(qn("w:type"), "default")): found for found in section.iterchildren(*_REFERENCES)
    }


def section_ends(block: Element) -> list[Element]:
    """The section settings in a top-level block. Word ignores any in a table."""
    if block.tag == P:
        return [section for section in block.iter(SECTION) if section.getparent().getparent() is block]
    inner = block.iterchildren() if block.tag in (qn("w:sdt"), qn("w:sdtContent"), qn("w:customXml")) else ()
    return [section for child in inner for section in section_ends(child)]


def sheet_section(page: Page, blank_ids: dict[str, str]) -> Element:
    """A page of exactly the sheet's size, with an empty header and footer in place of the print ones."""
    blanks = "".join(
        f'<w:{kind}Reference w:type="{pages}" r:id="{link_id}"/>'
        for kind, link_id in blank_ids.items()
        for pages in _BLANKED_PAGES
    )
    orientation = "landscape" if page.width_mm > page.height_mm else "portrait"
    return build(
        f'<w:sectPr>{blanks}<w:type w:val="nextPage"/>'
        f'<w:pgSz w:w="{Mm(page.width_mm).twips}" w:h="{Mm(page.height_mm).twips}" w:orient="{orientation}"/>'
        '<w:pgMar w:top="0" w:right="0" w:bottom="0" w:left="0" w:header="0" w:footer="0" w:gutter="0"/>'
        '<w:cols w:space="0"/></w:sectPr>'
    )


def resume(section: Element, inherited: References, *, interrupted: bool) -> None:
    """Make a print section follow a sheet. An `interrupted` one has had its first page and its restarts."""
    for key, reference in inherited.items():
        if key[1] in _BLANKED_PAGES and key not in references(section):
            section.insert(0, deepcopy(reference))
    start = section.find(qn("w:type"))
    if start is not None and (interrupted or start.get(VAL) in ("continuous", "nextColumn")):
        start.set(VAL, "nextPage")
    if not interrupted:
        return
    restarts = section.findall(f"*/{qn('w:numRestart')}[@{VAL}='eachSect']")
    for once in [*section.findall(qn("w:titlePg")), *section.findall(qn("w:sectPrChange")), *restarts]:
        once.getparent().remove(once)
    for numbering in section.findall(qn("w:pgNumType")):
        numbering.attrib.pop(qn("w:start"), None)
    for numbering in section.findall(f"{qn('w:lnNumType')}[@{qn('w:restart')}='newSection']"):
        numbering.set(qn("w:restart"), "continuous")


def is_sheet(section: Element) -> bool:
    margins = section.find(qn("w:pgMar"))
    return margins is not None and margins.get(qn("w:left")) == margins.get(qn("w:right")) == "0"
