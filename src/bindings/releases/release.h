/*
 * Which release of PAPI a caller was built for. One process may hold several, as when a tool for
 * this release is loaded into an older program, so the answer is for the module that called.
 */
#ifndef PPL_BINDINGS_RELEASES_RELEASE_H
#define PPL_BINDINGS_RELEASES_RELEASE_H

#include <papi.h>

/** In an exported function, an address in the code that called it. */
#define PPL_CALLER __builtin_return_address(0)

/* A release is known by its PAPI_VER_CURRENT. */
#define PPL_PAPI_5 PAPI_VERSION_NUMBER(5, 7, 0, 0)
#define PPL_PAPI_6 PAPI_VERSION_NUMBER(6, 0, 0, 0)

/** Notes the version that @p caller gave to PAPI_library_init(). PAPI_EINVAL if we lack it. */
int ppl_release_declare(const void *caller, int version);

/** It may wait for the loader's list, so the caller holds no lock. */
int ppl_release_of(const void *caller);

/** The same for calls inside a user's loop, which trust that a module has not been replaced. */
int ppl_release_as_before(const void *caller);

#endif
