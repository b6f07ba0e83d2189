// What links, such as shared devices and cards, say of a payment's ends.
#pragma once

#include <graphad/plugin.hpp>
#include <unordered_map>

#include "plugins/payments/payment.hpp"

namespace graphad::payments {

struct KeyFigures {
  float payer_keys;
  float payer_sharers;  ///< The most other accounts that hold one of its keys.
  float payee_keys;
  float payee_sharers;
  float common_keys;
};

/// An account is known to hold a key from its first payment at or after the link's time. So an
/// account that only later payments bring into the input changes nothing. Links are not forgotten.
class SharedKeys {
 public:
  /// Takes in values of type `links`, whatever their kinds.
  void add(std::span<const Port> all_links);
  /// Times must not fall.
  KeyFigures next(const Payment& payment);
  /// Keeps the links, as if no payment had been seen.
  void rewind();

  void save(WritableArrays& model) const;
  void restore(const Arrays& model);

 private:
  struct Link {
    Key account;
    Key key;
    double since;
    std::uint64_t known;
  };
  /// An account's links, of which those before `known` are.
  struct Range {
    std::size_t begin, known, end;
  };

  void index();
  /// The account's known links, oldest first.
  std::span<const Link> links_of(Key account, double now);

  std::vector<Link> links_;
  std::unordered_map<Key, Range> accounts_;
  std::unordered_map<Key, float> holders_;
};

}  // namespace graphad::payments
