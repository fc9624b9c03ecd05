"""XML elements that know their line, for errors that name the place."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from gridarena._base.errors import InputError, brief, whole_number


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    place: str
    children: list["Element"] = field(default_factory=list)
    text: str = ""

    def child(self, tag: str) -> "Element":
        for child in self.children:
            if child.tag == tag:
                return child
        raise InputError(f"{self.place}: <{self.tag}> has no <{tag}> inside it. Add one.")

    def string(self, name: str) -> str:
        if name not in self.attributes:
            raise InputError(f"{self.place}: <{self.tag}> has no {name} attribute. Add one.")
        return self.attributes[name].strip()

    def integer(self, name: str, least: int = -(2**31), most: int = 2**31 - 1) -> int:
        text = self.string(name)
        value = int(text) if re.fullmatch(r"[-+]?[0-9]{1,18}", text) else text
        return whole_number(f"{self.place}: {name} of <{self.tag}>", value, least, most)

    def expect(self, tag: str) -> "Element":
        if self.tag != tag:
            raise InputError(f"{self.place}: expected <{tag}>, but found {brief(self.tag)}.")
        return self


def parse_xml(text: str, source: str) -> Element:
    document = text.lstrip()
    skipped_lines = text.count("\n", 0, len(text) - len(document))
    parser = expat.ParserCreate()
    parser.buffer_text = True
    open_elements = [Element("", {}, source)]
    texts: list[list[str]] = [[]]

    def place(line: int) -> str:
        return f"{source}:{line + skipped_lines}"

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > 32:
            raise InputError(f"{place(parser.CurrentLineNumber)}: elements are nested too deeply.")
        element = Element(tag, attributes, place(parser.CurrentLineNumber))
        open_elements[-1].children.append(element)
        open_elements.append(element)
        texts.append([])

    def end(tag: str) -> None:
        open_elements.pop().text = "".join(texts.pop()).strip()

    def refuse_entity(*declaration: object) -> None:
        raise InputError(f"{place(parser.CurrentLineNumber)}: remove this XML entity declaration.")

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda data: texts[-1].append(data)
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(document.encode(errors="replace").decode(), True)
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
        raise InputError(f"{place(error.lineno)}: this is not valid XML: {problem}.") from None
    return open_elements[0].children[0]
