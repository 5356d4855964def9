/*
 * Callgrind's format, for KCachegrind and callgrind_annotate.
 *
 * Both take a function's inclusive cost from the calls to it. So one function calls every stack's
 * outermost, an inlined function is called like any other, and a call to a function that is already
 * on the stack costs nothing, since the outer call has its cost.
 */
#include "cli/profile/pictures.h"
#include "cli/profile/tally.h"
#include "cli/support/text.h"

#include <ctype.h>
#include <inttypes.h>

#define ROOT_NAME "(whole run)"
#define UNKNOWN "???"

enum kind { OBJECT = 1, SOURCE = 2, FUNCTION = 4 };

/* In the table of costs, a key's parent is the function that is called; or one of these. */
enum { OWN_WORK = PPL_VACANT - 1, ROOT_FUNCTION = PPL_VACANT - 2 };

struct writer {
    FILE *out;
    const struct profile *profile;
    unsigned char *named_as; /* for each text, the kinds that have its number by now */
};

/* A name is given once, and by its number from then on. */
static void put_name(struct writer *writer, const char *key, enum kind kind, uint32_t text)
{
    fprintf(writer->out, "%s=(%u)", key, text + 1);
    if (!(writer->named_as[text] & kind)) {
        const char *name = writer->profile->texts[text];
        fputc(' ', writer->out);
        cli_put_text(writer->out, name[strspn(name, " ")] ? name : UNKNOWN);
    }
    writer->named_as[text] |= (unsigned char)kind;
    fputc('\n', writer->out);
}

static void put_counts(const struct writer *writer, const uint64_t *counts)
{
    EACH_QUANTITY (event, writer->profile->run)
        if (picture_shows(event))
            fprintf(writer->out, " %" PRIu64, counts[event->index]);
    fputc('\n', writer->out);
}

/* KCachegrind takes only letters, digits and underscores. */
static void put_event_word(FILE *out, const struct quantity *event)
{
    for (const char *at = event->name; *at; at++)
        fputc(isalnum((unsigned char)*at) ? *at : '_', out);
}

static void put_header(const struct writer *writer, const char *heading, const uint64_t *totals)
{
    FILE *out = writer->out;
    const struct result *run = writer->profile->run;
    fputs("# callgrind format\nversion: 1\ncreator: papillon\n", out);
    cli_put_line(out, cli_print("cmd: %s", run->command));
    for (const char *line = strchr(heading, '\n') + 1; *line; line = strchr(line, '\n') + 1)
        fprintf(out, "desc: Run: %.*s\n", (int)strcspn(line, "\n"), line);
    fputs("desc: Calls: not counted, so each is given as 1\n", out);
    fputs("positions: line\n", out);
    EACH_QUANTITY (event, run) {
        if (!picture_shows(event))
            continue;
        fputs("event: ", out);
        put_event_word(out, event);
        cli_put_line(out,
                     cli_print(*event->unit ? " : %s (%s)" : " : %s", event->name, event->unit));
    }
    fputs("events:", out);
    EACH_QUANTITY (event, run) {
        if (picture_shows(event)) {
            fputc(' ', out);
            put_event_word(out, event);
        }
    }
    fputs("\nsummary:", out);
    put_counts(writer, totals);
}

/* Readers tell functions apart by file too, so work without a line stays in the function's. */
static struct profile_frame place_of(const struct profile *profile, uint32_t node)
{
    struct profile_frame frame = profile->nodes[node].frame;
    if (node == PROFILE_ROOT)
        return (struct profile_frame){.function = ROOT_FUNCTION};
    uint32_t file = frame.file ? frame.file : profile->functions[frame.function].file;
    return (struct profile_frame){frame.function, file, .line = frame.line};
}

static struct profile *costs_of(const struct tally *functions)
{
    const struct profile *profile = functions->profile;
    struct profile *costs = tally_table(profile);
    uint64_t *nothing = cli_allocate(profile->event_count, sizeof *nothing);
    for (uint32_t node = 0; node < profile->node_count; node++) {
        tally_add(costs, (struct profile_node){OWN_WORK, place_of(profile, node)},
                  profile_counts(profile, node));
        if (node == PROFILE_ROOT)
            continue;
        const struct profile_node *callee = &profile->nodes[node];
        tally_add(
            costs, (struct profile_node){callee->frame.function, place_of(profile, callee->parent)},
            functions->is_outermost[node] ? &functions->node_totals[node * profile->event_count]
                                          : nothing);
    }
    free(nothing);
    return costs;
}

static int by_place(const void *a, const void *b)
{
    const struct profile_node *one = *(void *const *)a, *two = *(void *const *)b;
    const int orders[] = {CLI_ORDER(one->frame.function, two->frame.function),
                          CLI_ORDER(one->frame.file, two->frame.file),
                          CLI_ORDER(one->frame.line, two->frame.line)};
    for (size_t i = 0; i < CLI_COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return CLI_ORDER(two->parent, one->parent);
}

/* Gives the file that is current after it. */
static uint32_t put_function(struct writer *writer, uint32_t number)
{
    struct profile_function function =
        writer->profile->functions[number == ROOT_FUNCTION ? 0 : number];
    fputc('\n', writer->out);
    put_name(writer, "ob", OBJECT, function.module);
    put_name(writer, "fl", SOURCE, function.file);
    if (number == ROOT_FUNCTION)
        fprintf(writer->out, "fn=(%zu) " ROOT_NAME "\n", writer->profile->text_count + 1);
    else
        put_name(writer, "fn", FUNCTION, function.name);
    return function.file;
}

static void put_call(struct writer *writer, uint32_t file, struct profile_function callee)
{
    put_name(writer, "cob", OBJECT, callee.module);
    if (callee.file != file)
        put_name(writer, "cfi", SOURCE, callee.file);
    put_name(writer, "cfn", FUNCTION, callee.name);
    fputs("calls=1 0\n", writer->out);
}

void picture_as_callgrind(const struct picture *picture)
{
    FILE *out = picture->out;
    const struct profile *profile = picture->profile;
    struct writer writer = {out, profile, cli_allocate(profile->text_count, 1)};
    struct tally functions = tally_of(profile, TALLY_FUNCTION);
    struct profile *costs = costs_of(&functions);
    size_t count = costs->node_count - 1;
    const struct profile_node **keys = cli_allocate(count, sizeof(void *));
    for (size_t i = 0; i < count; i++)
        keys[i] = &costs->nodes[i + 1];
    qsort(keys, count, sizeof(void *), by_place);

    put_header(&writer, picture->heading, tally_total(&functions, PROFILE_ROOT));
    uint32_t file = PROFILE_NO_TEXT;
    for (size_t i = 0; i < count; i++) {
        struct profile_frame place = keys[i]->frame;
        if (!i || place.function != keys[i - 1]->frame.function)
            file = put_function(&writer, place.function);
        if (place.file != file)
            put_name(&writer, "fi", SOURCE, file = place.file);
        if (keys[i]->parent != OWN_WORK)
            put_call(&writer, file, profile->functions[keys[i]->parent]);
        fprintf(out, "%u", place.line);
        put_counts(&writer, profile_counts(costs, (uint32_t)(keys[i] - costs->nodes)));
    }
    fputs("\ntotals:", out);
    put_counts(&writer, tally_total(&functions, PROFILE_ROOT));
    free(keys);
    free(writer.named_as);
    profile_free(costs);
    tally_free(&functions);
}
