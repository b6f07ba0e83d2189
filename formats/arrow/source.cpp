#include "formats/arrow/source.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "formats/arrow/field.hpp"
#include "formats/read/text.hpp"

namespace graphad {
namespace {

constexpr Index arrow_slice_cells = 1 << 15;  // With its views, a slice fits the L2 cache.

/// Arrow's messages may run over many lines, and quote a damaged file's bytes.
std::string first_line_of(std::string_view fault) {
  std::string line(fault.substr(0, std::min({fault.find('\n'), valid_text_length(fault), 300UL})));
  line.resize(valid_text_length(line));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, '?');
  while (line.ends_with('.') || line.ends_with(' ')) line.pop_back();
  return line;
}

std::string last_error_of(ArrowArrayStream& stream) {
  const char* message = stream.get_last_error(&stream);
  return message == nullptr ? "no reason was given" : message;
}

const char* type_in_words(ColumnType type) {
  constexpr std::array words{"text", "numbers", "integers", "times", "categories", "nested values"};
  return words.at(std::size_t(type));
}

bool holds_utf8(const BatchColumn& column, Index rows) {
  const auto is_valid = [](std::string_view text) {
    return valid_text_length(text) == text.size();
  };
  const auto is_ascii = [](std::string_view text) {
    unsigned char seen = 0;
    for (const char c : text) seen |= static_cast<unsigned char>(c);
    return seen < 0x80;
  };
  // Cells mostly lie side by side, and one long run is checked much faster than many short ones.
  for (Index first = 0, last = 0; first < rows; first = last) {
    std::string_view run = column.texts[first];
    for (last = first + 1; last < rows && column.texts[last].data() == run.data() + run.size();
         ++last) {
      run = {run.data(), run.size() + column.texts[last].size()};
    }
    if (!is_ascii(run) && !std::all_of(column.texts + first, column.texts + last, is_valid)) {
      return false;
    }
  }
  return true;
}

class ArrowSource final : public Source {
 public:
  ArrowSource(InputFile& its_file, const char* format, std::vector<ArrowPart> parts, bool of_files,
              bool live)
      : Source(its_file), parts_(std::move(parts)), of_files_(of_files) {
    // Every part's columns are compared before any rows are read. The first part stays open.
    for (std::size_t part = 0; parts_.size() > 1 && part < parts_.size(); ++part) {
      total_rows_ += open(part);
    }
    total_rows_ = std::max(total_rows_, open(0));
    Names names;
    std::vector<ColumnType> types;
    for (const auto& column : columns_) {
      names.push_back(column.name);
      types.push_back(column.type);
    }
    start(format, std::move(names), std::move(types), live);
  }

 private:
  struct Column {
    std::string name;
    ColumnType type;
    std::size_t typed_by;  ///< The part that gave the type.
    bool always_null;      ///< So far.
    std::size_t field = 0;
    std::shared_ptr<const Texts> categories{};
    Index dictionary = 0;
  };
  struct Storage {
    std::shared_ptr<const ArrowArray> rows;
    std::vector<DecodedCells> cells;
  };

  /// Returns the number of rows, or 0 if that is not known.
  Index open(std::size_t part) {
    part_ = part;
    file.monitor.progress();
    const auto opened = parts_[part].open(-1);
    stream_ = opened.stream;
    ArrowOwner<ArrowSchema> schema;
    if (stream_->get_schema(stream_.get(), &schema) != 0) refuse(last_error_of(*stream_));
    if (std::string_view(schema.format) != "+s") {
      file.refuse("bad_frame", 0, "the Arrow stream is one column; give a table");
    }
    fields_.clear();
    for (Index i = 0; i < schema.n_children; ++i) fields_.emplace_back(*schema.children[i]);
    stored_fields_ = fields_.size();
    auto& constants = parts_[part].constants;
    std::erase_if(constants, [&](const auto& constant) {
      return std::ranges::count(fields_, constant.first, &ArrowField::name) > 0;
    });
    for (const auto& [name, value] : constants) {
      fields_.emplace_back(ArrowSchema{.format = "u", .name = name.c_str()});
    }
    for (const auto& field : fields_) {
      if (valid_text_length(field.name) < field.name.size()) refuse("a column's name is not UTF-8");
      if (!has_columns_) columns_.push_back({field.name, field.type, part, field.is_always_null()});
    }
    has_columns_ = true;
    match_columns();
    return std::max<Index>(opened.rows, 0);
  }

  void match_columns() {
    std::multimap<std::string_view, std::size_t> unmatched;
    for (std::size_t i = 0; i < fields_.size(); ++i) unmatched.emplace(fields_[i].name, i);
    for (auto& column : columns_) {
      const auto found = unmatched.lower_bound(column.name);
      if (found == unmatched.end() || found->first != column.name) {
        refuse_schema(column.name, fmt::format("is missing, though {} has it", parts_[0].name));
      }
      column.field = unmatched.extract(found).mapped();
      auto& field = fields_[column.field];
      if (field.is_always_null()) {
        field.type = column.type;
      } else if (column.always_null) {
        column = {column.name, field.type, part_, false, column.field};
      } else if (field.type != column.type) {
        refuse_schema(column.name,
                      fmt::format("holds {}, but {} in {}", type_in_words(field.type),
                                  type_in_words(column.type), parts_[column.typed_by].name));
      }
    }
    if (unmatched.empty()) return;
    refuse_schema(unmatched.begin()->first, fmt::format("is not in {}", parts_[0].name));
  }

  bool read(Batch& batch) override {
    while (!rows_ || next_row_ == rows_->length) {
      if (!fetch_rows()) return false;
    }
    file.monitor.progress(total_rows_ > 0 ? double(rows_read_) / double(total_rows_) : -1);
    const Index width = std::ssize(columns_);
    const Index count = std::min(rows_->length - next_row_, 256 + arrow_slice_cells / width);
    auto& storage = batch.storage<Storage>();
    storage.rows = rows_;
    storage.cells.resize(width);
    batch.columns.resize(width);
    for (Index i = 0; i < width; ++i)
      batch.columns[i] = decode(columns_[i], count, storage.cells[i]);
    batch.lines.resize(count);
    std::iota(batch.lines.begin(), batch.lines.end(), rows_read_ + 1);
    next_row_ += count;
    rows_read_ += count;
    return true;
  }

  /// False after the last part.
  bool fetch_rows() {
    file.monitor.progress();
    const auto rows = std::make_shared<ArrowOwner<ArrowArray>>();
    if (stream_->get_next(stream_.get(), rows.get()) != 0) {
      refuse(last_error_of(*stream_), of_files_ ? first_unreadable_field() : nullptr);
    }
    next_row_ = 0;
    rows_ = rows->release == nullptr ? nullptr : rows;
    if (rows_) return true;
    if (part_ + 1 == parts_.size()) return false;
    open(part_ + 1);
    return true;
  }

  BatchColumn decode(Column& column, Index count, DecodedCells& cells) {
    if (column.field >= stored_fields_) {
      cells.views.assign(count, parts_[part_].constants[column.field - stored_fields_].second);
      return {.texts = cells.views.data()};
    }
    auto& field = fields_[column.field];
    BatchColumn decoded;
    try {
      decoded = field.decode(*rows_->children[column.field], rows_->offset + next_row_, count,
                             rows_, cells);
    } catch (const Error& error) {
      refuse(error.what(), &field);
    }
    if (of_files_ && decoded.type == ColumnType::text && !holds_utf8(decoded, count)) {
      refuse("its text is not UTF-8", &field);
    }
    if (decoded.type == ColumnType::category && cells.categories != column.categories) {
      column.categories = cells.categories;
      ++column.dictionary;
      for (Index i = 0; of_files_ && i < decoded.categories.size(); ++i) {
        const auto name = decoded.categories[i];
        if (valid_text_length(name) < name.size()) refuse("its text is not UTF-8", &field);
      }
    }
    decoded.dictionary = column.dictionary;
    return decoded;
  }

  /// Arrow does not say in which column it failed, so each is read alone. Null if all fail or none.
  [[nodiscard]] const ArrowField* first_unreadable_field() const {
    const ArrowField* first = nullptr;
    for (std::size_t i = 0, failed = 0; i < stored_fields_; ++i) {
      const auto stream = parts_[part_].open(int(i)).stream;
      bool fails = false;
      for (bool more = true; more;) {
        file.monitor.progress();
        ArrowOwner<ArrowArray> rows;
        fails = stream->get_next(stream.get(), &rows) != 0;
        more = !fails && rows.release != nullptr;
      }
      if (fails && failed++ == 0) first = &fields_[i];
      if (first != nullptr && failed <= i) return first;
    }
    return stored_fields_ == 1 ? first : nullptr;
  }

  [[noreturn]] void refuse(std::string_view fault, const ArrowField* field = nullptr) const {
    auto place = parts_[part_].name;
    if (field != nullptr) place += fmt::format(": column {}", in_quotes(field->name));
    if (of_files_) refuse_damaged_file(place, fault);
    throw Error("bad_arrow",
                fmt::format("{}: the Arrow stream failed: {}", place, first_line_of(fault)));
  }

  [[noreturn]] void refuse_schema(std::string_view column, std::string_view fault) const {
    throw Error("parts_differ",
                fmt::format("{}: column {} {}; write all parts with the same columns and types",
                            parts_[part_].name, in_quotes(column), fault));
  }

  std::vector<ArrowPart> parts_;
  bool of_files_;
  std::vector<Column> columns_;
  bool has_columns_ = false;
  Index total_rows_ = 0;
  Index rows_read_ = 0;

  // Of the open part.
  std::size_t part_ = 0;
  std::shared_ptr<ArrowArrayStream> stream_;
  std::vector<ArrowField> fields_;  ///< The stored ones, and then the constants.
  std::size_t stored_fields_ = 0;
  std::shared_ptr<const ArrowArray> rows_;
  Index next_row_ = 0;
};

}  // namespace

std::unique_ptr<Source> arrow_parts_source(InputFile& file, const char* format,
                                           std::vector<ArrowPart> parts) {
  return std::make_unique<ArrowSource>(file, format, std::move(parts), true, false);
}

std::unique_ptr<Source> arrow_stream_source(InputFile& file, ArrowArrayStream& stream, bool live) {
  if (stream.release == nullptr) {
    file.refuse("bad_arrow", 0, "the Arrow stream has been read already; give a new one");
  }
  const auto open = [own = std::make_shared<ArrowOwner<ArrowArrayStream>>(&stream)](int) {
    return ArrowPart::Opened{own};
  };
  return std::make_unique<ArrowSource>(
      file, "arrow", std::vector{ArrowPart{file.bytes.name(), open}}, false, live);
}

void refuse_damaged_file(std::string_view name, std::string_view fault) {
  throw Error(
      "damaged_file",
      fmt::format("{}: cannot be read, and may be truncated or damaged ({}); copy or export "
                  "the file again",
                  name, first_line_of(fault)));
}

}  // namespace graphad
