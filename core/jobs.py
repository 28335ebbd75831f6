"""Long work in the background, with progress and cancel. A job outlives the page that began it."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass, field

from joblib import parallel_config


class CanceledError(Exception):
    pass


@dataclass
class Job:
    steps: int
    done: int = 0
    log: list[dict[str, float]] = field(default_factory=list)
    began: float = field(default_factory=time.monotonic)
    canceled: threading.Event = field(default_factory=threading.Event)
    future: Future[object] = field(init=False)

    @property
    def share(self) -> float:
        return min(self.done / self.steps, 1)

    @property
    def seconds_left(self) -> float | None:
        return (time.monotonic() - self.began) * (1 / self.share - 1) if self.done else None


_executor = ThreadPoolExecutor(max_workers=1)
_jobs: dict[Hashable, Job] = {}
_current: ContextVar[Job | None] = ContextVar("job", default=None)


def start(key: Hashable, steps: int, work: Callable[[], object]) -> None:
    """Queue work that calls `step` so many times and leaves its result in the cache."""
    if running(key):
        return
    job = Job(steps)

    def run() -> None:
        _current.set(job)
        job.began = time.monotonic()
        with parallel_config(n_jobs=-1):
            work()

    job.future = _executor.submit(run)
    _jobs[key] = job


def peek(key: Hashable) -> Job | None:
    """The job under way for a key."""
    job = _jobs.get(key)
    return job if job and not job.future.done() else None


def running(key: Hashable) -> bool:
    """Whether a job is under way. If it has failed, its error is raised here, once."""
    if peek(key):
        return True
    if (job := _jobs.pop(key, None)) and not job.canceled.is_set():
        job.future.result()
    return False


def step(count: int = 1, /, **record: float) -> None:
    """Count steps of the job that this code runs in, if any, and stop if it was canceled."""
    if job := _current.get():
        job.done += count
        job.log += [record] * bool(record)
        if job.canceled.is_set() or not threading.main_thread().is_alive():
            raise CanceledError
