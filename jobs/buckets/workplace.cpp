#include "jobs/buckets/workplace.hpp"

#include <fmt/core.h>

#include <random>

#include "jobs/option_table.hpp"
#include "jobs/version.hpp"

namespace graphad::buckets {
namespace {

namespace fs = std::filesystem;

/// The same for the same run on the same files, so that it finds its own work again. Empty if the
/// input could differ unseen, as a pipe or a frame can.
std::string fingerprint_of(const Job& job) {
  const auto& request = job.request();
  Json all{version_text,      job.config().input, job.config().steps,
           job.config().seed, job.config().top(), job.config().shows_patterns()};
  for (const char* key : {"memory", "preset", "method", "window", "set", "buckets"})
    all.push_back(request.arguments.value(key, Json()));
  auto paths = job.config().also_read;
  for (const auto& [option, path] : files_read({{"input", job.config().input}}))
    paths.emplace_back(path);
  for (std::size_t k = 0; k < paths.size(); ++k) {
    std::error_code fault;
    const auto path = paths[k];
    if (fs::is_directory(path, fault)) {
      std::set<fs::path> parts(fs::directory_iterator(path, fault), {});
      paths.insert(paths.end(), parts.begin(), parts.end());
    } else if (fs::is_regular_file(path, fault)) {
      all.push_back({path.string(), fs::file_size(path),
                     fs::last_write_time(path).time_since_epoch().count()});
    } else if (!fault || path == "-") {
      return "";
    }
  }
  if (!request.memory.empty() || (request.model && request.text("model").empty())) return "";
  return fmt::format("{:016x}", std::hash<std::string>{}(pretty(all)));
}

}  // namespace

Workplace::Workplace(const Job& job, Monitor& monitor) : monitor_(monitor) {
  const auto given = job.request().text("work_dir");
  const auto parent = fs::absolute(given.empty() ? "." : given).lexically_normal();
  const auto fingerprint = fingerprint_of(job);
  resumable_ = !fingerprint.empty();
  path_ =
      parent / fmt::format("graphad-work-{}",
                           resumable_ ? fingerprint : fmt::format("{:x}", std::random_device{}()));
  std::error_code fault;
  existing_ = path_.parent_path();
  while (!fs::exists(existing_, fault) && existing_.has_relative_path())
    existing_ = existing_.parent_path();
  fs::create_directories(parent, fault);
  if (lock_.emplace(path_).is_contested()) {
    throw Error("work_in_use",
                path_.string() +
                    ": the same run is at work there; wait for it, or give another --work-dir");
  }
  if (fs::exists(path_, fault)) monitor.note("going on from the work in " + path_.string());
  if (fs::create_directory(path_, fault); fault)
    refuse_config("--work-dir " + parent.string(), "cannot write there: " + fault.message(),
                  "cannot_write");
  // It holds all the payments. A cluster's workers may be other users.
  fs::permissions(
      path_, job.request().cluster ? fs::status(parent, fault).permissions() : fs::perms::owner_all,
      fault);
}

void Workplace::leave(bool may_go_on) const {
  std::error_code fault;
  if (may_go_on && resumable_ && !fs::is_empty(path_, fault)) {
    return monitor_.warn(
        "work_kept",
        path_.string() +
            " holds the work so far; the same command goes on from there, and it may be deleted");
  }
  fs::remove_all(path_, fault);
  for (auto made = path_.parent_path(); made != existing_; made = made.parent_path())
    fs::remove(made, fault);
}

}  // namespace graphad::buckets
