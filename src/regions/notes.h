/* The warnings of the region calls. Each is printed once, and kept for the report. */
#ifndef PPL_REGIONS_NOTES_H
#define PPL_REGIONS_NOTES_H

#include "common/base.h"

enum { PPL_MAX_NOTES = 32 };

enum ppl_note_audience {
    PPL_NOTE_STDERR = 1,
    PPL_NOTE_REPORT = 2,
    PPL_NOTE_BOTH = PPL_NOTE_STDERR | PPL_NOTE_REPORT
};

/** Safe from any thread, and in a signal handler. */
void ppl_note(enum ppl_note_audience audience, const char *format, ...) PPL_PRINTF(2)
    __attribute__((cold));

/** A line on standard output, under PAPI_HL_VERBOSE. */
void ppl_note_verbose(const char *what, const char *subject);

/** The note for the report at @p index, below PPL_MAX_NOTES; or NULL. */
const char *ppl_note_at(unsigned index);

/** The notes so far are about the settings, so they hold for forked children too. */
void ppl_notes_settle(void);

/** In a forked child, drops the notes since ppl_notes_settle(). */
void ppl_notes_forked(void);

#endif
