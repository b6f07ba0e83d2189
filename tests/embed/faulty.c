/* Plugins that go wrong. The test defines one of FAILS, WRONG_SHAPE, REPEATS and TOO_NEW. */
#include <graphad/plugin.h>

#ifdef REPEATS
#define NAME "knn_graph"
#else
#define NAME "faulty"
#endif
#ifdef TOO_NEW
#define ABI (GRAPHAD_ABI + 1)
#else
#define ABI GRAPHAD_ABI
#endif

static const char manifest[] = "{\"name\": \"" NAME
                               "\", \"version\": \"1\", \"summary\": \"Goes wrong.\","
                               " \"inputs\": {\"graph\": {\"type\": \"graph\"}},"
                               " \"outputs\": {\"scores\": {\"type\": \"scores\"}}}";

static int32_t run(graphad_call* call) {
#ifdef FAILS
  call->fail(call, "no_luck", "the dice came up short");
  return GRAPHAD_FAILED;
#else
  call->allocate(call->output(call, "scores"), "score", GRAPHAD_F64, 2, 1);
  return GRAPHAD_OK;
#endif
}

static const graphad_step step = {.size = sizeof(graphad_step), .manifest = manifest, .run = run};
static const graphad_step* const steps[] = {&step};
static const graphad_module module = {sizeof(graphad_module), ABI, 1, steps};

const graphad_module* graphad_plugin(void) { return &module; }
