#include "formats/read/xml_reader.hpp"

#include <expat.h>
#include <fmt/core.h>

#include <cstring>

#include "formats/read/text.hpp"

namespace graphad {

const char* XmlReader::Attributes::find(const char* name) const {
  for (const auto* item = items; *item != nullptr; item += 2) {
    if (**item == *name && std::strcmp(*item, name) == 0) return item[1];
  }
  return nullptr;
}

XmlReader::XmlReader(InputFile& its_file)
    : file(its_file), parser_(XML_ParserCreate(file.options.encoding.empty() ? nullptr : "UTF-8")) {
  if (parser_ == nullptr) throw std::bad_alloc();
  set_handlers();
}

XmlReader::~XmlReader() { XML_ParserFree(parser_); }

/// An exception must not pass through expat, which is C.
template <class Work>
void XmlReader::guarded(void* self, const Work& work) noexcept {
  auto& reader = *static_cast<XmlReader*>(self);
  if (reader.failure_) return;
  try {
    work(reader);
  } catch (...) {
    reader.failure_ = std::current_exception();
    XML_StopParser(reader.parser_, XML_FALSE);
  }
}

void XmlReader::set_handlers() {
  XML_SetUserData(parser_, this);
  XML_SetUnknownEncodingHandler(
      parser_,
      [](void*, const char* name, XML_Encoding* info) {
        return int(fill_byte_map(name, info->map));
      },
      nullptr);
  XML_SetElementHandler(
      parser_,
      [](void* self, const char* name, const char** attributes) {
        guarded(self, [&](XmlReader& reader) {
          reader.check_start_tag({attributes});
          reader.on_start(name, {attributes});
        });
      },
      [](void* self, const char*) {
        guarded(self, [](XmlReader& reader) {
          --reader.depth_;
          reader.on_end();
        });
      });
  // Where declarations lie outside the file, expat drops the entities that it does not know.
  XML_SetNotStandaloneHandler(parser_, [](void* self) -> int {
    static_cast<XmlReader*>(self)->lacks_declarations_ = true;
    return XML_STATUS_OK;
  });
  XML_SetSkippedEntityHandler(parser_, [](void* self, const char* name, int) {
    guarded(self, [&](XmlReader& reader) { reader.refuse_entity(name); });
  });
  XML_SetEntityDeclHandler(
      parser_, [](void* self, const char* name, int, const char* value, int length, const char*,
                  const char*, const char*, const char*) {
        guarded(self, [&](XmlReader& reader) {
          if (value == nullptr) reader.refuse_entity(name);
          if (reader.lacks_declarations_) reader.check_entities({value, std::size_t(length)});
          reader.entities_.emplace(name);
        });
      });
}

void XmlReader::refuse_entity(std::string_view name) const {
  file.refuse("bad_xml", line(),
              fmt::format("the entity {} is not defined in the file, and nothing is read from "
                          "outside it; write its text in its place",
                          in_quotes(name)));
}

void XmlReader::check_entities(std::string_view markup) const {
  for (auto at = markup.find('&'); at != std::string_view::npos; at = markup.find('&', at + 1)) {
    const auto name = markup.substr(at + 1, markup.find(';', at) - at - 1);
    if (name.starts_with('#') || is_in("amp lt gt quot apos", name)) continue;
    if (!entities_.contains(name)) refuse_entity(name);
  }
}

void XmlReader::check_start_tag(Attributes attributes) {
  constexpr int deepest = 256;
  if (++depth_ > deepest) {
    file.refuse("too_deep", line(), "elements are nested more than 256 levels deep, the limit");
  }
  if (std::size_t(XML_GetCurrentByteCount(parser_)) > largest_field || !entities_.empty()) {
    for (const auto* item = attributes.items; *item != nullptr; ++item) {
      if (std::strlen(*item) > largest_field) refuse_long_value();
    }
  }
  if (!lacks_declarations_) return;
  text_.clear();
  XML_SetDefaultHandlerExpand(parser_, &collect_text);
  XML_DefaultCurrent(parser_);
  XML_SetDefaultHandlerExpand(parser_, nullptr);
  check_entities(text_);
  text_.clear();
}

void XmlReader::refuse_long_value() const {
  file.refuse("too_large", line(), "a value is longer than 1 MiB, the limit; shorten it");
}

void XmlReader::collect_text(void* self, const char* text, int length) {
  guarded(self, [&](XmlReader& reader) {
    if (reader.text_.append(text, length).size() > largest_field) reader.refuse_long_value();
  });
}

void XmlReader::begin_text() {
  text_.clear();
  XML_SetCharacterDataHandler(parser_, &collect_text);
}

std::string_view XmlReader::take_text() {
  XML_SetCharacterDataHandler(parser_, nullptr);
  return trimmed(text_);
}

Index XmlReader::line() const { return Index(XML_GetCurrentLineNumber(parser_)); }

void XmlReader::parse() {
  constexpr int block_bytes = 1 << 18;
  Index given = 0;
  Index parsed = 0;
  for (bool last = false; !last;) {
    file.monitor.progress(file.bytes.fraction());
    auto* buffer = static_cast<char*>(XML_GetBuffer(parser_, block_bytes));
    if (buffer == nullptr) throw std::bad_alloc();
    const auto count = int(file.bytes.fill({buffer, block_bytes}));
    last = count < block_bytes;
    if (XML_ParseBuffer(parser_, count, int(last)) != XML_STATUS_OK) break;
    // Expat holds a tag or a comment whole, however long it grows.
    given += count;
    parsed = std::max<Index>(parsed, XML_GetCurrentByteIndex(parser_));
    if (!last && given - parsed > Index(8 * largest_field)) refuse_long_value();
  }
  if (failure_) std::rethrow_exception(failure_);
  const auto error = XML_GetErrorCode(parser_);
  if (error == XML_ERROR_NONE) return;
  if (error == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
  const bool cut = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN;
  const bool encoding = error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INVALID_TOKEN ||
                        error == XML_ERROR_INCORRECT_ENCODING;
  file.refuse("bad_xml", line(),
              cut ? "the XML is truncated; export the file again"
                  : fmt::format("not valid XML: {}; fix it{}", XML_ErrorString(error),
                                encoding ? ", or name the file's encoding with --encoding" : ""));
}

}  // namespace graphad
