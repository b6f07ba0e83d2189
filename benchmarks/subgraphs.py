"""Collections of small graphs: planted patterns, public sets beside two peers, and growth."""

import argparse
import csv
import io
import json
import random
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
from harness import GRAPHAD, Targets, measure, options, show
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import average_precision_score, balanced_accuracy_score
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

Scores = dict[int, float]

LAPLACIAN = ["--method", "separable_laplacian"]
METHODS = {
    "separable_laplacian": LAPLACIAN,
    "shape_features, stack": ["--method", "stack"],
    "graph_kernel": ["--method", "graph_kernel"],
    "preset": [],
}
ORDERS = {
    f"  order {order}": [*LAPLACIAN, "--set", f"separable_laplacian.order={order}"]
    for order in ("breadth_first", "degree", "given")
}
PROBLEMS = [
    ("blocks", "clique"),
    ("blocks", "ring"),
    ("world", "clique"),
    ("world", "ring"),
    ("blocks", "overlay"),
]


def column(text: str, name: str) -> Scores:
    return {int(row["id"]): float(row[name]) for row in csv.DictReader(io.StringIO(text))}


def detect(folder: Path, flags: Sequence[str | Path]) -> Scores:
    return column(
        measure([GRAPHAD, "detect", "--graphs", folder, "--quiet", *flags]).output, "score"
    )


def show_row(name: str, figures: Sequence[float]) -> None:
    print(f"{name:28}", *(f"{figure:15.3f}" for figure in figures), flush=True)


def planted_graph(model: str, pattern: str | None, nodes: int, rng: random.Random) -> nx.Graph:
    if model == "world":
        graph = nx.watts_strogatz_graph(nodes, 4, 0.2, seed=rng)
    else:
        graph = nx.empty_graph(nodes)
        for a, b in combinations(range(nodes), 2):
            if rng.random() < (0.6 if 4 * a // nodes == 4 * b // nodes else 0.06):
                graph.add_edge(a, b)
    members = rng.sample(range(nodes), 6 if pattern == "clique" else 8)
    if pattern == "ring":
        graph.remove_edges_from(list(graph.edges(members)))
        graph.add_edge(members[0], rng.choice(sorted(set(graph) - set(members))))
    if pattern == "clique":
        graph.add_edges_from(combinations(members, 2))
    elif pattern:
        nx.add_cycle(graph, members)
    return nx.relabel_nodes(graph, dict(enumerate(rng.sample(range(nodes), nodes))))


def write_problem(folder: Path, model: str, pattern: str, sizes: range, seed: int) -> None:
    """800 graphs, in which even ids hold the pattern. The first 400 are labelled."""
    rng = random.Random(seed)
    edges: list[str] = []
    owners: list[str] = []
    for number in range(1, 801):
        graph = planted_graph(model, None if number % 2 else pattern, rng.choice(sizes), rng)
        first = len(owners) + 1
        edges += [f"{first + a}, {first + b}\n" for a, b in graph.to_directed().edges]
        owners += [f"{number}\n"] * len(graph)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "planted_A.txt").write_text("".join(edges))
    (folder / "planted_graph_indicator.txt").write_text("".join(owners))
    labels = (f"{number},{1 - number % 2}\n" for number in range(1, 401))
    (folder / "train.csv").write_text("id,label\n" + "".join(labels))


def planted(given: argparse.Namespace, targets: Targets) -> None:
    tested = range(401, 801)
    truth = [number % 2 == 0 for number in tested]
    for sizes, problems, methods in (
        (range(20, 21), PROBLEMS, {"separable_laplacian": LAPLACIAN} | ORDERS | METHODS),
        (range(12, 33), PROBLEMS[:2], METHODS),
    ):
        found = {name: np.zeros(len(problems)) for name in methods}
        for place, (model, pattern) in enumerate(problems):
            for seed in range(3):
                folder = given.work / "planted"
                write_problem(folder, model, pattern, sizes, seed)
                for name, flags in methods.items():
                    scores = detect(folder, ["--labels", folder / "train.csv", *flags])
                    verdicts = [scores[number] > 0.5 for number in tested]
                    found[name][place] += balanced_accuracy_score(truth, verdicts) / 3
        print(
            f"Balanced accuracy, {sizes[0]} to {sizes[-1]} nodes:",
            *map(" ".join, problems),
            sep=" | ",
        )
        for name, figures in found.items():
            show_row(name, list(figures))
        if len(sizes) == 1:
            worst = min(found["separable_laplacian"][:4])
            targets.at_least("separable_laplacian: the worst of rings and cliques", worst, 0.88)


def read_graphs(folder: Path) -> list[nx.Graph]:
    def numbers(part: str) -> list[list[int]]:
        path = folder / f"{folder.name}_{part}.txt"
        lines = path.read_text().splitlines() if path.exists() else []
        return [[int(cell) for cell in line.split(",")] for line in lines]

    owners = [owner for (owner,) in numbers("graph_indicator")]
    kinds = numbers("node_labels")
    graphs = [nx.Graph() for _ in range(max(owners))]
    for node, owner in enumerate(owners):
        graphs[owner - 1].add_node(node + 1, kind=str(kinds[node] if kinds else 0))
    for a, b in numbers("A"):
        graphs[owners[a - 1] - 1].add_edge(a, b)
    return graphs


def statistics(graph: nx.Graph) -> list[float]:
    spectrum = np.linalg.eigvalsh(nx.laplacian_matrix(graph).toarray())
    lists = [degree for _, degree in graph.degree], list(nx.triangles(graph).values()), spectrum
    levels = np.linspace(0, 1, 9)
    return [len(graph), graph.size(), *(q for one in lists for q in np.quantile(one, levels))]


def subtrees(graph: nx.Graph) -> Counter[str]:
    hashes = nx.weisfeiler_lehman_subgraph_hashes(
        graph, node_attr="kind", iterations=3, include_initial_labels=True
    )
    return Counter(colour for colours in hashes.values() for colour in colours)


def peer_scores(folder: Path) -> dict[str, Scores]:
    graphs = read_graphs(folder)
    train = column((folder / "train.csv").read_text(), "label")
    rows, labels = [number - 1 for number in train], list(train.values())
    table = np.array([statistics(graph) for graph in graphs])
    forest = RandomForestClassifier(300, random_state=0).fit(table[rows], labels)
    counts = normalize(DictVectorizer().fit_transform(map(subtrees, graphs)))
    kernel = (counts @ counts[rows].T).toarray()
    machine = SVC(kernel="precomputed", C=10).fit(kernel[rows], labels)
    return {
        "random forest on statistics": dict(enumerate(forest.predict_proba(table)[:, 1], 1)),
        "Weisfeiler-Lehman SVM": dict(enumerate(machine.decision_function(kernel), 1)),
    }


def public(given: argparse.Namespace, targets: Targets) -> None:
    if given.data is None:
        print("The public sets are left out; name their folder with --data.")
        return
    folders = sorted((given.data / "collections").iterdir())
    found: dict[str, list[float]] = {}
    for folder in folders:
        truth = column((folder / "test.csv").read_text(), "label")
        train = ["--labels", folder / "train.csv"]
        ours = {name: detect(folder, [*train, *flags]) for name, flags in METHODS.items()}
        for name, scores in (ours | peer_scores(folder)).items():
            precision = average_precision_score(list(truth.values()), [scores[k] for k in truth])
            found.setdefault(name, []).append(precision)
    print("Average precision:", *(folder.name for folder in folders), "mean", sep=" | ")
    means = {name: sum(figures) / len(figures) for name, figures in found.items()}
    for name, figures in found.items():
        show_row(name, [*figures, means[name]])
    rival = max(mean for name, mean in means.items() if name not in METHODS)
    targets.at_least("the preset's mean, less the better peer's", means["preset"] - rival, -0.005)


def payments(given: argparse.Namespace, _targets: Targets) -> None:
    """The accounts' egonets, with labels: what direction adds, beside statistics of shape."""
    if given.data is None:
        print("The payments are left out; name their folder with --data.")
        return
    one_hop = {"use": "subgraphs", "with": {"hops": 1}}
    stack = [{"use": "shape_features"}, {"use": "stack", "from": {"labels": "subgraphs"}}]

    def laplacian(**settings: object) -> dict[str, object]:
        return {"use": "separable_laplacian", "from": {"labels": "subgraphs"}, "with": settings}

    methods: dict[str, Sequence[object]] = {
        "as published, two hops": [{"use": "subgraphs"}, laplacian()],
        "one hop, 4 pairs": [one_hop, laplacian(sparsity=4)],
        "the same, directed": [one_hop, laplacian(sparsity=4, directed=True)],
        "shape statistics, two hops": [{"use": "subgraphs"}, *stack],
    }
    files = [
        *sorted(given.data.resolve().glob("bank/*/payments.csv.gz")),
        *sorted(given.data.resolve().glob("transactions/*/graph.csv.gz")),
    ]
    # That set was crawled outward from its labelled accounts, so their egonets are unlike the rest.
    files = [file for file in files if file.parent.name != "eth_phish"]
    print("Average precision:", *(file.parent.name for file in files), "mean", sep=" | ")
    given.work.mkdir(parents=True, exist_ok=True)
    for name, steps in methods.items():
        figures = []
        for file in files:
            labels = {"path": str(file.with_name("train.csv"))}
            config = {
                "input": {"graph": {"path": str(file)}, "labels": labels},
                "steps": [*steps, {"use": "suspicion"}, {"use": "member_scores"}],
            }
            (given.work / "egonets.json").write_text(json.dumps(config))
            done = measure([GRAPHAD, "run", given.work / "egonets.json", "--quiet"])
            scores = {row["id"]: row["score"] for row in csv.DictReader(io.StringIO(done.output))}
            test = list(csv.DictReader(io.StringIO(file.with_name("test.csv").read_text())))
            found = [float(scores.get(row["id"]) or 0) for row in test]
            figures.append(average_precision_score([int(row["label"]) for row in test], found))
        show_row(name, [*figures, sum(figures) / len(figures)])


def growth(given: argparse.Namespace, targets: Targets) -> None:
    for labelled in (True, False):
        runs = []
        for count in (5_000, 50_000):
            folder = given.work / f"graphs-{count}"
            measure([GRAPHAD, "generate", "graphs", "--rows", str(count), "-o", folder])
            labels = ["--labels", folder / "labels.csv"] if labelled else []
            runs.append(measure([GRAPHAD, "detect", "--graphs", folder, "--quiet", *labels]))
            show(f"{count} graphs, {'a quarter' if labelled else 'none'} labelled", runs[-1])
        ratio = runs[1].seconds / runs[0].seconds
        targets.at_most("time for ten times the graphs", ratio, 13)


def main() -> None:
    parts = {part.__name__: part for part in (planted, public, payments, growth)}
    parser = options(__doc__)
    parser.add_argument("--part", choices=parts, help="run only this")
    given = parser.parse_args()
    targets = Targets()
    for name in [given.part] if given.part else parts:
        parts[name](given, targets)
    targets.finish()


if __name__ == "__main__":
    main()
