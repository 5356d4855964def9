#include "cli/sampling/gaps.h"

#include <inttypes.h>
#include <math.h>

/* Less than this comes of a run's ragged ends, and of clocks that differ. */
static const double notable_percent = 5;

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

static void note_losses(struct result *run, const struct tally *tally, struct sampling all)
{
    if (all.lost)
        result_note(run, cli_copy("samples were lost to full buffers; sample less often, or raise "
                                  "'ulimit -Hl'"));
    if (all.throttled)
        result_note(run, cli_copy("the kernel held samples back for coming too fast, and the "
                                  "values lack them; sample less often"));
    if (*tally->privileged)
        result_note(run, cli_print("%s was not sampled, nor were its children: the kernel forbids "
                                   "that for a set-uid or unreadable program",
                                   tally->privileged));
    if (tally->processes.count && !all.lost)
        result_note(run, cli_copy("the command left processes running; work after the command's "
                                  "end is not sampled"));
}

void gaps_note_records(struct result *run, const struct tally *tally)
{
    const struct {
        uint64_t samples;
        double least_percent;
        const char *text;
    } kinds[] = {
        {tally->cut_short, notable_percent,
         "are under [stack cut short]: their stack was too deep, or led through code without "
         "unwind tables, so their outer callers lack them"},
        {tally->unplaced, 0, "are in [unknown] code, of which the kernel's report was lost"},
    };
    struct sampling all = {0};
    EACH_QUANTITY (event, run) {
        all.samples += event->sampling.samples;
        all.lost += event->sampling.lost;
        all.throttled += event->sampling.throttled;
    }
    note_losses(run, tally, all);
    for (size_t i = 0; i < CLI_COUNT_OF(kinds); i++) {
        double share = percent(kinds[i].samples, (uint64_t)all.samples);
        if (share > kinds[i].least_percent)
            result_note(run, cli_print("%.1f %% of the samples %s", share, kinds[i].text));
    }
}

void gaps_note_shortened(struct result *run, double share)
{
    if (share > 0)
        result_note(run, cli_print("there were too many call paths to keep, so up to %.1f %% of an "
                                   "event is under [other paths]: self values are whole, but the "
                                   "callers' inclusive values lack that",
                                   ceil(1000 * share) / 10));
}

static uint64_t microseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

void gaps_note_kernel(struct result *run, const struct rusage *usage)
{
    uint64_t kernel = microseconds(usage->ru_stime);
    result_note(run,
                cli_print("%.0f %% of the CPU time was in the kernel, and is not sampled; that "
                          "needs kernel.perf_event_paranoid at 1 or less, or CAP_PERFMON",
                          percent(kernel, kernel + microseconds(usage->ru_utime))));
}

double gaps_note_event(struct result *run, struct quantity *event, struct coverage coverage,
                       uint64_t sampled)
{
    double elsewhere = percent(coverage.all_ns - coverage.offered_ns, coverage.all_ns);
    if (elsewhere > 0)
        result_note(run, cli_print("%s was not sampled for %.1f %% of the time, on CPUs that lack "
                                   "it or for which no more memory could be locked",
                                   event->name, elsewhere));
    double covered = percent(sampled, coverage.count);
    /* Throttling takes the kernel's count anywhere, even too high. */
    if (coverage.count && !event->sampling.throttled && covered < 100 - notable_percent)
        result_note(run, cli_print("the samples of %s stand for %.0f %% of the %" PRIu64
                                   " that were counted",
                                   event->name, covered, coverage.count));

    double running = percent(coverage.running_ns, coverage.offered_ns);
    if (!coverage.offered_ns || running >= 100 - notable_percent)
        return 1;
    if (!coverage.running_ns) {
        event->error = cli_copy("it never got a counter; stop the program that holds them");
        return 1;
    }
    event->quality =
        (papillon_quality_t){PAPILLON_SCALED, PAPILLON_MEASURED, .share = running / 100};
    result_note(run, cli_print("%s had a counter for %.0f %% of the time, and is scaled up; sample "
                               "fewer events at once",
                               event->name, running));
    return 100 / running;
}
