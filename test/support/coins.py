"""A suite that needs no simulator. A job says how its episode goes."""

import os
import signal
from dataclasses import dataclass

from i2a_ros.bench.harness.benchmark import Benchmark, Line, Outcome
from i2a_ros.bench.harness.rates import Rate
from i2a_ros.core.errors import BadInput


@dataclass(frozen=True)
class Job:
    fate: str

    def __str__(self):
        return self.fate


@dataclass(frozen=True)
class Episode(Outcome, Job):
    process: int = 0

    @property
    def job(self):
        return Job(self.fate)


class Coins(Benchmark):
    name, kind = "coins", Episode

    def run(self, job, settings, folder):
        print(f"tossing {job}")
        if job.fate == "dies":
            os.kill(os.getpid(), signal.SIGKILL)
        if job.fate in ("raises", "refuses"):
            raise ValueError("a bug") if job.fate == "raises" else BadInput("a typo")
        if job.fate == "needs retries" and not settings.runtime.retries:
            (folder / "failures" / "a b").mkdir(parents=True)
            (folder / "failures" / "a b" / "report.html").write_text("the record")
            return Episode(job.fate, False, "succeeded", "<script>", report="failures/a b/report.html")
        return Episode(job.fate, True, "succeeded", "", os.getpid())

    def lines(self, episodes):
        return [Line("all", Rate.of([one.success for one in episodes]))]
