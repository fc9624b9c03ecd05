"""The JSON Schema of game files. Running this module prints it."""

import json

from griddly_lite._language.commands import schema_definitions
from griddly_lite._language.shapes import Record, Schema
from griddly_lite._language.spec import Document


def json_schema() -> Schema:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A grid game in GDY",
        **Record(Document).schema(),
        "definitions": schema_definitions(),
    }


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=1))
