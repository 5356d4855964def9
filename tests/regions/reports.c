#include "reports.h"

int set_the_stage(void **state)
{
    /* The tests may themselves run in a batch job. */
    static const char *const settings[] = {
        "OMPI_COMM_WORLD_RANK",
        "ALPS_APP_PE",
        "PMI_RANK",
        "PMIX_RANK",
        "SLURM_PROCID",
        "SLURM_STEP_ID",
        "PAPILLON_RUN_ID",
        "SLURM_STEP_NUM_TASKS",
        "PAPI_REPORT",
        "PAPI_MULTIPLEX",
        "PAPILLON_REGIONS",
        "PAPI_OUTPUT_DIRECTORY",
        "PAPI_HL_VERBOSE",
        "PAPILLON_ALL_THREADS",
        "PAPILLON_SAVE_INTERVAL",
    };
    for (size_t i = 0; i < LENGTH(settings); i++)
        unsetenv(settings[i]);
    char path[8192];
    snprintf(path, sizeof path, "%s:%s", ACTOR_FOLDER, getenv("PATH"));
    setenv("COLUMNS", "200", 1);
    return setenv("PATH", path, 1) || setenv("PAPI_EVENTS", "PAPI_TOT_INS", 1) ||
           setenv("TSAN_OPTIONS", "atexit_sleep_ms=0", 1) || enter_scratch_folder(state);
}
