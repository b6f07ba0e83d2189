"""Separable dictionaries on signals from known atoms, and SBL-2D against plain SBL."""

from harness import Targets, figures, options


def main() -> None:
    options(__doc__).parse_args()
    targets = Targets()
    speed = figures("separable_trials", "speed")
    targets.at_least(
        "16 x 16: plain SBL's time / SBL-2D's", speed["plain_seconds"] / speed["seconds"], 5
    )
    targets.at_most(
        "16 x 16: SBL-2D's code error / plain SBL's", speed["error"] / speed["plain_error"], 1.1
    )

    found = figures("separable_trials", "accuracy")
    targets.at_most("SBL-2D: median code error at 40 dB", found["code_error_40"], 0.005)
    targets.at_most("SBL-2D: median code error at 20 dB", found["code_error_20"], 0.06)
    targets.at_least("pairwise AK-SVD: share of atoms recovered", found["recovered"], 0.75)
    targets.at_least("ERNML: share of runs that drop just the extra atoms", found["exact_sizes"], 1)
    targets.at_most("adaptation: mean left size, away from 10", abs(found["left"] - 10), 2)
    targets.at_most("adaptation: mean right size, away from 14", abs(found["right"] - 14), 2)
    targets.at_most("adaptation: error / the true dictionaries'", found["error_ratio"], 1.15)
    targets.finish()


if __name__ == "__main__":
    main()
