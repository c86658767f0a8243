"""Similar-patch search: time, memory, size and recall@20, on real features and on 10 million that derive from them.

Each derived patch is a real one, moved by up to half of the difference between two other real ones, stored in float16.
A patient's patches start from 200 real ones, so that they crowd together as a slide's do. The queries are real.
Recall is against scoring every patch exactly, with at most two of a patient on both sides, as the viewer shows them.
"""

import argparse
import tempfile
import tracemalloc
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.bags import kirc, test_data, timed, write_bag
from slidesage.arrays import Floats, lengths, unit
from slidesage.concepts.attended import best_of
from slidesage.concepts.index import build_index, search_index
from slidesage.features.store import read_features

QUERIES, WANTED, OF_A_PATIENT, PATCHES = 20, 20, 2, 10_000


def derived(real: Floats, patients: int) -> Iterator[Floats]:
    random, rows = torch.Generator().manual_seed(0), torch.from_numpy(real)
    moves = rows[torch.randperm(len(rows), generator=random)] - rows
    for _ in range(patients):
        starts = rows[torch.randint(len(rows), (200,), generator=random)].repeat(PATCHES // 200, 1)
        moved = moves[torch.randint(len(rows), (PATCHES,), generator=random)]
        yield starts.addcmul_(moved, torch.rand(PATCHES, 1, generator=random) / 2).half().numpy()


def measure(title: str, bags: Iterable[Floats], queries: Floats) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder, files, best, patches = Path(temporary), [], [], 0
        for patient, stored in enumerate(bags):
            files.append([write_bag(folder / f"{patient}.h5", stored)])
            bag, patches = torch.from_numpy(stored).float().numpy(), patches + len(stored)
            top = torch.from_numpy(queries @ bag.T / lengths(bag)).topk(min(OF_A_PATIENT, len(bag)))
            best.append((top.values.numpy(), top.indices.numpy(), np.full(top.indices.shape, patient)))
        scores, rows, patients = (np.hstack(part) for part in zip(*best, strict=True))
        (index := folder / "index").mkdir()
        _, building_s = timed(lambda: build_index(files, None, index))

        def search(query: int) -> set[tuple[int, int]]:
            found = search_index(index, files, None, queries[query], np.ones(len(files), bool), WANTED, OF_A_PATIENT)
            return {one[:2] for one in found}

        recall, seconds = [], []
        for query in range(len(queries)):
            found, its_seconds = timed(partial(search, query))
            truth = best_of(scores[query], patients[query], WANTED, OF_A_PATIENT)
            recall.append(len(found & set(zip(patients[query, truth], rows[query, truth], strict=True))) / len(truth))
            seconds.append(its_seconds)
        tracemalloc.start()
        search(0)
        memory, size = tracemalloc.get_traced_memory()[1], sum(path.stat().st_size for path in index.iterdir())
        tracemalloc.stop()
    print(
        f"{title}, {patches:,} × {queries.shape[1]}: a search takes {np.median(seconds):.2f} s (slowest "
        f"{max(seconds):.2f}; target 2) and {memory / 1e6:.0f} MB; recall@20 {np.mean(recall):.3f} (lowest "
        f"{min(recall):.2f}; target 0.9); the index is {size / 1e9:.2f} GB (target 3), built in {building_s:.0f} s",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--features", type=Path, help="a folder of feature files, in place of TCGA-KIRC")
    parser.add_argument("--patients", type=int, default=1000, help="of 10,000 derived patches each")
    options = parser.parse_args()
    bags = [*map(read_features, sorted(options.features.glob("*.h5")))] if options.features else kirc(test_data())[0]
    asked = set(range(0, len(bags), 10))
    held_out, others = np.concatenate([bags[n] for n in asked]), [b for n, b in enumerate(bags) if n not in asked]
    queries = unit(np.random.default_rng(0).choice(held_out, QUERIES, replace=False))
    measure("Real", others, queries)
    measure("Derived", derived(np.concatenate(others), options.patients), queries)


if __name__ == "__main__":
    main()
