"""The parts of a zipped workbook, within limits on what Python parses."""

import posixpath
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from geoexp.data.readers.sheet import check_characters

BLOCK_BYTES = 2_000_000
MAX_ELEMENTS = 15_000_000
_MAX_TREE_BYTES = 20_000_000
# More than the mean length of a tag in any spreadsheet program's output.
_TAG_BYTES = 100


def find_part(archive: ZipFile, name: str) -> str | None:
    return next((part for part in archive.namelist() if part.lower() == name.lower()), None)


def parse_part(archive: ZipFile, name: str) -> ElementTree.Element:
    """An empty element if the part is absent."""
    if (part := find_part(archive, name)) is None:
        return ElementTree.Element("absent")
    if archive.getinfo(part).file_size > _MAX_TREE_BYTES:
        raise ValueError(f"its part {part} is over the limit of {_MAX_TREE_BYTES // 10**6} MB")
    return ElementTree.fromstring(archive.read(part))


def iterate_elements(archive: ZipFile, name: str) -> Iterator[ElementTree.Element]:
    """Each element at its end tag, once a quick count has shown the part to be within limits."""
    if (part := find_part(archive, name)) is None:
        return
    tag_count = character_count = 0
    with archive.open(part) as file:
        while block := file.read(BLOCK_BYTES):
            tag_count += block.count(b"<")
            character_count += estimate_text_length(block)
            check_element_count(tag_count)
            check_characters(f"The workbook's {part}", character_count)
    with archive.open(part) as file:
        yield from (element for _, element in ElementTree.iterparse(file))


def estimate_text_length(xml: bytes) -> int:
    """A lower bound, which is 0 unless the text is far longer than its markup."""
    return max(len(xml) - _TAG_BYTES * xml.count(b"<"), 0)


def check_element_count(count: int) -> None:
    if count > MAX_ELEMENTS:
        raise ValueError(f"a part has more than the limit of {MAX_ELEMENTS:,} tags or records")


def read_relationships(archive: ZipFile, workbook_part: str) -> dict[str, str]:
    """The part that each relationship of the workbook points to."""
    return {
        element.attrib["Id"]: posixpath.join("/xl", element.attrib["Target"])
        .replace("/xl/xl/", "/xl/")
        .lstrip("/")
        for element in parse_part(archive, f"xl/_rels/{workbook_part}.rels")
    }
