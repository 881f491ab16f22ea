"""Tunes real workloads, times each plan again with code that shares nothing with the library, and prints a table."""

import argparse
import random
import statistics
import time
import warnings
from collections.abc import Callable, Sequence

import torch
from models import MODELS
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


def gain_of(plan: memlens.Plan, step: Callable[[], object]) -> float:
    count = round(BLOCK_SECONDS / plan.baseline_seconds) + 1
    ratios = []
    for _ in range(PAIRS):
        untouched = seconds_of(step, count)
        with plan.applied():
            ratios.append(untouched / seconds_of(step, count))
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


def span(figures: Sequence[float]) -> str:
    return " to ".join(dict.fromkeys(f"{figure:.3f}" for figure in (min(figures), max(figures)))) if figures else ""


def shuffled(hot: object) -> object:
    if isinstance(hot, dict):
        return dict(random.sample(list(hot.items()), len(hot)))
    return random.sample(hot, len(hot)) if isinstance(hot, list) else hot


def report(workload: Callable[[], Arguments], repeats: int) -> None:
    arguments = workload()
    for step in arguments["step"] if isinstance(arguments["step"], dict) else [arguments["step"]]:
        step()  # compiling and loading are not the tuner's time
    advised, measured, renewals, seconds, outcomes = [], [], [], [], set()
    for _ in range(repeats):
        start = time.perf_counter()
        plan = memlens.tune(**arguments | {"hot": shuffled(arguments["hot"])})
        seconds.append(time.perf_counter() - start)
        outcomes.add(plan.method if plan.advice == "apply" else f"{plan.advice} ({plan.reason[:40]})")
        if plan.advice == "apply":
            advised.append(plan.speedups)
            measured.append([gain_of(plan, step) for step in plan.steps])
            renewals += [plan.renew_seconds] if plan.renew_seconds else []
    cells = [
        workload.__name__,
        str(len(plan.kept)),
        f"{plan.baseline_seconds * 1e6:.0f}",
        f"{max(seconds):.1f}",
        f"{len(advised)} of {repeats}",
        ", ".join(sorted(outcomes)),
    ]
    cells += ["; ".join(span(step) for step in zip(*gains, strict=True)) for gains in (advised, measured)]
    later = gains_after_long_use(plan) if plan.advice == "apply" else []
    cells += [", ".join(f"{gain:.3f}" for gain in later), span(renewals), str(TARGETS.get(workload, ""))]
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    workloads = {workload.__name__: workload for workload in [*TARGETS, *VARIED, *MODELS]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="how often to tune each, with its arrays shuffled (5)")
    parser.add_argument("--only", nargs="+", choices=workloads, default=list(workloads), metavar="WORKLOAD")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    warnings.filterwarnings("ignore", "Sparse")
    torch.manual_seed(0)
    random.seed(0)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print(
        "| Workload | Arrays | Step, us | Longest tune, s | Advised | Outcome | Claimed | Measured | Later, renewed "
        "| Renewal advised, s | Target |"
    )
    print("|---" * 11 + "|")
    with torch.no_grad():
        for name in options.only:
            report(workloads[name], options.repeats)


if __name__ == "__main__":
    main()
