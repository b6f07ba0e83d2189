/* A plugin that uses every member of graphad_call as the header beside it declares them. */
#include <graphad/plugin.h>
#include <stdio.h>

static const char manifest[] =
    "{\"name\": \"every_call\", \"version\": \"1.0\", \"summary\": \"Scores what is kept.\","
    " \"inputs\": {\"graph\": {\"type\": \"graph\"}},"
    " \"outputs\": {\"scores\": {\"type\": \"scores\"}},"
    " \"parameters\": {\"factor\": {\"type\": \"number\", \"default\": 1, \"description\": \"A scale.\"}},"
    " \"scores_new_data\": true}";

static int32_t run(graphad_call* call) {
  const graphad_value* graph = call->input(call, "graph", 0);
  const graphad_array* amounts = call->array(graph, "weight");
  if (amounts == NULL) {
    call->fail(call, "needs_amounts", "needs amounts");
    return GRAPHAD_BAD_INPUT;
  }
  if (call->size < sizeof(graphad_call) || amounts->size < sizeof(graphad_array) ||
      amounts->type != GRAPHAD_F64 || amounts->columns != 1 || call->ids(graph)->offsets[0] != 0 ||
      call->array_name(graph, 0) == NULL || !call->wanted(call, "scores")) {
    return GRAPHAD_FAILED;
  }
  if (call->learning) {
    call->put(call, call->model, "factor", call->array(call->parameters, "factor"));
  }
  const double factor = *(const double*)call->array(call->model, "factor")->data;

  const int32_t* source = call->array(graph, "source")->data;
  const int32_t* target = call->array(graph, "target")->data;
  double* score =
      call->allocate(call->output(call, "scores"), "score", GRAPHAD_F64, call->ids(graph)->rows, 1);
  for (int64_t edge = 0; edge < amounts->rows; ++edge) {
    score[target[edge]] += factor * ((const double*)amounts->data)[edge];
    score[source[edge]] -= factor * ((const double*)amounts->data)[edge];
  }

  char json[100];
  snprintf(json, sizeof json, "\"%s\"", call->name(graph));
  call->note(call, "read", json);
  snprintf(json, sizeof json, "%d", (int)call->threads);
  call->note(call, "threads", json);
  call->warn(call, "sample", "a warning from the plugin");
  return call->progress(call, 1.0);
}

static const graphad_step step = {sizeof(graphad_step), manifest, run, NULL, NULL, NULL, NULL};
static const graphad_step* const steps[] = {&step};
static const graphad_module module = {sizeof(graphad_module), GRAPHAD_ABI, 1, steps};

const graphad_module* graphad_plugin(void) { return &module; }
