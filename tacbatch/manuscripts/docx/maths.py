"""Word's equations as one line of text."""

from tacbatch.manuscripts.characters import scripted
from tacbatch.manuscripts.docx.markup import Element, local_name, qn

# Structures whose meaning one line of Unicode keeps exactly.
_FAITHFUL = {"oMath", "r", "t", "e", "sub", "sup", "sSub", "sSup", "sSubSup", "sPre", "d", "func", "fName"}
_FAITHFUL |= {"f", "num", "den", "rad", "deg", "box"}
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}


def is_faithful(equation: Element) -> bool:
    """Whether `linear` keeps all that the equation says."""
    structures = (node for node in equation.iter(qn("m:*")) if node.find(qn("m:e")) is not None)
    return equation.find(f".//{qn('m:m')}") is None and all(
        local_name(node) in _FAITHFUL for node in structures
    )


def linear(node: Element | None) -> str:
    if node is None:
        return ""
    name = local_name(node)

    def part(child: str) -> str:
        return linear(node.find(qn(f"m:{child}")))

    def setting(child: str, default: str) -> str:
        found = node.find(f"{qn(f'm:{name}Pr')}/{qn(f'm:{child}')}")
        return default if found is None else found.get(qn("m:val"), default)

    def scripts() -> str:
        return scripted(part("sub"), "subscript") + scripted(part("sup"), "superscript")

    match name:
        case "t":
            return node.text or ""
        case "del" | "moveFrom":
            return ""
        case "sSub" | "sSup" | "sSubSup":
            return part("e") + scripts()
        case "sPre":
            return scripts() + part("e")
        case "f":
            bar = " choose " if setting("type", "bar") == "noBar" else "/"
            return _grouped(part("num")) + bar + _grouped(part("den"))
        case "rad":
            return _ROOTS.get(part("deg"), scripted(part("deg"), "superscript") + "√") + _grouped(part("e"))
        case "d":
            terms = setting("sepChr", "|").join(map(linear, node.iterchildren(qn("m:e"))))
            return setting("begChr", "(") + terms + setting("endChr", ")")
        case "func":
            argument = part("e")
            return part("fName") + ("" if argument.startswith("(") else " ") + argument
        case "nary":
            return f"{setting('chr', '∫')}{scripts()} {part('e')}"
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "mr" | "eqArr":
            return " ".join(map(linear, node)) + " "
    text = ""
    for child in node:
        if local_name(child) != "f":
            text += linear(child)
        elif text[-1:].isdigit():
            text += f" {linear(child)}"  # 2 1/2 is not 21/2
        else:
            # 1/2 followed by x is (1/2)x.
            following = "" if child.getnext() is None else "".join(child.getnext().itertext())[:1]
            text += f"({linear(child)})" if following.isalnum() else linear(child)
    return text


def _grouped(term: str) -> str:
    return term if len(term) == 1 or term.isdigit() else f"({term})"
