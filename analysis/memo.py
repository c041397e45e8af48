"""Bounded caches that live and die with the object whose results they hold."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(size: int) -> Callable[[Function], Function]:
    """Keep a function's last results on its first argument."""

    def decorate(function: Function) -> Function:
        name = f"{function.__module__}.{function.__qualname__}"

        @wraps(function)
        def call(owner: object, *arguments: Any, **named: Any) -> Any:
            if name not in vars(owner):
                vars(owner)[name] = lru_cache(size)(partial(function, owner))
            return vars(owner)[name](*arguments, **named)

        return cast(Function, call)

    return decorate
