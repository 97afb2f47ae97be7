"""Real worker processes that outlast one test's server."""

from concurrent.futures import Future
from typing import ClassVar

from warlog.workers.process import Worker


class ReusedWorker(Worker):
    spare: ClassVar[list] = []

    @classmethod
    def take(cls):
        return cls.spare.pop() if cls.spare else cls()

    def submit(self, *arguments):
        self.last_job = super().submit(*arguments)
        return self.last_job

    def stop(self):
        if not self.last_job.done():
            return super().stop()
        self.spare.append(self)
        gone = Future()
        gone.set_result(None)
        return gone
