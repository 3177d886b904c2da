"""WordprocessingML by local names, since strict and transitional files differ in namespace."""

from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def name(element: Element) -> str:
    """Empty for a comment or a processing instruction."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def qualified(like: Element, local: str) -> str:
    return f"{str(like.tag).rpartition('}')[0]}}}{local}"


def child(element: Element | None, *path: str) -> Element | None:
    for step in path:
        element = None if element is None else next(element.iterchildren("{*}" + step), None)
    return element


def children(element: Element | None, local: str = "*") -> list[Element]:
    return [] if element is None else list(element.iterchildren("{*}" + local))


def value(element: Element | None, *path: str, attribute: str = "val") -> str:
    found = child(element, *path)
    return "" if found is None else found.get(qualified(found, attribute), "")
