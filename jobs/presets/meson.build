presets = files(
  'transactions.json',
  'transactions_known.json',
  'transactions_labelled.json',
)
