// Write a step in C++: typed views and exceptions over the C boundary, with nothing to link.
#pragma once

#include <graphad/plugin.h>

#include <array>
#include <charconv>
#include <cmath>
#include <graphad/arrays.hpp>
#include <graphad/error.hpp>
#include <graphad/views.hpp>
#include <new>

namespace graphad {

/// A value that the host holds for the length of a call: an input, an output or the model.
class Port final : public WritableArrays {
 public:
  Port(graphad_call* call, graphad_value* value) : call_(call), value_(value) {}

  [[nodiscard]] std::string name() const { return call_->name(value_); }
  [[nodiscard]] Index rows() const { return call_->ids(value_)->rows; }
  [[nodiscard]] TextView ids() const {
    const auto* ids = call_->ids(value_);
    return {static_cast<const char*>(ids->data), ids->offsets, ids->rows};
  }

  [[nodiscard]] GraphView graph() const { return GraphView::of(*this, rows()); }
  [[nodiscard]] FeaturesView features() const { return FeaturesView::of(*this, rows()); }
  [[nodiscard]] LabelsView labels() const { return LabelsView::of(*this, rows()); }
  [[nodiscard]] ContributionsView contributions() const { return contributions_of(*this, rows()); }

  [[nodiscard]] const graphad_array* find(const std::string& name) const override {
    return call_->array(value_, name.c_str());
  }
  [[nodiscard]] std::vector<std::string> names() const override {
    std::vector<std::string> all;
    while (const char* name = call_->array_name(value_, Index(all.size()))) all.emplace_back(name);
    return all;
  }
  void put_array(const std::string& name, const graphad_array& array) override {
    if (call_->put(call_, value_, name.c_str(), &array) != GRAPHAD_OK) refuse(name);
  }

 private:
  void* allocate(const std::string& name, std::int32_t type, Index rows, Index columns) override {
    void* memory = call_->allocate(value_, name.c_str(), type, rows, columns);
    if (memory == nullptr) refuse(name);
    return memory;
  }
  [[noreturn]] static void refuse(const std::string& name) {
    throw Error("cannot_store",
                "cannot store array \"" + name + "\": no memory, or the value is read-only",
                Error::Kind::failure);
  }

  graphad_call* call_;
  graphad_value* value_;
};

/// What a step is given. graphad_call in plugin.h has the rules for each part.
class Call {
 public:
  explicit Call(graphad_call* call) : call_(call) {}

  [[nodiscard]] std::uint64_t seed() const { return call_->seed; }
  [[nodiscard]] int threads() const { return call_->threads; }
  [[nodiscard]] bool learning() const { return call_->learning != 0; }
  /// Fill it when learning, then read it back: learning and scoring then share one path.
  [[nodiscard]] Port model() const { return {call_, call_->model}; }

  [[nodiscard]] bool has(const char* port) const { return call_->input(call_, port, 0) != nullptr; }
  [[nodiscard]] Port input(const char* port) const {
    return existing(call_->input(call_, port, 0), port);
  }
  [[nodiscard]] std::vector<Port> inputs(const char* port) const {
    std::vector<Port> all;
    while (const auto* value = call_->input(call_, port, Index(all.size()))) {
      all.push_back(existing(value, port));
    }
    return all;
  }
  [[nodiscard]] Port output(const char* port) const {
    return existing(call_->output(call_, port), port);
  }
  [[nodiscard]] bool wanted(const char* port) const { return call_->wanted(call_, port) != 0; }

  /// Lists are read from here, with `vector` and `texts`.
  [[nodiscard]] Port parameters() const { return existing(call_->parameters, "parameters"); }
  [[nodiscard]] double number(const char* name) const { return parameters().scalar(name); }
  [[nodiscard]] Index integer(const char* name) const { return Index(number(name)); }
  [[nodiscard]] bool flag(const char* name) const { return number(name) != 0; }
  [[nodiscard]] std::string_view text(const char* name) const {
    return parameters().texts(name, 1)[0];
  }
  /// Whether a parameter of any type is set to this word, such as "auto".
  [[nodiscard]] bool is(const char* name, std::string_view word) const {
    const auto* array = parameters().find(name);
    return array != nullptr && array->type == GRAPHAD_TEXT && array->rows == 1 &&
           text(name) == word;
  }

  void note_json(const char* key, const std::string& json) const {
    call_->note(call_, key, json.c_str());
  }
  void note(const char* key, double number) const { note_json(key, to_json(number)); }
  void note(const char* key, std::string_view text) const { note_json(key, to_json(text)); }
  void note(const char* key, std::span<const double> numbers) const {
    std::string json = "[";
    for (const double number : numbers) json.append(json.size() > 1 ? "," : "") += to_json(number);
    note_json(key, json + "]");
  }
  void warn(const char* code, const std::string& message) const {
    call_->warn(call_, code, message.c_str());
  }
  /// Throws if the run was cancelled. Safe on any thread.
  void progress(double fraction = -1) const {
    if (call_->progress(call_, fraction) != GRAPHAD_OK) throw Error::cancelled();
  }

 private:
  [[nodiscard]] Port existing(const graphad_value* value, const char* port) const {
    if (value == nullptr) {
      throw Error("missing_port", std::string("port \"") + port + "\" is not connected");
    }
    // The host refuses writes to what is read-only.
    return {call_, const_cast<graphad_value*>(value)};
  }
  static std::string to_json(double number) {
    if (!std::isfinite(number)) return "null";
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
  }
  static std::string to_json(std::string_view text) {
    std::string json = "\"";
    for (const unsigned char c : text) {
      if (c < ' ' || c == '"' || c == '\\') {
        constexpr std::string_view hex = "0123456789abcdef";
        json.append("\\u00").append(1, hex[c / 16]).append(1, hex[c % 16]);
      } else {
        json += char(c);
      }
    }
    return json + '"';
  }

  graphad_call* call_;
};

namespace detail {

/// No exception may cross the C boundary.
template <class Body>
std::int32_t guarded(graphad_call* call, const Body& body) noexcept {
  try {
    body(Call(call));
    return GRAPHAD_OK;
  } catch (const Error& error) {
    call->fail(call, error.code().c_str(), error.what());
    return std::int32_t(error.kind());
  } catch (const std::bad_alloc&) {
    call->fail(call, "out_of_memory", "out of memory");
  } catch (const std::exception& error) {
    call->fail(call, "step_failed", error.what());
  } catch (...) {
    call->fail(call, "step_failed", "unknown exception");
  }
  return GRAPHAD_FAILED;
}

}  // namespace detail

/// A step that calls `Run(call)`. The manifest must outlive it.
template <void (*Run)(const Call&)>
graphad_step step(const char* manifest) {
  graphad_step made{};
  made.size = sizeof(made);
  made.manifest = manifest;
  made.run = [](graphad_call* call) { return detail::guarded(call, Run); };
  return made;
}

/// A step that also streams. State has a constructor, `push` and `save`, each taking the Call.
template <void (*Run)(const Call&), class State>
graphad_step streaming_step(const char* manifest) {
  auto made = step<Run>(manifest);
  made.open = [](graphad_call* call, void** state) {
    return detail::guarded(call, [&](const Call& typed) { *state = new State(typed); });
  };
  made.push = [](graphad_call* call, void* state) {
    return detail::guarded(call,
                           [&](const Call& typed) { static_cast<State*>(state)->push(typed); });
  };
  made.save = [](graphad_call* call, void* state) {
    return detail::guarded(call,
                           [&](const Call& typed) { static_cast<State*>(state)->save(typed); });
  };
  made.close = [](void* state) { delete static_cast<State*>(state); };
  return made;
}

namespace detail {

template <std::size_t Count>
struct Module {
  explicit Module(const std::array<graphad_step, Count>& all) : steps(all) {
    for (std::size_t i = 0; i < Count; ++i) pointers[i] = &steps[i];
  }
  std::array<graphad_step, Count> steps;
  std::array<const graphad_step*, Count> pointers{};
  graphad_module module{sizeof(graphad_module), GRAPHAD_ABI, Count, pointers.data()};
};

}  // namespace detail
}  // namespace graphad

/// Modules that are linked into one program each define another name for their entry.
#ifndef GRAPHAD_MODULE_ENTRY
#define GRAPHAD_MODULE_ENTRY graphad_plugin
#endif

/// Defines the module's entry: GRAPHAD_MODULE(graphad::step<first>(manifest), ...)
#define GRAPHAD_MODULE(...)                                              \
  extern "C" const graphad_module* GRAPHAD_MODULE_ENTRY() {              \
    static const graphad::detail::Module entry{std::array{__VA_ARGS__}}; \
    return &entry.module;                                                \
  }
