"""The signs of Unified English Braille, in ASCII braille.

A sign that starts with `;` would read as a contraction without that grade 1 indicator. The translator leaves
the indicator out where a number has already set grade 1 mode.
"""

import string

GRADE_1 = ";"
NUMERIC = "#"
NUMERIC_SPACE = '"'
FRACTION_LINE = "/"
CAPITAL = ","
CAPITAL_WORD = ",,"
CAPITAL_PASSAGE = ",,,"
CAPITALS_END = ",'"
SUPERSCRIPT = ";9"
SUBSCRIPT = ";5"
GROUP_OPEN = ";<"
GROUP_CLOSE = ";>"
SHAPE_END = ":"
ENCLOSING = "["
STRUCK_THROUGH = "@:"
LIGATURE = "^6"
NOTE_OPEN = "@.<"
NOTE_CLOSE = "@.>"


def _table(pairs: str) -> dict[str, str]:
    """Read entries that are each one print character and then its braille."""
    return {entry[0]: entry[1:] for entry in pairs.split()}


DIGITS = dict(zip("1234567890.,", "ABCDEFGHIJ41", strict=True))

LETTERS = {
    **{letter: letter.upper() for letter in string.ascii_lowercase},
    **_table("α.A β.B γ.G δ.D ε.E ζ.Z η.: θ.? ι.I κ.K λ.L μ.M ν.N ξ.X ο.O π.P ρ.R σ.S ς.S τ.T υ.U"),
    **_table("φ.F χ.& ψ.Y ω.W"),
    **_table("ø@*O ł@*L đ@3D ħ@3H ŧ@3T ß.! ŋ^N ə_5 ð#$ þ#!"),
}
LIGATURES = {"æ": "AE", "œ": "OE", "ĳ": "IJ"}

# These go before their letter.
ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": "^*",
    "\N{COMBINING ACUTE ACCENT}": "^/",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "^%",
    "\N{COMBINING TILDE}": "^]",
    "\N{COMBINING MACRON}": "@-",
    "\N{COMBINING BREVE}": "@+",
    "\N{COMBINING DIAERESIS}": "^3",
    "\N{COMBINING RING ABOVE}": "^$",
    "\N{COMBINING CARON}": "^+",
    "\N{COMBINING CEDILLA}": "^&",
}
# These follow it: the bar of a mean and the arrow of a vector.
MARKS_OVER = {"\N{COMBINING OVERLINE}": ";:", "\N{COMBINING RIGHT ARROW ABOVE}": "^:"}

# A shape needs SHAPE_END unless a space follows.
SHAPES = _table("□;$#D △;$#C ○;$= ■_$#D ▲_$#C ●_$= ▱;$@#D")

SYMBOLS = {
    # Punctuation
    **_table(".4 ,1 ;2 :3 !6 ?8 '' -- –,- —,- ―\",- …444 _.- /_/ ⁄_/ \\_* ¡^;6 ¿^;8"),
    **_table('“8 ”0 ‘,8 ’,0 ",7 «_8 »_0'),
    **_table('("< )"> [.< ].> {_< }_> ⟨@< ⟩@>'),
    # General signs
    **_table('&@& @@A #_? %.0 *"9 ^@5 ~@9 `.* |_\\ ¦.\\ •_4 §^S ¶^P ©^C ®^R ™^T †@,? ‡@,] ✓@% 〃"1'),
    **_table("$@S ¢@C £@L €@E ¥@Y ₣@F ₦@N ♀^X ♂^Y ♭#< ♮#* ♯#% №,NO4"),
    # Arithmetic and comparison
    **_table('+"6 −"- ×"8 ÷"/ ·"4 ±_6 ∓_- ∘"0 √"% ="7 <@< >@> ≤_@< ≥_@> ≪.@< ≫.@>'),
    **_table('≈^9 ≃_9 ≅"_9 ≡_= ∝_"7 ∷33 ∞#='),
    # Geometry and measures
    **_table("°^J ′7 ″77 ‴777 ∠_[ ∡._[ ⊾#_[ ⊥#- ∥#L ∴;,* ∵@/"),
    # Sets, logic and calculus
    **_table("∈^E ∋@^E ⊂^< ⊃^> ⊆_^< ⊇_^> ⊊.^< ⊋.^> ∩.8 ∪.6 ∅@J ∀^A ∃^5 ¬@? ∧@8 ∨@6"),
    **_table("∂@D ∇^D ∫;! ∮@!"),
    # Arrows
    **_table("→;\\O ←;\\[ ↑;\\+ ↓;\\% ↗;\\S ↖;\\: ↘;\\< ↙;\\> ↔;\\WRO ↕;\\WR+"),
    **_table("⇒;\\77O ⇐;\\77[ ⇔;\\W77RO ⇌^_7"),
    **SHAPES,
}
# The one-cell quotation marks are for the edge of a word; elsewhere they read as other signs.
SPECIFIC_QUOTES = {"“": "^8", "”": "^0"}
