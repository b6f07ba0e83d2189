/* Makes a family's archive a loadable module. */
#include <graphad/plugin.h>

const graphad_module* GRAPHAD_MODULE_ENTRY(void);

const graphad_module* graphad_plugin(void) { return GRAPHAD_MODULE_ENTRY(); }
