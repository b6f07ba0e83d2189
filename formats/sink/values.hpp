#pragma once

#include <graphad/value.hpp>

#include "formats/sink/output_file.hpp"
#include "support/parallel.hpp"

namespace graphad {

/// Throws Error, after `place`, unless a value of this type can be saved under this file name:
/// .json for any value, .mtx for graphs and matrices, and any sink for what is a table.
void require_savable(const std::string& type, const std::filesystem::path& path,
                     const std::string& place);

void write_value(OutputFile& file, const Value& value, const Workers& workers);

}  // namespace graphad
