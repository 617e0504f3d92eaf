"""Independent reads, a few at a time."""

import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

WORKERS = 5
Item = TypeVar("Item")
Result = TypeVar("Result")

_thread = threading.local()


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Results in order. The first failure stops the rest, and nested calls add no threads.

    An executor's threads would keep the process alive after Ctrl-C until a rate limit passed.
    """
    if len(items) < 2 or getattr(_thread, "is_worker", False):
        return [work(item) for item in items]
    results: dict[int, Result] = {}
    failures: list[BaseException] = []
    pending = iter(range(len(items)))
    lock = threading.Lock()

    def run() -> None:
        _thread.is_worker = True
        while not failures:
            with lock:
                at = next(pending, None)
            if at is None:
                return
            try:
                results[at] = work(items[at])
            except BaseException as failure:
                failures.append(failure)

    threads = [threading.Thread(target=run, daemon=True) for _ in items[:WORKERS]]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    except KeyboardInterrupt as interrupt:
        failures.insert(0, interrupt)
    if failures:
        raise failures[0]
    return [results[at] for at in range(len(items))]
