"""Adds sheets to a PDF, takes an earlier run's out again, and cuts a figure's region out as a page."""

import io
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NumberObject,
    RectangleObject,
    TextStringObject,
)

from tacbatch.figure import Insert, Page
from tacbatch.manuscripts.pdf.marks import BOOKMARKS_TITLE, FORMAT, MARK
from tacbatch.manuscripts.pdf.reading import Region

_MARK = NameObject(MARK)
_DEEPEST_COPY = 1_000_000
_CACHED_OBJECTS = 5_000
_PAGE_LABEL = "Tactile "
_NOTES_TITLE = "Transcriber's notes"
_NAME_IN_CONTENT = re.compile(rb"/([^\s/\[\]<>(){}%]+)")
_PRUNED_RESOURCES = ("/XObject", "/Font", "/Pattern", "/Shading")


class _Label(NamedTuple):
    """What one page is called."""

    style: Any
    prefix: Any
    number: int


def _dictionary(**entries: Any) -> DictionaryObject:
    return DictionaryObject(
        {NameObject(f"/{key}"): entry for key, entry in entries.items() if entry is not None}
    )


def _entry(dictionary: Any, key: str) -> Any:
    """Like `get`, which in pypdf does not follow a reference."""
    found = dictionary.get(key)
    return None if found is None else found.get_object()


def open_reader(data: bytes, pages: int | None = None) -> PdfReader:
    """Raises ValueError if pypdf does not see the pages that pdfium saw, as sheets would be misplaced."""
    reader = PdfReader(io.BytesIO(data))
    if pages not in (None, len(reader.pages)):
        raise ValueError("the page tree is damaged")
    return reader


def _copy(data: bytes, pages: int | None = None) -> PdfWriter:
    reader = open_reader(data, pages)
    # pypdf recurses along every chain of links, and a book's may run through all its pages. Calls from Python
    # to Python use no C stack, so a higher limit is safe.
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_COPY))
    try:
        writer = PdfWriter(clone_from=reader)
    finally:
        sys.setrecursionlimit(limit)
    writer.pdf_header = max(reader.pdf_header, "%PDF-1.5")
    return writer


def _saved(writer: PdfWriter) -> bytes:
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def add_sheets(
    data: bytes, length: int, placed: Sequence[tuple[int, Insert]], notes: Sequence[Page]
) -> bytes:
    """`placed` gives the page that each figure's sheets follow, in a book of `length` pages."""
    writer = _copy(data, length)
    originals = list(writer.pages)
    labels = _read_labels(writer)
    had_labels = BooleanObject("/PageLabels" in writer.root_object)
    after: dict[int, list[Insert]] = defaultdict(list)
    for index, insert in placed:
        after[index].append(insert)
    if notes:
        after[len(originals) - 1].append(Insert(-1, "notes", _NOTES_TITLE, tuple(notes)))

    pages, new_labels, bookmarks = [], [], []
    for index, original in enumerate(originals):
        pages.append(original)
        new_labels.append(labels[index])
        for insert in after.get(index, ()):
            added: list[Any] = [
                PdfReader(io.BytesIO(sheet.pdf)).pages[0].clone(writer, ignore_fields=["/Parent"])
                for sheet in insert.pages
            ]
            for page in added:
                page[_MARK] = _dictionary(
                    Format=NumberObject(FORMAT), Id=TextStringObject(insert.id), HadLabels=had_labels
                )
                page[NameObject("/Parent")] = writer.root_object.raw_get("/Pages")
                # The page tree may hand down the print pages' turn and crop.
                page.setdefault(NameObject("/Rotate"), NumberObject(0))
                page.cropbox = page.mediabox
                new_labels.append(
                    _Label(NameObject("/D"), TextStringObject(_PAGE_LABEL), len(new_labels) - index)
                )
            pages += added
            bookmarks.append((insert.title, added[0].indirect_reference))
    _set_pages(writer, pages)
    _write_labels(writer, new_labels)
    holder = writer.add_outline_item(title=BOOKMARKS_TITLE, page_number=bookmarks[0][1])
    holder.get_object()[_MARK] = BooleanObject(True)  # type: ignore[index]
    for title, target in bookmarks:
        writer.add_outline_item(title=title, page_number=target, parent=holder)
    return _saved(writer)


def remove_sheets(data: bytes) -> bytes:
    """The manuscript that an earlier run added sheets to."""
    writer = _copy(data)
    marks: list[Any] = [_entry(page, _MARK) for page in writer.pages]
    if all(mark is None for mark in marks) or all(mark is not None for mark in marks):
        return data
    labels = [label for label, mark in zip(_read_labels(writer), marks, strict=True) if mark is None]
    _set_pages(writer, [page for page, mark in zip(writer.pages, marks, strict=True) if mark is None])
    if any(mark["/HadLabels"].value for mark in marks if mark is not None):
        _write_labels(writer, labels)
    else:
        writer.root_object.pop("/PageLabels", None)
    if "/Outlines" in writer.root_object:
        _remove_bookmarks(writer.root_object)
    # A second copy leaves behind what nothing refers to any more.
    return _saved(_copy(_saved(writer)))


def _remove_bookmarks(catalog: Any) -> None:
    outline = catalog["/Outlines"]
    items: dict[int, Any] = {}
    link = outline.get("/First")
    while isinstance(link, IndirectObject) and link.idnum not in items:
        items[link.idnum] = link
        link = items[link.idnum].get_object().get("/Next")
    kept = [link for link in items.values() if _MARK not in link.get_object()]
    if not kept:
        del catalog["/Outlines"]
        return
    for before, link, after in zip([None, *kept], kept, [*kept[1:], None], strict=False):
        item = link.get_object()
        item.pop("/Prev", None)
        item.pop("/Next", None)
        item.update(_dictionary(Prev=before, Next=after))
    shown = sum(1 + max(0, _entry(link.get_object(), "/Count") or 0) for link in kept)
    outline.update(_dictionary(First=kept[0], Last=kept[-1], Count=NumberObject(shown)))


def _set_pages(writer: PdfWriter, pages: list[PageObject]) -> None:
    """In one step, as pypdf's own insertion takes time in proportion to the book for every page."""
    tree: Any = writer.root_object["/Pages"]
    tree[NameObject("/Kids")] = ArrayObject(page.indirect_reference for page in pages)
    tree[NameObject("/Count")] = NumberObject(len(pages))
    writer.flattened_pages = pages


def _read_labels(writer: PdfWriter) -> list[_Label]:
    ranges: dict[int, Any] = {}
    pending: list[Any] = [_entry(writer.root_object, "/PageLabels")]
    seen = set()
    while pending:
        node: Any = pending.pop()
        if isinstance(node, dict) and id(node) not in seen:
            seen.add(id(node))
            numbers = _entry(node, "/Nums") or []
            ranges |= {
                int(start.get_object()): entry.get_object()
                for start, entry in zip(numbers[::2], numbers[1::2], strict=False)
            }
            pending += [kid.get_object() for kid in _entry(node, "/Kids") or []]
    labels = []
    label = _Label(NameObject("/D"), None, 0)
    for index in range(len(writer.pages)):
        if isinstance(entry := ranges.get(index), dict):
            style, prefix, start = (_entry(entry, key) for key in ("/S", "/P", "/St"))
            label = _Label(style, prefix, int(start or 1))
        else:
            label = label._replace(number=label.number + 1)
        labels.append(label)
    return labels


def _write_labels(writer: PdfWriter, labels: list[_Label]) -> None:
    numbers = ArrayObject()
    for index, label in enumerate(labels):
        if not index or label != labels[index - 1]._replace(number=labels[index - 1].number + 1):
            numbers += [
                NumberObject(index),
                _dictionary(S=label.style, P=label.prefix, St=NumberObject(max(label.number, 1))),
            ]
    writer.root_object[NameObject("/PageLabels")] = _dictionary(Nums=numbers)


def cut_out(reader: PdfReader, region: Region) -> bytes:
    """One page, cropped to the region and turned upright, with only the resources that it uses."""
    if len(reader.resolved_objects) > _CACHED_OBJECTS:
        reader.resolved_objects.clear()  # or a long book would end up in memory a second time
    source = reader.pages[region.page]
    contents = source.get_contents()
    used = {
        b"/" + name for name in _NAME_IN_CONTENT.findall(contents.get_data() if contents is not None else b"")
    }
    resources: Any = DictionaryObject(_entry(source, "/Resources") or {})
    for kind in _PRUNED_RESOURCES:
        if kind in resources and not any(b"#" in name for name in used):
            resources[NameObject(kind)] = DictionaryObject(
                {n: r for n, r in resources[kind].items() if n.encode() in used}
            )
    writer = PdfWriter()
    page = writer.add_blank_page(1, 1)
    page[NameObject("/Resources")] = resources.clone(writer)
    for key in ("/Contents", "/Group"):
        if key in source:
            page[NameObject(key)] = source.raw_get(key).clone(writer)
    page.mediabox = RectangleObject([round(side, 2) for side in region.box.flipped()])
    page.rotation = 90 * region.turns
    return _saved(writer)
