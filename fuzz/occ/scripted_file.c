#include "scripted_file.h"

#include "backends/occ/parser.h"
#include "fuzz.h"
#include "hal/clock.h"
#include "hal/environment.h"
#include "hal/files.h"
#include "hal/memory.h"
#include "hal/system.h"
#include "hal/task.h"
#include "script.h"

#include <errno.h>

enum { CAPACITY = (PPL_OCC_MAX_BLOCKS + 1) * PPL_OCC_BLOCK_BYTES, MAX_WRITES = 256 };

static uint8_t content[CAPACITY + UINT8_MAX];

static struct {
    const uint8_t *next, *end;
    uint64_t now_ns;
    size_t file_size, read_limit;
    unsigned reads_to_change;
    bool is_open;
    unsigned write_count;
} script;

/* Undoing these is far quicker than clearing the whole file. */
static struct {
    uint32_t offset, length;
} writes[MAX_WRITES];

void script_begin(const uint8_t *data, size_t size)
{
    for (unsigned i = 0; i < script.write_count; i++)
        memset(content + writes[i].offset, 0, writes[i].length);
    memset(&script, 0, sizeof script);
    script.next = data;
    script.end = data + size;
    script.file_size = PPL_OCC_BLOCK_BYTES;
    script.read_limit = SIZE_MAX;
}

bool script_has_ended(void)
{
    return script.next == script.end;
}

uint32_t script_take(unsigned bytes)
{
    uint32_t number = 0;
    while (bytes-- > 0)
        number = number << 8 | (script_has_ended() ? 0U : *script.next++);
    return number;
}

static void write_bytes(void)
{
    uint32_t offset = script_take(3) % CAPACITY, length = script_take(1);
    if (length > script.end - script.next)
        length = (uint32_t)(script.end - script.next);
    if (script.write_count < MAX_WRITES) {
        memcpy(content + offset, script.next, length);
        writes[script.write_count].offset = offset;
        writes[script.write_count++].length = length;
    }
    script.next += length;
}

void script_change_file(void)
{
    script.reads_to_change = 0;
    while (!script_has_ended() && *script.next % COMMANDS < OPEN) {
        enum command command = (enum command)(script_take(1) % COMMANDS);
        if (command == WRITE)
            write_bytes();
        else if (command == WAIT)
            script.now_ns += UINT64_C(1) << script_take(1) % 54;
        else if (command == RESIZE)
            script.file_size = script_take(3) % CAPACITY;
        else
            script.read_limit = 16 + script_take(1);
    }
}

void script_change_file_during(unsigned nth)
{
    script.reads_to_change = nth;
}

bool script_file_is_open(void)
{
    return script.is_open;
}

int ppl_hal_file_open(const char *path, bool writable)
{
    FUZZ_CHECK(path && !writable && !script.is_open);
    script.is_open = true;
    return 3;
}

long ppl_hal_file_read(int fd, void *bytes, size_t size, uint64_t offset)
{
    /* No content may lead a read from one OCC's block into another's. */
    FUZZ_CHECK(fd == 3 && script.is_open && size > 0);
    FUZZ_CHECK(offset / PPL_OCC_BLOCK_BYTES == (offset + size - 1) / PPL_OCC_BLOCK_BYTES);
    if (script.reads_to_change > 0 && --script.reads_to_change == 0)
        script_change_file();
    if (offset >= script.file_size)
        return 0;
    if (size > script.file_size - offset)
        size = (size_t)(script.file_size - offset);
    if (size > script.read_limit)
        size = script.read_limit;
    memcpy(bytes, content + offset, size);
    return (long)size;
}

long ppl_hal_file_write(int fd, const void *bytes, size_t size, uint64_t offset)
{
    (void)fd, (void)bytes, (void)size, (void)offset;
    return -EBADF;
}

int64_t ppl_hal_file_size(int fd)
{
    FUZZ_CHECK(fd == 3);
    return (int64_t)script.file_size;
}

void ppl_hal_file_close(int fd)
{
    FUZZ_CHECK(fd == 3 && script.is_open);
    script.is_open = false;
}

struct ppl_hal_file_id ppl_hal_file_identify(int fd)
{
    return (struct ppl_hal_file_id){1, (uint64_t)fd};
}

const char *ppl_hal_env_path(const char *name)
{
    (void)name;
    return NULL;
}

papillon_origin_t ppl_hal_origin(void)
{
    return PAPILLON_SIMULATED;
}

long ppl_hal_task_id(void)
{
    return 1;
}

uint64_t ppl_hal_steady_ns(void)
{
    return script.now_ns;
}

void *ppl_hal_alloc(size_t count, size_t size)
{
    return calloc(count, size);
}

void *ppl_hal_map_pages(size_t bytes)
{
    return calloc(1, bytes);
}

void ppl_hal_unmap_pages(void *pages, size_t bytes)
{
    (void)bytes;
    free(pages);
}
