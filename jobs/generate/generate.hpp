// Seeded example data with planted anomalies.
#pragma once

#include <filesystem>
#include <graphad/arrays.hpp>

namespace graphad {

struct GenerateOptions {
  std::filesystem::path folder;  ///< It exists.
  Index rows = 0;                ///< 0: the kind's own default.
  std::uint64_t seed = 0;
};

struct Generator {
  std::string name;
  std::string summary;
  Index usual_rows, fewest_rows, most_rows;
  void (*write)(const GenerateOptions&);  ///< Gets a number of rows within those bounds.
};

[[nodiscard]] const std::vector<Generator>& generators();

/// Creates the folder. Throws Error for an unknown kind, or too few or too many rows.
void generate(const std::string& kind, const GenerateOptions& options);

/// payments.csv: two months at a retail bank, with six typologies of laundering. customers.csv,
/// owners.csv and devices.csv describe its own accounts. truth.csv, schemes.csv and labels.csv are
/// as for transactions. payment_truth.csv: every payment's label. look_alikes.csv: honest accounts
/// that resemble a scheme.
void generate_bank(const GenerateOptions& options);

/// payments.csv: a month of heavy-tailed payments, ten for each account, with rings, fans and
/// cliques. truth.csv: every account's label. schemes.csv: the kind of scheme of each bad account.
/// labels.csv: the labels of a hundredth of the accounts, and of at least 300.
void generate_transactions(const GenerateOptions& options);

/// A collection in the TU format: block models and small worlds of 12 to 32 shuffled nodes, of
/// which a tenth hold a ring or a clique. truth.csv: every graph's label. schemes.csv: what each
/// bad graph holds. labels.csv: the labels of a quarter of the graphs.
void generate_graphs(const GenerateOptions& options);

/// table.csv and labels.csv: a dense square of one class inside a sparse frame of another, with 12
/// wrong labels and 10 far outliers. truth.csv marks the wrong labels. kinds.csv: each point's
/// kind.
void generate_core(const GenerateOptions& options);

}  // namespace graphad
