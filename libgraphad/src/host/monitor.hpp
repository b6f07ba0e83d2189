#pragma once

#include <graphad/context.hpp>
#include <mutex>
#include <vector>

#include "support/parallel.hpp"

namespace graphad {

/// One run's side of a Context: collects its warnings and passes its progress on. Thread-safe.
class Monitor {
 public:
  explicit Monitor(Context context = {});

  [[nodiscard]] int threads() const { return context_.threads; }
  [[nodiscard]] Workers workers();

  /// A warning that repeats an earlier one word for word is left out.
  void warn(std::string code, std::string message);
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

  void note(std::string_view line) const {
    if (context_.on_note) context_.on_note(line);
  }
  void begin(std::string stage);
  /// Throws if the run was cancelled. A negative fraction only asks about that.
  void progress(double fraction = -1);

 private:
  Context context_;
  std::mutex mutex_;
  std::string stage_;
  std::vector<Warning> warnings_;
};

}  // namespace graphad
