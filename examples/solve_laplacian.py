"""Solves a Laplacian system of your own, and compares the answer with a dense solve."""

import numpy as np
from graphad.graph import LaplacianSolver, knn_adjacency, laplacian_matrix

random = np.random.default_rng(0)
laplacian = laplacian_matrix(knn_adjacency(random.normal(size=(400, 3)), k=8))
solver = LaplacianSolver(laplacian, shift=0.01)  # Factorised once.

right = random.normal(size=(400, 5))
solution = solver.solve(right)

dense = np.linalg.solve(laplacian.toarray() + 0.01 * np.eye(400), right)
print(f"largest difference from a dense solve: {np.abs(solution - dense).max():.1e}")
