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
_CREDITS_PREAMBLE = 3  # paragraphs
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
    listed: Listing | None = None
    leeway = 0  # the paragraphs of other text that the list can still take
    for paragraph in paragraphs:
        if (
            not paragraph.text
            or paragraph.text.isspace()
            or paragraph in flagged
            or paragraph.role == "contents"
        ):
            continue
        if captions and _extend(captions[-1], paragraph, paragraphs):
            continue
        headings = _headings(paragraph)
        for heading, certain in headings:
            captions.append(Caption(paragraph, paragraph, heading, certain, listed, doubts=paragraph.doubts))
        if headings:
            continue
        leeway -= 1
        if announced := labels.listing_under(paragraph.text):
            listed, leeway = announced, _CREDITS_PREAMBLE if announced == "credits" else 0
        elif leeway < 0 or paragraph.role == "heading":
            listed = None
    return captions


def unlabelled_caption(art: Art, paragraphs: list[Paragraph]) -> Caption | None:
    """A short line, centred and in italics, under a picture that has no other caption."""
    if art.paragraph.text.strip() or art.paragraph.index + 1 == len(paragraphs):
        return None
    under = paragraphs[art.paragraph.index + 1]
    if (
        under.role != "body"
        or under.drawings
        or under.cell is not art.paragraph.cell
        or len(under.text) > _LONGEST_TITLE
    ):
        return None
    if not (under.is_centred and under.is_italic and _may_be_unlabelled(under.text)) or labels.read_label(
        under.text
    ):
        return None
    return Caption(under, under, labels.unlabelled(under.text), True, doubts=(labels.NO_LABEL, *under.doubts))


def _may_be_unlabelled(text: str) -> bool:
    return not (labels.names_other_item(text) or labels.is_credit(text) or labels.is_panel_caption(text))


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
    if styled and _may_be_unlabelled(paragraph.text):
        return [(labels.unlabelled(paragraph.text), paragraph.role == "figure caption")]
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


def _extend(caption: Caption, paragraph: Paragraph, paragraphs: list[Paragraph]) -> bool:
    """Take the paragraph into the caption just before it, if it belongs there."""
    last, heading = caption.last, caption.heading
    if paragraph.index != last.index + 1 or paragraph.box is not last.box or paragraph.drawings:
        return False
    if paragraph.cell is not last.cell and not (heading.form == "bare" and _same_row(last, paragraph)):
        return False
    text = paragraph.text
    if described := _DESCRIPTION.match(text):
        caption.descriptions.append(clean(text[described.end() :]))
    elif (second := labels.second_caption(text)) is not None:
        repeated = labels.read_label(text)
        if repeated and repeated.number not in (None, heading.number):
            return False
        if not heading.text:
            caption.heading = replace(heading, text=repeated.text if repeated else second)
            caption.certain = True
    elif last.runs_on or _continues(caption, paragraph, paragraphs):
        caption.certain |= heading.form == "bare" and heading.family == "figure"
        caption.heading = replace(heading, text=clean(f"{heading.text} {text}"))
        caption.doubts += paragraph.doubts
    else:
        return False
    caption.last = paragraph
    return True


def _same_row(one: Paragraph, other: Paragraph) -> bool:
    return one.cell is not None and other.cell is not None and one.cell.getparent() is other.cell.getparent()


def _continues(caption: Caption, paragraph: Paragraph, paragraphs: list[Paragraph]) -> bool:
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
    under_art = any(before.drawings for before in paragraphs[max(0, last.index - 2) : last.index + 1])
    set_alike = paragraph.is_italic or (paragraph.is_centred and last.is_centred)
    return (is_title and (set_alike or not under_art)) or last.cell is not None or last.box is not None
