/* The built-in names and codes, held against the host's libpfm4 and perf. */
#include "backends/perf/cpus/built_in.h"
#include "backends/perf/cpus/preset_rows.h"
#include "backends/perf/cpus/presets.h"
#include "support/test.h"

#include <papi.h>
#include <papillon.h>
#include <perfmon/pfmlib_perf_event.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SKIPPED = 255 };

#define CHECK(condition, ...) ((condition) ? 0 : (print_error(__VA_ARGS__), print_error("\n"), 1))

/* libpfm4 chooses its PMUs once, so each takes a process. A check gives its failures, or SKIPPED.
 */
static void run_with_pmu(const char *pmu, int (*check)(const void *), const void *argument)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("LIBPFM_FORCE_PMU", pmu, 1);
        int result = check(argument);
        exit(result == SKIPPED ? SKIPPED : result != 0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED)
        skip();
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

/* What perf calls those of Intel's CPUs, and their PMUs, for which libpfm4 may lack a name. */
static const struct {
    const char *model, *cpuid, *pmu;
} perf_names[] = {
    {"icl", "7E", "cpu"},          {"icx", "6A", "cpu"},          {"spr", "8F", "cpu"},
    {"emr", "CF", "cpu"},          {"gnr", "AD", "cpu"},          {"srf", "AF", "cpu"},
    {"adl_glc", "97", "cpu_core"}, {"adl_grt", "97", "cpu_atom"}, {"mtl_rwc", "AA", "cpu_core"},
    {"mtl_cmt", "AA", "cpu_atom"},
};

/** Lines of "event.mask terms"; none without perf. It lists only the PMUs that a sysfs has. */
static const char *events_of_perf(const char *model)
{
    static char text[1 << 18] = "\n";
    for (size_t i = 0; i < LENGTH(perf_names); i++) {
        if (strcmp(perf_names[i].model, model) != 0)
            continue;
        char command[1024];
        snprintf(
            command, sizeof command,
            "root=$(mktemp -d) && for pmu in %s; do "
            "folder=$root/bus/event_source/devices/$pmu; mkdir -p $folder/format; "
            "echo 4 > $folder/type; echo 0 > $folder/cpus; done && "
            "SYSFS_PATH=$root PERF_CPUID=GenuineIntel-6-%s-0 perf list --details 2>/dev/null | "
            "awk '/^  [a-z]/ { name = $1 } $1 ~ /^%s\\/.*event=/ { print name, $1 }'; "
            "rm -r $root",
            strcmp(perf_names[i].pmu, "cpu") ? "cpu_core cpu_atom" : "cpu", perf_names[i].cpuid,
            perf_names[i].pmu);
        FILE *output = popen(command, "r");
        REQUIRE(output && fread(text + 1, 1, sizeof text - 2, output) < sizeof text - 2);
        pclose(output);
    }
    return text;
}

static bool perf_encodes(const char *events, const char *name, uint64_t *config)
{
    static const struct {
        const char *key;
        int shift;
    } fields[] = {{"event=", 0}, {"umask=", 8}, {"edge=", 18}, {"inv=", 23}, {"cmask=", 24}};
    char line[256];
    snprintf(line, sizeof line, "\n%s ", name);
    *strchrnul(line, ':') = strchr(line, ':') ? '.' : '\0';
    const char *found = strcasestr(events, line);
    if (!found || sscanf(found, "%*s %255s", line) != 1)
        return false;
    *config = 0;
    for (size_t i = 0; i < LENGTH(fields); i++)
        if ((found = strstr(line, fields[i].key)))
            *config |= strtoull(found + strlen(fields[i].key), NULL, 0) << fields[i].shift;
    return true;
}

static struct {
    struct ppl_perf_cpu cpu;
    const char *events_of_perf;
    int by_libpfm, by_perf, unchecked, failures;
} check;

static bool libpfm_encodes(const char *name, uint64_t *config)
{
    char prefixed[512];
    struct perf_event_attr attr = {0};
    struct ppl_hal_event entry;
    snprintf(prefixed, sizeof prefixed, "%s::%s", check.cpu.models[0]->pmu, name);
    bool encodes = ppl_hal_encode(prefixed, &attr, &entry) == 0;
    *config = attr.config;
    return encodes && !attr.config1;
}

static uint64_t our_code(const char *name)
{
    const char *masks = ppl_perf_name_suffix(name);
    struct ppl_perf_word no_pmu = {"", 0}, word = {name, (size_t)(masks - name)};
    struct ppl_perf_event event = {0};
    return ppl_perf_find_built_in(&check.cpu, no_pmu, word, masks, &event) ? event.config : ~0ULL;
}

static void compare_code(const char *name, uint64_t theirs)
{
    check.failures += CHECK(our_code(name) == theirs, "%s is %#llx, not %#llx", name,
                            (unsigned long long)our_code(name), (unsigned long long)theirs);
}

static void check_code(const char *name)
{
    uint64_t theirs;
    if (libpfm_encodes(name, &theirs)) {
        check.by_libpfm++;
    } else if (perf_encodes(check.events_of_perf, name, &theirs)) {
        check.by_perf++;
    } else {
        print_message("%s %s=%#llx", check.unchecked++ ? "" : "neither libpfm4 nor perf has", name,
                      (unsigned long long)our_code(name));
        return;
    }
    compare_code(name, theirs);
}

/* They combine masks, or give them and modifiers by number. */
static void check_operands(const struct ppl_perf_model *model)
{
    for (int i = 0; i < PAPI_END_idx; i++) {
        struct ppl_perf_search search = ppl_perf_search_model(model, PAPI_PRESET_MASK | i);
        char operands[1024], *rest = operands;
        uint64_t theirs;
        PPL_SET_TEXT(operands, search.matches ? search.row.operands : "");
        for (const char *name; (name = strsep(&rest, ","));)
            if (libpfm_encodes(name, &theirs))
                compare_code(name, theirs);
    }
}

static int check_codes(const void *argument)
{
    const struct ppl_perf_row *const tables[] = {ppl_perf_intel_rows, ppl_perf_amd_rows,
                                                 ppl_perf_arm_rows, ppl_perf_power_rows};
    const struct ppl_perf_model *model = argument;
    check.cpu = (struct ppl_perf_cpu){1, {model}, {PERF_TYPE_RAW}};
    check.events_of_perf = events_of_perf(model->pmu);
    const char *event = NULL;
    for (const struct ppl_perf_row *row = tables[model->family]; row->kind; row++) {
        char name[128];
        bool is_mask = row->kind == PPL_PERF_MASK;
        event = is_mask ? event : row->name;
        snprintf(name, sizeof name, "%s%s%s", event, is_mask ? ":" : "", is_mask ? row->name : "");
        if (row->models & model->bit)
            check_code(name);
    }
    check_operands(model);
    print_message("%s%s: %d codes held against libpfm4, %d against perf, %d against neither\n",
                  check.unchecked ? "\n" : "", model->pmu, check.by_libpfm, check.by_perf,
                  check.unchecked);
    return check.failures ? 1 : check.unchecked ? SKIPPED : 0;
}

static void every_code_is_that_of_libpfm_or_perf(void **state)
{
    const struct ppl_perf_model *model = *state;
    run_with_pmu(model->pmu, check_codes, model);
}

static int check_skylake_names(const void *unused)
{
    (void)unused;
    struct ppl_perf_event event;
    if (!ppl_perf_libpfm_has("skl")) {
        print_message("this libpfm4 does not know skl\n");
        return SKIPPED;
    }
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

int main(void)
{
    enum { OTHERS = 2, MOST_MODELS = 64 };
    static struct CMUnitTest tests[OTHERS + MOST_MODELS] = {
        cmocka_unit_test(generic_names_encode_as_in_libpfm),
        cmocka_unit_test(native_names_encode_and_are_listed),
    };
    size_t count = OTHERS;
    for (const struct ppl_perf_model *model;
         (model = ppl_perf_model_at(count - OTHERS))->family != PPL_PERF_SIM; count++)
        tests[count] = (struct CMUnitTest){.name = model->pmu,
                                           .test_func = every_code_is_that_of_libpfm_or_perf,
                                           .initial_state = (void *)model};
    return _cmocka_run_group_tests("libpfm", tests, count, NULL, NULL);
}
