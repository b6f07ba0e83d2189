"""Adds a detector of your own to the default ranking: night_payments.py PAYMENTS"""

import sys

import graphad
import numpy as np
from numpy.typing import NDArray


def night_payments(graph: graphad.Value) -> NDArray[np.intp]:
    at_night = graph["time"] % 86400 < 5 * 3600
    return np.bincount(graph["source"][at_night], minlength=len(graph.ids))


detector = graphad.Detector(
    night_payments, reason="paid {value} times at night (typical: {typical})"
)
print(graphad.detect(sys.argv[1], add=detector))
