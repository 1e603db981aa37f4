"""Reads the label at the head of a caption, and tells captions from the text that resembles them."""

import re
from dataclasses import dataclass
from typing import Literal

from tacbatch.manuscripts.characters import clean

# Words of one family share a run of numbers, so a callout of "Fig. 2" finds "Figure 2" and not "Map 2".
_FAMILIES = {
    "figure": "figure fig figura figur figuur abbildung abb рисунок рис малюнок мал фигура фігура фиг "
    "rysunek rys rycina ryc",
    "illustration": "illustration illus ill illustrazione ilustración ilustracion ilustração ilustracja "
    "ilustr ілюстрація іл иллюстрация илл ил drawing sketch dessin disegno dibujo desenho",
    "image": "image img picture pic imagen imagem immagine bild obraz obrazek зображення изображение",
    "photo": "photo photograph photographie foto fot fotografía fotografia фото фотография фотографія "
    "zdjęcie zdj",
    "diagram": "diagram diagramm diagramme diagrama diagramma діаграма диаграмма",
    "chart": "chart graph graphic graphique grafik gráfico gráfica grafico graf gráf wykres wyk schaubild "
    "графік график",
    "map": "map karte carte mapa mappa карта",
    "scheme": "scheme schema schéma schemat esquema схема",
    "plate": "plate exhibit planche lámina tavola tav",
    "screenshot": "screenshot скриншот скріншот",
}
FAMILY = {word: family for family, words in _FAMILIES.items() for word in words.split()}
_AMBIGUOUS_FAMILIES = {"scheme", "plate"}  # these also head plans, dishes and contract annexes

LABEL_WORD = "|".join(sorted(FAMILY, key=len, reverse=True))
_PREFIX = r"(?:supplementa(?:ry|l)|suppl?\.|appendix|extended\s+data|online)\s+"
_JOIN = r"[.\-‐‑‒–−]"
NUMBER = (
    rf"(?:(?-i:[A-ZА-Я]{{1,4}}){_JOIN}?)?\d{{1,4}}(?-i:[A-Z](?=\.\d))?(?:{_JOIN}\d{{1,4}}){{0,4}}"
    r"(?:[a-zа-я](?!\w))?(?!\d)"
    r"|(?-i:[IVXL]{1,6}|[A-Z](?=\s*(?:[.:–—]|$)))(?![\w'’])"
)
_SEPARATOR = r"[.:：|–—―•·▪■►▶●/](?!\d)|[:–—]|[-‐‑−]+(?=\s|[^\W\d])"
_HEAD = re.compile(
    rf"[\s▲△▼◀◄►▶■●•*]*(?:caption\s*:\s*)?(?P<word>(?:{_PREFIX})?(?P<stem>{LABEL_WORD})(?![^\W\d])\.?)"
    rf"\s*(?:(?:№|n[°º]|no\.|nr\.?|#)\s*)?(?P<number>{NUMBER})?\s*"
    rf"(?P<separator>(?:(?:{_SEPARATOR})\s*){{1,2}})?",
    re.IGNORECASE,
)
_AFTER_NUMBER = re.compile(rf"\s*(?:(?:{_SEPARATOR})\s*){{0,2}}")
_PANEL_MARKS = re.compile(r"(?:\([^()]{1,20}\)[\s,–-]*(?:and\s+)?)+")
_PROSE_WORDS = re.compile(
    r"(?:\w+ly\s+|also\s+|below\s+|above\s+)?"
    r"(?:(?:show|illustrate|depict|present|give|display|summari[sz]e|compare|plot|provide|describe|list|"
    r"demonstrate|contain|indicate|represent|reveal|explain|outline|suggest|report|highlight|use|help)s"
    r"|show|is|are|was|were|has|have|can|will|may|should|and|or|to|in|of|on|for|from|with"
    r"|zeigt|ist|stellt|und"
    r"|montre|illustre|présente|est|et|muestra|ilustra|presenta|mostra|illustra"
    r"|apresenta|przedstawia|pokazuje"
    r"|показ\w+|[иі]л+юстр\w+|демонстр\w+)\b"
)
_NOT_FIGURE = re.compile(
    r"\W*(?:(?:supplementa\w+|appendix|продолжение|продовження)\s+)?"
    r"(?:tab(?:le|elle|leau|la|ella|ela|el)?|tbl|таблиц\w|табл|cuadro|quadro|equation|eqn?|gleichung|formel"
    r"|équation|ecuación|equazione|equação|równanie|формула|formula|listing|листинг|лістинг|algorithm|box"
    r"|code|example)(?![^\W\d])",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"[\s(\[]*(?:©|\(c\)\s*\d{4}|https?://|www\."
    r"|(?:(?:photo|image|picture|figure)\s+)?(?:credits?|sources?)\s*:"
    r"|(?:(?:photo|foto|image|bild|illustration|grafik|фото)s?\s*:)"
    r"|(?:quelle|bildquelle|fuente|fonte|źródło|джерело|источник|crédit)\s*:|copyright\b|cc[ -](?:by|0)"
    r"|(?:(?:photo(?:graph)?|image|picture|illustration)s?\s+)?courtesy\b|public domain"
    r"|(?:photo(?:graph)?|image|picture|illustration)\s+(?:by|from)\b|original figure\b"
    r"|(?:adapted|reproduced|reprinted|redrawn|modified|taken|used)\s+(?:from|with|by|after|under)\b)"
    r"|.{0,60}\b(?:getty|shutterstock|alamy|istock|reuters|wikimedia|unsplash|science photo library)",
    re.IGNORECASE,
)
_PAGE_REFERENCE = re.compile(r"(?:\t|(?:[.·…_] ?){3})\s{0,9}(?:\d{1,4}|[ivxl]{1,6}|\w{1,2}-\d{1,3})\s{0,9}$")
_HEADING_LENGTHS = range(7, 60)
_LIST_HEADING = re.compile(
    r"(?:(?:list|table|index) of (?:figures|illustrations|images|maps|plates|charts)(?: and \w+)?"
    r"|abbildungsverzeichnis|(?:table|liste) des (?:figures|illustrations)|spis (?:rysunków|ilustracji|rycin)"
    r"|(?:[íi]ndice|lista|elenco) (?:de|delle) (?:figur|ilustra|illustra)\w+"
    r"|(?:список|перечень|перелік) (?:рисунк|[иі]л+юстрац|малюнк)\w+)",
    re.IGNORECASE,
)
_CREDITS_HEADING = re.compile(
    r"(?:(?:(?:photo|picture|image|figure|illustration|art)s? )?(?:credits|attributions)"
    r"|(?:photo|picture|image|figure|illustration) (?:sources|acknowledge?ments)"
    r"|(?:bild|abbildungs)(?:quellen|nachweise?|quellenverzeichnis)"
    r"|cr[ée]dit[si]\w*(?: \w+)?|créditos(?: \w+)?"
    r"|źródła ilustracji|джерела ілюстрацій|источники иллюстраций)",
    re.IGNORECASE,
)
_PANEL_CAPTION = re.compile(r"\s*(?:\(\w\)|[a-hа-д]\)|[A-Ha-h]\.?(?:\s+[A-Ha-h]\.?)*\s*$)")

NO_LABEL = "This text was taken for the picture's caption, though it has no label. Check it against print."

Form = Literal["separated", "titled", "bare", "lower", "prose"]
Listing = Literal["contents", "credits"]


@dataclass(frozen=True)
class Heading:
    """A label and what follows it.

    `form` is how they join: "Figure 1: A cow" is separated, "Figure 1 A cow" titled, "Figure 1" bare,
    "Figure 1 a cow" lower, and "Figure 1 shows a cow" prose.
    """

    word: str
    family: str
    number: str | None
    text: str
    form: Form

    @property
    def stands_alone(self) -> bool:
        """Whether the words make it a caption with no style, field or art to say so."""
        if self.number is None:
            return self.family == "figure"
        return self.form in ("separated", "titled") and self.family not in _AMBIGUOUS_FAMILIES


def read_label(text: str) -> Heading | None:
    """Split text that starts with a figure label. None if it starts with anything else."""
    head = _HEAD.match(text)
    if head is None:
        return None
    rest = clean(text[head.end() :])
    separator = (head["separator"] or "").strip()
    # With no number, "Photo: A. Smith" is a credit.
    is_titled = rest and separator in (":", "–", "—") and not (is_credit(rest) or is_credit(text))
    if head["number"] is None and not is_titled:
        return None
    return Heading(
        clean(head["word"]), family_of(head["stem"]), number_of(head["number"]), rest, _form(separator, rest)
    )


def _form(separator: str, rest: str) -> Form:
    if not rest:
        return "bare"
    if separator:
        return "separated"
    marks = _PANEL_MARKS.match(rest)
    words = rest[marks.end() :] if marks else rest
    if not words or words[0] in ",;)]&/" or re.match(r"['’]s\b", words) or _PROSE_WORDS.match(words):
        return "prose"
    if not words[0].islower():
        return "titled"
    # "Figure 3 underlines the point." has a verb that is not listed.
    return "prose" if re.match(r"[a-z]+[^\Wsu]s .*\.$", words) else "titled" if marks else "lower"


def unlabelled(text: str) -> Heading:
    return Heading("", "figure", None, clean(text), "titled")


def after_number(text: str) -> str:
    """The text that follows a label's number, without the separator."""
    separator = _AFTER_NUMBER.match(text)
    return clean(text[separator.end() if separator else 0 :])


def family_of(word: str) -> str:
    return FAMILY.get(word.casefold(), "figure")


def number_of(printed: str | None) -> str | None:
    """A printed number, with Word's non-breaking hyphen and its like as a plain one."""
    return re.sub("[‐‑‒−]", "-", printed) if printed else None


def sort_key(number: str) -> list[str]:
    """Puts 2.9 before 2.10."""
    return [part.zfill(4) for part in re.findall(r"\d+|[^\W\d]+", number)]


def names_other_item(text: str) -> bool:
    """Whether it starts as the caption of a table, equation or listing does."""
    return _NOT_FIGURE.match(text) is not None


def second_caption(text: str) -> str | None:
    """What follows "Caption:", with which a description of a figure repeats it."""
    opening = re.match(r"\s*caption\s*:", text, re.IGNORECASE)
    return None if opening is None else clean(text[opening.end() :])


def is_credit(text: str) -> bool:
    return _CREDIT.match(text) is not None


def ends_in_page_number(text: str) -> bool:
    """Whether it ends as an entry in a list of figures does."""
    return _PAGE_REFERENCE.search(text[-40:]) is not None


def is_panel_caption(text: str) -> bool:
    """Whether it starts as "(a) Before" does."""
    return _PANEL_CAPTION.match(text) is not None


def listing_under(heading: str) -> Listing | None:
    """What a heading announces, if it is a list that only refers to figures."""
    words = heading.strip(" \t\n:.0123456789")
    if len(words) not in _HEADING_LENGTHS:
        return None
    if _LIST_HEADING.fullmatch(words):
        return "contents"
    return "credits" if _CREDITS_HEADING.fullmatch(words) else None
