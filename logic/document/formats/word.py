"""Reads a Word (.docx) file with python-docx. Tracked changes count as accepted; comments and margins are left out."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache
from typing import Any

lazy import docx
lazy from docx.opc.exceptions import OpcError
lazy from docx.oxml import parse_xml
lazy from lxml import etree

from logicqa.logic.document.formats.builder import Run, SourceBuilder, format_number, is_strong
from logicqa.logic.document.lexicon import get_pattern
from logicqa.logic.document.source import SUPERSCRIPT_DIGITS, Source
from logicqa.logic.document.types import BlockKind, Style
from logicqa.logic.errors import InputError, LimitError

type Element = Any  # python-docx has no class for most of the elements
type Properties = dict[str, Element]

MAX_ARCHIVE_BYTES = 256_000_000
MAX_XML_BYTES = 50_000_000

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
_RUN_STYLES = {"b": Style.STRONG, "i": Style.EMPHASIS, "strike": Style.DELETED, "dstrike": Style.DELETED}
_NUMBER_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_HEADING_STYLE = re.compile(r"heading (\d)|title")
_QUOTATION_STYLE = re.compile("quot|block text")
_CODE_STYLE = re.compile("code|verbatim|preformatted")
_SKIPPED_STYLE = re.compile(r"toc \d")
_TWIPS_PER_COLUMN = 90
_LEVEL_TWIPS = 720


def read_word(data: bytes, name: str) -> Source:
    try:
        _check_archive(data, name)
        return _WordReader(docx.Document(io.BytesIO(data)), name).read()
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        RuntimeError,
        OpcError,
        etree.LxmlError,
    ) as error:
        raise InputError(f"{name} is a damaged Word file: open it in Word and save it again") from error


def _check_archive(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    if not any(member.filename.startswith("word/") for member in members):
        raise InputError(f"{name} is a zip archive but not a Word (.docx) file: save it as .docx, PDF or text")
    xml_size = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    for size, limit in ((xml_size, MAX_XML_BYTES), (sum(member.file_size for member in members), MAX_ARCHIVE_BYTES)):
        if size > limit:
            raise LimitError(f"{name} expands to {size:,} bytes; the limit is {limit:,}")


def _get_value(element: Element | None, attribute: str = "val", default: str = "") -> str:
    return default if element is None else str(element.get(_W + attribute, default))


def _get_properties(element: Element | None, tag: str) -> Properties:
    container = None if element is None else element.find(_W + tag)
    return {} if container is None else {str(child.tag).removeprefix(_W): child for child in container}


def _is_set(properties: Properties, name: str) -> bool:
    return name in properties and _get_value(properties[name]) not in ("0", "false", "off")


def _iter_children(element: Element, *tags: str) -> Iterator[Element]:
    """The nearest descendants with one of `tags`, through content controls, links and tracked changes."""
    for child in element:
        if child.tag in [_W + tag for tag in tags]:
            yield child
        elif child.tag != _FALLBACK:
            yield from _iter_children(child, *tags)


class _WordReader:
    def __init__(self, document: Any, name: str) -> None:
        self.body = document.element.body
        self.builder = SourceBuilder(name)
        self.styles = {style.get(_W + "styleId"): style for style in document.styles.element.iter(_W + "style")}
        relationships = [each for each in document.part.rels.values() if not each.is_external]
        blobs = {each.reltype.rpartition("/")[2]: each.target_part for each in relationships}
        parts = {key: parse_xml(blobs[key].blob) for key in ("numbering", "footnotes", "endnotes") if key in blobs}
        self.numbering = _Numbering(parts.get("numbering"))
        self.notes = {
            (kind, _get_value(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in parts.get(f"{kind}s", ())
        }
        self.cited_notes: list[Element] = []
        self.resolve_style = cache(self._resolve_style)

    def read(self) -> Source:
        self._add_blocks(self.body)
        for number, note in enumerate(list(self.cited_notes), 1):
            self.builder.add_block(BlockKind.FOOTNOTE, self._read_paragraphs(note), marker=str(number))
        return self.builder.build()

    def _resolve_style(self, style_id: str, tag: str) -> tuple[str, Properties]:
        """The names of a style and of those that it is based on, and their `tag` properties."""
        chain: list[Element] = []
        while (style := self.styles.get(style_id)) is not None and style not in chain:
            chain.append(style)
            style_id = _get_value(style.find(_W + "basedOn"))
        names = "/".join(_get_value(style.find(_W + "name")).lower() for style in chain)
        return names, {key: value for style in reversed(chain) for key, value in _get_properties(style, tag).items()}

    def _add_blocks(self, container: Element) -> None:
        for element in _iter_children(container, "p", "tbl"):
            if element.tag == _W + "tbl":
                self._add_table(element)
                continue
            self._add_paragraph(element)
            for text_box in _iter_children(element, "txbxContent"):
                self._add_blocks(text_box)

    def _add_paragraph(self, paragraph: Element) -> None:
        own = _get_properties(paragraph, "pPr")
        style_names, inherited = self.resolve_style(_get_value(own.get("pStyle")), "pPr")
        if _SKIPPED_STYLE.match(style_names):
            return
        properties = inherited | own
        marker, level_indent = self.numbering.get_next_marker(properties.get("numPr"))
        indentation = next(
            (each for each in (own.get("ind"), level_indent, inherited.get("ind")) if each is not None), None
        )
        left, hanging = (int(float(_get_value(indentation, key, "0"))) for key in ("left", "hanging"))
        if marker and not left and (depth := properties["numPr"].find(_W + "ilvl")) is not None:
            left = int(_get_value(depth)) * _LEVEL_TWIPS
        is_blank_marker = level_indent is not None and not marker  # a further paragraph of an item
        indent = min(max(0, left - (0 if is_blank_marker else hanging)) // _TWIPS_PER_COLUMN, 200)
        heading = _HEADING_STYLE.match(style_names)
        level = int(heading[1] or 0) + 1 if heading else int(_get_value(properties.get("outlineLvl"), default="9")) + 2
        kind = BlockKind.ITEM if marker else BlockKind.PARAGRAPH
        if heading or level < 11:
            kind = BlockKind.HEADING
        elif _CODE_STYLE.search(style_names):
            kind = BlockKind.CODE
        quoted = _QUOTATION_STYLE.search(style_names) is not None
        level = min(max(1, level - 1), 6) if kind is BlockKind.HEADING else 0
        self.builder.add_block(kind, self._read_runs(paragraph), level, indent, marker, quoted)

    def _add_table(self, table: Element) -> None:
        rows = [row for row in _iter_children(table, "tr") if "del" not in _get_properties(row, "trPr")]
        cells = [list(_iter_children(row, "tc")) for row in rows]
        if len(rows) < 2 or max(map(len, cells)) < 2:  # it only frames other content
            for cell in (cell for row in cells for cell in row):
                self._add_blocks(cell)
            return
        runs = [[self._read_paragraphs(cell) for cell in row] for row in cells]
        texts = ["".join(run.text for run in cell).strip() for cell in runs[0]]
        is_form = any(text.endswith(":") or get_pattern("answer").fullmatch(text) for text in texts)
        has_row_labels = is_strong(runs[0][0]) and bool(texts[0]) and not all(map(is_strong, runs[0]))
        self.builder.add_table(runs, has_header=not (is_form or has_row_labels))

    def _read_paragraphs(self, container: Element) -> list[Run]:
        return [run for paragraph in _iter_children(container, "p") for run in (*self._read_runs(paragraph), Run(" "))]

    def _read_runs(self, paragraph: Element) -> list[Run]:
        paragraph_style = _get_value(_get_properties(paragraph, "pPr").get("pStyle"))
        runs = []
        for element in _iter_children(paragraph, "r"):
            own = _get_properties(element, "rPr")
            style_names, inherited = self.resolve_style(_get_value(own.get("rStyle")), "rPr")
            properties = self.resolve_style(paragraph_style, "rPr")[1] | inherited | own
            if _is_set(properties, "vanish"):
                continue
            styles = {style for name, style in _RUN_STYLES.items() if _is_set(properties, name)}
            if next(element.iterancestors(_W + "del", _W + "moveFrom"), None) is not None:
                styles.add(Style.DELETED)
            if _CODE_STYLE.search(style_names):
                styles.add(Style.CODE)
            is_superscript = _get_value(properties.get("vertAlign")) == "superscript"
            for child in element:
                tag = str(child.tag).removeprefix(_W)
                text = (child.text or "") if tag in ("t", "delText") else _CHARACTERS.get(tag, "")
                runs.append(Run(text.translate(SUPERSCRIPT_DIGITS) if is_superscript else text, frozenset(styles)))
                note = self.notes.get((tag.removesuffix("Reference"), _get_value(child, "id")))
                if note is not None and Style.DELETED not in styles:
                    self.cited_notes.append(note)
                    runs.append(Run(str(len(self.cited_notes)), frozenset({Style.REFERENCE})))
        return [run for run in runs if run.text]


class _Numbering:
    """Computes the markers of automatic lists, which the file does not store."""

    def __init__(self, root: Element | None) -> None:
        elements = [] if root is None else list(root)
        definitions = {_get_value(each, "abstractNumId"): each for each in elements if each.tag == _W + "abstractNum"}
        self.levels: dict[tuple[str, int], Element] = {}
        for instance in (each for each in elements if each.tag == _W + "num"):
            definition = definitions.get(_get_value(instance.find(_W + "abstractNumId")), instance)
            for level in (*definition.iter(_W + "lvl"), *instance.iter(_W + "lvl")):
                self.levels[_get_value(instance, "numId"), int(_get_value(level, "ilvl", "0"))] = level
        self.counters: dict[str, dict[int, int]] = {}

    def get_next_marker(self, reference: Element | None) -> tuple[str, Element | None]:
        """The marker of the next paragraph with the `w:numPr` element `reference`, and the `w:ind` of its level."""
        if reference is None:
            return "", None
        list_id, depth = (
            _get_value(reference.find(_W + "numId")),
            int(_get_value(reference.find(_W + "ilvl"), default="0")),
        )
        if (level := self.levels.get((list_id, depth))) is None:
            return "", None
        counters = {key: count for key, count in self.counters.get(list_id, {}).items() if key <= depth}
        self.counters[list_id] = counters | {depth: counters.get(depth, 0) + 1}
        template = _get_value(level.find(_W + "lvlText")).strip()
        if template and _get_value(level.find(_W + "numFmt")) == "bullet":
            template = template if template in "☐☒" else "•"
        marker = re.sub(r"%(\d)", lambda match: self._format_counter(list_id, int(match[1]) - 1), template)
        return marker, _get_properties(level, "pPr").get("ind")

    def _format_counter(self, list_id: str, depth: int) -> str:
        level = self.levels.get((list_id, depth))
        start, style = (None if level is None else level.find(_W + tag) for tag in ("start", "numFmt"))
        number = int(_get_value(start, default="1")) + self.counters[list_id].get(depth, 1) - 1
        return format_number(number, _NUMBER_STYLES.get(_get_value(style), "1"))
