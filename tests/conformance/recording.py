"""Writes the steps that replay.c takes."""

import subprocess
from pathlib import Path

import numpy as np


def spell(values):
    if isinstance(values, np.ndarray | np.generic):
        values = values.tolist()
    if isinstance(values, list | tuple):
        return " ".join(map(spell, values))
    return values.hex() if isinstance(values, float) else str(int(values))


class Recording:
    def __init__(self, name, source, options=()):
        self.name, self.source, self.options = name, source, list(options)
        self.steps = []

    def step(self, *words):
        self.steps.append(" ".join(str(word) for word in words if word != ""))

    def start(self, test):
        self.step("test", test)

    def size(self, **counts):
        for domain, count in counts.items():
            self.step("size", domain, spell(count))

    def reserve(self, **capacities):
        for domain, capacity in capacities.items():
            self.step("reserve", domain, capacity)

    def set(self, /, **params):
        for name, value in params.items():
            self.step("set", name, spell(value))

    def fill(self, /, **members):
        for name, values in members.items():
            self.step("fill", name, spell(values))

    def clear(self, member):
        self.step("clear", member)

    def launch(self, *kernels):
        for kernel in kernels:
            self.step("launch", kernel)

    def fault(self, kernel, line, sample, cause, file=None):
        """A launch that must fault. `line` is a number, or text that only that line has."""
        if isinstance(line, str):
            (line,) = [number for number, text in enumerate(self.source.splitlines(), 1) if line in text]
        where = f"{file or self.name + '.aeth'}:{line}"
        self.step("launch", kernel, f"{where}: kernel '{kernel}' stopped at sample {sample}: {cause}")

    def overflow(self, kernel, domain, needed):
        self.step("launch", kernel, f"kernel '{kernel}' overflowed '{domain}', which needs a capacity of {needed} *")

    def expect(self, ulps=0, /, **members):
        for name, values in members.items():
            self.step("expect", name, ulps, spell(values))

    def expect_rows(self, /, **columns):
        self.step("expect_rows", *(word for name, values in columns.items() for word in (name, spell(values))))

    def save(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{self.name}.aeth").write_text(self.source, encoding="utf-8")
        (folder / "arguments").write_text("\0".join([f"{self.name}.aeth", *self.options]))
        (folder / "steps").write_text("\n".join(self.steps) + "\n")


def replay(*folders, **options):
    return subprocess.run([Path(__file__).with_name("replay.sh"), *folders], check=False, **options).returncode
