"""Measures how CPU time and peak memory grow when one size of a job is ten times the usual."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from _common import MIB, RBAR, VERIFY, Report, Run, measure

SLACK = 1.5  # For caches, and for the logarithms that the powers below leave out.
TIME_LIMIT = 300

Command = list[str]


@dataclass(frozen=True)
class Case:
    name: str
    usual: int
    time_power: int  # The job needs time that grows as this power of the size.
    memory_power: int
    prepare: Callable[[Path, int], Command]  # Makes the inputs in an empty folder.


def rbar(words: str, *more: object) -> Command:
    return [RBAR, *words.split(), *map(str, more)]


def made(command: Command) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def sample(folder: Path, rows: int) -> Path:
    made(rbar("sample mild -n", rows, "-o", folder / "data.csv"))
    return folder / "data.csv"


def wide_table(folder: Path, columns: int) -> Path:
    stream = random.Random(1)
    with open(folder / "wide.csv", "w") as file:
        print(*(f"x{i}" for i in range(columns)), "y", sep=",", file=file)
        for _ in range(5000):
            print(*(f"{stream.gauss(0, 1):.4f}" for _ in range(columns + 1)), sep=",", file=file)
    return folder / "wide.csv"


def claims(folder: Path, count: int) -> Command:
    (folder / "claims.toml").write_text('[[claim]]\nsystem = "softmax"\nm = "2..4"\nr = "2*m"\n' * count)
    return rbar("lemma", folder / "claims.toml", "--latex", folder / "claims.tex")


def certificates(folder: Path, m: int, copies: int = 1) -> Command:
    made(rbar("compute -m", m, "--certificates", folder))
    return [VERIFY, *map(str, sorted(folder.glob("*.json")) * copies)]


def study(folder: Path, replicates: int, rows: int = 300) -> Command:
    (folder / "study.toml").write_text(f'[study]\ntruth = "mild"\nsizes = [{rows}, {2 * rows}]\n')
    # Without gnuplot there are no figures, whose fixed cost would hide the growth.
    return ["env", "PATH=", *rbar("study", folder / "study.toml", "-o", folder / "out", "--replicates", replicates)]


def resumed(folder: Path, replicates: int) -> Command:
    made(study(folder, replicates))
    return study(folder, replicates)


def route(*more: object) -> Command:
    return rbar("route --router softmax --threads 1", *more)


CASES = (
    Case("compute, m", 50, 2, 2, lambda _, n: rbar("compute -m", n)),
    Case("compute, d", 100, 1, 1, lambda _, n: rbar("compute -m 10 -d", n)),
    Case("solve, digits", 1000, 2, 1, lambda _, n: rbar("solve -m 20 -r 39 --digits", n)),
    Case("system, m", 20, 2, 2, lambda _, n: rbar("system -r 10 -m", n)),
    Case("lemma, claims", 50, 1, 1, claims),
    Case("verify, m", 50, 2, 2, certificates),
    Case("verify, pairs of certificates", 100, 1, 0, lambda folder, n: certificates(folder, 5, n)),
    Case("derive, m", 2, 2, 1, lambda _, n: rbar("derive -m", n)),
    Case("derive, d", 2, 2, 2, lambda _, n: rbar("derive -m 3 -d", n)),
    Case("sample, rows", 200_000, 1, 1, lambda _, n: rbar("sample mild -o /dev/null -n", n)),
    Case("fit, rows", 100_000, 1, 1, lambda folder, n: rbar("fit -k 2", sample(folder, n))),
    Case("fit, covariates", 10, 2, 2, lambda folder, n: rbar("fit -k 1 --starts 1", wide_table(folder, n))),
    Case("fit, unused columns", 50, 1, 0,
         lambda folder, n: rbar("fit -k 1 --covariates x0 --response y", wide_table(folder, n))),
    Case("fit, starts", 20, 1, 0, lambda folder, n: rbar("fit -k 2", sample(folder, 5000), "--starts", n)),
    Case("select, rows", 10_000, 1, 1, lambda folder, n: rbar("select --max-k 2", sample(folder, n))),
    Case("study, replicates", 50, 1, 1, study),
    Case("study, rows", 20_000, 1, 1, lambda folder, n: study(folder, 5, n)),
    Case("study, resuming replicates", 50, 1, 1, resumed),
    Case("route, rows", 100_000, 1, 1, lambda folder, n: route(sample(folder, n), "--seeds", 2, "--steps", 100)),
    Case("route, seeds", 100, 1, 1, lambda _, n: route("clusters", "--steps", 5, "--seeds", n)),
    Case("route, steps", 3000, 1, 0, lambda _, n: route("clusters", "--seeds", 1, "--steps", n)),
)


def least(case: Case, size: int, repeats: int) -> Run:
    """Other work on the machine can only add CPU time, so the least of a few runs is taken."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            runs.append(measure(case.prepare(Path(folder), size), TIME_LIMIT))
    return min(runs, key=lambda run: (not run.failure(), run.cpu_seconds))


def main() -> int:
    report = Report("Growth at ten times the usual size")
    for case in CASES:
        name = f"{case.name}: {case.usual:,} to {10 * case.usual:,}"
        usual, large = least(case, case.usual, 3), least(case, 10 * case.usual, 1)
        if not (report.succeeded(name, usual) and report.succeeded(name, large)):
            continue
        time, memory = large.cpu_seconds / usual.cpu_seconds, large.peak_bytes / usual.peak_bytes
        most_time, most_memory = SLACK * 10**case.time_power, SLACK * 10**case.memory_power
        report.check(name, f"time x{time:.1f} to {large.cpu_seconds:.2f} s, "
                     f"memory x{memory:.1f} to {large.peak_bytes / MIB:.0f} MiB",
                     f"<= x{most_time:g}, x{most_memory:g}", time <= most_time and memory <= most_memory)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
