#include "machine/file_faults.h"

#include "hal/system.h"
#include "machine/node.h"
#include "machine/wrap.h"

#include <errno.h>

enum { MAX_FAULTS = 32 };

/* Forked children share them, as they share the files. */
static struct faults {
    size_t count;
    struct ppl_sim_file_fault each[MAX_FAULTS];
} * faults;

const struct ppl_sim_file_fault *ppl_sim_file_fault(const struct ppl_sim_file *file)
{
    static struct ppl_sim_file_fault none; /* not const, which would store its zeros */
    for (size_t i = faults->count; i-- > 0;)
        if (strstr(file->path, faults->each[i].path_part))
            return &faults->each[i];
    return &none;
}

int ppl_sim_add_file_fault(const char *path_part, papillon_sim_file_state_t state, const char *text)
{
    struct ppl_sim_file_fault *all = faults->each;
    if (strlen(path_part) >= sizeof all->path_part || (text && strlen(text) >= sizeof all->text))
        return -EINVAL;
    size_t kept = 0;
    for (size_t i = 0; i < faults->count; i++)
        if (strcmp(all[i].path_part, path_part) != 0)
            memmove(&all[kept++], &all[i], sizeof *all);
    if (kept == MAX_FAULTS)
        return -ENOSPC;
    all[kept].state = state;
    all[kept].has_text = text != NULL;
    PPL_SET_TEXT(all[kept].path_part, path_part);
    PPL_SET_TEXT(all[kept].text, text ? text : "");
    faults->count = kept + 1;
    return 0;
}

static void reset(void)
{
    static char room[PPL_SIM_ROOM_FOR(struct faults)];
    faults = ppl_sim_share(room, sizeof room);
    const char *forbidden = ppl_hal_env("PAPILLON_SIM_FORBID");
    if (forbidden && *forbidden)
        ppl_sim_add_file_fault(forbidden, PAPILLON_SIM_FORBIDDEN, NULL);
}

static const struct ppl_sim_part file_faults_part = {.reset = reset};
PPL_SIM_JOIN(file_faults_part);
