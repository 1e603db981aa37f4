"""What a document's styles and automatic numbering say about its paragraphs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from tacbatch.manuscripts.docx.markup import Element, integer, qn, value
from tacbatch.manuscripts.docx.package import Package
from tacbatch.manuscripts.labels import read_label

Role = Literal["body", "heading", "contents", "caption", "figure caption", "table caption"]

_CAPTION = (
    r"caption|legend|beschriftung|légende|didascalia|descripción|epígrafe|leyenda|podpis|підпис|подпись"
)
_FIGURE = r"fig|image|picture|photo|illustration|abbildung|bild|рис|rysun"
_ROLES: tuple[tuple[Role, re.Pattern[str]], ...] = (
    ("contents", re.compile(r"^toc ?\d|table ?of ?figures|(?:figure|illustration) ?index|^contents ?\d")),
    ("table caption", re.compile(rf"(?=.*(?:tab|табл|listing|code|equation)).*(?:{_CAPTION}|title)")),
    (
        "figure caption",
        re.compile(rf"(?=.*(?:{_FIGURE})).*(?:(?:{_CAPTION})(?!ed)|title|cap$)|^bildunterschrift"),
    ),
    ("body", re.compile("captioned|credit|source")),
    ("caption", re.compile(rf"{_CAPTION}|^название объекта|^назва об")),
    ("heading", re.compile(r"^heading ?\d|^title$|heading$")),
)
_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"],
        strict=True,
    )
)
_LARGEST_SPELT = 3999


def spell_number(number: int, style: str) -> str:
    """A counter as a field switch or a list format spells it."""
    spelt = ""
    if not 0 < number <= _LARGEST_SPELT:
        return str(number)
    if "roman" in style.lower():
        for worth, numeral in _ROMAN:
            times, number = divmod(number, worth)
            spelt += numeral * times
    elif "letter" in style.lower() or "alphabetic" in style.lower():
        spelt = chr(ord("A") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        return str(number)
    return spelt.lower() if style.startswith(("lower", "roman", "alphabetic")) else spelt


class Styles:
    def __init__(self, package: Package) -> None:
        root = package.related_xml("styles")
        styles = () if root is None else root.iterchildren(qn("w:style"))
        self._styles = {style.get(qn("w:styleId")): style for style in styles}
        self._roles: dict[str | None, Role] = {None: "body"}

    def _lineage(self, style_id: str | None) -> Iterator[Element]:
        seen = set()
        while style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = value(self._styles[style_id], "w:basedOn")

    def _names(self, style_id: str | None) -> list[str]:
        names = [value(style, "w:name") or "" for style in self._lineage(style_id)] or [style_id or ""]
        return [name.lower() for name in names]

    def role(self, style_id: str | None) -> Role:
        """Ids are opaque in localised Word, so this goes by the names of the style and of its bases."""
        if style_id not in self._roles:
            roles = (role for name in self._names(style_id) for role, names in _ROLES if names.search(name))
            self._roles[style_id] = next(roles, "body")
        return self._roles[style_id]

    def heading_level(self, style_id: str | None) -> int:
        levels = (re.fullmatch(r"heading ?([1-9])", name) for name in self._names(style_id))
        return next((int(level[1]) for level in levels if level), 0)

    def inherited(self, style_id: str | None, group: str, name: str) -> Element | None:
        """A property such as `w:vertAlign` in `w:rPr`, from the style or the nearest base that sets it."""
        found = (style.find(f"{qn(group)}/{qn(name)}") for style in self._lineage(style_id))
        return next((element for element in found if element is not None), None)


class Numbering:
    """Counts list paragraphs in document order, for templates whose "Figure 3." is a list number."""

    def __init__(self, package: Package, styles: Styles) -> None:
        self._styles = styles
        self._lists: dict[str | None, Element] = {}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        root = package.related_xml("numbering")
        if root is None:
            return
        labelling = {
            definition.get(qn("w:abstractNumId")): definition
            for definition in root.iterchildren(qn("w:abstractNum"))
            if any(
                read_label(text.get(qn("w:val"), "").replace("%", ""))
                for text in definition.iter(qn("w:lvlText"))
            )
        }
        for instance in root.iterchildren(qn("w:num")) if labelling else ():
            if value(instance, "w:abstractNumId") in labelling:
                self._lists[instance.get(qn("w:numId"))] = labelling[value(instance, "w:abstractNumId")]

    def next_label(self, paragraph: Element, style_id: str | None) -> str:
        """The label that Word prints before this paragraph, if it is a figure's."""
        if not self._lists:
            return ""
        own = paragraph.find(f"{qn('w:pPr')}/{qn('w:numPr')}")
        numbering = own if own is not None else self._styles.inherited(style_id, "w:pPr", "w:numPr")
        definition = self._lists.get(value(numbering, "w:numId"))
        if definition is None:
            return ""
        levels = {integer(level.get(qn("w:ilvl"))): level for level in definition.iterchildren(qn("w:lvl"))}
        depth = integer(value(numbering, "w:ilvl"))
        counts = {level: count for level, count in self._counts[definition].items() if level <= depth}
        counts[depth] = counts.get(depth, 0) + 1
        self._counts[definition] = counts

        def spell(reference: re.Match[str]) -> str:
            level = int(reference[1]) - 1
            number = integer(value(levels.get(level), "w:start"), 1) + counts.get(level, 1) - 1
            return spell_number(number, value(levels.get(level), "w:numFmt") or "")

        label = re.sub("%([1-9])", spell, value(levels.get(depth), "w:lvlText") or "")
        return f"{label} " if read_label(label) else ""
