#pragma once

#include <graphad/plugin.hpp>

namespace graphad::rules {

void run_rules(const Call& call);
void run_payment_rules(const Call& call);
void run_only(const Call& call);

}  // namespace graphad::rules
