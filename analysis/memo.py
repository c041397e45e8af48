"""Bounded caches that live and die with the object whose results they hold."""

import threading
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(size: int) -> Callable[[Function], Function]:
    """Keep a function's last results on its first argument. Who asks for one under way waits for it."""

    def decorate(function: Function) -> Function:
        name = f"{function.__module__}.{function.__qualname__}"

        @wraps(function)
        def call(owner: object, *arguments: Any, **named: Any) -> Any:
            if name not in vars(owner):
                vars(owner).setdefault(name, lru_cache(size)(lambda *_, **__: (threading.Lock(), [])))
            lock, result = vars(owner)[name](*arguments, **named)
            with lock:
                if not result:
                    result.append(function(owner, *arguments, **named))
            return result[0]

        return cast(Function, call)

    return decorate
