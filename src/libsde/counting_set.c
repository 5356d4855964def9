/* Counting sets: a multiset under a lock of its own. */
#include "common/spin.h"
#include "libsde/multiset.h"
#include "libsde/source.h"

struct counting_set {
    struct sde_source source;
    ppl_spin lock;
    struct sde_multiset elements;
};

/* False in a signal handler whose own thread has the lock. */
static bool lock(struct counting_set *set)
{
    return ppl_spin_lock(&set->lock, &ppl_sde_self);
}

static void set_locked(struct sde_source *source, bool is_locked)
{
    struct counting_set *set = (struct counting_set *)source;
    if (is_locked)
        lock(set);
    else
        ppl_spin_unlock(&set->lock);
}

static int copy_list(struct sde_source *source, void **block, size_t *length)
{
    struct counting_set *set = (struct counting_set *)source;
    cset_list_object_t *list = NULL;
    if (!lock(set))
        return SDE_EMISC;
    bool done = sde_multiset_list(&set->elements, &list);
    *length = set->elements.index.count;
    ppl_spin_unlock(&set->lock);
    *block = list;
    return done ? SDE_OK : SDE_ENOMEM;
}

static int forget(struct sde_source *source, bool was_copied, const void *copy)
{
    struct counting_set *set = (struct counting_set *)source;
    if (!lock(set))
        return SDE_EMISC;
    if (was_copied)
        sde_multiset_subtract_list(&set->elements, copy);
    else
        sde_multiset_clear(&set->elements);
    ppl_spin_unlock(&set->lock);
    return SDE_OK;
}

static void free_elements(struct sde_source *source)
{
    sde_multiset_clear(&((struct counting_set *)source)->elements);
}

static const struct sde_kind counting_set_kind = {
    .name = "counting set",
    .copy = copy_list,
    .free_copy = sde_multiset_free_list,
    .forget = forget,
    .set_locked = set_locked,
    .destroy = free_elements,
};

int papi_sde_create_counting_set(papi_handle_t handle, const char *cset_name, void **cset_handle)
{
    return ppl_sde_create(handle, cset_name, &counting_set_kind, sizeof(struct counting_set),
                          PAPI_SDE_INSTANT, cset_handle);
}

SDE_RARE static int refuse(const struct counting_set *set, int status, const char *cause)
{
    return sde_fail(status, "%s: %s", set->source.event->name, cause);
}

/* Inserts an element of @p size bytes, or removes one. */
SDE_INLINE int change(struct counting_set *set, bool inserts, size_t size, size_t key_size,
                      const void *element, uint32_t type_id)
{
    if (!sde_is_usable(set, &counting_set_kind))
        return ppl_sde_turn_down(set, &counting_set_kind);
    if (PPL_UNLIKELY(!element || key_size > size || size > UINT32_MAX))
        return refuse(set, SDE_EINVAL,
                      "the element is NULL, shorter than its hashable part, or 4 GiB or longer");
    struct sde_key key = sde_key_of(element, key_size, type_id);
    if (!lock(set))
        return refuse(set, SDE_EMISC,
                      "a signal handler cannot change a set that its thread is using");
    int status = SDE_OK;
    if (inserts)
        status = sde_multiset_add(&set->elements, key, (uint32_t)size);
    else
        sde_multiset_subtract(&set->elements, key, 1);
    ppl_spin_unlock(&set->lock);
    if (PPL_UNLIKELY(status != SDE_OK))
        return refuse(set, status,
                      status == SDE_ENOMEM ? "out of memory"
                                           : "the element's count would pass 32 bits");
    return SDE_OK;
}

SDE_RARE static int change_any(struct counting_set *set, bool inserts, size_t size, size_t key_size,
                               const void *element, uint32_t type_id)
{
    return change(set, inserts, size, key_size, element, type_id);
}

/* Most elements are an address or a long long, for which hashing and copying need no call. */
enum { USUAL_SIZE = 8 };

__attribute__((flatten)) int papi_sde_counting_set_insert(void *cset_handle, size_t element_size,
                                                          size_t hashable_size, const void *element,
                                                          uint32_t type_id)
{
    if (element_size == USUAL_SIZE && hashable_size == USUAL_SIZE)
        return change(cset_handle, true, USUAL_SIZE, USUAL_SIZE, element, type_id);
    return change_any(cset_handle, true, element_size, hashable_size, element, type_id);
}

__attribute__((flatten)) int papi_sde_counting_set_remove(void *cset_handle, size_t hashable_size,
                                                          const void *element, uint32_t type_id)
{
    if (hashable_size == USUAL_SIZE)
        return change(cset_handle, false, USUAL_SIZE, USUAL_SIZE, element, type_id);
    return change_any(cset_handle, false, hashable_size, hashable_size, element, type_id);
}
