"""Writes the benchmark's inputs to a folder, and lists them as JSON.

python inputs.py FOLDER [IBD_FOLDER]
"""

import hashlib
import json
import sys
from pathlib import Path

import biom
import h5py
import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix as sparse_matrix

folder = Path(sys.argv[1])
ibd = Path(sys.argv[2]) if len(sys.argv) > 2 else None
kernels, jobs, reads = [], [], []


def add_kernel(name, title, target, shares, is_test):
    path = folder / f"{name}.f64"
    np.hstack([shares[:, is_test], shares[:, ~is_test]]).tofile(path)
    sizes = {"test": int(is_test.sum()), "reference": int((~is_test).sum())}
    kernels.append({"name": name, "title": title, "target": target, "path": str(path), **sizes})


def simulated_counts(features, samples, presence, seed):
    """Log-normal abundances. `presence` is the mean share of samples that have a feature."""
    random = np.random.default_rng(seed)
    counts = np.zeros((features, samples), dtype=np.int32)
    for row in counts:
        present = random.random(samples) < random.beta(0.6, 0.6 / presence - 0.6)
        row[present] = np.ceil(random.lognormal(random.normal(2, 1), 1.2, present.sum()))
    names = [f"ASV{index}" for index in range(features)]
    return pd.DataFrame(counts, names, [f"S{index}" for index in range(samples)])


def add_job(name, title, target, peer, shape, presence):
    table, metadata = folder / f"{name}.tsv", folder / f"{name}-samples.tsv"
    if not metadata.exists():
        counts = simulated_counts(*shape, presence, seed=3)
        counts.to_csv(table, sep="\t")
        pd.Series(np.resize(["a", "b"], shape[1]), counts.columns, name="Group").to_csv(metadata, sep="\t")
    files = [str(table), str(metadata)]
    jobs.append({"name": name, "title": title, "target": target, "peer": peer, "files": files})


if ibd:
    counts = pd.read_table(ibd / "data_counts.tsv", index_col=0)
    is_test = (pd.read_table(ibd / "meta.tsv", index_col=0).Group[counts.index] == "IBD").to_numpy()
    ranks = counts.columns.str.count(r"\|")
    shares = counts.T / counts.T.groupby(ranks).transform("sum")
    prevalence = (shares > 0).mean(axis=1)
    paper = shares[(prevalence >= 0.5) & ~shares.index.str.contains("unclass")]
    add_kernel("K1", "IBD, 343 features", 3, paper.to_numpy(), is_test)
    add_kernel("K2", "IBD, 5,864 features", 10, shares.to_numpy(), is_test)
    shares[prevalence >= 0.1].T.to_csv(folder / "ibd-shares.tsv", sep="\t")
    files = [str(ibd / "data_counts.tsv"), str(ibd / "meta.tsv")]
    jobs.append({"name": "J1", "title": "IBD counts", "target": 1, "peer": "shifts", "files": files})

halves = np.arange(1000) < 500
dense = np.random.default_rng(1).lognormal(size=(1000, 1000))
add_kernel("K3", "1,000 dense features, 500 + 500 samples", 3, dense, halves)
sparse = simulated_counts(3000, 200, 0.3, seed=2).to_numpy()
add_kernel("K4", "3,000 sparse features, 100 + 100 samples", 2, sparse / sparse.sum(axis=0), halves[400:600])
add_kernel("K5", "The same as tied counts", 2, sparse.astype(float), halves[400:600])

add_job("J0", "200 x 24", None, "shifts", (200, 24), 0.5)
add_job("J3", "5,000 x 300, 80% zeros", 1, "shifts", (5000, 300), 0.2)
add_job("J2", "20,000 x 2,000, 90% zeros", 2, "ranks", (20000, 2000), 0.1)


def write_biom(path, counts):
    table = biom.Table(sparse_matrix(counts.to_numpy()), counts.index, counts.columns)
    if path.suffix == ".json":
        path.write_text(table.to_json("benchmark"))
    else:
        with h5py.File(path, "w") as file:
            table.to_hdf5(file, "benchmark")


def add_read(file, title, target, peer, write=None):
    if not (folder / file).exists():
        write(folder / file)
    reads.append({"name": "R", "title": title, "target": target, "peer": peer, "path": str(folder / file)})


def usual():
    return simulated_counts(5000, 300, 0.2, seed=4)


def large():
    return simulated_counts(20000, 1000, 0.05, seed=5)


def write_shares(path):
    counts = simulated_counts(10000, 500, 0.5, seed=6)
    (counts / counts.sum()).to_csv(path)


def write_qiime(path):
    counts = simulated_counts(15000, 400, 0.12, seed=7).astype(float).rename_axis("#OTU ID")
    lineages = [f"k__Bacteria; p__P{row % 9}; f__F{row % 81}; g__G{row % 729}" for row in range(len(counts))]
    counts.assign(taxonomy=lineages).to_csv(path, sep="\t")


def write_narrow(path):
    counts = simulated_counts(100000, 24, 0.2, seed=8)
    counts.rename(lambda name: hashlib.md5(name.encode()).hexdigest()).to_csv(path, sep="\t")


def write_dense(path):
    simulated_counts(5000, 500, 0.5, seed=9).add(1).mul(37).to_csv(path, sep="\t")


if ibd:
    add_read(ibd / "data_counts.tsv", "TSV, IBD counts", 3, "pandas")
    add_read(ibd / "data_tss.tsv", "TSV, IBD proportions", 3, "pandas")
add_read("J3.tsv", "TSV, 5,000 x 300 counts", 3, "pandas")
add_read("J2.tsv", "TSV, 20,000 x 2,000 counts", 3, "pandas")
add_read("wide.tsv", "TSV, 1,000 x 20,000 counts", 3, "pandas", lambda path: large().T.to_csv(path, sep="\t"))
add_read("qiime.tsv", "QIIME export with taxonomy, 15,000 x 400", 3, "pandas", write_qiime)
add_read("narrow.tsv", "TSV, 100,000 x 24 counts", 3, "pandas", write_narrow)
add_read("dense.tsv", "TSV, 5,000 x 500 with no zeros", 3, "pandas", write_dense)
add_read("shares.csv", "CSV, 10,000 x 500 proportions", 3, "pandas", write_shares)
add_read(
    "large.tsv.gz", "Gzipped TSV, 20,000 x 1,000", 3, "pandas", lambda path: large().to_csv(path, sep="\t")
)
add_read("large.biom", "BIOM 2.1, 20,000 x 1,000", 2, "biom-format", lambda path: write_biom(path, large()))
add_read("large.json", "BIOM 1.0, 20,000 x 1,000", 2, "biom-format", lambda path: write_biom(path, large()))
add_read("usual.xlsx", "xlsx, 2,000 x 300", 2, "openpyxl", lambda path: usual()[:2000].to_excel(path))
print(json.dumps({"kernels": kernels, "jobs": jobs, "reads": reads}))
