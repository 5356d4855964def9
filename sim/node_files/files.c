#include "node_files/files.h"

#include "machine/node.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_FILES = 1024, MAX_TEXT = 16384, UPDATE_NS = 50000000, NJ_PER_UJ = 1000 };

static struct ppl_sim_node_file files[MAX_FILES];
static size_t file_count;
static char folder[sizeof files->path];

/* Forked children share it. */
static struct changes {
    struct slot {
        uint64_t added; /* by writes and by tests, modulo 2^64 */
        uint64_t updated_ns, busy_ns, above_idle;
    } slots[MAX_FILES];
} * changes;

/* As in the kernel, a read from the start makes the text, and later ones go on in it. */
static struct {
    const struct ppl_sim_node_file *file;
    size_t length;
    char text[MAX_TEXT];
} printed;

void ppl_sim_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printed.length += (size_t)vsnprintf(printed.text + printed.length, MAX_TEXT - printed.length,
                                        format, arguments);
    va_end(arguments);
    if (printed.length >= MAX_TEXT)
        abort(); /* a machine has outgrown the limit */
}

uint64_t ppl_sim_level(const struct ppl_sim_node_file *file)
{
    const struct ppl_sim_draw *draw = &file->content.draw;
    struct slot *slot = &changes->slots[file->slot];
    uint64_t now_ns = ppl_sim_meter_ns(), busy_ns = ppl_sim_draw_busy_ns(draw);
    if (now_ns - slot->updated_ns >= UPDATE_NS) {
        slot->above_idle =
            ppl_sim_scale(draw->per_busy_cpu, busy_ns - slot->busy_ns, now_ns - slot->updated_ns);
        slot->updated_ns = now_ns;
        slot->busy_ns = busy_ns;
    }
    return draw->idle + slot->above_idle;
}

static uint64_t raw_number(const struct ppl_sim_node_file *file)
{
    const struct ppl_sim_content *content = &file->content;
    return content->start + changes->slots[file->slot].added +
           (content->measure ? content->measure(file) : 0);
}

static void set_raw_number(const struct ppl_sim_node_file *file, uint64_t number)
{
    changes->slots[file->slot].added += number - raw_number(file);
}

static void catch_up_with_all(void)
{
    if (!ppl_sim_source()->sample)
        return;
    ppl_sim_catch_up();
    PPL_SIM_EACH_TASK (task)
        ppl_sim_catch_up_with(task);
}

static void print_file(const struct ppl_sim_node_file *file)
{
    const struct ppl_sim_content *content = &file->content;
    if (content->draw.per_busy_cpu)
        catch_up_with_all();
    uint64_t number = raw_number(file);
    if (content->sticks_at && number > content->sticks_at)
        number = content->sticks_at;
    if (content->tick_nj)
        number = (number & UINT32_MAX) * content->tick_nj / NJ_PER_UJ;

    printed.file = file;
    printed.length = 0;
    if (content->text)
        ppl_sim_print("%s\n", content->text);
    else if (content->print)
        content->print(file, number);
    else
        ppl_sim_print("%" PRIu64 "\n", number);
}

static long read_file(const struct ppl_sim_file *base, void *bytes, size_t size, uint64_t offset)
{
    const struct ppl_sim_node_file *file = (const struct ppl_sim_node_file *)base;
    if (offset == 0 || printed.file != file)
        print_file(file);
    return ppl_sim_copy_out(bytes, size, offset, printed.text, printed.length);
}

static long write_file(const struct ppl_sim_file *base, const void *bytes, size_t size,
                       uint64_t offset)
{
    (void)offset;
    const struct ppl_sim_node_file *file = (const struct ppl_sim_node_file *)base;
    char text[32] = "", *end;
    memcpy(text, bytes, size < sizeof text ? size : 0);
    uint64_t number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || end[*end == '\n'] != '\0' || number > file->content.most)
        return -EINVAL;
    set_raw_number(file, number - number % file->content.step);
    return (long)size;
}

int papillon_sim_set_number(const char *path, uint64_t number)
{
    int result = -ENOENT;
    ppl_sim_lock();
    catch_up_with_all();
    for (const struct ppl_sim_node_file *file = files; file < files + file_count; file++) {
        if (file->content.text || strcmp(file->path, path) != 0)
            continue;
        unsigned tick_nj = file->content.tick_nj;
        set_raw_number(file, tick_nj ? ppl_sim_scale(number, NJ_PER_UJ, tick_nj) : number);
        result = 0;
    }
    ppl_sim_unlock();
    return result;
}

/* ---- Building ---- */

void ppl_sim_enter(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(folder, sizeof folder, format, arguments);
    va_end(arguments);
}

static struct ppl_sim_node_file *add(struct ppl_sim_content content, const char *in,
                                     const char *name)
{
    if (file_count == MAX_FILES || strlen(in) + 1 + strlen(name) >= sizeof files->path)
        abort(); /* a machine has outgrown the limits */
    struct ppl_sim_node_file *file = &files[file_count];
    *file = (struct ppl_sim_node_file){
        .file = {file->path, read_file, .write = content.step ? write_file : NULL},
        .content = content,
        .slot = file_count++};
    stpcpy(stpcpy(stpcpy(file->path, in), "/"), name);
    return file;
}

void ppl_sim_add_file(struct ppl_sim_content content, const char *format, ...)
{
    char name[sizeof folder];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    add(content, folder, name);
}

void ppl_sim_add_label(const char *name, const char *format, ...)
{
    struct ppl_sim_node_file *file = add(PPL_SIM_NUMBER(0), folder, name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(file->own_text, sizeof file->own_text, format, arguments);
    va_end(arguments);
    file->content.text = file->own_text;
}

void ppl_sim_link_folder(const char *other)
{
    size_t length = strlen(folder);
    for (size_t i = 0, count = file_count; i < count; i++)
        if (strncmp(files[i].path, folder, length) == 0 && files[i].path[length] == '/')
            add(files[i].content, other, files[i].path + length + 1)->slot = i;
}

void ppl_sim_clear_node_files(void)
{
    static char room[PPL_SIM_ROOM_FOR(struct changes)];
    changes = ppl_sim_share(room, sizeof room);
    file_count = 0;
    printed.file = NULL;
}

const struct ppl_sim_file *ppl_sim_node_file_at(size_t index)
{
    return index < file_count ? &files[index].file : NULL;
}
