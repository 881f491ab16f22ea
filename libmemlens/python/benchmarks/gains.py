"""Tunes real workloads, times each plan again with code that shares nothing with the library, and prints a table."""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable

import torch
from workloads import TARGETS, VARIED, Arguments

import memlens

PAIRS, BLOCK_SECONDS, LONG_SECONDS = 5, 0.02, 1


def seconds_of(step: Callable[[], object], count: int) -> float:
    """By the host's clock, with the steps back to back."""
    for _ in range(3):
        step()
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        step()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / count


def gain_of(plan: memlens.Plan) -> float:
    count = round(BLOCK_SECONDS / plan.baseline_seconds) + 1
    ratios = []
    for _ in range(PAIRS):
        untouched = seconds_of(plan.step, count)
        with plan.applied():
            ratios.append(untouched / seconds_of(plan.step, count))
    return statistics.median(ratios)


def gains_after_long_use(plan: memlens.Plan) -> list[float]:
    """Without renewing the plan, and then with."""
    count = round(BLOCK_SECONDS / plan.baseline_seconds) + 1
    with plan.applied():
        seconds_of(plan.step, round(LONG_SECONDS / plan.baseline_seconds))
        faded = seconds_of(plan.step, count)
        plan.renew()
        renewed = seconds_of(plan.step, count)
    untouched = seconds_of(plan.step, count)
    return [untouched / faded, untouched / renewed]


def span(figures: list[float]) -> str:
    return " to ".join(dict.fromkeys(f"{figure:.3f}" for figure in (min(figures), max(figures)))) if figures else ""


def report(workload: Callable[[], Arguments], repeats: int) -> None:
    arguments = workload()
    arguments["step"]()  # compiling and loading are not the tuner's time
    advised, measured, seconds, outcomes = [], [], [], set()
    for _ in range(repeats):
        start = time.perf_counter()
        plan = memlens.tune(**arguments)
        seconds.append(time.perf_counter() - start)
        outcomes.add(plan.method if plan.advice == "apply" else plan.advice)
        if plan.advice == "apply":
            advised.append(plan.speedup)
            measured.append(gain_of(plan))
    cells = [
        workload.__name__,
        f"{plan.baseline_seconds * 1e6:.0f}",
        f"{max(seconds):.1f}",
        f"{len(advised)} of {repeats}",
    ]
    cells += [", ".join(sorted(outcomes)), span(advised), span(measured)]
    later = gains_after_long_use(plan) if plan.advice == "apply" else []
    cells += [", ".join(f"{gain:.3f}" for gain in later), str(TARGETS.get(workload, ""))]
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    workloads = {workload.__name__: workload for workload in [*TARGETS, *VARIED]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="how often to tune each (5)")
    parser.add_argument("--only", nargs="+", choices=workloads, default=list(workloads), metavar="WORKLOAD")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    warnings.filterwarnings("ignore", "Sparse")
    torch.manual_seed(0)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print(
        "| Workload | Step, us | Longest tune, s | Advised | Outcome | Claimed | Measured | Later, renewed | Target |"
    )
    print("|---" * 9 + "|")
    with torch.no_grad():
        for name in options.only:
            report(workloads[name], options.repeats)


if __name__ == "__main__":
    main()
