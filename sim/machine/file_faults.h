/* What a test has done to the machine's files. Callers hold the machine's lock. */
#ifndef PPL_SIM_FILE_FAULTS_H
#define PPL_SIM_FILE_FAULTS_H

#include "machine/part.h"

struct ppl_sim_file_fault {
    char path_part[128]; /* it befalls each file whose path holds this */
    papillon_sim_file_state_t state;
    bool has_text;
    char text[4096];
};

/** The latest that befalls @p file; one that changes nothing if there is none. */
const struct ppl_sim_file_fault *ppl_sim_file_fault(const struct ppl_sim_file *file);

/** @p text may be NULL. @return 0; -EINVAL if a text is too long; -ENOSPC for too many faults. */
int ppl_sim_add_file_fault(const char *path_part, papillon_sim_file_state_t state,
                           const char *text);

#endif
