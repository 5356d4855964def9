/* The built-in names and the preset tables of real processors, held against the host's libpfm4. */
#include "backends/perf/event.h"
#include "backends/perf/presets.h"
#include "support/test.h"

#include <papi.h>
#include <papillon.h>
#include <perfmon/pfmlib_perf_event.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UNKNOWN_TO_LIBPFM = 77 };

#define CHECK(condition, ...) ((condition) ? 0 : (print_error(__VA_ARGS__), print_error("\n"), 1))

/* libpfm4 chooses its PMUs once, so each takes a process. A check gives its number of failures. */
static void run_with_pmu(const char *pmu, int (*check)(const void *), const void *argument)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("LIBPFM_FORCE_PMU", pmu, 1);
        struct ppl_hal_pmu found;
        bool known = strcmp(pmu, "perf") == 0 ||
                     (ppl_hal_encoding_pmu(0, &found) == 0 && strcmp(found.name, pmu) == 0);
        exit(known ? check(argument) != 0 : UNKNOWN_TO_LIBPFM);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == UNKNOWN_TO_LIBPFM) {
        print_message("this libpfm4 does not know %s\n", pmu);
        skip();
    }
    assert_int_equal(status, 0);
}

static int compare_generic(const char *name)
{
    struct perf_event_attr attr = {.size = sizeof attr};
    pfm_perf_encode_arg_t argument = {.size = sizeof argument, .attr = &attr};
    if (pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &argument) != PFM_SUCCESS)
        return CHECK(false, "libpfm4 refuses its own %s", name);
    /* Tracepoints, and the raw events that some kernels export, are not built in. */
    if (attr.type == PERF_TYPE_TRACEPOINT || attr.type >= PERF_TYPE_RAW)
        return 0;
    struct ppl_perf_event ours;
    return CHECK(ppl_perf_parse_name(name, &ours) == PAPI_OK && ours.type == attr.type &&
                     ours.config == attr.config,
                 "%s differs", name);
}

static int check_generic_names(const void *unused)
{
    (void)unused;
    pfm_pmu_info_t pmu = {.size = sizeof pmu};
    pfm_event_info_t event = {.size = sizeof event};
    pfm_event_attr_info_t mask = {.size = sizeof mask};
    pfm_initialize();
    pfm_get_pmu_info(PFM_PMU_PERF_EVENT, &pmu);
    int failures = 0, names = 0;
    for (int id = pmu.first_event;
         pfm_get_event_info(id, PFM_OS_NONE, &event) == PFM_SUCCESS && event.pmu == pmu.pmu &&
         strncmp(event.desc, "tracepoint", 10) != 0;
         id = pfm_get_event_next(id), names++) {
        char name[256];
        snprintf(name, sizeof name, "perf::%s", event.name);
        failures += compare_generic(name);
        for (int m = 0; pfm_get_event_attr_info(id, m, PFM_OS_NONE, &mask) == PFM_SUCCESS; m++) {
            snprintf(name, sizeof name, "perf::%s:%s", event.name, mask.name);
            failures += mask.type == PFM_ATTR_UMASK && !event.equiv && compare_generic(name);
        }
    }
    return failures + CHECK(names > 70, "libpfm4 listed only %d generic events", names);
}

static void generic_names_encode_as_in_libpfm(void **state)
{
    (void)state;
    run_with_pmu("perf", check_generic_names, NULL);
}

struct model {
    const struct ppl_perf_family *family;
    unsigned index;
};

static int check_row(const struct ppl_preset_row *row)
{
    char operands[1024], *rest = operands;
    PPL_SET_TEXT(operands, row->operands);
    int failures = 0, count = 0;
    for (const char *name; (name = strsep(&rest, ",")); count++) {
        struct ppl_perf_event event;
        failures += CHECK(ppl_perf_parse_name(name, &event) == PAPI_OK && !event.needs_mask,
                          "%s does not encode", name);
    }
    static PAPI_event_info_t info;
    return failures +
           CHECK(ppl_perf_preset(row->code, 0) == row, "%s is hidden by another row",
                 row->operands) +
           CHECK((count == 1) == (row->derivation == PPL_SINGLE), "%s has the wrong derivation",
                 row->operands) +
           CHECK(PAPI_get_event_info(row->code, &info) == PAPI_OK && !papillon_warning(0),
                 "the row of %s does not load", row->operands);
}

static int check_rows(const void *argument)
{
    const struct model *model = argument;
    int failures = 0;
    PAPI_library_init(PAPI_VER_CURRENT);
    for (size_t i = 0; i < model->family->count; i++)
        if (model->family->presets[i].models & 1U << model->index)
            failures += check_row(&model->family->presets[i].row);
    return failures;
}

static void every_row_encodes(void **state)
{
    const struct model *model = *state;
    run_with_pmu(model->family->pmus[model->index], check_rows, model);
}

static int check_skylake_names(const void *unused)
{
    (void)unused;
    struct ppl_perf_event event;
    int set = PAPI_NULL, code = PAPI_NATIVE_MASK, events = 0, masks = 0;
    PAPI_library_init(PAPI_VER_CURRENT);
    PAPI_create_eventset(&set);
    /* From Intel's manual: event 0xc7 with mask 0x18, and event 0x0e inverted with threshold 1. */
    int failures = CHECK(ppl_perf_parse_name("fp_arith_inst_retired:0x18:k=1", &event) == PAPI_OK &&
                             (event.config & 0xffff) == 0x18c7,
                         "a mask by number is wrong");
    failures += CHECK(ppl_perf_parse_name("skl::UOPS_ISSUED:ANY:c=1:i=1", &event) == PAPI_OK &&
                          (event.config & 0xff80ffff) == 0x0180010e,
                      "a modifier is wrong");
    failures += CHECK(PAPI_add_named_event(set, "FP_ARITH") == PAPI_ENOEVNT &&
                          strstr(papillon_last_error(), "needs a mask"),
                      "%s", papillon_last_error());
    failures += CHECK(PAPI_add_named_event(set, "L2_RQSTS:NONE") == PAPI_ENOEVNT &&
                          strstr(papillon_last_error(), "qualifier"),
                      "%s", papillon_last_error());

    for (int step = PAPI_ENUM_FIRST;
         events < 1000 && PAPI_enum_cmp_event(&code, step, 0) == PAPI_OK; step = PAPI_ENUM_EVENTS)
        events++;
    PAPI_event_name_to_code("L2_RQSTS", &code);
    while (masks < 1000 && PAPI_enum_cmp_event(&code, PAPI_NTV_ENUM_UMASKS, 0) == PAPI_OK)
        masks++;
    return failures + CHECK(events > 140 && events < 1000 && masks > 25 && masks < 1000,
                            "listed %d events and %d masks", events, masks);
}

static void native_names_encode_and_are_listed(void **state)
{
    (void)state;
    run_with_pmu("skl", check_skylake_names, NULL);
}

static int check_unknown_cpu(const void *unused)
{
    (void)unused;
    const struct ppl_preset_row *row = ppl_perf_preset(PAPI_BR_INS, 0);
    return CHECK(row && strcmp(row->operands, "perf::BRANCHES") == 0 &&
                     !ppl_perf_preset(PAPI_FP_OPS, 0),
                 "Haswell has more than generic presets");
}

static void another_cpu_has_the_generic_presets(void **state)
{
    (void)state;
    run_with_pmu("hsw", check_unknown_cpu, NULL);
}

int main(void)
{
    static const struct ppl_perf_family *const families[] = {&ppl_perf_amd, &ppl_perf_intel,
                                                             &ppl_perf_arm, &ppl_perf_power};
    enum { MODELS = LENGTH(families) * PPL_PERF_MAX_MODELS };
    static struct model models[MODELS];
    static struct CMUnitTest tests[3 + MODELS] = {
        cmocka_unit_test(generic_names_encode_as_in_libpfm),
        cmocka_unit_test(native_names_encode_and_are_listed),
        cmocka_unit_test(another_cpu_has_the_generic_presets),
    };
    size_t count = 0;
    for (size_t f = 0; f < LENGTH(families); f++) {
        for (unsigned m = 0; m < PPL_PERF_MAX_MODELS && families[f]->pmus[m]; m++, count++) {
            models[count] = (struct model){families[f], m};
            tests[3 + count] = (struct CMUnitTest){.name = families[f]->pmus[m],
                                                   .test_func = every_row_encodes,
                                                   .initial_state = &models[count]};
        }
    }
    return _cmocka_run_group_tests("libpfm", tests, 3 + count, NULL, NULL);
}
