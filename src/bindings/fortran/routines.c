/* Expands routines.def, after the conversions that its rows use. */
#include "api/entry.h"
#include "bindings/releases/calls.h"

#include <papi.h>
#include <papillon.h>

/* ---- Strings: Fortran's have a fixed length, and blanks in place of a NUL ---- */

struct field {
    char *text;
    int length;
};

/* One byte over the limit for names, so that a longer one is refused and not cut to fit. */
enum { LONGEST_INPUT = PAPILLON_MAX_NAME_LENGTH + 1 };

struct c_string {
    char text[LONGEST_INPUT + 1];
};

static const char *to_c(struct field from, struct c_string *to)
{
    size_t length = strnlen(from.text, (size_t)from.length);
    while (length && from.text[length - 1] == ' ')
        length--;
    length = length < LONGEST_INPUT ? length : LONGEST_INPUT;
    memcpy(to->text, from.text, length);
    to->text[length] = '\0';
    return to->text;
}

static void fill(struct field to, const char *text)
{
    size_t length = strnlen(text, (size_t)to.length);
    memcpy(to.text, text, length);
    memset(to.text + length, ' ', (size_t)to.length - length);
}

#define OUT(name) ((struct field){name, name##_length})
#define IN(name) to_c(OUT(name), &input)

/* ---- Events ---- */

static int code_to_name(int code, struct field name)
{
    char cut[PAPI_MAX_STR_LEN];
    const char *whole = papillon_event_name(code);
    fill(name, whole ? whole : "");
    return whole ? PAPI_OK : PAPI_event_code_to_name(code, cut); /* which says what is wrong */
}

static int event_info(const void *caller, int code, struct field symbol, struct field detail,
                      struct field summary, int *count, struct field note, int *flags)
{
    PAPI_event_info_t info; /* these fields are in the same places in every release */
    int result = ppl_event_info_for(caller, code, &info);
    if (result != PAPI_OK)
        return result;
    fill(symbol, info.symbol);
    fill(detail, info.long_descr);
    fill(summary, info.short_descr);
    fill(note, info.note);
    *count = (int)info.count;
    *flags = (int)info.event_type;
    return PAPI_OK;
}

/* ---- Options ---- */

static int set_event_domain(int set, int domain)
{
    return PAPI_set_opt(PAPI_DOMAIN,
                        &(PAPI_option_t){.domain = {.eventset = set, .domain = domain}});
}

/* PAPI_get_opt() returns a default, and stores a set's own value in @p field of the option. */
static int get_setting(int mode, int for_default, int for_set, PAPI_option_t *option,
                       const int *field, int *value)
{
    if (mode != for_default && mode != for_set)
        return ppl_fail(PAPI_EINVAL,
                        "%d is not a mode of this call; pass %d for the default or %d "
                        "for the set's own",
                        mode, for_default, for_set);
    int result = PAPI_get_opt(mode, mode == for_set ? option : NULL);
    if (result < 0)
        return result;
    *value = mode == for_set ? *field : result;
    return PAPI_OK;
}

static int get_domain(int set, int *domain, int mode)
{
    PAPI_option_t option = {.domain.eventset = set};
    return get_setting(mode, PAPI_DEFDOM, PAPI_DOMAIN, &option, &option.domain.domain, domain);
}

static int get_granularity(int set, int *granularity, int mode)
{
    PAPI_option_t option = {.granularity.eventset = set};
    return get_setting(mode, PAPI_DEFGRN, PAPI_GRANUL, &option, &option.granularity.granularity,
                       granularity);
}

static int set_inherit(int inherit)
{
    if (inherit == PAPI_INHERIT_NONE)
        return PAPI_OK;
    return ppl_fail(PAPI_ENOSUPP, "inheritance belongs to a set, and PAPIF_set_inherit names none; "
                                  "call PAPI_set_opt(PAPI_INHERIT) from C");
}

static int preload_variable(struct field variable)
{
    PAPI_option_t option;
    int result = PAPI_get_opt(PAPI_PRELOAD, &option);
    fill(variable, result == PAPI_OK ? option.preload.lib_preload_env : "");
    return result;
}

/* ---- The machine and the program ---- */

/* The subroutine has no way to fail, so before init it gives zeros and blanks. */
static void hardware_info(int *const numbers[], struct field vendor, struct field model,
                          float *revision, float *mhz)
{
    static const PAPI_hw_info_t unknown;
    const PAPI_hw_info_t *info = PAPI_get_hardware_info();
    info = info ? info : &unknown;
    const int values[] = {info->ncpu, info->nnodes, info->totalcpus, info->vendor, info->model};
    for (size_t i = 0; i < PPL_COUNT_OF(values); i++)
        *numbers[i] = values[i];
    fill(vendor, info->vendor_string);
    fill(model, info->model_string);
    *revision = info->revision;
    *mhz = (float)info->cpu_max_mhz;
}

static int executable_info(struct field path, struct field name, long long *const addresses[])
{
    PAPI_option_t option;
    int result = PAPI_get_opt(PAPI_EXEINFO, &option);
    if (result != PAPI_OK)
        return result;
    const PAPI_address_map_t *map = &option.exe_info->address_info;
    const void *const bounds[] = {map->text_start, map->text_end,  map->data_start,
                                  map->data_end,   map->bss_start, map->bss_end};
    for (size_t i = 0; i < PPL_COUNT_OF(bounds); i++)
        *addresses[i] = (long long)(uintptr_t)bounds[i];
    fill(path, option.exe_info->fullname);
    fill(name, map->name);
    return PAPI_OK;
}

/* The PAPIF_DMEM_ indices follow the order of the fields. */
static int memory_info(long long figures[PAPIF_DMEM_MAXVAL])
{
    PAPI_dmem_info_t info;
    _Static_assert(sizeof info == PAPIF_DMEM_MAXVAL * sizeof *figures, "one field for each index");
    int result = PAPI_get_dmem_info(&info);
    if (result == PAPI_OK)
        memcpy(figures, &info, sizeof info);
    return result;
}

/* ---- Devices. An INTEGER cannot hold a handle, so Fortran gets the type's id. ---- */

static void *device_handles[PAPI_DEV_TYPE_ID__MAX_NUM];

static int next_device_type(int mask, int *type)
{
    void *handle;
    int result = PAPI_enum_dev_type(mask, &handle);
    if (result == PAPI_OK)
        result = PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID, type);
    if (result == PAPI_OK)
        __atomic_store_n(&device_handles[*type], handle, __ATOMIC_RELAXED);
    return result;
}

static void *device_handle(int type)
{
    bool known = (unsigned)type < PPL_COUNT_OF(device_handles);
    return known ? __atomic_load_n(&device_handles[type], __ATOMIC_RELAXED) : NULL;
}

static int device_type_attribute(int type, int attribute, int *value, struct field text)
{
    bool is_text =
        attribute == PAPI_DEV_TYPE_ATTR__CHAR_NAME || attribute == PAPI_DEV_TYPE_ATTR__CHAR_STATUS;
    const char *answer = NULL;
    int result = PAPI_get_dev_type_attr(device_handle(type), (PAPI_dev_type_attr_e)attribute,
                                        is_text ? (void *)&answer : value);
    if (answer)
        fill(text, answer);
    return result;
}

static int device_attribute(int type, int id, int attribute, int *value, struct field text)
{
    bool is_text = attribute == PAPI_DEV_ATTR__CPU_CHAR_NAME;
    const char *answer = NULL;
    int result = PAPI_get_dev_attr(device_handle(type), id, (PAPI_dev_attr_e)attribute,
                                   is_text ? (void *)&answer : value);
    if (answer)
        fill(text, answer);
    return result;
}

/* ---- The subroutines, under each name that a Fortran compiler may give them ---- */

#define ROUTINE(name, NAME, parameters, ...)                                 \
    void papif_##name parameters;                                            \
    void papif_##name parameters                                             \
    {                                                                        \
        struct c_string input __attribute__((unused));                       \
        const void *caller __attribute__((unused)) = PPL_CALLER;             \
        __VA_ARGS__;                                                         \
    }                                                                        \
    void papif_##name##_ parameters __attribute__((alias("papif_" #name)));  \
    void papif_##name##__ parameters __attribute__((alias("papif_" #name))); \
    void PAPIF_##NAME parameters __attribute__((alias("papif_" #name)));

#include "routines.def"
