#include "formats/source/records.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "formats/read/text.hpp"
#include "formats/sniff/layout.hpp"

namespace graphad {
namespace {

constexpr std::size_t scan_width = 64;

/// One bit for each byte that is a separator, a quote or a line end.
std::uint64_t marks_of(const char* bytes, char separator, char other_separator) {
  std::uint64_t marks = 0;
#ifdef __SSE2__
  for (std::size_t i = 0; i < scan_width; i += 16) {
    const __m128i chunk = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + i));
    __m128i found = _mm_setzero_si128();
    for (const char c : {separator, other_separator, '"', '\n', '\r'}) {
      found = _mm_or_si128(found, _mm_cmpeq_epi8(chunk, _mm_set1_epi8(c)));
    }
    marks |= std::uint64_t(_mm_movemask_epi8(found)) << i;
  }
#else
  for (std::size_t i = 0; i < scan_width; ++i) {
    const char c = bytes[i];
    const bool found = c == separator || c == other_separator || c == '"' || c == '\n' || c == '\r';
    marks |= std::uint64_t(found) << i;
  }
#endif
  return marks;
}

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

class RecordScan {
 public:
  RecordScan(RecordSplitter& splitter, std::span<char> text, Records& out)
      : state_(splitter),
        out_(out),
        text_(text.data()),
        size_(text.size()),
        blanks_(splitter.separator == ' '),
        other_separator_(blanks_ ? '\t' : splitter.separator) {}

  /// Returns the start of the first record that is not complete.
  std::size_t run() {
    std::size_t field = 0;
    for (std::size_t base = 0; base < size_;) {
      if (!make_room()) return record_;
      std::size_t next = base + scan_width;
      for (auto marks = marks_at(base); marks != 0; marks &= marks - 1) {
        std::size_t at = base + std::countr_zero(marks);
        if (text_[at] != '"') [[likely]] {
          if (!blanks_ || at > field) add_field(field, at);
        } else {
          const auto stop = quoted_field(field, at);
          if (stop == at) continue;
          if (stop == size_) return unfinished(field);
          if (stop >= next) next = stop + 1;
          // Forgets the marks inside the field, and leaves the one at its end for the loop to drop.
          marks = stop < base + scan_width ? marks >> (stop - base) << (stop - base) : 1;
          at = stop;
        }
        field = at + 1;
        if (is_line_end(text_[at]) && !end_record(at)) return record_;
      }
      base = next;
    }
    return unfinished(field);
  }

  [[nodiscard]] std::size_t field_count() const { return first_; }

 private:
  [[nodiscard]] std::uint64_t marks_at(std::size_t base) const {
    if (base + scan_width <= size_)
      return marks_of(text_ + base, state_.separator, other_separator_);
    std::array<char, scan_width> padded{};
    std::memcpy(padded.data(), text_ + base, size_ - base);
    return marks_of(padded.data(), state_.separator, other_separator_);
  }

  /// For as many fields as one scan can find, so that adding one needs no check.
  bool make_room() {
    if (count_ + scan_width >= out_.fields.size()) out_.fields.resize(count_ + 8 * scan_width);
    fields_ = out_.fields.data();
    if (Index(count_ - first_) > most_columns) state_.fault = RecordSplitter::Fault::many_columns;
    return state_.fault == RecordSplitter::Fault::none;
  }

  void add_field(std::size_t begin, std::size_t end) {
    fields_[count_++] = trimmed_cell({text_ + begin, end - begin});
  }

  [[nodiscard]] bool is_padding(char c) const {
    return !blanks_ && (c == ' ' || c == '\t') && c != state_.separator;
  }

  /// Adds the field that the quote at `open` encloses, and returns the place of the mark after it.
  /// Returns `open` if the quote is an ordinary character, and `size_` if the text ends too soon.
  std::size_t quoted_field(std::size_t field, std::size_t open) {
    // Exports write ="0042" to make a spreadsheet keep the zeros.
    if (open == field + 1 && text_[field] == '=') ++field;
    for (auto before = open; before > field; --before) {
      if (!is_padding(text_[before - 1])) return open;
    }
    Index breaks = 0;
    bool doubled = false;
    std::size_t close = open + 1;
    for (;; ++close) {
      if (close + 1 >= size_) return blanks_ && is_line_end(text_[size_ - 1]) ? open : size_;
      const char c = text_[close];
      if (c == '"') {
        if (text_[close + 1] != '"') break;
        doubled = true;
        ++close;
      } else if (is_line_end(c)) {
        if (blanks_) return open;
        breaks += c == '\n' || text_[close + 1] != '\n' ? 1 : 0;
      }
    }
    std::size_t stop = close + 1;
    while (stop < size_ && is_padding(text_[stop])) ++stop;
    if (stop == size_) return size_;
    const char mark = text_[stop];
    if (mark != state_.separator && mark != other_separator_ && !is_line_end(mark)) return open;
    if (doubled) doubled_.push_back(count_);
    inner_lines_ += breaks;
    add_field(open + 1, close);
    return stop;
  }

  /// Only once the record is whole: until then its bytes may have to be scanned again.
  void undo_doubled_quotes() {
    for (const auto index : doubled_) {
      const auto field = fields_[index];
      char* const begin = text_ + (field.data() - text_);
      std::size_t size = 0;
      for (std::size_t i = 0; i < field.size(); i += begin[size - 1] == '"' ? 2 : 1) {
        begin[size++] = field[i];
      }
      fields_[index] = {begin, size};
    }
    doubled_.clear();
  }

  bool within_limits(std::size_t bytes) {
    if (bytes > largest_record) state_.fault = RecordSplitter::Fault::long_record;
    if (Index(count_ - first_) > most_columns) state_.fault = RecordSplitter::Fault::many_columns;
    for (auto i = first_; i < count_; ++i) {
      if (fields_[i].size() > largest_field) state_.fault = RecordSplitter::Fault::long_field;
    }
    return state_.fault == RecordSplitter::Fault::none;
  }

  bool end_record(std::size_t at) {
    if (Index(at - record_) >= most_columns && !within_limits(at - record_)) return false;
    if (!doubled_.empty()) undo_doubled_quotes();
    const auto size = std::uint32_t(count_ - first_);
    if (size > 1 || (size == 1 && !fields_[first_].empty())) {
      out_.records.push_back({std::uint32_t(first_), size, state_.line});
    } else {
      count_ = first_;
    }
    const bool second_half = at == record_ && text_[at] == '\n' && state_.after_carriage_return;
    state_.line += std::exchange(inner_lines_, 0) + (second_half ? 0 : 1);
    state_.after_carriage_return = text_[at] == '\r';
    record_ = at + 1;
    first_ = count_;
    return true;
  }

  std::size_t unfinished(std::size_t field) {
    // Twice the limit, since quotes may be doubled.
    if (size_ - field > 2 * largest_field) state_.fault = RecordSplitter::Fault::long_field;
    return record_;
  }

  RecordSplitter& state_;
  Records& out_;
  char* const text_;
  const std::size_t size_;
  const bool blanks_;
  const char other_separator_;
  std::string_view* fields_ = nullptr;
  std::size_t count_ = 0;   ///< Of fields so far.
  std::size_t first_ = 0;   ///< The present record's first field.
  std::size_t record_ = 0;  ///< The present record's first byte.
  Index inner_lines_ = 0;
  std::vector<std::size_t> doubled_;
};

}  // namespace

std::size_t RecordSplitter::split(std::span<char> text, Records& out) {
  out.records.clear();
  RecordScan scan(*this, text, out);
  const auto used = scan.run();
  out.fields.resize(scan.field_count());
  return used;
}

void RecordSplitter::require_limits(std::size_t unused, bool at_end, const InputFile& file) const {
  if (fault == Fault::long_field) {
    file.refuse("too_large", line,
                "a field is longer than 1 MiB, the limit; look for a quote that is not closed");
  }
  if (fault == Fault::many_columns) {
    file.refuse("too_large", line, "the row has more than 100,000 columns, the limit; use fewer");
  }
  if (fault == Fault::long_record || unused > largest_record) {
    file.refuse("too_large", line, "the row is longer than 16 MiB, the limit; use fewer columns");
  }
  if (at_end && unused > 0) {
    file.refuse("open_quote", line,
                "a quote is not closed before the file ends; close it, or export the file again");
  }
}

bool RecordReader::next(RecordBlock& block) {
  constexpr std::size_t block_bytes = 1 << 17;  // With its fields, a block fits the L2 cache.
  if (ended_) return false;
  file_.monitor.progress(file_.bytes.fraction());
  const auto room = std::max(block_bytes, 2 * unused_.size());
  block.bytes.resize(room + 1);
  auto size = unused_.copy(block.bytes.data(), room);
  const auto free = std::span(block.bytes).subspan(size, room - size);
  const bool prompt = live_ && room == block_bytes;
  const auto count = prompt ? file_.bytes.read(free) : file_.bytes.fill(free);
  ended_ = prompt ? count == 0 : count < free.size();
  size += count;
  if (ended_) block.bytes[size++] = '\n';

  const std::string_view text(block.bytes.data(), size);
  if (!live_) require_utf8(text.substr(0, text.find_last_of("\r\n") + 1), splitter_.line, file_);
  unused_ = text.substr(splitter_.split({block.bytes.data(), size}, block));
  splitter_.require_limits(unused_.size(), ended_, file_);
  return true;
}

void for_each_line(InputFile& file, char separator,
                   const std::function<void(Cells, Index line)>& visit) {
  RecordReader reader(file, separator);
  for (RecordBlock block; reader.next(block);) {
    for (const auto& record : block.records) visit(block[record], record.line);
  }
}

}  // namespace graphad
