#include "plugins/dictionary/classify_table.hpp"
#include "plugins/dictionary/steps.hpp"

namespace graphad::dictionary {

void run_lc_ksvd(const Call& call) {
  const auto signals = classifier_signals(call);
  auto evidence = call.output("evidence");
  evidence.put_matrix("values", classify_table(call, signals, evidence).support.view());
  for (const char* name : {"classes", "positive"}) evidence.put_all(call.model(), name);
}

}  // namespace graphad::dictionary
