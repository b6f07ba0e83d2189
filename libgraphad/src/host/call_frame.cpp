#include "host/call_frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "host/blas_guard.hpp"
#include "host/elements.hpp"
#include "host/json.hpp"
#include "support/random.hpp"

namespace graphad {
namespace {

Value parameters_as_arrays(const Step& step) {
  Value arrays;
  for (const auto& [name, given] : step.parameters->items()) {
    Texts words;
    std::vector<double> numbers;
    for (const auto& item : given) {  // A scalar iterates as a list of itself.
      if (item.is_string()) {
        words.push_back(item.get_ref<const std::string&>());
      } else {
        numbers.push_back(item.is_boolean() ? double(item.get<bool>()) : item.get<double>());
      }
    }
    if (words.size() > 0 || step.type->parameters().at(name).at("type") == "strings") {
      arrays.put_texts(name, words);
    } else {
      arrays.put_vector(name, numbers);
    }
  }
  return arrays;
}

/// Reads no more than the plugin says it has; what it lacks stays null. Release 0.1 took a size of
/// 0 for its own struct, which ends with `offsets`.
graphad_array array_from_plugin(const graphad_array& given) {
  constexpr auto first_size = offsetof(graphad_array, offsets) + sizeof(const std::int64_t*);
  graphad_array whole{};
  std::memcpy(&whole, &given, std::min(given.size == 0 ? first_size : given.size, sizeof(whole)));
  whole.size = sizeof(whole);
  const bool cells = whole.rows > 0 && whole.columns > 0;
  const void* needed = whole.type == GRAPHAD_TEXT ? whole.offsets : whole.data;
  if (cells && needed == nullptr) throw Error("bad_array", "an array has no cells");
  return whole;
}

std::uint64_t own_seed(const Step& step) {
  std::uint64_t seed = step.seed;
  for (const unsigned char letter : step.name) seed = Random(seed, letter).bits();
  return seed;
}

thread_local bool allocation_failed = false;

/// No exception may unwind through a plugin.
template <class Body, class Result>
Result or_else(const Body& body, Result on_failure) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    allocation_failed = true;
    return on_failure;
  } catch (...) {
    return on_failure;
  }
}

template <class Body>
std::int32_t status_of(const Body& body, std::int32_t on_failure = GRAPHAD_FAILED) noexcept {
  return or_else(
      [&] {
        body();
        return std::int32_t{GRAPHAD_OK};
      },
      on_failure);
}

}  // namespace

CallFrame::CallFrame(const Step& step, const std::vector<StepInput>& given, const Value* learnt,
                     Monitor& monitor, std::set<std::string> unwanted)
    : graphad_call{.size = sizeof(graphad_call),
                   .seed = own_seed(step),
                   .threads = monitor.threads(),
                   .learning = learnt == nullptr ? 1 : 0},
      step_(step),
      monitor_(monitor),
      unwanted_(std::move(unwanted)),
      parameters_{parameters_as_arrays(step)},
      model_{.value = learnt == nullptr ? Value() : *learnt, .writable = learnt == nullptr} {
  for (const auto& [port, value_name, value] : given) {
    inputs_.push_back(
        {value, port, value_name, false, value.rows ? array_of(value.rows->ids) : graphad_array{}});
  }
  for (const auto& port : step.type->outputs) {
    outputs_.push_back({Value(port.type, nullptr), port.name, step.name + "." + port.name, true});
  }
  version_.push_back(step.saved_version.empty() ? step.type->version : step.saved_version);
  model_.version = array_of(version_);
  parameters = &parameters_;
  model = &model_;
  connect_values();
  connect_reporting();
}

void CallFrame::connect_values() {
  input = [](graphad_call* call, const char* port, Index index) -> const graphad_value* {
    for (const auto& held : of(call).inputs_) {
      if (held.port == port && index-- == 0) return &held;
    }
    return nullptr;
  };
  output = [](graphad_call* call, const char* port) -> graphad_value* {
    auto& outputs = of(call).outputs_;
    const auto found = std::ranges::find(outputs, std::string_view(port), &graphad_value::port);
    return found == outputs.end() ? nullptr : &*found;
  };
  wanted = [](graphad_call* call, const char* port) -> std::int32_t {
    return std::ranges::count(of(call).unwanted_, std::string_view(port)) == 0;
  };
  name = [](const graphad_value* held) { return held->name.c_str(); };
  ids = [](const graphad_value* held) { return &held->ids; };
  array = [](const graphad_value* held, const char* key) {
    if (held->version.rows > 0 && std::string_view(key) == "step.version") return &held->version;
    return or_else([&] { return held->value.find(key); },
                   static_cast<const graphad_array*>(nullptr));
  };
  array_name = [](const graphad_value* held, Index index) { return held->value.name_at(index); };
  allocate = [](graphad_value* held, const char* key, std::int32_t type, Index rows,
                Index columns) {
    void* const none = nullptr;
    if (held == nullptr || !held->writable) return none;
    return or_else([&] { return held->value.allocate(key, type, rows, columns); }, none);
  };
  put = [](graphad_call* call, graphad_value* held, const char* key,
           const graphad_array* given) -> std::int32_t {
    if (held == nullptr || !held->writable) return GRAPHAD_FAILED;
    return status_of([&] {
      const graphad_array whole = array_from_plugin(*given);
      for (const auto& source : of(call).inputs_) {
        if (held->value.share(key, whole, source.value)) return;
      }
      held->value.put_array(key, whole);
    });
  };
}

void CallFrame::connect_reporting() {
  note = [](graphad_call* call, const char* key, const char* json) {
    status_of([&] { of(call).notes_.emplace_back(key, json); });
  };
  warn = [](graphad_call* call, const char* code, const char* message) {
    auto& frame = of(call);
    status_of([&] { frame.monitor_.warn(code, fmt::format("{}: {}", frame.step_.name, message)); });
  };
  fail = [](graphad_call* call, const char* code, const char* message) {
    status_of([&] { of(call).failure_ = {code, message}; });
  };
  progress = [](graphad_call* call, double fraction) {
    return status_of([&] { of(call).monitor_.progress(fraction); }, GRAPHAD_CANCELLED);
  };
}

StepResult CallFrame::invoke(const std::function<std::int32_t(graphad_call*)>& function) {
  const BlasGuard blas(threads);
  threads = blas.callers();
  allocation_failed = false;
  const auto status = function(this);
  if (status == GRAPHAD_CANCELLED) throw Error::cancelled();
  // A step is not told why an array was refused, but the only cause that is not its own is this.
  if (status != GRAPHAD_OK && allocation_failed) failure_ = {"out_of_memory", "out of memory"};
  if (status != GRAPHAD_OK) {
    throw Error(failure_.code, fmt::format("{}: {}", title_of(step_), failure_.message),
                status == GRAPHAD_BAD_INPUT ? Error::Kind::input : Error::Kind::failure);
  }
  StepResult result{{}, std::move(model_.value), std::move(notes_)};
  for (auto& held : outputs_) {
    if (!held.value.empty()) result.outputs.emplace(held.port, std::move(held.value));
  }
  return result;
}

}  // namespace graphad
