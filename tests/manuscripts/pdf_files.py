"""Builds small PDFs from drawing commands. Places are in points from the top left of a letter page."""

import io

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject

WIDTH, HEIGHT = 612, 792
PROSE = "The cell takes in water and salts through its membrane, and it gives out what it does not need"
# In the odd font, A is the "fl" ligature, B is U+FFFD, C is NUL, and D and E are TeX's control codes.
ODD_CHARACTERS = b"<41> <FB02> <42> <FFFD> <43> <0000> <44> <001C> <45> <000C>"


def text(x, y, words, size=10, font="F", turned=False):
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    matrix = "0 1 -1 0" if turned else "1 0 0 1"
    return f"BT /{font} {size} Tf {matrix} {x} {HEIGHT - y} Tm ({escaped}) Tj ET\n"


def lines(x, y, *rows, pitch=12, **options):
    return "".join(text(x, y + pitch * number, row, **options) for number, row in enumerate(rows))


def prose(y, rows=3, pitch=12):
    return lines(72, y, *[PROSE] * (rows - 1), f"{PROSE}.", pitch=pitch)


def image(x, y, width=200, height=120, name="I"):
    return f"q {width} 0 0 {height} {x} {HEIGHT - y - height} cm /{name} Do Q\n"


def triangle(x, y, width=200, height=120, apex=0.5):
    foot = HEIGHT - y - height
    return f"0.2 w {x} {foot} m {x + width} {foot} l {x + width * apex} {foot + height} l s\n"


def box(x, y, width, height, paint="S"):
    return f"q 0.9 g {x} {HEIGHT - y - height} {width} {height} re {paint} Q\n"


def _dictionary(**entries):
    def convert(entry):
        return (
            NameObject(entry)
            if isinstance(entry, str)
            else NumberObject(entry)
            if isinstance(entry, int)
            else entry
        )

    return DictionaryObject({NameObject(f"/{key}"): convert(entry) for key, entry in entries.items()})


def _stream(writer, data, **entries):
    stream = DecodedStreamObject()
    stream.set_data(data)
    stream.update(_dictionary(**entries))
    return writer._add_object(stream)


def writer_of(*pages, pixels=(2, 2)):
    writer = PdfWriter()
    mapping = b"1 begincodespacerange <00> <FF> endcodespacerange 5 beginbfchar %s endbfchar" % ODD_CHARACTERS

    def font(name, **more):
        entries = _dictionary(
            Type="/Font", Subtype="/Type1", BaseFont=name, Encoding="/WinAnsiEncoding", **more
        )
        return writer._add_object(entries)

    def bitmap(data, width, height):
        return _stream(
            writer,
            data,
            Subtype="/Image",
            Width=width,
            Height=height,
            ColorSpace="/DeviceGray",
            BitsPerComponent=8,
        )

    fonts = _dictionary(
        F=font("/Helvetica"),
        B=font("/Helvetica-Bold"),
        O=font("/Helvetica", ToUnicode=_stream(writer, mapping)),
    )
    images = _dictionary(I=bitmap(b"\x00\x80\x80\x00", *pixels), J=bitmap(b"\x80\x00\x00\x80", 2, 2))
    resources = writer._add_object(_dictionary(Font=fonts, XObject=images))
    for commands in pages:
        page = writer.add_blank_page(WIDTH, HEIGHT)
        page.update(_dictionary(Resources=resources, Contents=_stream(writer, commands.encode("cp1252"))))
    return writer


def saved(writer):
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def pdf(*pages, **options):
    return saved(writer_of(*pages, **options))
