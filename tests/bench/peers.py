"""What a skilled user would write in Python. Prints the median of five timings, in milliseconds.

python peers.py PEER ARGUMENT...
"""

import statistics
import sys
import time

import biom
import numpy as np
import openpyxl
import pandas as pd
from scipy import stats


def shift_intervals(test, reference):
    n, m = test.shape[1], reference.shape[1]
    pairs = n * m
    k = int(pairs / 2 - stats.norm.isf(0.025) * (pairs * (n + m + 1) / 12) ** 0.5 + 0.5)
    ranks = [k - 1, (pairs - 1) // 2, pairs // 2, pairs - k]
    for a, b in zip(test, reference, strict=True):
        differences = np.subtract.outer(a, b).ravel()
        differences.sort()
        differences[ranks]


def kernel(path, test, reference):
    values = np.fromfile(path).reshape(-1, int(test) + int(reference))
    return lambda: shift_intervals(values[:, : int(test)], values[:, int(test) :])


def prevalent_shares(table, metadata):
    counts, groups = pd.read_table(table, index_col=0), pd.read_table(metadata, index_col=0).Group
    values = counts.to_numpy()
    values, samples = (values.T, counts.index) if counts.index[0] in groups else (values, counts.columns)
    shares = values[(values > 0).mean(axis=1) >= 0.1] / values.sum(axis=0)
    is_test = (groups[samples] == groups.iloc[0]).to_numpy()
    return np.ascontiguousarray(shares[:, is_test]), np.ascontiguousarray(shares[:, ~is_test])


def shifts(table, metadata):
    return lambda: shift_intervals(*prevalent_shares(table, metadata))


def ranks(table, metadata):
    return lambda: stats.mannwhitneyu(*prevalent_shares(table, metadata), axis=1)


def read(library, path):
    return {
        "pandas": lambda: pd.read_csv(path, sep="," if path.endswith(".csv") else "\t", index_col=0),
        "biom-format": lambda: biom.load_table(path),
        "openpyxl": lambda: list(openpyxl.load_workbook(path, read_only=True).active.values),
    }[library]


def timed(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


work = {"kernel": kernel, "shifts": shifts, "ranks": ranks, "read": read}[sys.argv[1]](*sys.argv[2:])
print(statistics.median([timed(work) for _ in range(6)][1:]))
