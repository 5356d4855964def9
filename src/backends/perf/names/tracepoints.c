#include "backends/perf/names/tracepoints.h"

#include "common/error.h"

#include <errno.h>

#define TRACEFS "/sys/kernel/tracing"

static const char not_mounted[] =
    "tracefs, which names the tracepoints, is not mounted; run 'mount -t tracefs nodev " TRACEFS
    "' as root";
static const char not_readable[] =
    "this user may not read tracefs, which names the tracepoints; as root, mount it on " TRACEFS
    " with the options mode=750,gid=GROUP for a group of yours";

static bool stop_at_once(const char *name, void *argument)
{
    (void)name, (void)argument;
    return true;
}

/** Sets *root to tracefs's events folder, or else *why_not. */
static int find_root(const char **root, const char **why_not)
{
    static const char *const places[] = {TRACEFS "/events", "/sys/kernel/debug/tracing/events"};
    *why_not = not_mounted;
    for (size_t i = 0; i < PPL_COUNT_OF(places); i++) {
        *root = places[i];
        int result = ppl_perf_list(stop_at_once, NULL, "%s", *root);
        if (!ppl_perf_is_missing(result)) {
            *why_not = NULL;
            return ppl_perf_check_read(result);
        }
        if (result != -ENOENT)
            *why_not = not_readable;
    }
    return PAPI_OK;
}

/* The function tracer's own records, which have ids too, never reach a counter. */
static bool is_tracers_own(struct ppl_perf_word subsystem)
{
    return ppl_perf_word_is(subsystem, "ftrace");
}

static bool looks_like_tracepoint(struct ppl_perf_word word)
{
    return word.length &&
           strspn(word.text, "abcdefghijklmnopqrstuvwxyz0123456789_-") >= word.length;
}

static int explain_unknown(const char *root, struct ppl_perf_word subsystem,
                           struct ppl_perf_word name)
{
    int length = (int)subsystem.length;
    int result = ppl_perf_list(stop_at_once, NULL, "%s/%.*s", root, length, subsystem.text);
    if (result < 0)
        return ppl_perf_is_missing(result) ? PAPI_ENOEVNT : ppl_perf_check_read(result);
    return ppl_fail(
        PAPI_EATTR,
        "this kernel has no tracepoint '%.*s:%.*s'%s; 'papillon list %.*s:' shows those "
        "that it has",
        length, subsystem.text, (int)name.length, name.text,
        strpbrk(name.text, "*?") ? ", and a pattern is not expanded" : "", length, subsystem.text);
}

int ppl_perf_find_tracepoint(struct ppl_perf_word subsystem, const char *masks,
                             struct ppl_perf_event *event)
{
    struct ppl_perf_word name;
    if (!ppl_perf_take_word(&masks, &name) || strpbrk(name.text, "/.") ||
        strcspn(subsystem.text, "/.") < subsystem.length)
        return PAPI_ENOEVNT;
    const char *root, *why_not;
    int status = find_root(&root, &why_not);
    if (status != PAPI_OK)
        return status;
    long id = 0;
    int result = why_not ? 0
                         : ppl_perf_read_number(&id, "%s/%.*s/%.*s/id", root, (int)subsystem.length,
                                                subsystem.text, (int)name.length, name.text);
    if (result == -EACCES)
        why_not = not_readable;
    if (why_not)
        return looks_like_tracepoint(subsystem)
                   ? ppl_fail(PAPI_ENOEVNT, "'%.*s:%.*s' is no event of the CPU, and %s",
                              (int)subsystem.length, subsystem.text, (int)name.length, name.text,
                              why_not)
                   : PAPI_ENOEVNT;
    if (result != 0)
        return ppl_perf_is_missing(result) ? explain_unknown(root, subsystem, name)
                                           : ppl_perf_check_read(result);
    if (*masks)
        return ppl_fail(PAPI_EATTR, "a tracepoint takes no '%.200s'; leave it out", masks);

    /* Only those of system calls are charged to the mode of the caller. */
    event->kernel_only = !ppl_perf_word_is(subsystem, "syscalls");
    const struct ppl_perf_qualifiers *given = &event->qualifiers;
    if (event->kernel_only &&
        !ppl_perf_qualifier_or(given, PPL_PERF_KERNEL, !given->only_these_modes))
        return ppl_fail(PAPI_EATTR, "that tracepoint is passed only in kernel mode, and would read "
                                    "0; leave out the ':u' or ':k=0'");
    event->entry.description = event->kernel_only ? "A tracepoint, passed in kernel mode"
                                                  : "A tracepoint of a system call";
    if (is_tracers_own(subsystem))
        event->why_lacking = "the ftrace subsystem only describes the tracer's own records; choose "
                             "a tracepoint that 'papillon list tracepoint' shows";
    event->source = PPL_PERF_TRACEPOINT;
    event->unit = PPL_PERF_IN_KERNEL;
    event->type = PERF_TYPE_TRACEPOINT;
    event->config = (uint64_t)id;
    return PAPI_OK;
}

/* ---- Listing ---- */

static struct ppl_perf_names tracepoints;

struct listing {
    const char *root, *subsystem;
    int result;
};

static bool list_tracepoint(const char *name, void *argument)
{
    struct listing *listing = argument;
    if (strcmp(name, "enable") != 0 && strcmp(name, "filter") != 0)
        listing->result = ppl_perf_names_add(&tracepoints, "%s:%s", listing->subsystem, name);
    return listing->result < 0;
}

static bool list_subsystem(const char *subsystem, void *argument)
{
    struct listing *listing = argument;
    if (is_tracers_own((struct ppl_perf_word){subsystem, strlen(subsystem)}))
        return false;
    listing->subsystem = subsystem;
    int result = ppl_perf_list(list_tracepoint, listing, "%s/%s", listing->root, subsystem);
    if (result < 0 && !ppl_perf_is_missing(result))
        listing->result = result;
    return listing->result < 0;
}

int ppl_perf_head_tracepoints(struct ppl_perf_event *event)
{
    struct listing listing = {0};
    int status = find_root(&listing.root, &event->why_lacking);
    event->source = PPL_PERF_TRACEPOINT_HEAD;
    event->entry.description = "The head of the listing of the kernel's tracepoints";
    if (status != PAPI_OK || event->why_lacking)
        return status;
    event->why_lacking = "it only heads the listing of tracepoints; choose one that 'papillon list "
                         "tracepoint' shows";
    if (tracepoints.is_complete)
        return PAPI_OK;
    int result = ppl_perf_list(list_subsystem, &listing, "%s", listing.root);
    return ppl_perf_names_finish(&tracepoints,
                                 ppl_perf_check_read(result < 0 ? result : listing.result));
}

const char *ppl_perf_tracepoint_after(const char *name)
{
    return ppl_perf_names_after(&tracepoints, name);
}

void ppl_perf_forget_tracepoints(void)
{
    ppl_perf_names_clear(&tracepoints);
}
