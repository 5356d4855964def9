/* Events of the kernel's own PMUs and its tracepoints, on simulated machines. */
#include "pmus.h"

#include "core/events/native.h"

#include <errno.h>

const struct ppl_perf_event *event_named(const char *name)
{
    return ppl_native_at(code_of(name))->event.data;
}

const char *codes_of(const char *name)
{
    static char text[1024];
    const struct ppl_perf_event *event = event_named(name);
    FILE *out = fmemopen(text, sizeof text, "w");
    for (size_t i = 0; i < event->code_count; i++) {
        struct ppl_perf_code code = ppl_perf_code_at(event, i);
        fprintf(out, "%s%u:%#llx", i ? " + " : "", code.type, (unsigned long long)code.config);
        if (code.config1 || code.config2)
            fprintf(out, "/%#llx/%#llx", (unsigned long long)code.config1,
                    (unsigned long long)code.config2);
        if (code.cpu >= 0)
            fprintf(out, "@%d", code.cpu);
        if (code.core_kind)
            fprintf(out, " kind %u", code.core_kind);
        fputs(code.needs_slots ? " slots" : "", out);
    }
    fputs(event->lacks_core_kind ? ", lacking a kind" : "", out);
    fclose(out);
    return text;
}

void assert_each_has_codes(pair_t *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(codes_of(rows[i][0]), rows[i][1]) != 0)
            fail_msg("%s is %s, not %s", rows[i][0], codes_of(rows[i][0]), rows[i][1]);
}

void assert_each_is_unknown(pair_t *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int code, status = PAPI_event_name_to_code(rows[i][0], &code);
        if (status != PAPI_ENOEVNT || !strstr(last_error(), rows[i][1]))
            fail_msg("%s gave %d: %s", rows[i][0], status, last_error());
    }
}

const char *listing_after(int code)
{
    static char text[8192];
    char *end = stpcpy(text, "");
    while (PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0) == PAPI_OK)
        end = stpcpy(stpcpy(end, " "), papillon_event_name(code));
    return text;
}

void sweep_faults(const struct ppl_sim_pmus *pmus, const char *name, const char *codes)
{
    static const int causes[] = {EMFILE, ENOMEM, EIO};
    for (size_t i = 0; i < LENGTH(causes); i++) {
        unsigned nth = 0;
        for (bool has_failed = true; has_failed;) {
            PAPI_shutdown();
            init_library();
            ppl_sim_use_pmus(pmus);
            papillon_sim_fail(PAPILLON_SIM_ANY_CALL, ++nth, causes[i]);
            int code;
            PAPI_event_name_to_code(name, &code);
            has_failed = papillon_sim_clear_faults() > 0;
            assert_string_equal(codes_of(name), codes);
        }
        assert_true(nth > 2);
    }
}

int main(void)
{
    return test_pmu_terms() + test_pmu_cores() + test_tracepoints();
}
