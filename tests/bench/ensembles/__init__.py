"""Models and peers for the benchmarks of long and uneven loops."""
