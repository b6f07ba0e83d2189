// Where tables go. A file's extension chooses its format.
#pragma once

#include "formats/sink/output_file.hpp"
#include "formats/sink/output_table.hpp"
#include "support/parallel.hpp"

namespace graphad {

/// CSV, unless the extension is another sink's.
void write_table(OutputFile& file, const OutputTable& table, const Workers& workers);

/// Those of the sinks, such as ".csv".
[[nodiscard]] std::vector<std::string> table_extensions();

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

/// A name that promises another format would hide the mistake until the file is opened. So this
/// throws Error for an extension that is known but not `allowed`. `subject` reads "scores are".
void require_extension(const std::filesystem::path& path, const std::vector<std::string>& allowed,
                       std::string_view subject);

}  // namespace graphad
