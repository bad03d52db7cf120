"""Runs Meldhall's full stack on one machine, for `make up`, the tests and the benchmarks. Not part of the wheel."""
