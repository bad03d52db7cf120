"""Figures beside their targets."""

from statistics import median


def medians(runs):
    """Like-shaped results as one, with the median of each number."""
    if isinstance(runs[0], dict):
        return {key: medians([run[key] for run in runs]) for key in runs[0]}
    return median(runs)


def repeated(rig, measure):
    return medians([measure() for _ in range(rig.repeats)])


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def line(what, value, unit="", *, least=None, most=None):
    target = ""
    if least is not None or most is not None:
        met, bound = (value >= least, least) if most is None else (value <= most, most)
        target = f"{'at least' if most is None else 'at most'} {bound:g}: {'met' if met else 'MISSED'}"
    print(f"  {what:64}{_number(value):>10} {unit:8}{target}", flush=True)


def each(what, values):
    print(f"    {what}: " + ", ".join(f"{name} {_number(value)}" for name, value in values.items()), flush=True)
