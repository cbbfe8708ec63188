"""What the benchmarks share: running a program under measurement, and the table of targets."""

import os
import platform
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BIN = Path(__file__).resolve().parent.parent / "build" / "bin"
RBAR = str(BIN / "rbar")
VERIFY = str(BIN / "rbar-verify")
MIB = 2**20
GIB = 2**30


@dataclass(frozen=True)
class Run:
    command: Sequence[str]
    seconds: float
    peak_bytes: int  # Resident memory. It is never below this interpreter's, which the child has until it execs.
    status: int  # The exit code, or minus the signal.
    timed_out: bool
    stdout: str
    stderr: str
    cpu_seconds: float  # Of all its threads and children, in user and system mode.

    def failure(self) -> str | None:
        """Why the run does not count, or None if it does."""
        if self.timed_out:
            return f"stopped after {self.seconds:.0f} s"
        if self.status == 0:
            return None
        return f"exit {self.status}" if self.status > 0 else f"signal {-self.status}"


def measure(command: Sequence[str], time_limit: float) -> Run:
    """Runs the command once, from start-up to exit, and kills it at the time limit."""
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        timer = threading.Timer(time_limit, os.kill, (child.pid, signal.SIGKILL))
        timer.start()
        try:
            # The child is not reaped until the timer has stopped, so that its id cannot pass to another process.
            os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
            seconds = time.perf_counter() - start
        finally:
            timer.cancel()
            timer.join()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        timed_out = child.returncode == -signal.SIGKILL and seconds >= time_limit
        stdout.seek(0)
        stderr.seek(0)
        return Run(command, seconds, usage.ru_maxrss * 1024, child.returncode, timed_out, stdout.read(), stderr.read(),
                   usage.ru_utime + usage.ru_stime)


def median_run(command: Sequence[str], time_limit: float, repeats: int) -> Run:
    """The run of median time, or the first that fails."""
    runs = []
    for _ in range(repeats):
        run = measure(command, time_limit)
        if run.failure():
            return run
        runs.append(run)
    median = statistics.median_high(run.seconds for run in runs)
    return next(run for run in runs if run.seconds == median)


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    processor = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), "")
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (f"{processor or platform.machine()}, {len(os.sched_getaffinity(0))} cores, {memory / GIB:.0f} GiB, "
            f"load {os.getloadavg()[0]:.1f}")


class Report:
    """A Markdown table of measurements against their targets."""

    def __init__(self, title: str) -> None:
        self._rows = [("case", "measured", "target", "result")]
        self._missed = False
        print(f"{title}\nHardware: {hardware()}\n", flush=True)

    def note(self, case: str, measured: str) -> None:
        """Adds a figure that has no target."""
        self._rows.append((case, measured, "", ""))

    def check(self, case: str, measured: str, target: str, met: bool) -> None:
        self._rows.append((case, measured, target, "met" if met else "MISSED"))
        self._missed |= not met

    def succeeded(self, case: str, run: Run) -> bool:
        """Whether the run counts. One that does not is entered as a miss, however fast it was."""
        failure = run.failure()
        if failure:
            self.check(case, failure, "exit 0", False)
            print(f"{shlex.join(run.command)}: {failure}\n{run.stderr}", file=sys.stderr)
        return failure is None

    def finish(self) -> int:
        """Prints the table, and returns the benchmark's exit code."""
        widths = [max(map(len, column)) for column in zip(*self._rows)]
        for row in [self._rows[0], ["-" * width for width in widths], *self._rows[1:]]:
            print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")
        print()
        return 1 if self._missed else 0
