"""What a skilled user would write in Python. Prints milliseconds: the median of five, or one long run.

python peers.py PEER ARGUMENT...
"""

import statistics
import subprocess
import sys
import time
import warnings

import biom
import numpy as np
import openpyxl
import pandas as pd
from scipy import stats
from skbio.diversity import beta_diversity
from skbio.stats.composition import ancombc2, dirmult_ttest
from skbio.stats.distance import permanova
from skbio.stats.ordination import pcoa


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


def study(table, metadata):
    return pd.read_table(table, index_col=0).T, pd.read_table(metadata, index_col=0)


def bias_corrected(table, metadata):
    counts, samples = study(table, metadata)
    return lambda: ancombc2(counts, samples, "Group")


def subsets(table, metadata):
    (counts, samples), random = study(table, metadata), np.random.default_rng(1)
    drawn = [samples.groupby("Group").sample(n, random_state=random) for n in [15, 25, 50, 100] * 50]
    return lambda: [ancombc2(counts.loc[own.index], own, "Group") for own in drawn]


def dirichlet(table, metadata):
    counts, samples = study(table, metadata)
    return lambda: dirmult_ttest(counts, samples.Group, "IBD", "HR")


def distances(table, metadata):
    counts, groups = pd.read_table(table, index_col=0), pd.read_table(metadata, index_col=0).Group
    counts = counts.loc[:, counts.columns.str.contains("|a__", regex=False)]
    shares = counts.div(counts.sum(axis=1), axis=0)

    def work():
        matrix = beta_diversity("braycurtis", shares)
        return pcoa(matrix, dimensions=2), permanova(matrix, groups[shares.index].to_numpy())

    return work


def null_tests(n, random):
    successes, chances = random.integers(1, 10, (100_000, 1)), random.uniform(1e-9, 1, (100_000, 1))
    counts = random.negative_binomial(successes, chances, (100_000, 2 * n)).astype(float)
    a, b, logs = counts[:, :n], counts[:, n:], np.log1p(counts)
    for x, y in [(a, b), (logs[:, :n], logs[:, n:])]:
        for equal in [True, False]:
            stats.ttest_ind(x, y, axis=1, equal_var=equal)
    stats.mannwhitneyu(a, b, axis=1, method="asymptotic")
    stats.brunnermunzel(a, b, axis=1)
    above = counts > np.median(counts, axis=1, keepdims=True)
    total = above.sum(axis=1)
    excess = np.maximum(abs(above[:, :n].sum(axis=1) - total / 2) - 0.5, 0)
    stats.chi2.sf(excess**2 * 8 * n / (total * (2 * n - total)), 1)
    # The HLE-CI's verdict needs only the signs, which two tie rules for ranks give.
    for ties in ["min", "max"]:
        stats.rankdata(counts, ties, axis=1)[:, :n].sum(axis=1)


def table_1():
    return lambda: [null_tests(n, np.random.default_rng(n)) for n in [15, 25, 50, 100]]


def command(*words):
    return lambda: subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def timed(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


warnings.simplefilter("ignore")
PEERS = [kernel, shifts, ranks, read, bias_corrected, subsets, dirichlet, distances, table_1, command]
work = {peer.__name__: peer for peer in PEERS}[sys.argv[1]](*sys.argv[2:])
first = timed(work)
print(first if first > 5000 else statistics.median(timed(work) for _ in range(5)))
