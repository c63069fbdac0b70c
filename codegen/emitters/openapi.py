"""An OpenAPI view with one POST per tool, for schemathesis and other HTTP-minded tooling."""

from codegen.emitters import NOTICE, json_file
from codegen.model import Spec
from codegen.schemas import Schema, envelope_schema, input_schema

STATUS_BY_FAULT = {"arguments": "400", "missing": "404", "unusable": "409", "server": "500"}


def emit(spec: Spec) -> dict[str, str]:
    paths = {}
    components: dict[str, Schema] = {}
    for name, tool in sorted(spec.tools.items()):
        success, definitions = envelope_schema(spec, tool, "#/components/schemas/")
        components |= definitions
        responses = {"200": {"description": "Success", **_content(success)}}
        for fault, status in STATUS_BY_FAULT.items():
            if codes := [code for code in spec.error_codes(tool) if spec.errors[code].fault == fault]:
                responses[status] = {"description": f"Error: {fault}", **_content(_failure(codes))}
        body = {"required": True, **_content(input_schema(spec, tool))}
        operation = {
            "operationId": name,
            "summary": tool.summary,
            "requestBody": body,
            "responses": responses,
        }
        paths[f"/{name}"] = {"post": operation}
    document = {
        "openapi": "3.1.0",
        "info": {"title": spec.server.name, "version": spec.server.envelope_version, "description": NOTICE},
        "paths": paths,
        "components": {"schemas": dict(sorted(components.items()))},
    }
    return {"generated/openapi.json": json_file(document)}


def _content(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


def _failure(codes: list[str]) -> Schema:
    return {
        "type": "object",
        "required": ["kind", "version", "code", "message", "suggestion"],
        "properties": {"kind": {"const": "error"}, "code": {"enum": codes}},
    }
