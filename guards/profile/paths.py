"""JMESPath, with two functions of our own and a bound on its work."""

from collections.abc import Iterator
from typing import Any

import jmespath
from jmespath import exceptions, functions, visitor

from guards.limits import MAX_PATH_CHARACTERS, MAX_PATH_STEPS

# These can repeat their input, and so double a value's size at each step.
_GROWING = ("multi_select_list", "multi_select_dict", "function_expression")
_CHARACTERS_A_STEP = 100


class TooMuchWorkError(Exception):
    """The paths of one result took more steps than the limit."""


class _Functions(functions.Functions):
    def __init__(self, result: Any = None, arguments: Any = None) -> None:
        self._result, self._arguments = result, arguments

    @functions.signature()
    def _func_result(self) -> Any:
        return self._result

    @functions.signature()
    def _func_arguments(self) -> Any:
        return self._arguments


def checked(path: str) -> str:
    """Raises `ValueError` with the cause."""
    if len(path) > MAX_PATH_CHARACTERS:
        raise ValueError(f"a path may have at most {MAX_PATH_CHARACTERS} characters")
    try:
        tree = jmespath.compile(path).parsed
    except (exceptions.JMESPathError, RecursionError) as error:
        raise ValueError(f"“{path}” is not a JMESPath: {str(error).splitlines()[0].rstrip(':')}") from error
    for name, count in _calls(tree):
        if name not in _Functions.FUNCTION_TABLE:
            raise ValueError(f"there is no function {name}()")
        takes = _Functions.FUNCTION_TABLE[name]["signature"]
        if count < len(takes) or (count > len(takes) and not (takes and takes[-1].get("variadic"))):
            raise ValueError(f"{name}() takes {len(takes)} arguments, not {count}")
    return path


def _calls(node: Any) -> Iterator[tuple[str, int]]:
    if isinstance(node, dict):
        if node["type"] == "function_expression":
            yield node["value"], len(node["children"])
        for child in node["children"]:
            yield from _calls(child)


class Paths(visitor.TreeInterpreter):
    """Follows paths within one result. `result()` is the whole of it, and `arguments()` are the call's."""

    def __init__(self, result: Any, arguments: Any) -> None:
        super().__init__(jmespath.Options(custom_functions=_Functions(result, arguments)))
        self._steps_left = MAX_PATH_STEPS

    def find(self, path: str, start: Any) -> Any:
        """Null where a function meets a value of the wrong type, as where a field is missing."""
        try:
            return self.visit(jmespath.compile(path).parsed, start)
        except (exceptions.JMESPathError, TypeError, ValueError, OverflowError):
            return None

    def holds(self, path: str, start: Any) -> bool:
        return self.find(path, start) not in ("", [], {}, None, False)

    def visit(self, node: Any, *args: Any, **kwargs: Any) -> Any:
        self._spend(1)
        value = super().visit(node, *args, **kwargs)
        if node["type"] in _GROWING and node["children"]:
            self._spend_on(value)
        return value

    def _spend_on(self, value: Any) -> None:
        pending = [value]
        while pending:
            value = pending.pop()
            self._spend(1 + len(value) // _CHARACTERS_A_STEP if isinstance(value, str) else 1)
            pending += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooMuchWorkError
