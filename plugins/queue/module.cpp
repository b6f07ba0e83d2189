#include "plugins/queue/steps.hpp"
#include "queue_manifests.hpp"

#define QUEUE_STEP(name) graphad::step<graphad::queue::run_##name>(graphad::queue::manifests::name)

GRAPHAD_MODULE(QUEUE_STEP(case_notes), QUEUE_STEP(feedback), QUEUE_STEP(key_graph),
               QUEUE_STEP(money_features), QUEUE_STEP(review_queue))
