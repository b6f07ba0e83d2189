presets = files(
  'audit_blend.json',
  'audit_graph.json',
  'audit_graph_table.json',
  'audit_metrics.json',
  'audit_table.json',
  'transactions.json',
  'transactions_known.json',
  'transactions_labelled.json',
  'cases.json',
  'patterns.json',
)
