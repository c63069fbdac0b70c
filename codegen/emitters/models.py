"""Pydantic models through datamodel-code-generator: one module per tool area, and one shared."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from codegen.emitters import NOTICE, PACKAGE
from codegen.emitters.typed_keys import with_typed_keys
from codegen.model import Shape, Spec, Value
from codegen.schemas import Schema, SchemaWriter

_OPTIONS = (
    "--input-file-type=jsonschema",
    "--output-model-type=pydantic_v2.BaseModel",
    "--target-python-version=3.11",
    "--base-class=clrscope.generated.contract.Model",
    "--snake-case-field",
    "--use-annotated",
    "--field-constraints",
    "--enum-field-as-literal=all",
    "--use-standard-collections",
    "--use-union-operator",
    "--use-schema-description",
    "--use-exact-imports",
    "--collapse-root-models",
    "--collapse-constrained-root-models-as-annotated",
    "--skip-root-model",
    "--strict-nullable",
    "--strict-refs",
    "--formatters=builtin",
    f"--custom-file-header=# {NOTICE}",
)


class _ModelSchemaWriter(SchemaWriter):
    def value(self, value: Value) -> Schema:
        return {} if value.type == "any" else super().value(value)


def emit(spec: Spec) -> dict[str, str]:
    modules: dict[str, dict[str, Schema]] = defaultdict(dict)
    for shape in spec.shapes.values():
        modules[shape.module][shape.name] = _definition(spec, shape)
    with TemporaryDirectory() as scratch:
        source, target = Path(scratch, "schemas"), Path(scratch, "models")
        source.mkdir()
        for module, definitions in modules.items():
            (source / f"{module}.json").write_text(json.dumps({"$defs": definitions}), encoding="utf-8")
        paths = [f"--input={source}", f"--output={target}"]
        subprocess.run([sys.executable, "-m", "datamodel_code_generator", *paths, *_OPTIONS], check=True)
        texts = {file.stem: file.read_text(encoding="utf-8") for file in target.glob("*.py")}
    return {f"{PACKAGE}/models/{name}.py": text for name, text in with_typed_keys(spec, texts).items()}


def _definition(spec: Spec, shape: Shape) -> Schema:
    def refer(name: str) -> Schema:
        module = spec.shapes[name].module
        return {"$ref": ("" if module == shape.module else f"{module}.json") + f"#/$defs/{name}"}

    schema = _ModelSchemaWriter(refer).object(shape.properties)
    if shape.bases:
        schema["allOf"] = [refer(base) for base in shape.bases]
    elif not shape.properties:
        # Without this the generator writes an alias for dict instead of a class.
        schema["additionalProperties"] = False
    if shape.description:
        schema["description"] = shape.description
    return schema
