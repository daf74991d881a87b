"""Generates schema.json from the result types: `python -m logicqa.logic.export.schema` rewrites the file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from logicqa.logic.argument import Analysis
from logicqa.logic.graph import Graph
from logicqa.logic.proof import CheckResult
from logicqa.logic.question import AskResult, RuleList
from logicqa.logic.serialization import FORMAT_VERSION, get_adapter

SCHEMA_PATH = Path(__file__).with_suffix(".json")
RESULT_TYPES = (Graph, CheckResult, Analysis, AskResult, RuleList)


@dataclass(frozen=True, slots=True)
class FailedRow:
    """A row of a batch that has no result."""

    id: Any
    error: str


class _SchemaGenerator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def generate_schema() -> dict[str, Any]:
    record_types = [*(result_type.get_record_type() for result_type in RESULT_TYPES), FailedRow]
    references, definitions = _SchemaGenerator().generate_definitions(
        [(record_type, "serialization", get_adapter(record_type).core_schema) for record_type in record_types]
    )
    schemas = {str(name): schema for name, schema in definitions.items()}
    for record_type in record_types[:-1]:
        schema = schemas[record_type.__name__]
        schema["properties"] = {"version": {"const": FORMAT_VERSION}} | schema["properties"]
        schema["required"] = ["version", *schema["required"]]
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": f"logicqa results, version {FORMAT_VERSION}",
        "description": "Later releases may add fields. A row of a batch also has its id.",
        "anyOf": list(references.values()),
        "$defs": schemas,
    }


if __name__ == "__main__":
    SCHEMA_PATH.write_text(json.dumps(generate_schema(), indent=1) + "\n", encoding="utf-8")
