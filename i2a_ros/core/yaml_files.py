"""Reading a YAML file that a person typed into a validated model."""

from __future__ import annotations

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo
from pydantic import model_validator as _model_validator

from i2a_ros.core.errors import BadInput, suggest
from i2a_ros.core.limits import MAX_TEXT_FILE_BYTES

_MOST_PROBLEMS_SHOWN = 8

# For `Annotated[Literal[...], AnyCase]`.
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


def _beside_file(path: Path, info: ValidationInfo) -> Path:
    return ((info.context or Path()) / path.expanduser()).absolute()


# A path in a file is relative to that file, wherever the command is run.
FilePath = Annotated[Path, AfterValidator(_beside_file)]


class Section(BaseModel):
    """A mapping in a user's file: frozen, with finite numbers and no unknown key."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @_model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if data is None:  # a heading whose lines are all commented out
            return {}
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggest(str(key), cls.model_fields)}")
        return data


Model = TypeVar("Model", bound=BaseModel)


class _UniqueKeyLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key {key.value!r} is repeated", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        """YAML 1.1 reads 045 as octal and 1:30 as base 60. As text, each becomes the number or name that was meant."""
        if kind is yaml.ScalarNode and re.fullmatch(r"[-+]?(0[\d_]+|\d[\d_]*:[\d:._]+)", value):
            return self.DEFAULT_SCALAR_TAG
        return super().resolve(kind, value, implicit)


def read_small_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_TEXT_FILE_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_TEXT_FILE_BYTES:,} bytes.")
    return data


def read_yaml(path: Path) -> Any:
    data = read_small_file(path)
    try:
        return yaml.load(data, _UniqueKeyLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        pasted = " The file has no-break spaces: make them plain ones." if "\xa0".encode() in data else ""
        raise BadInput(f"{path}{line}: {error.problem}.{pasted}") from error
    except yaml.reader.ReaderError as error:
        raise BadInput(f"{path} is not UTF-8 text ({error.reason}). Save it as UTF-8.") from error
    except (RecursionError, ValueError) as error:
        raise BadInput(f"{path} cannot be read as YAML: {error}.") from error


def validate(model: type[Model], data: Any, source: str, folder: Path | None = None) -> Model:
    """Check data against a model. `source` names it in errors; its paths are relative to `folder`."""
    try:
        return model.model_validate(data, context=folder)
    except ValidationError as error:
        problems = []
        for problem in error.errors()[:_MOST_PROBLEMS_SHOWN]:
            where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"])
            text = problem["msg"].removeprefix("Value error, ")
            if problem["type"] != "value_error" and isinstance(problem["input"], str | int | float):
                text += f", not {problem['input']!r:.60}"
            problems.append(f"{where.lstrip('.')}: {text}" if where else text)
        raise BadInput(f"{source}: {'; '.join(problems)}") from error


def load(model: type[Model], path: Path) -> Model:
    return validate(model, read_yaml(path), str(path), path.parent)
