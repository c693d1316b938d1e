"""The company file's JSON Schema, with which editors complete and check it."""

import json

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from dayone.onboarding.company import Company
from dayone.onboarding.company.teams import IT, PEOPLE_OPS

FILE = "company.schema.json"


class _ForToml(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        """TOML has no null."""
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        found = super().default_schema(schema)
        return {key: value for key, value in found.items() if (key, value) != ("default", None)}

    def time_schema(self, schema: core_schema.TimeSchema) -> JsonSchemaValue:
        """The format "time" would demand seconds and an offset."""
        pattern = r"^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]+)?)?$"
        return {"type": "string", "pattern": pattern, "examples": ["09:00"]}

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        """Editors offer only the keys that are listed as properties."""
        found = super().dict_schema(schema)
        if keys := found.get("propertyNames", {}).get("enum"):
            found = {"type": "object", "properties": dict.fromkeys(keys, found["additionalProperties"])}
        return {"additionalProperties": False} | found


def _in_either_place(schema: JsonSchemaValue) -> None:
    """People Ops and IT can be described at the top, under `teams`, or partly in each."""
    contact, teams = schema["definitions"]["Contact"], schema["properties"]["teams"]
    schema["definitions"]["PartOfContact"] = {key: contact[key] for key in contact if key != "required"}
    part = {"$ref": "#/definitions/PartOfContact"}
    [(key_pattern, team)] = teams.pop("patternProperties").items()
    teams |= {"propertyNames": {"pattern": key_pattern}, "additionalProperties": team, "properties": {}}
    for key in (PEOPLE_OPS, IT):
        schema["required"].remove(key)
        schema["properties"][key] = teams["properties"][key] = part
        for field in contact["required"]:
            at_the_top = _having(key, {"required": [field]})
            schema.setdefault("allOf", []).append({"anyOf": [at_the_top, _having("teams", at_the_top)]})


def _having(key: str, value: JsonSchemaValue) -> JsonSchemaValue:
    return {"required": [key], "properties": {key: value}}


def text() -> str:
    """Draft 7, which TOML editors know best."""
    schema = Company.model_json_schema(ref_template="#/definitions/{model}", schema_generator=_ForToml)
    schema["definitions"] = schema.pop("$defs")
    _in_either_place(schema)
    about = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Dayone's company file"}
    return json.dumps(about | schema | about, indent=1) + "\n"
