// What an engine such as Spark calls, on its driver and on its workers.
#include "api/calls.hpp"
#include "api/client.hpp"
#include "jobs/buckets/run.hpp"
#include "jobs/buckets/task.hpp"

namespace graphad {

Result run_on_cluster(const std::string& command, const Cluster& cluster, const Input& input,
                      const Options& options, const Context& context, const Registry& registry) {
  auto request = request_of(command, input, options, context, registry, {"output", "print-config"});
  request.cluster = [&](const Json& order) { return cluster.run(pretty(order)); };
  request.parts_folder = cluster.parts_folder;
  return result_of(request, run(request));
}

Letters run_cluster_task(const std::string& order, Index task, Letters letters,
                         const Context& context, const Registry& registry) {
  std::ranges::sort(letters, {}, &Letters::value_type::first);
  std::vector<buckets::Letter> opened;
  for (auto& [from, bytes] : letters) {
    const auto owner = std::make_shared<const std::string>(std::move(bytes));
    opened.push_back({from, buckets::unpack(*owner, owner)});
  }
  Letters posted;
  const auto post = [&](Index to, const Value& letter) {
    auto& bytes = posted.emplace_back(to, "").second;
    buckets::pack(letter, [&](std::string_view more) { bytes += more; });
  };
  buckets::run_task(parse_json(order, "order"), task, std::move(opened), post, registry, context);
  return posted;
}

void read_cluster_partition(const std::string& order, Index partition, const Data& rows,
                            const Context& context) {
  buckets::read_partition(parse_json(order, "order"), partition, rows, context);
}

}  // namespace graphad
