"""Coders, learners, classifiers and filters on signals from known atoms."""

from harness import Targets, figures, options


def main() -> None:
    options(__doc__).parse_args()
    targets = Targets()
    found = figures("dictionary_trials", "accuracy")
    targets.at_least("OMP: share of exact codes", found["omp"], 0.98)
    targets.at_least("AK-SVD: share of atoms recovered", found["ak_svd"], 0.88)
    targets.at_least("K-SVD: share of atoms recovered", found["k_svd"], 0.88)
    targets.at_most("SBL: median code error at 40 dB", found["sbl_error"], 0.01)
    targets.at_most("SBL: estimated / true noise, away from 1", abs(found["sbl_noise"] - 1), 0.3)
    targets.at_least("lc_ksvd: balanced accuracy", found["lc_ksvd"], 0.97)
    targets.at_least("lc_ksvd: the same with random signs", found["lc_ksvd_signs"], 0.88)
    online, frozen = found["drift_online"], found["drift_frozen"]
    targets.at_least("toddler: balanced accuracy after a drift", online, 0.85)
    targets.at_least("toddler: its lead over the frozen start", online - frozen, 0.15)
    for atoms in (24, 6):
        print(f"100 anomalies from {atoms} atoms, among 2000 rows:")
        for step, rows, anomalies in (("error_filter", 550, 95), ("usefulness_filter", 1100, 93)):
            targets.at_most(f"  {step}: rows kept", found[f"{step}_kept_{atoms}"], rows)
            kept = found[f"{step}_anomalies_{atoms}"]
            targets.at_least(f"  {step}: anomalies kept", kept, anomalies)
        targets.at_least("  error_filter: ROC-AUC", found[f"error_filter_auc_{atoms}"], 0.98)
        for measure in ("usefulness", "power"):
            area = found[f"{measure}_auc_{atoms}"]
            targets.at_least(f"  atom_diagnostics: ROC-AUC of {measure}", area, 0.93)

    speed = figures("dictionary_trials", "speed")
    print(f"dictionary_error on 500,000 rows of 37 columns: {speed['error_seconds']:.2f} s")
    targets.at_least("toddler: rows a second", speed["toddler_rows_per_second"], 20_000)
    targets.finish()


if __name__ == "__main__":
    main()
