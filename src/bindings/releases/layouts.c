#include "bindings/releases/layouts.h"

#include "bindings/releases/release.h"
#include "common/error.h"
#include "core/events/component.h"
#include "hal/memory.h"

/* 7.2 put one modifier before PAPI_PRESET_ENUM_AVAIL, and two more before PAPI_NTV_ENUM_UMASKS. */
int ppl_modifier_from_older(int modifier, int code)
{
    enum { OLDER_AVAIL = PAPI_PRESET_ENUM_AVAIL - 1 };
    /* Of a preset's modifier, they looked at that one bit. */
    if (!IS_NATIVE(code))
        return modifier & OLDER_AVAIL ? PAPI_PRESET_ENUM_AVAIL : PAPI_ENUM_EVENTS;
    if (modifier > PAPI_NTV_ENUM_GROUPS)
        return modifier;
    return modifier + 1 <= PAPI_PRESET_ENUM_FP ? modifier + 1 : modifier + 3;
}

/* A class's bit is that of its modifier. The qualifiers were added at the end. */
void ppl_event_info_to_older(PAPI_event_info_t *info, void *older)
{
    info->event_type >>= 1;
    memcpy(older, info, offsetof(PAPI_event_info_t, num_quals));
}

/* ---- Components. Each release has the same runs of fields, with others between them. ---- */

#define AT(field) offsetof(PAPI_component_info_t, field)

enum {
    NAMES_SIZE = AT(disabled_reason),
    NUMBERS_SIZE = AT(component_type) + sizeof(int) - AT(CmpIdx),
    FLAGS_SIZE = sizeof(int[8]) + sizeof(unsigned), /* with the reserved words before them */
};

struct component_of_papi_6 { /* and of 5.7 */
    char names[NAMES_SIZE];
    char disabled_reason[PAPI_MAX_STR_LEN];
    int disabled;
    char numbers[NUMBERS_SIZE];
    char *pmu_names[40];
    char flags[FLAGS_SIZE];
};

struct component_of_papi_7 { /* 7.0 and 7.1 */
    char names[NAMES_SIZE];
    char disabled_reason[PAPI_HUGE_STR_LEN];
    int disabled;
    int initialized;
    char numbers[NUMBERS_SIZE];
    char *pmu_names[PAPI_PMU_MAX];
    char flags[FLAGS_SIZE];
};

#define COPY_FIELDS(to, from)                                                  \
    do {                                                                       \
        memset(&(to), 0, sizeof(to));                                          \
        memcpy((to).names, from, NAMES_SIZE);                                  \
        PPL_SET_TEXT((to).disabled_reason, (from)->disabled_reason);           \
        (to).disabled = (from)->disabled;                                      \
        memcpy((to).numbers, (const char *)(from) + AT(CmpIdx), NUMBERS_SIZE); \
        memcpy((to).pmu_names, (from)->pmu_names, sizeof(to).pmu_names);       \
        memcpy((to).flags, (const char *)(from) + AT(reserved), FLAGS_SIZE);   \
    } while (0)

/* Other threads may be reading the copy, so it is written only if it has changed. */
static int keep(PAPI_component_info_t **info, char **copies, const void *fresh, size_t size)
{
    if (!*copies)
        *copies = ppl_hal_alloc((size_t)ppl_component_count(), size);
    if (!*copies)
        return ppl_out_of_memory();
    void *copy = *copies + (size_t)(*info)->CmpIdx * size;
    if (memcmp(copy, fresh, size) != 0)
        memcpy(copy, fresh, size);
    *info = copy;
    return PAPI_OK;
}

int ppl_component_info_to_older(PAPI_component_info_t **info, int release)
{
    static char *copies_of_6, *copies_of_7;
    if (release <= PPL_PAPI_6) {
        struct component_of_papi_6 fresh;
        COPY_FIELDS(fresh, *info);
        return keep(info, &copies_of_6, &fresh, sizeof fresh);
    }
    struct component_of_papi_7 fresh;
    COPY_FIELDS(fresh, *info);
    fresh.initialized = (*info)->initialized;
    return keep(info, &copies_of_7, &fresh, sizeof fresh);
}
