sources = files('hits.cpp', 'module.cpp', 'rule.cpp', 'steps.cpp')
manifests = files('only.json', 'payment_rules.json', 'rules.json')
