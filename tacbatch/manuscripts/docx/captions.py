"""Picks out the paragraphs that may be figure captions, with any lines that continue them."""

import re
from dataclasses import dataclass, field, replace

from tacbatch.manuscripts import labels
from tacbatch.manuscripts.characters import clean
from tacbatch.manuscripts.docx.art import Art
from tacbatch.manuscripts.docx.text import Paragraph, spell
from tacbatch.manuscripts.labels import Heading, Listing

_CAPTION_ROLES = ("caption", "figure caption")
_LINE_STARTS = re.compile(r"\n|\t| {3}")
_DESCRIPTION = re.compile(
    r"\s*(?:alt(?:ernative)?(?:[ -]?text)?|(?:long |image |figure )?description)\s*:", re.I
)
_SECOND_CAPTION = re.compile(r"\s*caption\s*:", re.IGNORECASE)
_LONGEST_LABEL = 40
_LONGEST_TITLE = 200


@dataclass(eq=False)
class Caption:
    first: Paragraph
    last: Paragraph
    heading: Heading
    certain: bool  # it is a caption even if no art is found for it
    listed: Listing | None = None
    descriptions: list[str] = field(default_factory=list)  # typed "Alt text:" lines
    art: list[Art] = field(default_factory=list)
    doubts: tuple[str, ...] = ()


def find_captions(paragraphs: list[Paragraph], flagged: set[Paragraph]) -> list[Caption]:
    """`flagged` paragraphs hold nothing but a placeholder."""
    captions: list[Caption] = []
    listed = None
    for paragraph in paragraphs:
        if not paragraph.text or paragraph.text.isspace() or paragraph in flagged:
            continue
        if captions and _extend(captions[-1], paragraph):
            continue
        headings = [] if paragraph.role == "contents" else _headings(paragraph)
        for heading, certain in headings:
            captions.append(Caption(paragraph, paragraph, heading, certain, listed, doubts=paragraph.doubts))
        if not headings and paragraph.role != "contents":
            announced = labels.listing_under(paragraph.text)
            ends_list = paragraph.role == "heading" or listed == "contents"
            listed = announced or (None if ends_list else listed)
    return captions


def _headings(paragraph: Paragraph) -> list[tuple[Heading, bool]]:
    """Each label in the paragraph, and whether it is sure to be a caption."""
    styled = paragraph.role in _CAPTION_ROLES
    if not (styled or paragraph.drawings or paragraph.sequence or labels.read_label(paragraph.text)):
        return []
    typed = [heading for part in _parts(paragraph) if (heading := labels.read_label(part))]
    if paragraph.sequence:
        return [(heading, True) for heading in typed] or _from_sequence(paragraph, *paragraph.sequence)
    if typed and (
        paragraph.refers or (labels.ends_in_page_number(paragraph.text) and not paragraph.drawings)
    ):
        return []
    if typed:
        return [
            (
                heading,
                (styled and heading.form != "prose")
                or (heading.stands_alone and not labels.is_credit(heading.text)),
            )
            for heading in typed
            if styled or heading.form != "prose"
        ]
    if styled and not labels.names_other_item(paragraph.text) and not labels.is_credit(paragraph.text):
        return [
            (Heading("", "figure", None, clean(paragraph.text), "titled"), paragraph.role == "figure caption")
        ]
    return []


def _parts(paragraph: Paragraph) -> list[str]:
    """The text, cut where a later line or tab stop starts another caption, as under pictures side by side."""
    text = paragraph.text
    starts = [0]
    for gap in _LINE_STARTS.finditer(text):
        opening = text[gap.end() : gap.end() + _LONGEST_TITLE]
        heading = None if opening[:1].isspace() else labels.read_label(opening)
        if heading and heading.number and heading.form in ("separated", "titled", "bare"):
            starts.append(gap.end())
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def _from_sequence(paragraph: Paragraph, name: str, split: int) -> list[tuple[Heading, bool]]:
    """A caption numbered by a SEQ field under a label word that is not known here: "Kuva 3", "3. ábra"."""
    label = clean(spell(paragraph.pieces[:split]))
    if labels.names_other_item(label) or labels.names_other_item(name) or len(label) > _LONGEST_LABEL:
        return []
    word, number = re.split(r"\s*(?=[\w.\-–‑]*$)" if " " in label else r"(?=\d)|$", label, maxsplit=1)
    text = labels.after_number(spell([piece for piece in paragraph.pieces[split:] if not piece.hidden]))
    certain = name.casefold() in labels.FAMILY and bool(word) and paragraph.role in _CAPTION_ROLES
    if not (word or name.casefold() in labels.FAMILY or paragraph.role in _CAPTION_ROLES):
        return []
    return [(Heading(word, labels.family_of(name), labels.number_of(number), text, "separated"), certain)]


def _extend(caption: Caption, paragraph: Paragraph) -> bool:
    """Take the paragraph into the caption just before it, if it belongs there."""
    last, heading = caption.last, caption.heading
    if paragraph.index != last.index + 1 or paragraph.box is not last.box or paragraph.drawings:
        return False
    if paragraph.cell is not last.cell and not (heading.form == "bare" and _same_row(last, paragraph)):
        return False
    text = paragraph.text
    if described := _DESCRIPTION.match(text):
        caption.descriptions.append(clean(text[described.end() :]))
    elif second := _SECOND_CAPTION.match(text):
        repeated = labels.read_label(text)
        if repeated and repeated.number not in (None, heading.number):
            return False
        if not heading.text:
            caption.heading = replace(
                heading, text=repeated.text if repeated else clean(text[second.end() :])
            )
            caption.certain = True
    elif last.runs_on or _continues(caption, paragraph):
        caption.heading = replace(heading, text=clean(f"{heading.text} {text}"))
        caption.doubts += paragraph.doubts
    else:
        return False
    caption.last = paragraph
    return True


def _same_row(one: Paragraph, other: Paragraph) -> bool:
    return one.cell is not None and other.cell is not None and one.cell.getparent() is other.cell.getparent()


def _continues(caption: Caption, paragraph: Paragraph) -> bool:
    text, last = paragraph.text, caption.last
    if (
        paragraph.sequence
        or labels.read_label(text)
        or labels.names_other_item(text)
        or labels.is_credit(text)
    ):
        return False
    if paragraph.role in _CAPTION_ROLES and caption.heading.number:
        return True
    if caption.heading.text or paragraph.role != "body":
        return False
    # "Figure 1" alone on a line, with its title on the next, as APA style has it.
    is_title = len(text) < _LONGEST_TITLE and not text.rstrip().endswith((".", ":", "?", "!"))
    return is_title or (last.cell is not None or last.box is not None)
