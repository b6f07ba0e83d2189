#include <cblas.h>
#include <doctest/doctest.h>
#include <omp.h>

#include <atomic>
#include <clocale>
#include <csignal>
#include <future>
#include <graphad/graphad.hpp>

namespace graphad {
namespace {

/// A ring of small payments, and one account that many others pay much.
Frame payments() {
  std::vector<std::string> from;
  std::vector<std::string> to;
  std::vector<double> amount;
  for (int i = 0; i < 130; ++i) {
    from.push_back("a" + std::to_string(i % 100));
    to.push_back("a" + std::to_string(i < 100 ? (i + 1) % 100 : 42));
    amount.push_back(i < 100 ? 10.25 + i % 7 : 950.5);
  }
  return Frame().add("from", from).add("to", to).add("amount", amount);
}

std::vector<double> scores_of(const Result& result) {
  const auto scores = result.scores().vector("score");
  return {scores.begin(), scores.end()};
}

template <class Call>
std::string code_of(const Call& call) {
  try {
    std::ignore = call();
  } catch (const Error& error) {
    return error.code();
  }
  return "no error";
}

TEST_CASE("plain arrays are scored") {
  const auto result = detect({payments()});
  const auto first = result.ranked().front();
  CHECK(result.ranked().size() == 100);
  CHECK(result.id(42) == "a42");
  CHECK(result.rank(first) == 1);
  CHECK(result.score(first) == std::ranges::max(scores_of(result)));
  CHECK(!result.reason(first).empty());
  CHECK(code_of([&] { return result.id(100); }) == "no_such_row");
}

TEST_CASE("the cells of a frame arrive unchanged") {
  const std::vector amounts{0.1 + 0.2, 1.234, 19.9, 1e-300, -0.07, 1.7976931348623157e308};
  const std::vector times{0.0, 951782400.0, 1709251199.25, -86400.5, 4102444799.0, 59.0};
  const std::vector<std::int32_t> codes{1, 0, 1, 1, 0, 0};
  const Texts names{"0042", "# 42"};
  auto frame = Frame().add("from", {1, 2, 3, 4, 5, -6}).add("amount", amounts);
  frame.columns.push_back({"to", Frame::Categories{codes, names}});
  frame.columns.push_back({"time", Frame::Dates{times}});

  const auto value = load({frame}).at("graph");
  const auto graph = value.graph();
  CHECK(std::ranges::equal(graph.weight, amounts));
  CHECK(std::ranges::equal(graph.time, times));
  CHECK(graph.dated);
  CHECK(value.rows->ids[graph.target[0]] == "# 42");
  CHECK(value.rows->ids[graph.source[5]] == "-6");
}

TEST_CASE("a graph that lists its nodes keeps their order, and those with no edge") {
  auto nodes = numbered_frame(4).add("risk", {0.5, 1.5, 2.5, 3.5});
  const auto values = load({Data(Frame().add("u", {3}).add("v", {1}), nodes, false)});
  CHECK(values.at("graph").graph().nodes == 4);
  CHECK(values.at("graph").graph().source[0] == 3);
  CHECK(values.at("features").features().values(2, 0) == 2.5);
}

TEST_CASE("mistakes throw") {
  CHECK(code_of([] { return detect({}); }) == "bad_arguments");
  CHECK(code_of([] { return detect({payments()}, {{"top", "many"}}); }) == "bad_arguments");
  CHECK(code_of([] { return detect({payments().add("time", {1, 2})}); }) == "bad_frame");
  CHECK(code_of([] { return run("[]"); }) == "bad_configuration");
  CHECK(code_of([] { return run(R"({"input": 3})", {payments()}, {{"top", "-1"}}); }) ==
        "bad_arguments");
  CHECK(code_of([] { return run(R"({"input": {"graph": {"amount": {}}}})", {payments()}); }) !=
        "no error");
}

TEST_CASE("a model scores its own data as the run did") {
  CHECK(scores_of(fit({payments()}).score({payments()})) == scores_of(detect({payments()})));
}

TEST_CASE("the Laplacian of a kNN graph") {
  const std::vector points{0.0, 1.5, 4.0};
  const auto graph = knn_graph({points.data(), 3, 1}, {.with = R"({"k": 1})"});
  const auto matrix = laplacian(graph, {.with = R"({"weights": "binary"})"});
  std::vector<double> dense(9);
  const auto entries = matrix.vector("value");
  for (std::size_t i = 0; i < entries.size(); ++i) {
    dense[3 * matrix.vector<std::int32_t>("row")[i] + matrix.vector<std::int32_t>("column")[i]] +=
        entries[i];
  }
  CHECK(dense == std::vector<double>{1, -1, 0, -1, 2, -1, 0, -1, 1});
}

TEST_CASE("runs side by side agree with one alone") {
  const auto scores_on = [](int threads) { return scores_of(detect({payments()}, {}, {threads})); };
  auto second = std::async(std::launch::async, scores_on, 2);
  auto third = std::async(std::launch::async, scores_on, 3);
  const auto alone = scores_on(1);
  CHECK(second.get() == alone);
  CHECK(third.get() == alone);
}

TEST_CASE("a run can be cancelled in each stage that it reports") {
  std::vector<std::string> stages;
  detect({payments()}, {},
         {.on_progress = [&](auto stage, double) { stages.emplace_back(stage); }});
  stages.erase(std::ranges::unique(stages).begin(), stages.end());
  REQUIRE(stages.size() > 2);
  for (const auto& last : stages) {
    std::atomic<bool> reached = false;
    const Context context{
        .on_progress = [&](auto stage, double) { reached = reached || stage == last; },
        .cancelled = [&] { return reached.load(); }};
    CHECK(code_of([&] { return detect({payments()}, {}, context); }) == "cancelled");
  }
}

TEST_CASE("the program's global state is left as it was") {
  const auto state = [] {
    struct sigaction interrupt{};
    struct sigaction pipe{};
    sigaction(SIGINT, nullptr, &interrupt);
    sigaction(SIGPIPE, nullptr, &pipe);
    std::vector<std::intptr_t> numbers{openblas_get_num_threads(), omp_get_max_threads(),
                                       omp_get_max_active_levels(), std::rand()};
    for (const auto& action : {interrupt, pipe}) {
      numbers.push_back(reinterpret_cast<std::intptr_t>(action.sa_handler));
    }
    return std::pair(numbers, std::string(std::setlocale(LC_ALL, nullptr)));
  };
  openblas_set_num_threads(2);
  omp_set_num_threads(5);
  std::srand(7);
  const auto before = state();
  std::srand(7);
  Frame labels;
  std::vector<std::string> ids;
  std::vector<int> bad;
  for (int i = 0; i < 100; ++i) {
    ids.push_back("a" + std::to_string(i));
    bad.push_back(i < 30 ? 1 : 0);
  }
  const Input input{.graph = payments(), .labels = labels.add("id", ids).add("label", bad)};
  detect(input, {}, {.threads = 3});
  audit(input, {{"method", "soft_harmonic"}}, {.threads = 3});
  CHECK(state() == before);
}

}  // namespace
}  // namespace graphad
