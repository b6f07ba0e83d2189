#include <doctest/doctest.h>

#include <graphad/value.hpp>

namespace graphad {

TEST_CASE("a list of texts may be written in place") {
  Value value;
  const Texts named{"c"};
  CHECK(add_contributions(value, 2, {"a"}, {"b"}).causes[0] == "a");
  CHECK(value.texts("why.phrases", 1)[0] == "b");
  CHECK(add_contributions(value, 2, named, {"d"}).phrases[0] == "d");
  CHECK(add_contributions(value, 2, {"e"}, named).causes[0] == "e");
  CHECK(add_contributions(value, 2, {"f", "g"}, {}, 1).causes.size() == 2);
  CHECK(add_contributions(value, 2, named, {}).phrases.empty());
  value.put_texts("words", {"h"});
  CHECK(value.texts("words", 1)[0] == "h");
}

}  // namespace graphad
