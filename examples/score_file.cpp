// Lists every account of a file of payments, most suspicious first.
#include <cstdio>
#include <graphad/graphad.hpp>

int main(int argc, char** argv) try {
  const auto result = graphad::detect({.graph = argc > 1 ? argv[1] : "payments.csv"});
  for (const auto row : result.ranked()) {
    std::printf("%s\t%.17g\t%s\n", std::string(result.id(row)).c_str(), result.score(row),
                result.reason(row).c_str());
  }
} catch (const graphad::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
