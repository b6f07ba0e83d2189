// The steps of this family. Each one's manifest says what it does.
#pragma once

#include <graphad/plugin.hpp>
#include <memory>

namespace graphad::payments {

void run_payment_features(const Call& call);
void run_worst_payment(const Call& call);

/// Both `payment_surprise` and `payment_risk`, which is the one with labels.
void run_payment_scores(const Call& call);

class PaymentStream {
 public:
  explicit PaymentStream(const Call& call);
  ~PaymentStream();
  void push(const Call& call);
  void save(const Call& call) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace graphad::payments
