#include "core/native.h"

#include "common/error.h"
#include "common/table.h"
#include "common/trace.h"
#include "hal/memory.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char SEPARATOR[] = ":::";
enum { SEPARATOR_LENGTH = sizeof SEPARATOR - 1, FIRST_CAPACITY = 16 };

static struct ppl_table by_code;
static unsigned native_count;

/* Open addressing, at most half full. */
static struct ppl_native **by_name;
static size_t capacity;

struct ppl_native *ppl_native_at(int code)
{
    unsigned index = (unsigned)code - PAPI_NATIVE_MASK;
    if (index >= __atomic_load_n(&native_count, __ATOMIC_ACQUIRE))
        return NULL;
    return *(struct ppl_native **)ppl_table_at(&by_code, index, sizeof(struct ppl_native *));
}

static struct ppl_native **bucket_for(const char *name, uint64_t hash)
{
    size_t at = hash & (capacity - 1);
    while (by_name[at] && (by_name[at]->hash != hash || strcmp(by_name[at]->name, name) != 0))
        at = (at + 1) & (capacity - 1);
    return &by_name[at];
}

int ppl_native_listed(const char *name, size_t length)
{
    const struct ppl_native *native =
        capacity ? *bucket_for(name, XXH3_64bits(name, length)) : NULL;
    return native ? native->code : 0;
}

static bool make_room(void)
{
    if (2 * (size_t)native_count < capacity)
        return true;
    size_t larger = capacity ? 2 * capacity : FIRST_CAPACITY;
    struct ppl_native **buckets = ppl_hal_alloc(larger, sizeof(struct ppl_native *));
    if (!buckets)
        return false;
    free(by_name);
    by_name = buckets;
    capacity = larger;
    for (unsigned i = 0; i < native_count; i++) {
        struct ppl_native *native = ppl_native_at((int)(PAPI_NATIVE_MASK + i));
        *bucket_for(native->name, native->hash) = native;
    }
    return true;
}

static void discard(struct ppl_native *native)
{
    free(native->event.data);
    free(native);
}

/* Takes over @p native. Its name may turn out to be known, now that the backend has trimmed it. */
static int enter(struct ppl_native *native, int *code)
{
    size_t length = strlen(native->name);
    int known = ppl_native_listed(native->name, length);
    if (known) {
        *code = known;
        discard(native);
        return PAPI_OK;
    }
    struct ppl_native **place =
        ppl_table_reserve(&by_code, native_count, sizeof(struct ppl_native *));
    if (!place || !make_room()) {
        discard(native);
        return ppl_out_of_memory();
    }
    *code = native->code = (int)(PAPI_NATIVE_MASK + native_count);
    native->hash = XXH3_64bits(native->name, length);
    *place = *bucket_for(native->name, native->hash) = native;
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

    int result = ops->resolve(ops, event, &native->event);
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

static int find_with_prefix(const char *name, const char *separator, int *code,
                            struct ppl_component **asked)
{
    *asked = ppl_component_by_prefix(name, (size_t)(separator - name));
    int result = *asked ? ppl_component_use(*asked) : PAPI_EATTR;
    if (result == PAPI_OK)
        return ppl_native_find_in(*asked, separator + SEPARATOR_LENGTH, code);
    return result == PAPI_ECMP_DISABLED ? PAPI_EATTR : result;
}

int ppl_native_find(const char *name, int *code, struct ppl_component **asked)
{
    const char *separator = strstr(name, SEPARATOR);
    if (separator)
        return find_with_prefix(name, separator, code, asked);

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
    return result == PAPI_ENOEVNT ? ppl_fail(result, "%s", why) : result;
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
        discard(ppl_native_at((int)(PAPI_NATIVE_MASK + i)));
    __atomic_store_n(&native_count, 0, __ATOMIC_RELAXED);
    ppl_table_clear(&by_code);
    free(by_name);
    by_name = NULL;
    capacity = 0;
}
