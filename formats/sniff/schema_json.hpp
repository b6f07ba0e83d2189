// A schema for people and for keeping: in one line, and as the JSON that docs/input.md describes.
#pragma once

#include "formats/sniff/schema.hpp"
#include "host/json_fwd.hpp"

namespace graphad {

/// Such as: payments from "payer" to "payee", amount "eur", time "day" (day first).
[[nodiscard]] std::string schema_in_words(const Schema& schema);

[[nodiscard]] Json schema_json(const Schema& schema);

/// From that JSON, or from an object that holds it under "schema", as `inspect --json` does. Keys
/// may be left out. `names` becomes the columns that have a role. Throws Error with `place` in it.
[[nodiscard]] Schema schema_of(const Json& json, const std::string& place);

}  // namespace graphad
