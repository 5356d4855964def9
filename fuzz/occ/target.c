/* Fuzzes the parser and the read path of sensors_ppc, through the backend's table. */
#include "backends/backend.h"
#include "backends/occ/node.h"
#include "common/error.h"
#include "fuzz.h"
#include "script.h"
#include "scripted_file.h"

#include <math.h>

enum { MAX_STEPS = 12 };

extern const struct ppl_backend_ops ppl_occ_backend;
static const struct ppl_backend_ops *const backend = &ppl_occ_backend;

static struct {
    bool is_probed;
    void *group;
    size_t count;
    struct ppl_event events[EVENTS];
    struct ppl_sample samples[EVENTS];
    bool only_grows[EVENTS];
    uint64_t floor[EVENTS];
} program;

static void check_is_text(const char *text)
{
    for (; *text; text++)
        FUZZ_CHECK(*text >= ' ' && *text <= '~');
}

/* Whatever the listing names must resolve to a later event, or a listing could go on for ever. */
static void check_listing(const struct ppl_event *event)
{
    static PAPI_event_info_t info;
    char name[PAPI_MAX_STR_LEN];
    struct ppl_event next = {.id = 0};
    FUZZ_CHECK(backend->describe(event, &info) == PAPI_OK);
    check_is_text(info.units);
    if (backend->next(backend, event, (enum ppl_listing)(event->id >> 8 & 1), name, sizeof name)) {
        check_is_text(name);
        FUZZ_CHECK(backend->resolve(name, &next) == PAPI_OK && next.id > event->id);
    }
}

static void add_event(void)
{
    static const char *const qualifiers[QUALIFIERS] = {
        "", ":min", ":job_scheduler_max", ":accumulator", ":value", ":mean", ":energy"};
    unsigned occ = script_take(1) % ppl_occ_node.block_count;
    unsigned index = script_take(1), qualifier = script_take(1) % QUALIFIERS;
    const struct ppl_occ_block *block = &ppl_occ_node.blocks[occ];
    if (!block->sensors)
        return;
    const struct ppl_occ_sensor *sensor = &block->sensors[index % block->header.sensor_count];
    char name[PAPI_MAX_STR_LEN];
    char *end = stpcpy(stpcpy(name, sensor->name), ":occ=");
    *end++ = (char)('0' + occ);
    stpcpy(end, qualifiers[qualifier]);
    if (backend->resolve(name, &program.events[program.count]) != PAPI_OK)
        return;
    program.only_grows[program.count++] =
        qualifier == ENERGY || (qualifier == ACCUMULATOR && sensor->is_counter);
}

static void close_all(void)
{
    if (program.group)
        backend->close(program.group);
    if (program.is_probed)
        backend->shutdown();
    memset(&program, 0, sizeof program);
    FUZZ_CHECK(!script_file_is_open());
}

static void open_and_start(void)
{
    static PAPI_component_info_t info;
    close_all();
    program.is_probed = backend->probe(backend, &info) == PAPI_OK;
    for (int i = 0; i < EVENTS && program.is_probed; i++)
        add_event();
    if (program.count == 0)
        return;
    check_listing(&program.events[0]);

    struct ppl_counter counters[EVENTS];
    for (size_t i = 0; i < program.count; i++)
        counters[i] = (struct ppl_counter){.event = &program.events[i]};
    FUZZ_CHECK(backend->configure(&program.group, &(struct ppl_group_config){.cpu = -1}, counters,
                                  program.count) == PAPI_OK);
    if (backend->start(program.group, program.samples) != PAPI_OK)
        close_all();
}

static void check_sample(size_t i)
{
    const struct ppl_sample *sample = &program.samples[i];
    double real;
    memcpy(&real, &sample->value, sizeof real);
    FUZZ_CHECK(sample->value <= INT64_MAX && (!sample->is_double || isfinite(real)));
    FUZZ_CHECK(sample->status != PAPILLON_ABSENT || sample->value == 0);
    FUZZ_CHECK(sample->running <= sample->enabled);
    FUZZ_CHECK(!program.only_grows[i] || sample->value >= program.floor[i]);
}

static void read_values(unsigned reasons)
{
    script_change_file_during(script_take(1));
    if (!program.group)
        return;
    if (backend->read(program.group, program.samples, reasons) != PAPI_OK) {
        check_is_text(ppl_error_message());
        return;
    }
    for (size_t i = 0; i < program.count; i++) {
        check_sample(i);
        program.floor[i] = reasons & PPL_READ_REBASE ? 0 : program.samples[i].value;
    }
}

/* The backend never hands the parser less than it asks for, so this does. */
static void parse_tail(const uint8_t *data, size_t size)
{
    size_t length = size % (PPL_OCC_ENTRY_BYTES + 1);
    struct ppl_occ_header header;
    struct ppl_occ_sensor sensor;
    struct ppl_occ_flaw flaw;
    FUZZ_CHECK(ppl_occ_parse_header(data + size - length, length, &header, &flaw) || flaw.field);
    FUZZ_CHECK(ppl_occ_parse_sensor(data + size - length, length, &sensor, &flaw) || flaw.field);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    parse_tail(data, size);
    script_begin(data, size);
    for (int step = 0; step < MAX_STEPS; step++) {
        script_change_file();
        if (script_has_ended())
            break;
        enum command command = (enum command)(script_take(1) % COMMANDS);
        if (command == OPEN)
            open_and_start();
        else
            read_values(command == REBASE ? PPL_READ_REPORT | PPL_READ_REBASE : PPL_READ_REPORT);
    }
    close_all();
    return 0;
}
