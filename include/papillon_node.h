/**
 * @file
 * The files behind the node's components, for tools that capture a node. Neither call needs
 * PAPI_library_init(). Both see what the components see: the node, PAPILLON_SYSROOT or the
 * simulated machine. POWER9's files are in papillon_occ.h.
 */
#ifndef PAPILLON_NODE_H
#define PAPILLON_NODE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Gives @p visit the path of each file that a component looks for, and that PAPILLON_SYSROOT can
 * replay. A path may come more than once, and its file need not exist.
 * @return PAPI_OK, or the first error that cut a component's search short.
 */
int papillon_list_node_files(void (*visit)(const char *path, void *argument), void *argument);

/**
 * Copies up to @p size bytes of such a file. It never waits for a FIFO.
 * @return the length, or a negative errno.
 */
long papillon_read_node_file(const char *path, void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
