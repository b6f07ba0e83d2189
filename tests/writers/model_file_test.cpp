#include "formats/model_file.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <fstream>

#include "host/json.hpp"
#include "tests/support/steps.hpp"

namespace graphad {
namespace {

std::string small_model() {
  ModelFile model{std::make_shared<const Json>(Json{{"kind", "model"}}), {}};
  model.parts["step"].adopt("atoms", std::vector{0.25, -1.5, 3.0, 1e300, 0.0, 7.0}, 3);
  model.parts["step"].put_vector("none", std::vector<std::int32_t>{});
  model.parts["input"].put_texts("columns", Texts{"", "größe"});

  const auto path = std::filesystem::temp_directory_path() / ("graphad" + std::to_string(getpid()));
  OutputFile file(path);
  write_model_file(file, model);
  file.commit();
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  std::filesystem::remove(path);
  return bytes.str();
}

std::string model_fault(std::string_view bytes) {
  return testing::error_of([&] { std::ignore = parse_model_file(bytes, "m.gad"); });
}

}  // namespace

TEST_CASE("a model file gives back what was written") {
  const auto model = parse_model_file(small_model(), "m.gad");
  CHECK(model.header->at("kind") == "model");
  CHECK(model.parts.at("step").matrix("atoms", 2, 3)(1, 0) == 1e300);
  CHECK(model.parts.at("step").vector<std::int32_t>("none").empty());
  CHECK(model.parts.at("input").texts("columns", 2)[1] == "größe");
}

TEST_CASE("a model file that is cut or changed at any byte is refused") {
  const auto whole = small_model();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    auto changed = whole;
    changed[at] ^= 0x10;
    CHECK(model_fault(changed).find("m.gad: ") != std::string::npos);
    CHECK(model_fault(whole.substr(0, at)).starts_with(at < 8 ? "not_a_model" : "damaged_model"));
  }
}

TEST_CASE("a model file of a later format asks for an upgrade") {
  auto later = small_model();
  later[8] = 2;
  CHECK(model_fault(later).starts_with("model_too_new"));
}

}  // namespace graphad
