"""CPU and memory of processes, with their children."""

import os
from contextlib import suppress
from time import monotonic

import psutil


def percentile(values, percent):
    return sorted(values)[min(len(values) - 1, len(values) * percent // 100)]


class Usage:
    def __init__(self, pids):
        self._processes = {name: psutil.Process(pid) for name, pid in {**pids, "load": os.getpid()}.items()}
        self._began, self._spent = monotonic(), self._cpu()

    def since(self):
        """Seconds since this was made, and each process's CPU seconds in them."""
        return monotonic() - self._began, {name: spent - self._spent[name] for name, spent in self._cpu().items()}

    def memory(self):
        """Resident megabytes, without children."""
        return {name: process.memory_info().rss / 2**20 for name, process in self._processes.items()}

    def _cpu(self):
        spent = dict.fromkeys(self._processes, 0.0)
        for name, parent in self._processes.items():
            for process in [parent] if name == "load" else [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    spent[name] += sum(process.cpu_times()[:4])
        return spent
