/* The bytes that an OCC writes. This shares nothing with the parser, which it is there to test. */
#ifndef PPL_BLOCKGEN_WRITER_H
#define PPL_BLOCKGEN_WRITER_H

#include "occ_blockgen/firmware.h"

/** Gives each sensor the offset of its record. */
void ppl_blockgen_lay_out(struct ppl_blockgen_occ *occ);

void ppl_blockgen_invalidate_header(struct ppl_blockgen_occ *occ);
void ppl_blockgen_write_names(struct ppl_blockgen_occ *occ);

/** The sensor after the last that fits in the copy which begins with sensor @p first. */
unsigned ppl_blockgen_copy_end(const struct ppl_blockgen_occ *occ, unsigned first);

/** Writes the `copied` totals of that copy. The first copy also marks the buffer invalid. */
void ppl_blockgen_write_copy(struct ppl_blockgen_occ *occ, unsigned first, unsigned end);

void ppl_blockgen_validate_buffer(struct ppl_blockgen_occ *occ);

#endif
