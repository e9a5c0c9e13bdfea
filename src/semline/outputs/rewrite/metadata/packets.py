"""Find properties in an XMP packet, and edit them without rewriting the rest of it.

An XML library would respell the whole packet, and refuse the malformed ones that cameras write.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_ATTRIBUTE = re.compile(rb"""\s([^\s=<>]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_TAG = re.compile(rb"""<(/?)([^\s<>/!?]++)((?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)>""")


@dataclass(eq=False)
class Property:
    """An element or an attribute, since XMP lets a property be written as either."""

    namespace: str
    name: str
    whole: slice
    value: slice
    parent: "Property | None"
    fields: dict[str, "Property"] = field(default_factory=dict)

    def ancestors(self) -> Iterator["Property"]:
        above = self.parent
        while above:
            yield above
            above = above.parent


class Packet:
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._edits: dict[int, tuple[int, bytes]] = {}
        self._namespaces = {b"rdf": _RDF}
        self.properties: list[Property] = []
        open_elements: list[Property | None] = [None]
        for tag in _TAG.finditer(content):
            if not tag[1]:
                element = self._open(tag, open_elements[-1])
                if not tag[3].endswith(b"/"):
                    open_elements.append(element)
            elif len(open_elements) > 1:
                element = open_elements.pop()
                if element and element is not open_elements[-1]:
                    element.value = slice(element.value.start, tag.start())
                    element.whole = slice(element.whole.start, tag.end())

    def _open(self, tag: re.Match[bytes], parent: Property | None) -> Property | None:
        attributes = list(_ATTRIBUTE.finditer(self._content, *tag.span(3)))
        for found in attributes:
            if found[1].startswith(b"xmlns:"):
                self._namespaces[found[1][6:]] = (found[2] or found[3] or b"").decode("latin-1")
        element = parent  # a description only groups its parent's fields
        if not tag[2].endswith(b":Description") or self._namespace(tag[2]) != _RDF:
            element = self._add(tag[2], slice(*tag.span()), slice(tag.end(), tag.end()), parent)
        for found in attributes:
            value = found.span(2 if found[2] is not None else 3)
            self._add(found[1], slice(*found.span()), slice(*value), element)
        return element

    def _namespace(self, name: bytes) -> str:
        return self._namespaces.get(name.partition(b":")[0], "")

    def _add(self, name: bytes, whole: slice, value: slice, parent: Property | None) -> Property:
        local = name.rpartition(b":")[2].decode("latin-1")
        added = Property(self._namespace(name), local, whole, value, parent)
        self.properties.append(added)
        if parent:
            parent.fields[local] = added
        return added

    def find(self, namespace: str, *names: str) -> list[Property]:
        """Those whose namespace holds this text, since writers spell the rest in several ways."""
        return [
            found
            for found in self.properties
            if namespace in found.namespace and (not names or found.name in names)
        ]

    def text(self, found: Property | None) -> bytes:
        return self._content[found.value].strip() if found else b""

    def number(self, found: Property | None) -> float:
        """NaN if it is absent or no number."""
        try:
            return float(self.text(found))
        except ValueError:
            return math.nan

    def set(self, found: Property | None, value: float | bytes) -> None:
        if found and found.whole.stop > found.value.stop:  # not an empty element
            text = (
                value if isinstance(value, bytes) else f"{value:f}".rstrip("0").rstrip(".").encode()
            )
            self._edits[found.value.start] = found.value.stop, text

    def remove(self, found: Property) -> None:
        self._edits[found.whole.start] = found.whole.stop, b""

    def to_bytes(self) -> bytes:
        parts, position = [], 0
        for start, (stop, text) in sorted(self._edits.items()):
            if start >= position:  # else it lies inside something removed
                parts += [self._content[position:start], text]
                position = stop
        return b"".join([*parts, self._content[position:]])
