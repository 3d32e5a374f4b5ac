"""Writes tables of many shapes to a folder, each with plain and with full metadata, and lists them as JSON.

python shapes.py FOLDER
"""

import json
import sys
from pathlib import Path

import biom
import h5py
import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

# Features, samples, the mean share of samples that have a feature, and the largest count.
SHAPES = {
    "tiny": (30, 12, 0.6, None),
    "usual": (2000, 200, 0.2, None),
    "features-x10": (20_000, 200, 0.2, None),
    "samples-x10": (2000, 2000, 0.2, None),
    "dense": (2000, 200, 0.99, None),
    "tied": (2000, 200, 0.6, 3),
    "wide": (200_000, 2000, 0.02, None),
    "tall": (2000, 50_000, 0.1, None),
}


def write(stem, features, samples, presence, most):
    random = np.random.default_rng(features + samples)
    sizes = random.binomial(samples, random.beta(0.6, 0.6 / presence - 0.6, features))
    columns = np.concatenate([np.sort(random.choice(samples, size, replace=False)) for size in sizes])
    values = np.ceil(random.lognormal(np.repeat(random.normal(2, 1, features), sizes), 1.2)).clip(1, most)
    cells = csr_matrix((values, columns, np.append(0, sizes.cumsum())), (features, samples))
    ids, place = [f"S{index}" for index in range(samples)], np.arange(samples)
    with h5py.File(f"{stem}.biom", "w") as file:
        biom.Table(cells, [f"ASV{index}" for index in range(features)], ids).to_hdf5(file, "benchmark")
    metadata = pd.DataFrame({"Group": np.resize(["a", "b"], samples)}, ids)
    metadata.to_csv(f"{stem}.groups.tsv", sep="\t")
    metadata = metadata.assign(Pair=place // 2, Site=place // 2 % 3, Unit=place // 4 * 2 + place % 2)
    metadata.assign(Load=random.lognormal(20, 1, samples)).to_csv(f"{stem}.design.tsv", sep="\t")


stems = {name: str(Path(sys.argv[1]) / name) for name in SHAPES}
for name, stem in stems.items():
    if not Path(f"{stem}.design.tsv").exists():
        write(stem, *SHAPES[name])
print(json.dumps(stems))
