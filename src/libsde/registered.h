/* Variables and callbacks: the sources whose values live in the library that registered them. */
#ifndef PPL_LIBSDE_REGISTERED_H
#define PPL_LIBSDE_REGISTERED_H

#include "libsde/source.h"

/** The variable behind a source, if it is a long long; otherwise NULL. */
const uint64_t *ppl_sde_plain_variable(const struct sde_source *source);

#endif
