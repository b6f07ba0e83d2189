#include "jobs/generate/answers.hpp"

#include <fmt/core.h>

namespace graphad {

IdColumnFile::IdColumnFile(const std::filesystem::path& path, std::string_view column)
    : OutputFile(path) {
  add("id", column);
}

void IdColumnFile::add(std::string_view id, std::string_view cell) {
  write(fmt::format("{},{}\n", id, cell));
}

Answers::Answers(const std::filesystem::path& folder)
    : truth_(folder / "truth.csv", "label"),
      labels_(folder / "labels.csv", "label"),
      schemes_(folder / "schemes.csv", "kind") {}

void Answers::add(std::string_view id, std::string_view scheme, bool known) {
  const char* label = scheme.empty() ? "0" : "1";
  truth_.add(id, label);
  if (known) labels_.add(id, label);
  if (!scheme.empty()) schemes_.add(id, scheme);
}

void Answers::commit() {
  for (auto* file : {&truth_, &labels_, &schemes_}) file->commit();
}

Reviews::Reviews(Index accounts, Index bad_accounts) {
  const Index wanted = std::min(accounts / 2, std::max<Index>(300, accounts / 100));
  bad_left_ = std::min(wanted / 10, bad_accounts / 2);
  good_left_ = wanted - bad_left_;
}

}  // namespace graphad
