#include "core/events/native.h"

#include "common/error.h"
#include "common/index.h"
#include "common/table.h"
#include "common/trace.h"
#include "hal/memory.h"

#include <fnmatch.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char SEPARATOR[] = ":::";
enum { SEPARATOR_LENGTH = sizeof SEPARATOR - 1 };

static struct ppl_table by_code PPL_USED_AT_START;
static unsigned native_count;
static struct ppl_index by_name PPL_USED_AT_START; /* whose positions are those in by_code */

static struct ppl_native *native_in(uint32_t position)
{
    return *(struct ppl_native **)ppl_table_at(&by_code, position, sizeof(struct ppl_native *));
}

struct ppl_native *ppl_native_at(int code)
{
    unsigned position = (unsigned)code - PAPI_NATIVE_MASK;
    return position < __atomic_load_n(&native_count, __ATOMIC_ACQUIRE) ? native_in(position) : NULL;
}

static bool has_name(const void *name, uint32_t position)
{
    return strcmp(native_in(position)->name, name) == 0;
}

static uint32_t hash_of(const char *name)
{
    return (uint32_t)XXH3_64bits(name, strlen(name));
}

int ppl_native_listed(const char *name)
{
    uint32_t position = by_name.count
                            ? ppl_index_probe(&by_name, hash_of(name), has_name, name)->position
                            : PPL_VACANT;
    return position == PPL_VACANT ? 0 : native_in(position)->code;
}

static void *allocate(size_t bytes)
{
    return ppl_hal_alloc(1, bytes);
}

static void discard(struct ppl_native *native)
{
    free(native->event.data);
    free(native);
}

/* Takes over @p native. Its name may turn out to be known, now that the backend has trimmed it. */
static int enter(struct ppl_native *native, int *code)
{
    struct ppl_native **place =
        ppl_table_reserve(&by_code, native_count, sizeof(struct ppl_native *));
    if (!place || !ppl_index_reserve(&by_name, allocate)) {
        discard(native);
        return ppl_out_of_memory();
    }
    uint32_t hash = hash_of(native->name);
    struct ppl_bucket *bucket = ppl_index_probe(&by_name, hash, has_name, native->name);
    if (bucket->position != PPL_VACANT) {
        *code = native_in(bucket->position)->code;
        discard(native);
        return PAPI_OK;
    }
    *code = native->code = (int)(PAPI_NATIVE_MASK + native_count);
    *place = native;
    ppl_index_fill(&by_name, bucket, hash, native_count);
    __atomic_store_n(&native_count, native_count + 1, __ATOMIC_RELEASE);
    PPL_TRACE("code %#x is %s", (unsigned)native->code, native->name);
    return PAPI_OK;
}

int ppl_native_find_in(struct ppl_component *component, const char *event, int *code)
{
    const struct ppl_backend_ops *ops = component->ops;
    size_t prefix = component->index > 0 ? strlen(ops->short_name) + SEPARATOR_LENGTH : 0;
    size_t size = strlen(event) + 1;
    struct ppl_native *native = ppl_hal_alloc(1, sizeof *native + prefix + size);
    if (!native)
        return ppl_out_of_memory();

    native->event.backend = ops;
    int result = ops->resolve(event, &native->event);
    if (result != PAPI_OK) {
        free(native);
        return result;
    }
    if (prefix)
        memcpy(stpcpy(native->name, ops->short_name), SEPARATOR, SEPARATOR_LENGTH);
    memcpy(native->name + prefix, event + native->event.redundant, size - native->event.redundant);
    native->event.name = native->name + prefix;
    native->component = component;
    return enter(native, code);
}

static int find_in_used(struct ppl_component *component, const char *event, int *code)
{
    int result = ppl_component_use(component);
    if (result == PAPI_OK)
        return ppl_native_find_in(component, event, code);
    return result == PAPI_ECMP_DISABLED ? PAPI_EATTR : result;
}

static bool has_shape(const char *name, const char *patterns)
{
    for (size_t length; patterns && *patterns; patterns += length + (patterns[length] == ' ')) {
        length = strcspn(patterns, " ");
        char pattern[PAPI_MIN_STR_LEN] = "";
        strncat(pattern, patterns, length < sizeof pattern ? length : sizeof pattern - 1);
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    }
    return false;
}

/* If no component of that shape knows it, the last one's account of it is the one that helps. */
static int find_by_shape(const char *name, int *code, struct ppl_component **asked, int result)
{
    for (int i = 0; i < ppl_component_count() && result != PAPI_OK && result != PAPI_ENOMEM; i++) {
        struct ppl_component *component = ppl_component_at(i);
        if (!has_shape(name, component->ops->bare_names))
            continue;
        *asked = component;
        result = find_in_used(component, name, code);
    }
    return result;
}

int ppl_native_find(const char *name, int *code, struct ppl_component **asked)
{
    const char *separator = strstr(name, SEPARATOR);
    if (separator) {
        *asked = ppl_component_by_prefix(name, (size_t)(separator - name));
        return *asked ? find_in_used(*asked, separator + SEPARATOR_LENGTH, code) : PAPI_EATTR;
    }

    /* If nobody knows the name, the CPU's account of it is the one that helps. */
    char why[PAPI_HUGE_STR_LEN / 2] = "";
    int result = PAPI_ENOEVNT;
    for (int i = 0; i < ppl_component_count() && result == PAPI_ENOEVNT; i++) {
        struct ppl_component *component = ppl_component_at(i);
        if (component->ops->needs_prefix)
            continue;
        result = ppl_component_use(component);
        if (result == PAPI_OK)
            result = ppl_native_find_in(component, name, code);
        else if (result == PAPI_ECMP_DISABLED)
            result = PAPI_ENOEVNT;
        if (i == 0)
            PPL_SET_TEXT(why, ppl_error_message());
    }
    if (result == PAPI_ENOEVNT)
        ppl_record_failure(result, "%s", why);
    return find_by_shape(name, code, asked, result);
}

int ppl_native_next(struct ppl_component *component, const struct ppl_native *after,
                    enum ppl_listing step, int *code)
{
    const struct ppl_backend_ops *ops = component->ops;
    static char name[PAPILLON_MAX_NAME_LENGTH + 1]; /* too large for a small thread's stack */
    if (!ops->next(ops, after ? &after->event : NULL, step, name, sizeof name))
        return ppl_fail(PAPI_EINVAL, "the listing of %s has no more entries", ops->name);
    return ppl_native_find_in(component, name, code);
}

void ppl_natives_forget(void)
{
    for (unsigned i = 0; i < native_count; i++)
        discard(native_in(i));
    __atomic_store_n(&native_count, 0, __ATOMIC_RELAXED);
    ppl_table_clear(&by_code);
    ppl_index_clear(&by_name);
}
