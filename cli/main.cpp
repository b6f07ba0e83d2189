#include "api/client.hpp"
#include "cli/command.hpp"

int main(int argc, char** argv) {
  graphad::restart_without_blas_threads_if_limited(argv);
  return graphad::cli::run_program(argc, argv);
}
