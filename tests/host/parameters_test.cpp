#include <doctest/doctest.h>

#include "host/json.hpp"
#include "tests/support/steps.hpp"

namespace graphad {
namespace {

Json completed(const std::string& given) {
  const auto declared = parse_json(R"({
    "gamma": {"type": "number", "default": 0.25, "exclusiveMinimum": 0, "maximum": 2},
    "k": {"type": "integer", "default": "auto", "or": ["auto"], "minimum": 1},
    "solver": {"type": "string", "default": "auto", "enum": ["auto", "cholesky"]},
    "sizes": {"type": "numbers", "default": [1.5], "minimum": 1}})",
                                   "manifest");
  return complete_parameters(declared, parse_json(given, "run.json"), "/with");
}

std::string fault_in(const std::string& given) {
  return testing::error_of([&] { std::ignore = completed(given); });
}

}  // namespace

TEST_CASE("parameters that are left out take the manifest's defaults") {
  CHECK(completed(R"({"k": 7})").dump() == R"({"gamma":0.25,"k":7,"solver":"auto","sizes":[1.5]})");
}

TEST_CASE("a wrong parameter is named, with what would be right") {
  CHECK(fault_in(R"({"gama": 1})") ==
        R"(unknown_parameter: /with/gama: unknown parameter; did you mean "gamma"?)");
  CHECK(fault_in(R"({"gamma": 0})") == "bad_parameter: /with/gamma: must be above 0, not 0");
  CHECK(fault_in(R"({"gamma": 2})").empty());
  CHECK(fault_in(R"({"gamma": 2.5})").ends_with("must be at most 2, not 2.5"));
  CHECK(fault_in(R"({"k": 1.5})").ends_with(R"(or "auto", not 1.5)"));
  CHECK(fault_in(R"({"solver": "colesky"})").ends_with(R"(did you mean "cholesky"?)"));
  CHECK(fault_in(R"({"sizes": [2, 0.5]})").ends_with("must be at least 1, not 0.5"));
  CHECK(fault_in(R"({"sizes": 2})").ends_with("must be a list of numbers, not 2"));
}

TEST_CASE("JSON with a repeated key or too many levels is refused") {
  CHECK(fault_in(R"({"k": 1, "k": 2})").starts_with("bad_json: run.json: the key \"k\""));
  CHECK(fault_in(std::string(100000, '[')).starts_with("too_deep"));
  CHECK(fault_in("\xEF\xBB\xBF{\r\n// a remark\r\n\"k\": 1}").empty());
}

}  // namespace graphad
