/**
 * @file
 * The bytes behind the sensors_ppc and powercap_ppc components, for tools that capture a node.
 */
#ifndef PAPILLON_OCC_H
#define PAPILLON_OCC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Copies up to @p size bytes of the file @p name under /sys/firmware/opal/, such as
 * "exports/occ_inband_sensors", from where the components read it: the node, PAPILLON_SYSROOT or
 * the simulated machine. The copy may be torn. Needs no PAPI_library_init().
 * @return the length; or a PAPI error, which is PAPI_ENOSUPP if there is no such file.
 */
long papillon_read_opal_file(const char *name, void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
