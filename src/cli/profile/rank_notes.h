/* The notes of a job's ranks. A figure in one is that rank's, and must not pass for the job's. */
#ifndef CLI_PROFILE_RANK_NOTES_H
#define CLI_PROFILE_RANK_NOTES_H

#include "cli/results/result.h"

/** All zero is an empty one. Notes that differ only in their figures are one. */
struct rank_notes {
    struct rank_note {
        char *text;
        long long rank, latest_rank; /* the first is that of the text */
        size_t ranks;
        bool figures_differ;
    } all[RESULT_MAX_NOTES];
    size_t count;
};

/** Moves the notes out of @p run. */
void rank_notes_take(struct rank_notes *notes, struct result *run, long long rank);

/** Moves them into @p run, unless it is NULL. Those that not all @p ranks share say whose they are.
 */
void rank_notes_put(struct rank_notes *notes, struct result *run, size_t ranks);

#endif
