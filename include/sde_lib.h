/**
 * @file
 * Software-defined events: how a library exports counters of its own. Link with -lsde; libpapi is
 * not needed. Tools read the events through PAPI as "sde:::LIBRARY::EVENT".
 *
 * Calls that return int give SDE_OK or an error, after which nothing has changed. A call on a NULL
 * handle or a disabled library does nothing and gives SDE_OK. Names and descriptions are copied.
 * Any thread may make any call, in a forked child too; papi_sde_inc_counter(),
 * papi_sde_reset_counter() and papi_sde_record() are also safe in a signal handler.
 */
#ifndef PAPI_SDE_LIB_H
#define PAPI_SDE_LIB_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PAPI_SDE_VERSION_NUMBER(major, minor) (((major) << 16) | (minor))
#define PAPI_SDE_VERSION PAPI_SDE_VERSION_NUMBER(1, 0)

/* A mode is one of the first two, or-ed with one of the last two. */
#define PAPI_SDE_RO 0x00      /**< PAPI_write() is refused */
#define PAPI_SDE_RW 0x01      /**< PAPI_write() stores into it */
#define PAPI_SDE_DELTA 0x00   /**< reads give the change since the set's start or reset */
#define PAPI_SDE_INSTANT 0x10 /**< reads give the value itself */

/* Types. Both double and float reach the reader as the bits of a double. */
#define PAPI_SDE_long_long 0x0
#define PAPI_SDE_int 0x1
#define PAPI_SDE_double 0x2
#define PAPI_SDE_float 0x3

/* How a group combines its members. */
#define PAPI_SDE_SUM 0x0
#define PAPI_SDE_MAX 0x1
#define PAPI_SDE_MIN 0x2

/* The same numbers as PAPI's codes. */
#define SDE_OK 0
#define SDE_EINVAL (-1)
#define SDE_ENOMEM (-2)
#define SDE_ECMP (-4)
#define SDE_ENOEVNT (-7)
#define SDE_EMISC (-14)

#define register_fp_counter register_counter_cb
#define papi_sde_register_fp_counter papi_sde_register_counter_cb
#define destroy_counter unregister_counter
#define destroy_counting_set unregister_counter
#define papi_sde_destroy_counter papi_sde_unregister_counter
#define papi_sde_destroy_counting_set papi_sde_unregister_counter

/* The jump through the PLT is a good part of what the cheapest calls cost. */
#if defined(__GNUC__) && __GNUC__ >= 6 && !defined(__clang__) && defined(__x86_64__)
#define PAPI_SDE_FREQUENT __attribute__((__noplt__))
#else
#define PAPI_SDE_FREQUENT
#endif

typedef double papi_sde_any_double_t __attribute__((__may_alias__));
typedef float papi_sde_any_float_t __attribute__((__may_alias__));

/** The long long lvalue @p x, as read from a double or float event. */
#define GET_DOUBLE_SDE(x) (*(papi_sde_any_double_t *)&(x))
/** The first four bytes of @p x. A float event needs GET_DOUBLE_SDE(), not this. */
#define GET_FLOAT_SDE(x) (*(papi_sde_any_float_t *)&(x))
/** The block that a recorder or one of its order statistics gave. The reader frees it. */
#define GET_SDE_RECORDER_ADDRESS(x, type) ((type *)(intptr_t)(x))

typedef void *papi_handle_t;
/** Gives a long long; the bits of a double; or those of an int or float in the low four bytes. */
typedef long long (*papi_sde_fptr_t)(void *);
typedef int (*papi_sde_cmpr_fptr_t)(void *);

/** One element of a counting set as read. The reader frees each node and each ptr. */
typedef struct cset_list_object_s {
    uint32_t count;
    uint32_t type_id;
    size_t type_size;
    void *ptr;
    struct cset_list_object_s *next;
} cset_list_object_t;

/** The handle of the library with this name, the same each time; NULL on failure. */
papi_handle_t papi_sde_init(const char *name_of_library);

/** Unregisters all the library's events and frees its handle, even if it is disabled. */
int papi_sde_shutdown(papi_handle_t handle);

/** Mutes a library's calls, or with NULL those of all libraries. Its events can still be read. */
int papi_sde_disable(papi_handle_t handle);
int papi_sde_enable(papi_handle_t handle);

/**
 * Exports a variable, which must live until it is unregistered. If the name is taken, the first
 * definition stays; that holds for the calls that create events too, which then give its handle.
 */
int papi_sde_register_counter(papi_handle_t handle, const char *event_name, int cntr_mode,
                              int cntr_type, void *counter);

/**
 * Exports callback(param), which runs on the reading thread with no lock held.
 * A NULL callback, like a NULL variable, makes a placeholder that can be described and listed.
 */
int papi_sde_register_counter_cb(papi_handle_t handle, const char *event_name, int cntr_mode,
                                 int cntr_type, papi_sde_fptr_t callback, void *param);

/**
 * Removes an event of any kind, from its groups too, and ends the life of its handle. On return no
 * other thread is using its variable, callback or comparator, and none will again.
 */
int papi_sde_unregister_counter(void *handle, const char *event_name);

int papi_sde_describe_counter(papi_handle_t handle, const char *event_name,
                              const char *event_description);

/** The first call for a group makes it. @p group_flags is PAPI_SDE_SUM, _MAX or _MIN. */
int papi_sde_add_counter_to_group(papi_handle_t handle, const char *event_name,
                                  const char *group_name, uint32_t group_flags);

/** The handle of an event of any kind, or NULL. */
void *papi_sde_get_counter_handle(papi_handle_t handle, const char *event_name);

/** Makes a long long that starts at 0. An out-handle may be NULL, and gets NULL on failure. */
int papi_sde_create_counter(papi_handle_t handle, const char *event_name, int cntr_mode,
                            void **cntr_handle);
PAPI_SDE_FREQUENT int papi_sde_inc_counter(void *cntr_handle, long long increment);
int papi_sde_reset_counter(void *cntr_handle);

/**
 * Makes a series of elements of @p typesize bytes, and the event NAME:CNT. With a comparator, as
 * for qsort(), also NAME:MIN, :Q1, :MED, :Q3 and :MAX.
 */
int papi_sde_create_recorder(papi_handle_t handle, const char *event_name, size_t typesize,
                             int (*cmpr_func_ptr)(const void *, const void *),
                             void **record_handle);
PAPI_SDE_FREQUENT int papi_sde_record(void *record_handle, size_t typesize, const void *value);
int papi_sde_reset_recorder(void *record_handle);

/** Comparators for recorders, and faster there than any other. NaN sorts last. */
int papi_sde_compare_long_long(const void *p1, const void *p2);
int papi_sde_compare_int(const void *p1, const void *p2);
int papi_sde_compare_double(const void *p1, const void *p2);
int papi_sde_compare_float(const void *p1, const void *p2);

/** Makes a multiset. A reader's start, reset and accum empty it. */
int papi_sde_create_counting_set(papi_handle_t handle, const char *cset_name, void **cset_handle);

/** An element is known by @p type_id and its first @p hashable_size bytes. The first copy stays. */
PAPI_SDE_FREQUENT int papi_sde_counting_set_insert(void *cset_handle, size_t element_size,
                                                   size_t hashable_size, const void *element,
                                                   uint32_t type_id);

/** Lowers an element's count. One that is not there is no error. */
PAPI_SDE_FREQUENT int papi_sde_counting_set_remove(void *cset_handle, size_t hashable_size,
                                                   const void *element, uint32_t type_id);

typedef struct papi_sde_fptr_struct_s {
    papi_handle_t (*init)(const char *);
    int (*shutdown)(papi_handle_t);
    int (*register_counter)(papi_handle_t, const char *, int, int, void *);
    int (*register_counter_cb)(papi_handle_t, const char *, int, int, papi_sde_fptr_t, void *);
    int (*unregister_counter)(papi_handle_t, const char *);
    int (*describe_counter)(papi_handle_t, const char *, const char *);
    int (*add_counter_to_group)(papi_handle_t, const char *, const char *, uint32_t);
    int (*create_counter)(papi_handle_t, const char *, int, void **);
    int (*inc_counter)(papi_handle_t, long long);
    int (*create_recorder)(papi_handle_t, const char *, size_t, int (*)(const void *, const void *),
                           void **);
    int (*create_counting_set)(papi_handle_t, const char *, void **);
    int (*counting_set_insert)(void *, size_t, size_t, const void *, uint32_t);
    int (*counting_set_remove)(void *, size_t, const void *, uint32_t);
    int (*record)(void *, size_t, const void *);
    int (*reset_recorder)(void *);
    int (*reset_counter)(void *);
    void *(*get_counter_handle)(papi_handle_t, const char *);
} papi_sde_fptr_struct_t;

/** Fills in every member of the struct @p s. */
#define POPULATE_SDE_FPTR_STRUCT(s)                               \
    do {                                                          \
        (s).init = papi_sde_init;                                 \
        (s).shutdown = papi_sde_shutdown;                         \
        (s).register_counter = papi_sde_register_counter;         \
        (s).register_counter_cb = papi_sde_register_counter_cb;   \
        (s).unregister_counter = papi_sde_unregister_counter;     \
        (s).describe_counter = papi_sde_describe_counter;         \
        (s).add_counter_to_group = papi_sde_add_counter_to_group; \
        (s).create_counter = papi_sde_create_counter;             \
        (s).inc_counter = papi_sde_inc_counter;                   \
        (s).create_recorder = papi_sde_create_recorder;           \
        (s).create_counting_set = papi_sde_create_counting_set;   \
        (s).counting_set_insert = papi_sde_counting_set_insert;   \
        (s).counting_set_remove = papi_sde_counting_set_remove;   \
        (s).record = papi_sde_record;                             \
        (s).reset_recorder = papi_sde_reset_recorder;             \
        (s).reset_counter = papi_sde_reset_counter;               \
        (s).get_counter_handle = papi_sde_get_counter_handle;     \
    } while (0)

/**
 * A library may define this, to register and describe its events through @p fptr_struct and return
 * its handle. Only listing tools call it, and they read no values.
 */
papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *fptr_struct);

extern int papi_sde_version; /**< the PAPI_SDE_VERSION of the library in use */
extern int _sde_be_verbose;  /**< papi_sde_init() sets it if PAPI_VERBOSE is set */
extern int _sde_debug;       /**< and this, if PAPI_DEBUG holds SUBSTRATE or ALL */

#define SDEDBG(...)                                                         \
    do {                                                                    \
        if (_sde_debug) {                                                   \
            fprintf(stderr, "SDE:%s:%s:%d ", __FILE__, __func__, __LINE__); \
            fprintf(stderr, __VA_ARGS__);                                   \
        }                                                                   \
    } while (0)

static inline void SDE_ERROR(const char *format, ...)
{
    va_list arguments;
    if (!_sde_be_verbose)
        return;
    va_start(arguments, format);
    fputs("PAPI SDE Error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

#ifdef __cplusplus
}
#endif

#endif
