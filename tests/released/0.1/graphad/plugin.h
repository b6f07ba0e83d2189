/* The boundary between graphad and a module of steps. docs/plugins.md is the tutorial.
 *
 * A module exports one function, graphad_plugin. Every struct starts with its own size and grows
 * only at the end, so a module built against this header loads in every later host.
 * The host owns all memory that crosses; pointers from it are valid until the call returns. */
#ifndef GRAPHAD_PLUGIN_H
#define GRAPHAD_PLUGIN_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises when this header gains something. A host refuses a module with a higher number. */
#define GRAPHAD_ABI 1
#define GRAPHAD_EXPORT __attribute__((visibility("default")))

enum { GRAPHAD_F64 = 1, GRAPHAD_I32 = 2, GRAPHAD_I64 = 3, GRAPHAD_U8 = 4, GRAPHAD_TEXT = 5 };
enum { GRAPHAD_OK = 0, GRAPHAD_FAILED = 1, GRAPHAD_BAD_INPUT = 2, GRAPHAD_CANCELLED = 3 };

/* A row-major matrix. Text has one column: row i is the UTF-8 bytes of `data` from offsets[i] up to
 * offsets[i + 1], with no terminator. */
typedef struct graphad_array {
  size_t size;
  int32_t type;
  int64_t rows;
  int64_t columns;
  const void* data;
  const int64_t* offsets;
} graphad_array;

/* Named arrays. docs/values.md lists those of each type of port. */
typedef struct graphad_value graphad_value;

/* One call of a step. Only `progress` may be used from other threads. */
typedef struct graphad_call graphad_call;
struct graphad_call {
  size_t size;
  uint64_t seed;    /* The source of all randomness. */
  int32_t threads;  /* The most to use. Results must not depend on it. */
  int32_t learning; /* 1: `model` is empty and the step fills it. 0: the step applies it. */

  /* Every parameter of the manifest, checked: numbers and booleans as F64, words as TEXT. */
  const graphad_value* parameters;
  graphad_value* model;

  /* The index-th value connected to a port, or NULL. */
  const graphad_value* (*input)(graphad_call* call, const char* port, int64_t index);
  /* NULL if the manifest has no such port. */
  graphad_value* (*output)(graphad_call* call, const char* port);
  /* 0 if nothing will read this output, so that the step may leave it empty. */
  int32_t (*wanted)(graphad_call* call, const char* port);

  /* STEP.PORT, as the configuration knows an input. */
  const char* (*name)(const graphad_value* value);
  /* The ids of an input's rows, as TEXT. */
  const graphad_array* (*ids)(const graphad_value* value);
  /* NULL if there is no such array. */
  const graphad_array* (*array)(const graphad_value* value, const char* name);
  /* NULL past the last array. */
  const char* (*array_name)(const graphad_value* value, int64_t index);

  /* Adds a zeroed array of numbers and returns its memory, or NULL. */
  void* (*allocate)(graphad_value* value, const char* name, int32_t type, int64_t rows,
                    int64_t columns);
  /* Adds a copy of an array of any type, and returns a status. An input's array is shared. */
  int32_t (*put)(graphad_call* call, graphad_value* value, const char* name,
                 const graphad_array* array);

  /* Records a JSON value under this step in the run's summary. */
  void (*note)(graphad_call* call, const char* key, const char* json);
  void (*warn)(graphad_call* call, const char* code, const char* message);
  /* Says why the step is about to return GRAPHAD_FAILED or GRAPHAD_BAD_INPUT. */
  void (*fail)(graphad_call* call, const char* code, const char* message);
  /* Reports the fraction done, or a negative number if unknown. On GRAPHAD_CANCELLED, return it. */
  int32_t (*progress)(graphad_call* call, double fraction);
};

/* Functions return a status. A step keeps nothing between calls of `run`. */
typedef struct graphad_step {
  size_t size;
  const char* manifest; /* JSON */
  int32_t (*run)(graphad_call* call);

  /* NULL unless the step streams. `open` reads call->model, which is empty when learning and else
   * is what `run` or `save` wrote. Results must not depend on where the batches of `push` end. */
  int32_t (*open)(graphad_call* call, void** state);
  int32_t (*push)(graphad_call* call, void* state);
  int32_t (*save)(graphad_call* call, void* state);
  void (*close)(void* state);
} graphad_step;

typedef struct graphad_module {
  size_t size;
  int32_t abi; /* GRAPHAD_ABI */
  int32_t step_count;
  const graphad_step* const* steps;
} graphad_module;

GRAPHAD_EXPORT const graphad_module* graphad_plugin(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */
#endif
