#include "regions/notes.h"

#include "common/trace.h"
#include "hal/environment.h"
#include "hal/errand.h"

#include <stdarg.h>
#include <stdio.h>

enum { NOTE_SIZE = 640 };

static struct note {
    bool ready;
    char text[NOTE_SIZE];
} notes[PPL_MAX_NOTES];
static unsigned note_count, settled_count;

const char *ppl_note_at(unsigned index)
{
    return __atomic_load_n(&notes[index].ready, __ATOMIC_ACQUIRE) ? notes[index].text : NULL;
}

/* False if the note is no news. A mistake in a loop may come with any number of names. */
static bool keep(char *text)
{
    if (ppl_note_at(PPL_MAX_NOTES - 1))
        return false;
    for (unsigned i = 0; i < PPL_MAX_NOTES; i++) {
        const char *earlier = ppl_note_at(i);
        if (earlier && strcmp(earlier, text) == 0)
            return false;
    }
    unsigned index = __atomic_fetch_add(&note_count, 1, __ATOMIC_RELAXED);
    if (index >= PPL_MAX_NOTES - 1)
        ppl_copy_text(text, NOTE_SIZE, "there were further warnings, which are not shown");
    if (index < PPL_MAX_NOTES) {
        PPL_SET_TEXT(notes[index].text, text);
        __atomic_store_n(&notes[index].ready, true, __ATOMIC_RELEASE);
    }
    return true;
}

/* Names come from the program, and must not drive the terminal. */
static void hide_controls(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            at[0] = at[1] = '?';
        else if (*at < ' ' || *at == 0x7f)
            *at = '?';
    }
}

void ppl_note(enum ppl_note_audience audience, const char *format, ...)
{
    if (ppl_errand_is_wanted())
        return;
    char text[NOTE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, NOTE_SIZE, format, arguments);
    va_end(arguments);
    hide_controls(text);

    if ((audience & PPL_NOTE_REPORT) && !keep(text))
        return;
    if (audience & PPL_NOTE_STDERR)
        ppl_print_line("PAPI-HL Warning: %s", text);
}

void ppl_note_verbose(const char *what, const char *subject)
{
    if (ppl_hal_env("PAPI_HL_VERBOSE") && !ppl_errand_is_wanted())
        printf("PAPI-HL Info: %s %s\n", what, subject);
}

void ppl_notes_settle(void)
{
    settled_count = __atomic_load_n(&note_count, __ATOMIC_RELAXED);
}

void ppl_notes_forked(void)
{
    note_count = settled_count;
    for (unsigned i = settled_count; i < PPL_MAX_NOTES; i++)
        notes[i].ready = false;
}
