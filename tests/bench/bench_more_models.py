"""Eight more kinds of model, written from the language's manual alone, each beside plain C under -ffast-math."""

from bench_models import cases
from more_models.workloads import WORKLOADS

CASES = cases("more", "more_models", WORKLOADS, sparse=10**6, argon=10**6)  # 16 entries and 32 neighbours each
