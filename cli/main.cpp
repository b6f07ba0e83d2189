#include "cli/command.hpp"

int main(int argc, char** argv) { return graphad::cli::run_program(argc, argv); }
