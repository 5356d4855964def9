#include "reports.h"

json_t *at(const char *format, ...)
{
    char path[512], *rest;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    json_t *value = out_json();
    for (char *key = strtok_r(path, "/", &rest); key; key = strtok_r(NULL, "/", &rest))
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
                                     : json_object_get(value, key);
    return value;
}

const char *spelling(json_t *value)
{
    static char number[32];
    if (json_is_string(value))
        return json_string_value(value);
    snprintf(number, sizeof number, "%.12g", json_number_value(value));
    return json_is_number(value) ? number
           : json_is_null(value) ? "null"
           : value               ? "(more)"
                                 : "(none)";
}

size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

int set_the_stage(void **state)
{
    /* The tests may themselves run in a batch job. */
    static const char *const settings[] = {
        "OMPI_COMM_WORLD_RANK", "ALPS_APP_PE",    "PMI_RANK",         "PMIX_RANK",
        "SLURM_PROCID",         "SLURM_STEP_ID",  "PAPILLON_RUN_ID",  "SLURM_STEP_NUM_TASKS",
        "PAPI_REPORT",          "PAPI_MULTIPLEX", "PAPILLON_REGIONS", "PAPI_OUTPUT_DIRECTORY",
        "PAPI_HL_VERBOSE",
    };
    for (size_t i = 0; i < LENGTH(settings); i++)
        unsetenv(settings[i]);
    char path[8192];
    snprintf(path, sizeof path, "%s:%s", ACTOR_FOLDER, getenv("PATH"));
    /* papillon run loads the library ahead of the sanitizer's. */
    return setenv("PATH", path, 1) || setenv("PAPI_EVENTS", "PAPI_TOT_INS", 1) ||
           setenv("ASAN_OPTIONS", "verify_asan_link_order=0", 1) ||
           setenv("TSAN_OPTIONS", "atexit_sleep_ms=0", 1) || enter_scratch_folder(state);
}

int empty_the_folder(void **state)
{
    (void)state;
    return system("rm -rf work");
}
