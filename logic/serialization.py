"""Conversion of results to and from JSON data. The dataclass fields define the format, and pydantic validates it."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, NoReturn, Self, TypeVar

from pydantic import Field, GetPydanticSchema, TypeAdapter, ValidationError
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import PydanticUseDefault, core_schema

from logicqa.logic.errors import InputError
from logicqa.logic.results import Result

FORMAT_VERSION = 1


def _use_default(value: object) -> NoReturn:
    raise PydanticUseDefault


_T = TypeVar("_T")  # pydantic ignores `Field(exclude=True)` inside a `type` statement
# A field that is neither written to JSON nor read from it. It needs a default.
Transient = Annotated[
    _T,
    GetPydanticSchema(lambda *_: core_schema.no_info_plain_validator_function(_use_default)),
    SkipJsonSchema(),
    Field(exclude=True),
]


class SerializableResult(Result):
    """A dataclass whose JSON form holds its fields and `version`.

    A subclass whose JSON has another structure overrides the three `record` methods.
    """

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        fields = get_adapter(self.get_record_type()).dump_python(self.to_record(), mode="json")
        return {"version": FORMAT_VERSION, **fields}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Load the output of `to_dict`. Unknown keys, such as a batch row's `id`, are ignored."""
        prefix = f"cannot load the {cls.__name__}"
        if not isinstance(data, Mapping):
            raise InputError(f"{prefix}: data has type {type(data).__name__}; pass a dict, as json.loads returns")
        if "error" in data and "version" not in data:
            raise InputError(f"{prefix}: data is a failed batch row ({data['error']})")
        if (version := data.get("version")) != FORMAT_VERSION:
            raise InputError(f"{prefix}: data has format version {version!r}; this logicqa reads {FORMAT_VERSION}")
        try:
            return cls.from_record(get_adapter(cls.get_record_type()).validate_python(dict(data)))
        except ValidationError as error:
            raise InputError(f"{prefix}: {describe_validation_error(error)}") from None

    @classmethod
    def get_record_type(cls) -> type:
        return cls

    def to_record(self) -> Any:
        return self

    @classmethod
    def from_record(cls, record: Any) -> Self:
        result: Self = record
        return result


@cache
def get_adapter(record_type: type) -> TypeAdapter[Any]:
    return TypeAdapter(record_type)


def describe_validation_error(error: ValidationError) -> str:
    """The path and the cause of the first error."""
    first = error.errors()[0]
    path = ".".join(map(str, first["loc"]))
    if first["type"] == "missing":
        return f"the field {path} is missing"
    return f"the field {path} is invalid ({first['msg']})"
