"""The methods that every result has for writing and drawing itself."""

import json
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from logicqa.logic.files import FilePath, check_output, make_printable, write_text
from logicqa.logic.formats import COMMON_FORMATS, choose_format


class Result(ABC):
    """A result with a method `to_<format>` for each of its `formats`."""

    __slots__ = ()
    formats: ClassVar[tuple[str, ...]] = COMMON_FORMATS

    @abstractmethod
    def to_text(self) -> str: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def to_json(self) -> str:
        """`to_dict` as JSON, with a line for each field and for each item of a list."""

        def format_value(value: Any) -> str:
            if isinstance(value, list) and value:
                return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
            return json.dumps(value)

        return (
            "{\n" + ",\n".join(f'  "{name}": {format_value(value)}' for name, value in self.to_dict().items()) + "\n}\n"
        )

    def to_html(self) -> str:
        """An interactive report in one file that works offline."""
        return str(self._render("html"))

    def to_svg(self) -> str:
        return str(self._render("svg"))

    def to_dot(self) -> str:
        return str(self._render("dot"))

    def to_mermaid(self) -> str:
        return str(self._render("mermaid"))

    def export(self, format: str) -> str:
        """The result in one of `formats`, with no character that could steer a terminal."""
        return make_printable(getattr(self, f"to_{choose_format(format, None, self.formats, 'this result')}")())

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Write a file atomically, in the format that its ending picks."""
        format = choose_format(format, path, self.formats, "this result")
        check_output(path)
        write_text(path, self.export(format))

    def _repr_html_(self) -> str:
        return str(self._render("notebook"))

    def _render(self, format: str) -> Any:
        from logicqa.logic.export.rendering import render_result  # `export` is a layer above the result types

        return render_result(self, format)
