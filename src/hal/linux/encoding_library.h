/* The way to libpfm4's functions, which differs between libpapi.so and libpapi.a. */
#ifndef PPL_HAL_LINUX_ENCODING_LIBRARY_H
#define PPL_HAL_LINUX_ENCODING_LIBRARY_H

#include <perfmon/pfmlib.h>

#define PPL_LIBPFM_FUNCTIONS(X) \
    X(initialize)               \
    X(get_pmu_info)             \
    X(get_event_next)           \
    X(find_event)               \
    X(get_event_info)           \
    X(get_event_attr_info)      \
    X(get_os_event_encoding)

struct ppl_libpfm {
#define PPL_LIBPFM_MEMBER(name) __typeof__(pfm_##name) *(name);
    PPL_LIBPFM_FUNCTIONS(PPL_LIBPFM_MEMBER)
};

/** 0; -ELIBACC if the library is not installed; or another negative errno. */
int ppl_libpfm_bind(struct ppl_libpfm *pfm);

/** The same, from libpfm.so.4. */
int ppl_libpfm_load(struct ppl_libpfm *pfm);

#endif
