"""Build the parts that a config names by `_target_`."""

import inspect
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import get_object, instantiate
from pydantic import ValidationError

from semline.core.errors import SemlineError
from semline.network.plugins import import_plugins
from semline.training.config.sections import Part


def parameters_of(key: str, part: Part) -> set[str]:
    import_plugins([part.target])
    try:
        return set(inspect.signature(get_object(part.target)).parameters)
    except ImportError as error:
        raise SemlineError(f"{key}: there is no {part.target}") from error


def build(key: str, part: Part, *given: Any, **offered: Any) -> Any:
    """Call the part with `given` and its own arguments, and with those `offered` that it takes."""
    names = parameters_of(key, part)
    taken = {name: value for name, value in offered.items() if name in names and value is not None}
    try:
        options = {"_target_": part.target, **taken, **part.arguments}
        return instantiate(options, _convert_="all", _partial_=True)(*given)
    except ValidationError as error:
        problem = error.errors()[0]
        raise SemlineError(
            f"{key}.{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        ) from error
    except (InstantiationException, TypeError, ValueError) as error:
        raise SemlineError(f"{key}: {error.__cause__ or error}") from error
