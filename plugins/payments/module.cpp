#include "payments_manifests.hpp"
#include "plugins/payments/steps.hpp"

namespace payments = graphad::payments;

#define PAYMENT_SCORES_STEP(name)                                                 \
  graphad::streaming_step<payments::run_payment_scores, payments::PaymentStream>( \
      payments::manifests::name)

GRAPHAD_MODULE(graphad::step<payments::run_payment_features>(payments::manifests::payment_features),
               PAYMENT_SCORES_STEP(payment_risk), PAYMENT_SCORES_STEP(payment_surprise),
               graphad::step<payments::run_worst_payment>(payments::manifests::worst_payment))
