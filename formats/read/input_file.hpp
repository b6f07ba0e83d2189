#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "formats/read/byte_source.hpp"
#include "formats/sniff/notation.hpp"
#include "host/monitor.hpp"

namespace graphad {

struct Data;
struct Schema;

constexpr std::size_t largest_field = 1 << 20;
constexpr std::size_t largest_record = 1 << 24;
constexpr Index most_columns = 100000;

/// What the user has said about how the files are written.
struct ReadOptions {
  std::string encoding{};  ///< Empty: UTF-8, or what an XML file declares.
  bool skip_invalid = false;
  char separator = 0;  ///< 0: found from the file. A space stands for any run of blanks.
  Header header = Header::unknown;
  DecimalMark decimal = DecimalMark::unknown;
  DateOrder date_order = DateOrder::unknown;
  std::string time_format{};  ///< As strptime.
  // From a saved schema: what is likely, where the above is certain.
  char usual_separator = 0;
  std::vector<std::string> usual_names{};
};

/// What was understood of one file.
struct FileReport {
  std::string path{};
  std::string format{};
  std::string checksum{};
  Index bytes = 0;
  Index rows = 0;
  Index skipped = 0;
  std::vector<std::pair<std::string, std::string>> dialect{};  ///< Such as the separator.
  std::vector<std::pair<std::string, std::vector<std::string>>> roles{};
  std::vector<std::string> columns{};           ///< With the attributes of a graph's nodes.
  std::vector<std::string> columns_left_out{};  ///< Of the further columns of payments.
  std::shared_ptr<const Schema> schema{};       ///< Of a file of edges.
};

/// A file that is being read: its bytes, and the place for all that is wrong with it or was
/// assumed. `reject` and `tally` may be called from several threads. A line of 0 means the file as
/// a whole.
class InputFile {
 public:
  InputFile(const std::string& path, ReadOptions read_options, Monitor& its_monitor);
  InputFile(const std::string& name, ByteSource::Memory content, ReadOptions read_options,
            Monitor& its_monitor);

  [[noreturn]] void refuse(const char* code, Index line, std::string_view fault) const;
  /// Refuses a bad row or, if the user asked for that, counts it as skipped.
  void reject(Index line, std::string_view fault);
  void warn(const char* code, std::string_view message) const;
  /// Counts something that may happen on many lines, for one warning: "WHAT (3 times, first...)".
  void tally(const char* code, const char* what, Index line);

  /// Gives the counted warnings. Refuses a file whose every row was skipped. Call it once, after
  /// the last byte.
  FileReport finish();

  const ReadOptions options;
  Monitor& monitor;
  const bool is_folder = false;  ///< Then there are no bytes.
  ByteSource bytes;
  FileReport report;
  const Data* data = nullptr;  ///< If set, its rows are read, and there are no bytes.

 private:
  struct Tally {
    const char* code = nullptr;
    Index count = 0;
    Index first_line = 0;
  };
  std::mutex mutex_;
  std::map<std::string_view, Tally> tallies_;
  Index first_skipped_line_ = 0;
  std::string first_skipped_fault_;
};

}  // namespace graphad
