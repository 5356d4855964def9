/*
 * The OCC clears a buffer's valid byte, rewrites the buffer in steps 8 ms apart, and sets the byte
 * one step after the last. So records are whole if the byte was set before and after they were
 * read, and less than a step passed in between.
 */
#include "backends/occ/fetch.h"

#include "backends/occ/node.h"
#include "common/error.h"
#include "hal/clock.h"

#include <papi.h>

enum {
    ATTEMPTS = 8,
    STEP_NS = 8000000,
    /* Copying a page costs less than another system call. */
    LARGEST_GAP = 4096,
    /* The valid byte and the first record's gsid and timestamp, which each rewrite changes. */
    HEAD_BYTES = PPL_OCC_FIRST_RECORD + 10,
    /* Outcomes of an attempt, beside PAPI's codes. */
    NO_VALID_BUFFER = 1,
    REWRITTEN = 2,
};

struct head {
    uint8_t bytes[HEAD_BYTES];
};

static bool is_valid(const struct head *head)
{
    return head->bytes[0] == 1;
}

/* Pong wins a tie. */
static bool supersedes(const struct ppl_occ_record *pong, const struct ppl_occ_record *ping)
{
    if (pong->timestamp == PPL_OCC_UNDATED || ping->timestamp == PPL_OCC_UNDATED)
        return pong->accumulator >= ping->accumulator;
    return pong->timestamp >= ping->timestamp;
}

static void consider(struct ppl_occ_track *track, const uint8_t *bytes, unsigned buffer)
{
    struct ppl_occ_fetched *best = &track->fetched;
    struct ppl_occ_record record = ppl_occ_parse_record(bytes, &track->sensor);
    enum ppl_occ_finding finding = PPL_OCC_FOUND;
    if (record.gsid != track->sensor.gsid)
        finding = record.gsid == 0 && record.timestamp == 0 ? PPL_OCC_BLANK : PPL_OCC_FOREIGN;
    if (finding > best->finding || (finding == best->finding && supersedes(&record, &best->record)))
        *best = (struct ppl_occ_fetched){record, finding, buffer};
}

/* Takes tracks from *next on while they are neighbours; gives the end of the bytes to read. */
static uint32_t extend_span(const struct ppl_occ_tracker *tracker, uint32_t start, size_t *next)
{
    uint32_t end = start + HEAD_BYTES;
    for (; *next < tracker->listed; ++*next) {
        const struct ppl_occ_sensor *sensor = &tracker->by_offset[*next]->sensor;
        uint32_t record_end = sensor->offset + ppl_occ_record_bytes(sensor);
        if (sensor->offset > end + LARGEST_GAP ||
            record_end - start > sizeof(struct ppl_occ_window))
            break;
        if (record_end > end)
            end = record_end;
    }
    return end;
}

/* The first span begins with the head, and is the only one if the buffer is invalid. */
static int read_buffer(struct ppl_occ_tracker *tracker, unsigned buffer,
                       struct ppl_occ_window *window, struct head *head)
{
    size_t done = 0, next = 0;
    for (uint32_t start = 0;; start = tracker->by_offset[next]->sensor.offset) {
        uint32_t end = extend_span(tracker, start, &next);
        int status = ppl_occ_read_bytes(tracker->occ, tracker->header.buffers[buffer] + start,
                                        window->bytes, end - start);
        if (status != PAPI_OK)
            return status;
        if (start == 0)
            memcpy(head, window->bytes, sizeof *head);
        if (!is_valid(head))
            return PAPI_OK;
        for (; done < next; done++) {
            struct ppl_occ_track *track = tracker->by_offset[done];
            consider(track, &window->bytes[track->sensor.offset - start], buffer);
        }
        if (next == tracker->listed)
            return PAPI_OK;
    }
}

/* A record that equals one checked before is whole, so only buffers with news are looked at. */
static int confirm(const struct ppl_occ_tracker *tracker, const struct head *heads,
                   uint64_t began_ns)
{
    unsigned with_news = 0;
    for (size_t i = 0; i < tracker->listed; i++) {
        if (ppl_occ_track_changed(tracker->by_offset[i]))
            with_news |= 1U << tracker->by_offset[i]->fetched.buffer;
    }
    if (!with_news)
        return PAPI_OK;
    for (unsigned buffer = 0; buffer < PPL_OCC_BUFFERS; buffer++) {
        if (!(with_news >> buffer & 1))
            continue;
        struct head head;
        int status = ppl_occ_read_bytes(tracker->occ, tracker->header.buffers[buffer], head.bytes,
                                        sizeof head);
        if (status != PAPI_OK)
            return status;
        if (memcmp(&head, &heads[buffer], sizeof head) != 0)
            return REWRITTEN;
    }
    return ppl_hal_steady_ns() - began_ns < STEP_NS ? PAPI_OK : REWRITTEN;
}

static int attempt(struct ppl_occ_tracker *tracker, struct ppl_occ_window *window,
                   uint64_t began_ns)
{
    for (size_t i = 0; i < tracker->listed; i++)
        tracker->by_offset[i]->fetched = (struct ppl_occ_fetched){.finding = PPL_OCC_FOREIGN};
    struct head heads[PPL_OCC_BUFFERS];
    for (unsigned buffer = 0; buffer < PPL_OCC_BUFFERS; buffer++) {
        int status = read_buffer(tracker, buffer, window, &heads[buffer]);
        if (status != PAPI_OK)
            return status;
    }
    if (!is_valid(&heads[0]) && !is_valid(&heads[1]))
        return NO_VALID_BUFFER;
    return confirm(tracker, heads, began_ns);
}

int ppl_occ_fetch(struct ppl_occ_tracker *tracker, struct ppl_occ_window *window, uint64_t *now_ns)
{
    int outcome = REWRITTEN;
    for (int i = 0; i < ATTEMPTS && outcome > PAPI_OK; i++) {
        *now_ns = ppl_hal_steady_ns();
        outcome = attempt(tracker, window, *now_ns);
    }
    if (outcome == NO_VALID_BUFFER)
        return ppl_fail(PAPI_ECLOST, "neither buffer is marked valid, as just after the OCC "
                                     "starts; read again in 40 ms");
    if (outcome == REWRITTEN)
        return ppl_fail(PAPI_ECLOST, "each attempt to read the buffers overlapped a rewrite or "
                                     "took over 8 ms; read again");
    return outcome;
}
