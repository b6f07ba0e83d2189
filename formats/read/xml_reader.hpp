#pragma once

#include <exception>
#include <set>

#include "formats/read/input_file.hpp"

struct XML_ParserStruct;

namespace graphad {

/// Expat with the limits that it lacks: on depth, on length and on entities that a file does not
/// define. It never reads anything but the file. Handlers may throw.
class XmlReader {
 public:
  /// Names and values in turn, then null.
  struct Attributes {
    const char** items;
    /// Null if there is none.
    [[nodiscard]] const char* find(const char* name) const;
  };

  explicit XmlReader(InputFile& its_file);
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;
  virtual ~XmlReader();

 protected:
  void parse();
  [[nodiscard]] Index line() const;
  /// Collects the text from here to the next call of `take_text`.
  void begin_text();
  [[nodiscard]] std::string_view take_text();

  virtual void on_start(std::string_view name, Attributes attributes) = 0;
  virtual void on_end() = 0;

  InputFile& file;

 private:
  template <class Work>
  static void guarded(void* self, const Work& work) noexcept;
  void set_handlers();
  static void collect_text(void* self, const char* text, int length);
  void check_start_tag(Attributes attributes);
  void check_entities(std::string_view markup) const;
  [[noreturn]] void refuse_entity(std::string_view name) const;
  [[noreturn]] void refuse_long_value() const;

  XML_ParserStruct* parser_;
  std::exception_ptr failure_;
  std::string text_;
  std::set<std::string, std::less<>> entities_;
  int depth_ = 0;
  bool lacks_declarations_ = false;
};

}  // namespace graphad
