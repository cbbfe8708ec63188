"""Tunes every router by the same rule, on seeds that the comparison does not use.

From a common start, it tries other values of one setting at a time. The best replaces the current one if it gains more
than two standard errors of the paired difference. It never looks at the held-out pairs.
"""

import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from _common import Report
from _route import FOUR_CLUSTERS, ROUTERS, TWO_CLUSTERS, route

FIRST_SEED = "1001"


@dataclass(frozen=True)
class Setting:
    name: str
    tasks: Sequence[tuple[Sequence[str], int]]  # Each with its number of seeds.
    measure: str
    learning_rates: Sequence[float]  # The first is the start.
    importances: Sequence[float]


SETTINGS = (
    Setting("clusters", ((TWO_CLUSTERS, 40), (FOUR_CLUSTERS, 10)), "match", (0.01, 0.003, 0.03), (0.1, 10)),
    Setting("minmax", ((("minmax",), 4),), "accuracy", (0.003, 0.001, 0.01), (0.01, 0.1)),
)


def scores(setting: Setting, router: str, values: dict[str, float]) -> list[float]:
    flags = [word for name, value in values.items() for word in (name, str(value))]
    return [run[setting.measure] or 0 for task, seeds in setting.tasks
            for run in route(task, [router], seeds, "--seed", FIRST_SEED, *flags)[0]["runs"]]


def clearly_better(new: Sequence[float], old: Sequence[float]) -> bool:
    gains = [a - b for a, b in zip(new, old)]
    return bool(statistics.mean(gains) > 2 * statistics.stdev(gains) / len(gains) ** 0.5)


def tune(setting: Setting, router: str) -> dict[str, float]:
    values = {"--learning-rate": setting.learning_rates[0], "--importance": 0.001 if router == "agreement" else 0}
    others = {"--learning-rate": setting.learning_rates[1:]}
    # Viterbi EM is defined without a balancing loss, and averaging has nothing to balance.
    if router not in ("viterbi", "average"):
        others["--importance"] = setting.importances
    if router == "gumbel":
        values["--temperature"] = 1
        others["--temperature"] = (0.5, 2)
    current = scores(setting, router, values)
    for name, choices in others.items():
        tried = {choice: scores(setting, router, values | {name: choice}) for choice in choices}
        best = max(tried, key=lambda choice: sum(tried[choice]))
        if clearly_better(tried[best], current):
            values[name], current = best, tried[best]
    return values


def main() -> int:
    report = Report("The defaults of each router")
    for setting in SETTINGS:
        for router in ROUTERS:
            tuned = tune(setting, router)
            used = route(setting.tasks[0][0], [router], 1, "--steps", "1")[0]["settings"]
            defaults = {name: used[name[2:].replace("-", "_")] for name in tuned}
            report.check(f"{setting.name}, {router}", " ".join(f"{name} {value:g}" for name, value in tuned.items()),
                         "the defaults", tuned == defaults)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
