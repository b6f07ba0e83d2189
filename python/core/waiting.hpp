// Runs the library on a thread of its own, while the caller's thread attends to Python.
#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <future>
#include <graphad/context.hpp>
#include <mutex>
#include <optional>

#include "api/client.hpp"

namespace graphad::python {

namespace py = pybind11;

/// A file's name, or a sample of its bytes, need not be UTF-8.
inline py::str to_str(std::string_view text) {
  auto* made = PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), "replace");
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(made);
}

/// What Python says about one call, and the warnings that it gets back.
struct Watch {
  int threads = 0;
  py::object progress;
  py::list steps;  ///< The functions behind the call's Python steps.
  py::list warnings{};
};

/// Of the call that runs on this thread. A step's C function has no other way to find its own.
inline thread_local const Watch* current_watch = nullptr;

/// Calls `work(context)` without the GIL. Ctrl-C, or an exception from `progress`, cancels it.
template <class Work>
auto wait_for(Watch& watch, const Work& work) {
  std::atomic<bool> cancelled = false;
  std::vector<Warning> warnings;
  std::mutex mutex;
  std::vector<std::pair<std::string, double>> news;
  // The limit that threadpoolctl sets is known only on the caller's thread.
  const Context context{.threads = watch.threads > 0 ? watch.threads : default_threads(),
                        .on_warning =
                            [&](const Warning& warning) {
                              const std::scoped_lock lock(mutex);
                              warnings.push_back(warning);
                            },
                        .on_progress =
                            [&](std::string_view stage, double fraction) {
                              const std::scoped_lock lock(mutex);
                              if (news.empty() || news.back().first != stage)
                                news.emplace_back(stage, 0);
                              news.back().second = fraction;
                            },
                        .cancelled = [&] { return cancelled.load(); }};
  const auto attend = [&] {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    const auto [latest, warned] = [&] {
      const std::scoped_lock lock(mutex);
      return std::pair(std::exchange(news, {}), std::exchange(warnings, {}));
    }();
    for (const auto& [code, message] : warned)
      watch.warnings.append(py::make_tuple(code, to_str(message)));
    if (watch.progress.is_none()) return;
    for (const auto& [stage, fraction] : latest) {
      watch.progress(to_str(stage), fraction < 0 ? py::object(py::none()) : py::float_(fraction));
    }
  };

  auto outcome = std::async(std::launch::async, [&] {
    current_watch = &watch;
    return work(context);
  });
  for (bool done = false; !done;) {
    {
      const py::gil_scoped_release released;
      done = outcome.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
    }
    try {
      attend();
    } catch (const py::error_already_set&) {
      cancelled = true;
      const py::gil_scoped_release released;
      outcome.wait();
      throw;
    }
  }
  return outcome.get();
}

}  // namespace graphad::python
