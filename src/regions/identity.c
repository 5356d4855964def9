#include "regions/identity.h"

#include "hal/environment.h"
#include "hal/process.h"

#include <papillon.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/*
 * The first whose rank is set has started this process. Only its own variables name the job: when
 * mpirun starts daemons through Slurm, each node sees another step.
 */
static const struct launcher {
    const char *rank, *size;
    const char *job, *other_job; /* either one tells a job from the next */
    const char *context;         /* not enough for that by itself */
    bool starts_scripts;         /* a batch script is its rank 0 too, but has no size */
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE",
     "OMPI_MCA_orte_precondition_transports", NULL, false},
    {"ALPS_APP_PE", NULL, "ALPS_APP_ID", NULL, NULL, false},
    {"PMI_RANK", "PMI_SIZE", "PMI_JOBID", "I_MPI_HYDRA_UUID", NULL, false},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_ID", NULL, "SLURM_JOB_ID", true},
    {"PMIX_RANK", NULL, "PMIX_NAMESPACE", NULL, NULL, false},
};

static const char *text_of(const char *variable)
{
    const char *text = variable ? ppl_hal_env(variable) : NULL;
    return text ? text : "";
}

static long number_of(const char *variable)
{
    const char *text = text_of(variable);
    char *end;
    long number = strtol(text, &end, 10);
    return end == text || *end || number < 0 || number > INT32_MAX ? -1 : number;
}

static void mix_bytes(struct ppl_identity *identity, const void *bytes, size_t size)
{
    identity->key = XXH32(bytes, size, identity->key);
}

/* Gives whether there was any text. */
static bool mix(struct ppl_identity *identity, const char *text)
{
    mix_bytes(identity, text, strlen(text));
    return *text;
}

static const struct launcher *find_launcher(void)
{
    static const struct launcher none;
    for (size_t i = 0; i < PPL_COUNT_OF(launchers); i++)
        if (number_of(launchers[i].rank) >= 0)
            return &launchers[i];
    return &none;
}

static bool mix_job(struct ppl_identity *identity, const struct launcher *launcher)
{
    mix(identity, text_of(launcher->size));
    mix(identity, text_of(launcher->context));
    bool named = mix(identity, text_of(launcher->job));
    if (mix(identity, text_of(launcher->other_job)) || named)
        return true;
    char job[128];
    ppl_hal_launcher_job(job, sizeof job);
    return mix(identity, job);
}

void ppl_identity_learn(struct ppl_identity *identity)
{
    const struct launcher *launcher = find_launcher();
    *identity = (struct ppl_identity){
        .rank = launcher->rank ? number_of(launcher->rank) : ppl_hal_launcher_rank(),
        .size = number_of(launcher->size),
    };
    ppl_hal_host_name(identity->host, sizeof identity->host);
    ppl_hal_command_line(identity->command, sizeof identity->command);
    PPL_SET_TEXT(identity->tag, text_of("PAPILLON_RUN_ID"));

    bool tagged = mix(identity, identity->tag);
    identity->parallel = identity->rank >= 0 && identity->size != 1;
    if (identity->parallel) {
        identity->ambiguous = !mix_job(identity, launcher) && !tagged;
        if (identity->ambiguous)
            mix_bytes(identity, identity->command, strcspn(identity->command, " "));
    } else if (!tagged) {
        struct ppl_hal_ancestor ancestor = ppl_hal_ancestor();
        mix(identity, identity->host);
        mix_bytes(identity, &ancestor.pid, sizeof ancestor.pid);
        mix_bytes(identity, &ancestor.loaded_ns, sizeof ancestor.loaded_ns);
    }
}

papillon_job_t papillon_job(void)
{
    struct ppl_identity identity;
    ppl_identity_learn(&identity);
    bool is_script = find_launcher()->starts_scripts && identity.rank == 0 && identity.size < 0;
    return (papillon_job_t){identity.rank, identity.size, identity.key,
                            identity.parallel && !is_script, !identity.ambiguous};
}
