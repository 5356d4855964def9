/* Who this process is, and which run it belongs to. */
#ifndef PPL_REGIONS_IDENTITY_H
#define PPL_REGIONS_IDENTITY_H

#include "common/base.h"

struct ppl_identity {
    char host[256], command[1024];
    char tag[128];   /* PAPILLON_RUN_ID */
    long rank, size; /* -1 if not known */
    uint32_t key;    /* the same in every process of the run */
    bool parallel;   /* other ranks have the same key */
    bool ambiguous;  /* so might those of other jobs, since the launcher does not name them */
};

void ppl_identity_learn(struct ppl_identity *identity);

#endif
