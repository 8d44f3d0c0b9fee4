"""Run every benchmark, or the named ones, and print the tables of ``docs/performance.md``."""

import sys

from benchmarks import accuracy, commands, grading, library, real_tables

BENCHMARKS = [
    library.detectors,
    library.capper,
    library.whole_tables,
    library.many_samples,
    library.history,
    library.other_features,
    library.repetition,
    commands.tables,
    commands.auditing,
    grading.grading,
    grading.marking,
    commands.waiting,
    real_tables.real_faults,
    real_tables.real_changes,
    real_tables.short_tables,
    accuracy.accuracy,
]

if __name__ == "__main__":
    known = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"There is no benchmark {unknown.pop()!r}: choose from {', '.join(known)}")
    print("| Work | Ours | Peer | Speed-up |\n|---|---|---|---|")
    for name in sys.argv[1:] or known:
        known[name]()
