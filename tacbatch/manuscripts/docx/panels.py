"""Takes a figure's art out of the package, as plain bytes."""

import gzip
import io
import posixpath
import re
import warnings
import zlib
from copy import deepcopy

from docx.shared import Mm

from tacbatch.errors import BrokenArt, InputError
from tacbatch.figure import CHART, DOCX, EMF, PDF, SVG, WMF, Artwork
from tacbatch.manuscripts import limits
from tacbatch.manuscripts.docx import markup
from tacbatch.manuscripts.docx.art import Art, Image
from tacbatch.manuscripts.docx.binding import BLANKS_TO_FLOATING_ART
from tacbatch.manuscripts.docx.markup import Element, build, qn
from tacbatch.manuscripts.docx.package import Package, Relationship, UnreadablePart
from tacbatch.manuscripts.docx.text import PPR, RPR, TEXT_BOX, P

_GZIP = b"\x1f\x8b"
_EMF_SIGNATURE = slice(40, 44)
_MARGIN_MM = 10
_LARGEST_PAGE_MM = 558  # Word's limit
_STYLE_PARTS = ("styles", "theme", "numbering")


def panels(arts: list[Art], package: Package) -> tuple[Artwork, ...]:
    try:
        if any(art.is_loose_shape for art in arts):
            return (_as_document(arts, package),)
        found: list[Artwork] = []
        for art in arts:
            found += (
                [_as_document([art], package)]
                if art.shapes
                else [_image(image, package) for image in art.images]
            )
        return tuple(found)
    except (UnreadablePart, InputError) as error:
        raise BrokenArt(f"Its art cannot be read: {str(error).rstrip('.')}. Insert it again.") from error


def _read(link: Relationship | None, package: Package) -> bytes:
    if link is None:
        raise BrokenArt("Its picture is missing from the file. Insert it again.")
    if link.external:
        raise BrokenArt(f"Its picture is a link to {link.target}, and links are never followed. Embed it.")
    return package.read(link.target)


def _image(image: Image, package: Package) -> Artwork:
    link = image.link
    if image.fallback and not (link and link.target in package):
        link = image.fallback
    data = _read(link, package)
    if image.kind == "chart":
        return Artwork(CHART, markup.as_transitional(data), image.size_mm)
    if data.startswith(_GZIP):
        data = _gunzip(data)
    media_type = _media_type(data, link.target if link else "")
    return Artwork(media_type, data, image.size_mm, image.crop, image.rotation, image.flip)


def _gunzip(data: bytes) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.PART_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BrokenArt("Its compressed picture is damaged. Insert it again.") from error
    if len(unpacked) > limits.PART_BYTES:
        raise BrokenArt(
            f"Its picture unpacks to more than {limits.PART_BYTES // limits.MB} MB. Supply a smaller copy."
        )
    return unpacked


def _media_type(data: bytes, name: str) -> str:
    """Bitmaps go by their content, since their names and declared types are often wrong."""
    from PIL import Image as Bitmap

    suffix = posixpath.splitext(name)[1].lower()
    if data[_EMF_SIGNATURE] == b" EMF":
        return EMF
    if vector := {".wmf": WMF, ".wmz": WMF, ".svg": SVG, ".pdf": PDF}.get(suffix):
        return vector
    try:
        with warnings.catch_warnings(action="ignore"), Bitmap.open(io.BytesIO(data)) as bitmap:
            limits.check_pixels(*bitmap.size)
            return Bitmap.MIME.get(bitmap.format or "", "image/png")
    except Bitmap.DecompressionBombError as error:
        raise limits.too_many_pixels() from error
    except (OSError, ValueError, SyntaxError) as error:
        raise BrokenArt(
            f"Its picture {name} is damaged, or in an unknown format. Insert it again as PNG."
        ) from error


def _as_document(arts: list[Art], package: Package) -> Artwork:
    """A DOCX that holds only these drawings."""
    root = arts[0].drawing.getroottree().getroot()
    document = root.makeelement(root.tag, root.attrib, root.nsmap)
    body = build("<w:body/>")
    document.append(body)
    if len(arts) == 1:
        body.extend(_alone(arts[0]))
    else:
        body.extend(_in_their_paragraphs(arts))
    link_ids = {
        link for node in body.iter("{*}*") for name, link in node.items() if name.startswith(qn("r:"))
    }
    for blip in body.iter("{*}blip", "{*}imagedata"):
        link_id = blip.get(qn("r:embed")) or blip.get(qn("r:id")) or blip.get(qn("r:link"))
        if link_id:
            _image(Image(package.related.get(link_id), None), package)  # raises for a broken or linked one
    _drop_outside_references(body, package)
    for link in [package.related.get(link_id) for link_id in link_ids]:
        if link and link.kind == "diagramData":
            # SmartArt names its drawn copy from inside its data part.
            link_ids.update(map(bytes.decode, re.findall(rb'relId="([\w-]+)"', package.read(link.target))))
    link_ids.update(link_id for link_id, link in package.related.items() if link.kind in _STYLE_PARTS)
    size = arts[0].size_mm if len(arts) == 1 and all(arts[0].size_mm) else None
    return Artwork(DOCX, package.excerpt(document, link_ids), size)


def _copy(art: Art) -> Element:
    """Its run, without the text boxes that hold its caption."""
    drawing = deepcopy(art.drawing)
    kept = {box for shape in art.shapes for box in shape.iter(TEXT_BOX)}
    for original, box in list(zip(art.drawing.iter(TEXT_BOX), drawing.iter(TEXT_BOX), strict=True)):
        shape = box.getparent().getparent()
        if original not in kept and shape.getparent() is not None:
            shape.getparent().remove(shape)
    run = build("<w:r/>")
    run.append(drawing)
    return run


def _alone(art: Art) -> list[Element]:
    """One drawing, at the top left of a page that fits it."""
    paragraph, run = build("<w:p/>"), _copy(art)
    paragraph.append(run)
    for axis in "HV":
        for position in run.findall(f"*/{qn('wp:anchor')}/{qn(f'wp:position{axis}')}"):
            corner = build(
                f'<wp:position{axis} relativeFrom="margin"><wp:posOffset>0</wp:posOffset></wp:position{axis}>'
            )
            position.getparent().replace(position, corner)
    for shape in run.findall(f"*/{qn('v:*')}[@style]"):
        shape.set(
            "style", re.sub(r"(?:margin-(?:left|top)|mso-position[\w-]*):[^;]*;?", "", shape.get("style"))
        )
    width, height = (
        Mm(min((side or _LARGEST_PAGE_MM) + 4 * _MARGIN_MM, _LARGEST_PAGE_MM)).twips for side in art.size_mm
    )
    margins = " ".join(f'w:{side}="{Mm(_MARGIN_MM).twips}"' for side in ("top", "right", "bottom", "left"))
    section = build(
        f'<w:sectPr><w:pgSz w:w="{width}" w:h="{height}"/>'
        f'<w:pgMar {margins} w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>'
    )
    return [paragraph, section]


def _in_their_paragraphs(arts: list[Art]) -> list[Element]:
    """Loose shapes keep their places only with their paragraphs, the empty ones between, and the margins."""
    held: dict[Element, list[Art]] = {}
    for art in arts:
        held.setdefault(art.paragraph.element, []).append(art)
    blocks: list[Element] = []
    for original, its_arts in held.items():
        empties: list[Element] = []
        for before in original.itersiblings(P, preceding=True) if blocks else ():
            if before in held or len(empties) > BLANKS_TO_FLOATING_ART:
                break
            empties.append(_emptied(before))
        blocks += [*reversed(empties), _emptied(original)]
        blocks[-1].extend(_copy(art) for art in its_arts)
    sections = original.xpath("following::w:sectPr[1]", namespaces={"w": markup.NAMESPACES["w"]})
    section = build("<w:sectPr/>")
    section.extend(
        deepcopy(setting) for found in sections for setting in found.iterchildren(qn("w:pgSz"), qn("w:pgMar"))
    )
    return [*blocks, section]


def _emptied(paragraph: Element) -> Element:
    """A paragraph of the same height, with no text, number, border or break."""
    copy = build("<w:p><w:pPr/></w:p>")
    kept = (qn("w:pStyle"), qn("w:spacing"), qn("w:ind"), qn("w:jc"), RPR)
    copy[0].extend(
        deepcopy(setting) for found in paragraph.iterchildren(PPR) for setting in found.iterchildren(*kept)
    )
    return copy


def _drop_outside_references(body: Element, package: Package) -> None:
    """Leave nothing that a converter might fetch, or look for in a part that is not there."""
    notes = [qn(f"w:{name}Reference") for name in ("footnote", "endnote", "comment")]
    for node in list(
        body.iter(qn("w:instrText"), qn("w:fldChar"), qn("o:OLEObject"), "{*}hlinkClick", *notes)
    ):
        node.getparent().remove(node)
    for node in body.iter("{*}*"):
        if node.tag == qn("w:fldSimple"):
            node.set(qn("w:instr"), "")
        for name, link_id in node.items():
            linked = name.startswith(qn("r:")) and (
                link_id not in package.related or package.related[link_id].external
            )
            if linked or name.rpartition("}")[2] in ("src", "href", "althref"):
                del node.attrib[name]
