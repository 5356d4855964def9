#include "cli/profile/rank_notes.h"

#include <stdlib.h>

/* A digit inside a word, as in PAPI_L1_DCM, is no figure. */
static bool are_alike(const char *one, const char *two)
{
    static const char figure[] = "0123456789.";
    for (bool starts_word = true;; starts_word = *one == ' ', one++, two++) {
        one += starts_word ? strspn(one, figure) : 0;
        two += starts_word ? strspn(two, figure) : 0;
        if (*one != *two || !*one)
            return *one == *two;
    }
}

static void take(struct rank_notes *notes, char *text, long long rank)
{
    struct rank_note *note = notes->all, *end = note + notes->count;
    while (note < end && (note->latest_rank == rank || !are_alike(note->text, text)))
        note++;
    if (note < end) {
        note->ranks++;
        note->latest_rank = rank;
        note->figures_differ |= strcmp(note->text, text) != 0;
    } else if (notes->count < RESULT_MAX_NOTES) {
        notes->all[notes->count++] = (struct rank_note){text, rank, rank, .ranks = 1};
        return;
    }
    free(text);
}

void rank_notes_take(struct rank_notes *notes, struct result *run, long long rank)
{
    for (size_t i = 0; i < run->note_count; i++)
        take(notes, run->notes[i], rank);
    run->note_count = 0;
}

static char *wording_of(const struct rank_note *note, size_t ranks)
{
    if (note->ranks == ranks && !note->figures_differ)
        return cli_copy(note->text);
    if (note->ranks == 1)
        return cli_print("rank %lld: %s", note->rank, note->text);
    return cli_print("rank %lld, and %zu more%s: %s", note->rank, note->ranks - 1,
                     note->figures_differ ? " with other figures" : "", note->text);
}

void rank_notes_put(struct rank_notes *notes, struct result *run, size_t ranks)
{
    for (struct rank_note *note = notes->all; note < notes->all + notes->count; note++) {
        if (run)
            result_note(run, wording_of(note, ranks));
        free(note->text);
    }
    notes->count = 0;
}
