"""Handle: how a game learns that an order has ended, by asking, by a callback or by awaiting it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Self

from .events import Dispatcher, read_function


@dataclass(slots=True, eq=False)
class Outcome:
    """How an order ended, and who waits to hear of it."""

    result: str | None = None
    reason: str | None = None
    callbacks: tuple[Callable[[Any], object], ...] = ()
    waiters: tuple[Any, ...] = ()  # asyncio futures

    def settle(self, handle: object, events: Dispatcher, result: str, reason: str | None) -> None:
        self.result, self.reason = result, reason
        for callback in self.callbacks:
            events.queue(callback, handle)
        for waiter in self.waiters:
            if not waiter.get_loop().is_closed():
                waiter.get_loop().call_soon_threadsafe(_release, waiter)
        self.callbacks = self.waiters = ()

    def save(self) -> dict[str, Any]:
        return {"result": self.result, "reason": self.reason, "callbacks": self.callbacks}

    def load(self, saved: dict[str, Any]) -> None:
        self.result, self.reason, self.callbacks = saved["result"], saved["reason"], tuple(saved["callbacks"])


class Handle:
    """The base of `Order` and `Move`."""

    __slots__ = ("__dict__", "__weakref__", "_outcome")
    _outcome: Outcome

    @property
    def done(self) -> bool:
        """Whether it has ended, in any way."""
        return self._outcome.result is not None

    @property
    def result(self) -> str | None:
        """ "arrived", "blocked", "stopped", "replaced" or a walker's "touched"; `None` until it ends."""
        return self._outcome.result

    @property
    def reason(self) -> str | None:
        """Why it was blocked, as in the "blocked" event."""
        return self._outcome.reason

    def on_done(self, callback: Callable[[Self], object]) -> None:
        """Call `callback` with it once when it ends, or now if it has."""
        if read_function(callback, "callback") is not None:
            if self.done:
                callback(self)
            else:
                self._outcome.callbacks += (callback,)

    def __await__(self) -> Generator[Any, None, str | None]:
        import asyncio  # slow to import

        while not self.done:
            try:
                waiter = asyncio.get_running_loop().create_future()
            except RuntimeError:  # the game drives its coroutines itself
                yield
            else:
                self._outcome.waiters += (waiter,)
                yield from waiter
        return self.result

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.result or 'under way'}>"


def _release(waiter: Any) -> None:
    if not waiter.done():
        waiter.set_result(None)
