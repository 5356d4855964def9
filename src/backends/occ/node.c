#include "backends/occ/node.h"

#include "common/error.h"
#include "hal/files.h"
#include "hal/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define SENSOR_FILE PPL_OPAL_FOLDER "exports/occ_inband_sensors"
#define REMEDY "try again once the OCC has restarted, or capture the node again"

struct ppl_occ_node ppl_occ_node;

int ppl_occ_read_bytes(unsigned occ, uint32_t offset, uint8_t *bytes, size_t size)
{
    uint64_t start = (uint64_t)occ * PPL_OCC_BLOCK_BYTES + offset;
    long got = ppl_hal_file_read_all(ppl_occ_node.file.fd, bytes, size, start);
    if (got < 0)
        return ppl_opal_fail("read", SENSOR_FILE, got);
    if ((size_t)got < size)
        return ppl_fail(PAPI_ESYS, "the sensor file now ends inside OCC %u's block; " REMEDY, occ);
    return PAPI_OK;
}

static int explain(const struct ppl_occ_flaw *flaw)
{
    return ppl_fail(PAPI_ECMP, "%s is %llu but must %s; " REMEDY, flaw->field,
                    (unsigned long long)flaw->found, flaw->rule);
}

int ppl_occ_read_header(unsigned occ, struct ppl_occ_header *header)
{
    uint8_t bytes[PPL_OCC_HEADER_BYTES];
    struct ppl_occ_flaw flaw;
    int status = ppl_occ_read_bytes(occ, 0, bytes, sizeof bytes);
    if (status != PAPI_OK)
        return status;
    return ppl_occ_parse_header(bytes, sizeof bytes, header, &flaw) ? PAPI_OK : explain(&flaw);
}

int ppl_occ_read_names(unsigned occ, const struct ppl_occ_header *header, ppl_occ_visit_fn visit,
                       void *context)
{
    enum { BATCH = 32 }; /* small enough for a signal handler's stack */
    uint8_t entries[BATCH][PPL_OCC_ENTRY_BYTES];
    int status = PAPI_OK;
    for (uint32_t i = 0; i < header->sensor_count && status == PAPI_OK; i++) {
        if (i % BATCH == 0) {
            size_t left = header->sensor_count - i;
            status =
                ppl_occ_read_bytes(occ, header->names + i * PPL_OCC_ENTRY_BYTES, (uint8_t *)entries,
                                   (left < BATCH ? left : BATCH) * PPL_OCC_ENTRY_BYTES);
            if (status != PAPI_OK)
                return status;
        }
        struct ppl_occ_sensor sensor;
        struct ppl_occ_flaw flaw;
        bool is_sound = ppl_occ_parse_sensor(entries[i % BATCH], sizeof entries[0], &sensor, &flaw);
        status = is_sound ? visit(context, i, &sensor) : explain(&flaw);
        if (status != PAPI_OK)
            ppl_error_prefix("name entry %u", (unsigned)i);
    }
    return status;
}

int ppl_occ_find_sensor(const struct ppl_occ_sensor *sensors, size_t count, const char *name,
                        size_t length)
{
    if (length >= sizeof sensors->name)
        return -1;
    for (size_t i = 0; i < count; i++) {
        if (sensors[i].name[length] == '\0' && strncasecmp(sensors[i].name, name, length) == 0)
            return (int)i;
    }
    return -1;
}

static int keep_sensor(void *context, uint32_t index, const struct ppl_occ_sensor *sensor)
{
    struct ppl_occ_sensor *sensors = context;
    if (ppl_occ_find_sensor(sensors, index, sensor->name, strlen(sensor->name)) >= 0)
        return ppl_fail(PAPI_ECMP, "the name %s is used twice; " REMEDY, sensor->name);
    sensors[index] = *sensor;
    return PAPI_OK;
}

static int load_block(unsigned occ, int64_t file_size, struct ppl_occ_block *block)
{
    int64_t length = file_size - (int64_t)occ * PPL_OCC_BLOCK_BYTES;
    if (length < PPL_OCC_BLOCK_BYTES)
        return explain(&(struct ppl_occ_flaw){.field = "the truncated block's length",
                                              .found = (uint64_t)length,
                                              .rule = "be 153600 bytes"});
    int status = ppl_occ_read_header(occ, &block->header);
    if (status != PAPI_OK)
        return status;
    struct ppl_occ_sensor *sensors = ppl_hal_alloc(block->header.sensor_count, sizeof *sensors);
    if (!sensors)
        return ppl_out_of_memory();
    status = ppl_occ_read_names(occ, &block->header, keep_sensor, sensors);
    if (status == PAPI_OK)
        block->sensors = sensors;
    else
        free(sensors);
    return status;
}

void ppl_occ_node_refusals(char *text, size_t size)
{
    text[0] = '\0';
    for (unsigned occ = 0; occ < ppl_occ_node.block_count; occ++) {
        const struct ppl_occ_block *block = &ppl_occ_node.blocks[occ];
        size_t used = strlen(text);
        if (!block->sensors)
            snprintf(text + used, size - used, "%sOCC %u is disabled: %s", used ? ". " : "", occ,
                     block->refusal);
    }
}

/* Bad content disables its own block. A failure of the system fails the open, to be tried again. */
static int load_blocks(void)
{
    int64_t size = ppl_hal_file_size(ppl_occ_node.file.fd);
    if (size < 0)
        return ppl_opal_fail("measure", SENSOR_FILE, (long)size);
    if (size == 0 || size > (int64_t)PPL_OCC_MAX_BLOCKS * PPL_OCC_BLOCK_BYTES)
        return ppl_fail(PAPI_ECMP,
                        "the size of " SENSOR_FILE " is %lld but must be that of 1 to 8 blocks of "
                        "153600 bytes; capture the node again",
                        (long long)size);
    ppl_occ_node.block_count = (unsigned)((size - 1) / PPL_OCC_BLOCK_BYTES + 1);

    char reason[PAPI_HUGE_STR_LEN];
    bool has_any = false;
    for (unsigned occ = 0; occ < ppl_occ_node.block_count; occ++) {
        struct ppl_occ_block *block = &ppl_occ_node.blocks[occ];
        ppl_trial_begin();
        int status = load_block(occ, size, block);
        PPL_SET_TEXT(reason, ppl_error_message());
        ppl_trial_end();
        if (status == PAPI_OK)
            has_any = true;
        else if (status == PAPI_ECMP)
            PPL_SET_TEXT(block->refusal, reason);
        else
            return ppl_fail(status, "%s", reason);
    }
    if (has_any)
        return PAPI_OK;
    ppl_occ_node_refusals(reason, sizeof reason);
    return ppl_fail(PAPI_ECMP, "%s", reason);
}

int ppl_occ_node_open(void)
{
    int status = ppl_opal_open(&ppl_occ_node.file, SENSOR_FILE);
    if (status != PAPI_OK)
        return status;
    status = load_blocks();
    if (status != PAPI_OK)
        ppl_occ_node_close();
    return status;
}

void ppl_occ_node_close(void)
{
    for (unsigned occ = 0; occ < ppl_occ_node.block_count; occ++) {
        free(ppl_occ_node.blocks[occ].sensors);
        ppl_occ_node.blocks[occ].sensors = NULL;
    }
    ppl_occ_node.block_count = 0;
    ppl_opal_close(&ppl_occ_node.file);
}
