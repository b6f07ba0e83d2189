#include "formats/arrow/load_module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <graphad/error.hpp>

#include "host/modules_folder.hpp"

namespace graphad {
namespace {

[[noreturn]] void refuse_without_arrow(const std::string& name, std::string_view remedy) {
  throw Error("no_arrow", fmt::format("{}: Parquet and Arrow files need {}", name, remedy));
}

}  // namespace

const ArrowModule& arrow_module(const std::string& name) {
  const auto folder = modules_folder();
  if (folder.empty() || !std::filesystem::exists(folder / "arrow.so")) {
    refuse_without_arrow(
        name,
        "the module arrow.so, which this graphad was built without; run `pip "
        "install pyarrow`, and build with -Darrow=ITS_FOLDER, as `./dev build` does");
  }
  void* library = dlopen((folder / "arrow.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "graphad_arrow_module");
  if (entry == nullptr) {
    refuse_without_arrow(name,
                         fmt::format("Arrow's libraries ({}); install the pyarrow that graphad "
                                     "was built with, or build graphad again",
                                     dlerror()));
  }
  const auto* module = reinterpret_cast<decltype(&graphad_arrow_module)>(entry)();
  if (module == nullptr) refuse_without_arrow(name, "pyarrow; run `pip install pyarrow`");
  return *module;
}

ArrowModule::Message message_into(std::string& text) {
  return {&text, [](void* to, const char* message) { *static_cast<std::string*>(to) = message; }};
}

}  // namespace graphad
