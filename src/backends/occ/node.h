/* The node's sensor file, and the sensors that its blocks listed when it was opened. */
#ifndef PPL_OCC_NODE_H
#define PPL_OCC_NODE_H

#include "backends/occ/opal.h"
#include "backends/occ/parser.h"

struct ppl_occ_block {
    struct ppl_occ_header header;
    struct ppl_occ_sensor *sensors; /* NULL if the block was refused */
    char refusal[256];
};

struct ppl_occ_node {
    struct ppl_opal_file file;
    unsigned block_count;
    struct ppl_occ_block blocks[PPL_OCC_MAX_BLOCKS];
};

/** Constant between the open and the close. */
extern struct ppl_occ_node ppl_occ_node PPL_HIDDEN;

/** Fails, and leaves nothing open, unless at least one block can be used. */
int ppl_occ_node_open(void);
void ppl_occ_node_close(void);

/** Writes why blocks were refused, or "". */
void ppl_occ_node_refusals(char *text, size_t size);

/** The index of the sensor with the @p length bytes at @p name as its name, in any case; or -1. */
int ppl_occ_find_sensor(const struct ppl_occ_sensor *sensors, size_t count, const char *name,
                        size_t length);

/* These three read what the block holds now. They are safe in a signal handler. */

int ppl_occ_read_bytes(unsigned occ, uint32_t offset, uint8_t *bytes, size_t size);
int ppl_occ_read_header(unsigned occ, struct ppl_occ_header *header);

typedef int (*ppl_occ_visit_fn)(void *context, uint32_t index, const struct ppl_occ_sensor *sensor);

/** Calls @p visit for each sensor in turn, until it fails. */
int ppl_occ_read_names(unsigned occ, const struct ppl_occ_header *header, ppl_occ_visit_fn visit,
                       void *context);

#endif
