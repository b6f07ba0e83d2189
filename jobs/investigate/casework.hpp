// A run that remembers: the store's verdicts go in, and its alerts come out.
#pragma once

#include "formats/report/inquiry.hpp"
#include "formats/store/store.hpp"
#include "jobs/run.hpp"

namespace graphad {

class Casework {
 public:
  /// Opens the job's store if that exists, so that a fault in it shows before the work. If the job
  /// names none, the store is in memory. The job must outlive this.
  Casework(const Job& job, Context context);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Creates it if need be.
  [[nodiscard]] store::Store& store();

  /// Runs the job with the verdicts as labels, but for those of accounts that must be reopened.
  /// These join the hits of rules at the head of the queue. Writes nothing.
  [[nodiscard]] Findings analyse(const Dataset& dataset, Monitor& monitor);
  /// Tells the store what `analyse` has just found.
  void record(const Findings& findings, Monitor& monitor);
  /// Adds the columns alert, case_id and alert_status.
  void annotate(Findings& findings);

  /// What the store keeps about a ranked row of what `analyse` has just found.
  [[nodiscard]] store::Finding finding_of(const report::Inquiry& inquiry,
                                          const report::Subject& subject) const;

  /// Adds the "history" of the id in a dossier, and the verdict now in force.
  void add_history(Json& dossier, bool dates_as_text);
  /// One page on these subjects, with their history.
  [[nodiscard]] std::string case_file(const report::Inquiry& inquiry,
                                      std::span<const report::Subject> subjects);

 private:
  [[nodiscard]] Findings run_job(Dataset dataset, Monitor& monitor) const;
  /// The rows of cleared accounts whose later payments would alert by themselves.
  [[nodiscard]] std::vector<Index> alerting_again(const Dataset& dataset,
                                                  const std::map<Index, store::Alert>& alerts,
                                                  Monitor& monitor) const;

  const Job& job_;
  Context context_;
  std::filesystem::path path_;
  std::optional<store::Store> store_;
  std::string fingerprint_;
  double last_payment_ = NAN;
  double period_end_ = NAN;
  std::vector<store::Alert> reopening_;
};

/// Loads and analyses. With a store, it takes the verdicts and records the run; and scores files
/// among the labels pass on what their reviewers wrote.
[[nodiscard]] Findings analyse_for_review(const Job& job, const Context& context, Monitor& monitor);

/// The option "reviewer", or else the user's login name.
[[nodiscard]] std::string reviewer_of(const Request& request);

}  // namespace graphad
