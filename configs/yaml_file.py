"""Reading YAML settings, with errors that name the file, the line and the remedy."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from configs.settings import SettingError, Settings
from records.errors import UserError
from records.files import read_bytes

S = TypeVar("S", bound=Settings)
Key = tuple[str, ...]

_LIMIT_VALUES = 10_000
_LIMIT_DEPTH = 10


@dataclass(frozen=True)
class Document:
    fields: dict[Any, Any]
    places: dict[Key, str]  # "file, line N" for each key path; () is the file itself

    def over(self, base: "Document") -> "Document":
        """Mappings merge key by key; lists and single values replace the base's."""
        return Document(_merged(base.fields, self.fields), base.places | self.places)

    def with_section(self, key: str, section: "Document") -> "Document":
        places = {(key, *path): place for path, place in section.places.items()}
        return Document(self.fields | {key: section.fields}, self.places | places)

    def place(self, *key: str) -> str:
        """Where that key stands, or else the nearest key around it."""
        while key not in self.places:
            key = key[:-1]
        return self.places[key]

    def validate(self, model: type[S], **given: Any) -> S:
        try:
            return model.model_validate(self.fields | given)
        except ValidationError as error:
            raise UserError(self._explain(error.errors()[0])) from None

    def _explain(self, problem: Mapping[str, Any]) -> str:
        key = [str(part) for part in problem["loc"]]
        cause = problem.get("ctx", {}).get("error")
        if isinstance(cause, SettingError):
            key.append(cause.key)
        if cause:
            remedy = str(cause)
        elif problem["type"] == "missing":
            remedy = "this setting is missing. Add it."
        else:
            wanted = re.sub("[Tt]uple", "list", problem["msg"].replace("Input", "it"))
            remedy = f"{problem['input']!r:.60} will not do: {wanted}."
        return ": ".join(filter(None, [self.place(*key), ".".join(key), remedy]))


def _merged(base: dict[Any, Any], changes: dict[Any, Any]) -> dict[Any, Any]:
    both = {
        key: _merged(base[key], value)
        for key, value in changes.items()
        if isinstance(value, dict) and isinstance(base.get(key), dict)
    }
    return base | changes | both


class _OverLimitError(Exception):
    pass


class _BoundedLoader(yaml.SafeLoader):
    """It gives up as soon as it is past a limit, since PyYAML is slow and recursive."""

    _nodes = _depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._nodes, self._depth = self._nodes + 1, self._depth + 1
        if self._nodes > 2 * _LIMIT_VALUES + 1 or self._depth > _LIMIT_DEPTH + 1:  # keys count too
            raise _OverLimitError
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node


def read_yaml(path: Path) -> Document:
    places: dict[Key, str] = {(): str(path)}
    try:
        loader = _BoundedLoader(read_bytes(path, limit_mb=1))
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode):
            raise UserError(f"{path} holds no settings. Write one 'key: value' per line.")
        _note_places(path, root, (), places)
        return Document(loader.construct_document(root), places)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(
            f"{path}, line {line}: {error.problem}. Check the indentation (spaces, no tabs), "
            "colons, brackets and quotes."
        ) from None
    except yaml.YAMLError:
        raise UserError(f"{path} is not plain UTF-8 text. Save it as UTF-8.") from None
    except _OverLimitError:
        raise UserError(
            f"{path} is over the limit of {_LIMIT_VALUES:,} values or {_LIMIT_DEPTH} levels."
        ) from None
    except UserError:
        raise
    except ValueError as error:  # such as a date that does not exist
        raise UserError(
            f"{path} has a value that will not do ({error}). Put it in quotes."
        ) from None


def _note_places(path: Path, node: yaml.Node, key: Key, places: dict[Key, str]) -> None:
    if len(places) > _LIMIT_VALUES or len(key) > _LIMIT_DEPTH:
        raise _OverLimitError  # by way of aliases
    children: Sequence[tuple[object, yaml.Node, yaml.Node]] = []
    if isinstance(node, yaml.MappingNode):
        children = [(name.value, name, value) for name, value in node.value]
    elif isinstance(node, yaml.SequenceNode):
        children = [(index, value, value) for index, value in enumerate(node.value)]
    for name, start, value in children:
        child, place = (*key, str(name)), f"{path}, line {start.start_mark.line + 1}"
        if child in places:  # YAML itself would keep the last without a word
            raise UserError(f"{place}: {name} is set a second time. Keep one.")
        places[child] = place
        _note_places(path, value, child, places)
