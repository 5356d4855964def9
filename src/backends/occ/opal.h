/* What the files that the OPAL firmware exports have in common. */
#ifndef PPL_OCC_OPAL_H
#define PPL_OCC_OPAL_H

#include "backends/backend.h"

#define PPL_OPAL_FOLDER "/sys/firmware/opal/"

/** Records that @p action, such as "open", failed on @p path with the negative errno @p error. */
int ppl_opal_fail(const char *action, const char *path, long error);

/** Says in @p info that a component measures the whole node, with @p event_count events. */
void ppl_opal_set_capabilities(PAPI_component_info_t *info, int event_count);

#endif
