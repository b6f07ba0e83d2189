#pragma once

#include <graphad/plugin.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace graphad {

/// What graphad throws. The message names the place and the remedy; the code is stable.
class GRAPHAD_EXPORT Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    failure = GRAPHAD_FAILED,   ///< Not the user's mistake, such as a full disk.
    input = GRAPHAD_BAD_INPUT,  ///< A mistake in the data or the configuration.
    cancelled = GRAPHAD_CANCELLED,
  };

  Error(std::string code, const std::string& message, Kind kind = Kind::input)
      : std::runtime_error(message), code_(std::move(code)), kind_(kind) {}

  [[nodiscard]] static Error cancelled() { return {"cancelled", "cancelled", Kind::cancelled}; }

  [[nodiscard]] const std::string& code() const noexcept { return code_; }
  [[nodiscard]] Kind kind() const noexcept { return kind_; }

 private:
  std::string code_;
  Kind kind_;
};

}  // namespace graphad
