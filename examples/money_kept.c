/* A detector in plain C. It needs one header and links nothing. */
#include <graphad/plugin.h>

static const char manifest[] =
    "{\"name\": \"money_kept\", \"version\": \"1.0\","
    " \"summary\": \"Scores each account by what it receives and does not pass on.\","
    " \"inputs\": {\"graph\": {\"type\": \"graph\"}},"
    " \"outputs\": {\"scores\": {\"type\": \"scores\"}},"
    " \"scores_new_data\": true}";

static int32_t run(graphad_call* call) {
  const graphad_value* graph = call->input(call, "graph", 0);
  const graphad_array* amounts = call->array(graph, "weight");
  if (amounts == NULL) {
    call->fail(call, "needs_amounts", "the edges have no amounts; name the column with --amount");
    return GRAPHAD_BAD_INPUT;
  }
  const double* amount = amounts->data;
  const int32_t* source = call->array(graph, "source")->data;
  const int32_t* target = call->array(graph, "target")->data;

  const int64_t accounts = call->ids(graph)->rows;
  double* score = call->allocate(call->output(call, "scores"), "score", GRAPHAD_F64, accounts, 1);
  if (score == NULL) {
    call->fail(call, "out_of_memory", "out of memory");
    return GRAPHAD_FAILED;
  }
  for (int64_t edge = 0; edge < amounts->rows; ++edge) {
    score[target[edge]] += amount[edge];
    score[source[edge]] -= amount[edge];
  }
  return GRAPHAD_OK;
}

static const graphad_step step = {.size = sizeof(graphad_step), .manifest = manifest, .run = run};
static const graphad_step* const steps[] = {&step};
static const graphad_module module = {sizeof(graphad_module), GRAPHAD_ABI, 1, steps};

const graphad_module* graphad_plugin(void) { return &module; }
