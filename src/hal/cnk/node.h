/* What the kernel of a Blue Gene/Q node tells about it. */
#ifndef PPL_HAL_CNK_NODE_H
#define PPL_HAL_CNK_NODE_H

/** The clock rate; the nominal one if the kernel does not tell. Safe in a signal handler. */
unsigned ppl_cnk_mhz(void);

#endif
