/* The sampled collector: reads the kernel's buffers for as long as the command runs. */
#include "cli/sampling/gaps.h"

#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Often enough to open a program's files before a script deletes them. */
enum { LOOK_EVERY_MS = 20 };

static void free_collection(void *collection)
{
    if (collection)
        sampled_events_clear(collection);
    free(collection);
}

static void *prepare(const struct profile_request *request, struct result *run)
{
    if (papillon_origin() != PAPILLON_MEASURED) {
        cli_warn("a simulated machine cannot sample a program; add '--source traced' for a profile "
                 "of its own instructions, or leave out --sim");
        return NULL;
    }
    struct sampled_events *events = cli_allocate(1, sizeof *events);
    if (symbols_load() && sampled_events_choose(events, request, run))
        return events;
    free_collection(events);
    return NULL;
}

/** It stays unreaped. Only the system call gives the usage of such a child. */
static bool has_ended(const struct cli_child *child, struct rusage *usage)
{
    siginfo_t end = {0};
    return syscall(SYS_waitid, P_PID, child->pid, &end, WEXITED | WNOWAIT | WNOHANG, usage) < 0 ||
           end.si_pid;
}

/* The events hang up when their last task has gone, which a daemon can put off. */
static void read_until_end(struct buffers *buffers, const struct cli_child *child,
                           struct tally *tally, struct rusage *usage)
{
    struct pollfd *watched = cli_allocate(buffers->count, sizeof *watched);
    size_t count = 0;
    for (size_t i = 0; i < buffers->count; i++)
        if (buffers->rings[i].size)
            watched[count++] = (struct pollfd){.fd = buffers->rings[i].fd, .events = POLLIN};
    while (!(watched[0].revents & POLLHUP) && !has_ended(child, usage)) {
        poll(watched, count, LOOK_EVERY_MS);
        rings_drain(buffers->rings, buffers->count, tally);
    }
    free(watched);
    cli_child_wait(child);
    has_ended(child, usage);
    rings_drain(buffers->rings, buffers->count, tally);
}

static void conclude(const struct buffers *buffers, const struct tally *tally,
                     struct profile *profile)
{
    double *scales = cli_allocate(profile->event_count, sizeof *scales);
    gaps_note_records(profile->run, tally);
    for (size_t event = 0; event < profile->event_count; event++)
        scales[event] = gaps_note_event(profile->run, profile->run->quantities[event],
                                        buffers_coverage(buffers, event), tally->weights[event]);
    gaps_note_shortened(profile->run, paths_to_profile(&tally->paths, scales, profile));
    if (tally->crowd)
        profile->threads = crowd_threads(tally->crowd, tally->paths.symbols, profile);
    symbols_note(tally->paths.symbols);
    free(scales);
}

static bool collect(void *collection, struct cli_child *child, struct profile *profile)
{
    const struct sampled_events *events = collection;
    struct buffers buffers = {0};
    struct tally tally;
    struct rusage usage = {0};
    struct crowd crowd = {0};
    tally_begin(&tally, profile);
    tally.crowd = events->wants_threads ? &crowd : NULL;
    bool has_started = buffers_open(&buffers, events, child->pid) && cli_child_release(child);
    if (has_started) {
        read_until_end(&buffers, child, &tally, &usage);
        if (!(events->domain & PAPI_DOM_KERNEL))
            gaps_note_kernel(profile->run, &usage);
        conclude(&buffers, &tally, profile);
    }
    buffers_close(&buffers);
    crowd_clear(&crowd);
    tally_clear(&tally);
    return has_started;
}

const struct collector sampled_collector = {prepare, collect, free_collection, sampled_refusal};
