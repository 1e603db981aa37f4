"""Builds small DOCX files from XML in the shapes that word processors save."""

import io
import zipfile
from functools import cache
from itertools import count
from xml.sax.saxutils import escape, quoteattr

from lxml import etree
from PIL import Image

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
WORD = "http://schemas.microsoft.com/office/word/2010"
NS = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": f"{OFFICE}/relationships",
    "m": f"{OFFICE}/math",
    "wp": f"{DRAWING}/wordprocessingDrawing",
    "a": f"{DRAWING}/main",
    "c": f"{DRAWING}/chart",
    "pic": f"{DRAWING}/picture",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "wps": f"{WORD}/wordprocessingShape",
    "wpg": f"{WORD}/wordprocessingGroup",
    "w14": f"{WORD}/wordml",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
XMLNS = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NS.items())
MARGINS = (
    'w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"'
)
LETTER = f'<w:pgSz w:w="12240" w:h="15840"/><w:pgMar {MARGINS}/>'
BREAK = '<w:r><w:br w:type="page"/></w:r>'
TRACK = 'w:author="A" w:date="2024-01-01T00:00:00Z"'
STYLES = {
    "Normal": "Normal",
    "Caption": "caption",
    "a7": "caption",
    "Heading1": "heading 1",
    "TableofFigures": "table of figures",
    "ImageCaption": "Image Caption",
    "TableCaption": "Table Caption",
}
COLOURS = ("red", "green", "blue", "black")
_ids = count(100)


@cache
def png(colour="red", size=(40, 30)):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, "PNG")
    return buffer.getvalue()


def run(text, formatting=""):
    properties = f"<w:rPr>{formatting}</w:rPr>" if formatting else ""
    words = escape(text).replace("\t", '</w:t><w:tab/><w:t xml:space="preserve">')
    words = words.replace("\n", '</w:t><w:br/><w:t xml:space="preserve">')
    return f'<w:r>{properties}<w:t xml:space="preserve">{words}</w:t></w:r>'


def para(*content, style=None, properties=""):
    """Each item is XML if it starts as a Word tag does, and else text."""
    styled = f'<w:pStyle w:val="{style}"/>' if style else ""
    runs = "".join(item if item.startswith(("<w:", "<m:")) else run(item) for item in content)
    return f"<w:p><w:pPr>{styled}{properties}</w:pPr>{runs}</w:p>"


def field(code, result=None):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    stored = "" if result is None else mark("separate") + run(result)
    halves = (code[:4], code[4:])
    codes = "".join(f'<w:r><w:instrText xml:space="preserve">{half}</w:instrText></w:r>' for half in halves)
    return mark("begin") + codes + stored + mark("end")


def simple_field(code, result=None):
    return f"<w:fldSimple w:instr={quoteattr(code)}>{run(result) if result else ''}</w:fldSimple>"


def inserted(content):
    return f'<w:ins w:id="{next(_ids)}" {TRACK}>{content}</w:ins>'


def deleted(text):
    return f'<w:del w:id="{next(_ids)}" {TRACK}><w:r><w:delText>{text}</w:delText></w:r></w:del>'


def control(content):
    return f'<w:sdt><w:sdtPr><w:tag w:val="theirs"/></w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>'


def cell(content):
    return f"<w:tc>{content}</w:tc>"


def row(*cells):
    return f"<w:tr>{''.join(map(cell, cells))}</w:tr>"


def table(*rows):
    return f'<w:tbl><w:tblPr/><w:tblGrid><w:gridCol w:w="4000"/></w:tblGrid>{"".join(rows)}</w:tbl>'


def extent(size):
    return f'cx="{size[0] * 36000}" cy="{size[1] * 36000}"'


def drawing(uri, graphic, size=(60, 45), at=None, alt="", name="Picture", number=None, extension=""):
    described = (
        f'<wp:docPr id="{number or next(_ids)}" name="{name}" descr={quoteattr(alt)}>{extension}</wp:docPr>'
    )
    body = f'{described}<a:graphic><a:graphicData uri="{uri}">{graphic}</a:graphicData></a:graphic>'
    if at is None:
        return f"<w:drawing><wp:inline><wp:extent {extent(size)}/>{body}</wp:inline></w:drawing>"
    position = '<wp:position{0} relativeFrom="{1}"><wp:posOffset>{2}</wp:posOffset></wp:position{0}>'.format
    return (
        '<w:drawing><wp:anchor simplePos="0" relativeHeight="1" behindDoc="0" locked="0" layoutInCell="1" '
        f'allowOverlap="1"><wp:simplePos x="0" y="0"/>{position("H", "column", at[0] * 36000)}'
        f"{position('V', 'paragraph', at[1] * 36000)}<wp:extent {extent(size)}/><wp:wrapNone/>{body}"
        "</wp:anchor></w:drawing>"
    )


def pic(link="red", size=(60, 45), crop="", turn="", attribute="r:embed"):
    return (
        '<pic:pic><pic:nvPicPr><pic:cNvPr id="0" name="p"/><pic:cNvPicPr/></pic:nvPicPr>'
        f'<pic:blipFill><a:blip {attribute}="{link}"/><a:srcRect {crop}/></pic:blipFill>'
        f'<pic:spPr><a:xfrm {turn}><a:off x="0" y="0"/><a:ext {extent(size)}/></a:xfrm>'
        '<a:prstGeom prst="rect"/></pic:spPr></pic:pic>'
    )


def picture(link="red", size=(60, 45), crop="", turn="", attribute="r:embed", **options):
    return f"<w:r>{drawing(NS['pic'], pic(link, size, crop, turn, attribute), size, **options)}</w:r>"


def wsp(geometry="rect", content="", size=(40, 30)):
    text = f"<wps:txbx><w:txbxContent>{content}</w:txbxContent></wps:txbx>" if content else ""
    return (
        f'<wps:wsp><wps:cNvSpPr/><wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {extent(size)}/></a:xfrm>'
        f'<a:prstGeom prst="{geometry}"/><a:ln w="20000"><a:solidFill><a:srgbClr val="000000"/></a:solidFill>'
        f"</a:ln></wps:spPr>{text}<wps:bodyPr/></wps:wsp>"
    )


def vml_box(content):
    return (
        '<w:pict><v:shape type="#_x0000_t202" '
        'style="position:absolute;margin-top:130pt;width:170pt;height:20pt">'
        f"<v:textbox><w:txbxContent>{content}</w:txbxContent></v:textbox></v:shape></w:pict>"
    )


def shape(geometry="rect", content="", at=(0, 46), size=(40, 30), legacy=True):
    choice = (
        f'<mc:Choice Requires="wps">{drawing(NS["wps"], wsp(geometry, content, size), size, at)}</mc:Choice>'
    )
    fallback = f"<mc:Fallback>{vml_box(content)}</mc:Fallback>" if legacy and content else ""
    return f"<w:r><mc:AlternateContent>{choice}{fallback}</mc:AlternateContent></w:r>"


def group(*members, **options):
    graphic = f"<wpg:wgp><wpg:cNvGrpSpPr/><wpg:grpSpPr/>{''.join(members)}</wpg:wgp>"
    choice = f'<mc:Choice Requires="wpg">{drawing(NS["wpg"], graphic, **options)}</mc:Choice>'
    return f"<w:r><mc:AlternateContent>{choice}</mc:AlternateContent></w:r>"


def relationships(links):
    """`links` maps each id to its kind and target."""
    rows = "".join(
        f'<Relationship Id="{link}" Type="{NS["r"]}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if "://" in target else "/>")
        for link, (kind, target) in links.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{rows}</Relationships>'


def docx(*blocks, section=LETTER, parts=None, links=None, strict=False):
    """`parts` maps names under word/ to their content."""
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{style}"><w:name w:val="{name}"/></w:style>'
        for style, name in STYLES.items()
    )
    body = f"<w:body>{''.join(blocks)}<w:sectPr>{section}</w:sectPr></w:body>"
    links = {
        "styles": ("styles", "styles.xml"),
        **{c: ("image", f"media/{c}.png") for c in COLOURS},
        **(links or {}),
    }
    wml = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    overrides = "".join(
        f'<Override PartName="/word/{target}" ContentType="{wml}.{kind}+xml"/>'
        for kind, target in [("document.main", "document.xml"), *links.values()]
        if target.endswith(".xml")
    )
    files = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="png" ContentType="image/png"/>{overrides}</Types>',
        "_rels/.rels": relationships({"rId1": ("officeDocument", "word/document.xml")}),
        "word/document.xml": f'<w:document {XMLNS} mc:Ignorable="w14">{body}</w:document>',
        "word/_rels/document.xml.rels": relationships(links),
        "word/styles.xml": f"<w:styles {XMLNS}>{styles}</w:styles>",
        **{f"word/media/{colour}.png": png(colour) for colour in COLOURS},
        **{f"word/{name}": content for name, content in (parts or {}).items()},
    }
    for prefix in ("w", "r", "m", "wp", "a", "c", "pic") if strict else ():
        uri = NS[prefix].replace("schemas.openxmlformats.org", "purl.oclc.org/ooxml").replace("/2006", "")
        files = {n: c.replace(NS[prefix], uri) if isinstance(c, str) else c for n, c in files.items()}
    return zipped(files)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def document(data):
    return etree.fromstring(unzipped(data)["word/document.xml"])


def running_text(data):
    """The text of each paragraph that has any, without that of its text boxes."""
    own = (
        [t.text or "" for t in p.iter("{*}t") if next(t.iterancestors("{*}p")) is p]
        for p in document(data).iter("{*}p")
    )
    return [text for text in map("".join, own) if text]
