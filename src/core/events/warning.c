#include "core/events/warning.h"

#include "common/error.h"
#include "common/trace.h"
#include "hal/memory.h"

#include <papi.h>
#include <stdlib.h>
#include <strings.h>

/* A file of the wrong kind has a problem on every line. */
enum { MAX_WARNINGS = 100 };

static struct warning {
    char *text, *event;
} warnings[MAX_WARNINGS + 1];

static int warning_count;

int ppl_warn(const char *text, const char *event)
{
    if (warning_count > MAX_WARNINGS)
        return PAPI_OK;
    if (warning_count == MAX_WARNINGS) {
        text = "there are more problems than these; mend these first";
        event = "";
    }
    if (PPL_TRACING(PPL_TRACE_VERBOSE))
        ppl_print_line("PAPI Warning: %s", text);

    struct warning *warning = &warnings[warning_count++];
    warning->text = ppl_hal_copy_text(text);
    warning->event = ppl_hal_copy_text(event);
    return warning->text && warning->event ? PAPI_OK : ppl_out_of_memory();
}

const char *ppl_warning_at(int index)
{
    return index >= 0 && index < warning_count ? warnings[index].text : NULL;
}

const char *ppl_warning_about(const char *event)
{
    for (int i = warning_count; i-- > 0;)
        if (warnings[i].event[0] && strcasecmp(warnings[i].event, event) == 0)
            return warnings[i].text;
    return NULL;
}

void ppl_warnings_forget(void)
{
    while (warning_count > 0) {
        free(warnings[--warning_count].text);
        free(warnings[warning_count].event);
    }
}
