"""Reading HTML."""

from lxml import etree

Element = etree._Element


def parse_html(content: bytes) -> Element:
    return etree.fromstring(content, etree.HTMLParser())


def text_of(element: Element) -> str:
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()
