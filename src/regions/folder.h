/*
 * Puts a report into papi_hl_output/, which holds the latest run alone; earlier ones move aside.
 *
 * The processes of a run agree without locks, which cluster file systems may lack. A folder is
 * never seen empty, so any file in it tells whose it is. It moves aside under a name made of its
 * run id, so of two processes that try to move it, the second finds that name taken.
 *
 * One call at a time. All but the first are safe in a signal handler, and give a negative errno.
 */
#ifndef PPL_REGIONS_FOLDER_H
#define PPL_REGIONS_FOLDER_H

#include "regions/identity.h"

#include <limits.h>

/* How every file begins. The run id follows, and is filled in once the folder is known. */
#define PPL_REPORT_START "{\n  \"papillon\":{\n    \"run\":\""
#define PPL_BLANK_RUN_ID "00000000-000000-000000-00000000"

struct ppl_folder {
    const struct ppl_identity *identity;
    char parent[PATH_MAX];
    char draft[PATH_MAX]; /* where the report is written */
    char file[PATH_MAX];  /* where it was published; "" until then */
    char run[sizeof PPL_BLANK_RUN_ID];
    uint64_t inode; /* of the published file */
};

/** Finds the parent folder and makes it, so that a long job hears of a problem at its start. */
int ppl_folder_prepare(struct ppl_folder *folder, const struct ppl_identity *identity);

/** Makes folder->draft, and gives a descriptor. */
int ppl_folder_draft(struct ppl_folder *folder);

/** Publishes the draft, in place of this process's earlier report. A failure leaves the draft. */
int ppl_folder_publish(struct ppl_folder *folder);

/**
 * In a rank that has published, waits a little until the others have too. Once one rank is gone, a
 * launcher kills the rest, which may still be saving after the same signal.
 */
void ppl_folder_await_ranks(const struct ppl_folder *folder);

#endif
