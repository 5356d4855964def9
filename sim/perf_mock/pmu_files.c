/* The files of sysfs and tracefs that tell of the machine's PMUs and tracepoints. */
#include "cpus/cpu.h"
#include "machine/part.h"
#include "perf_mock/pmus.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_FILES = 2048, PATH_SIZE = 128, NUMBERS_SIZE = 40 };

struct text_file {
    struct ppl_sim_file file;
    const char *text; /* without its newline */
    char path[PATH_SIZE], numbers[NUMBERS_SIZE];
};

static const struct ppl_sim_pmus *current;
static struct text_file files[MAX_FILES];
static size_t file_count;

static long read_text(const struct ppl_sim_file *file, void *bytes, size_t size, uint64_t offset)
{
    const char *text = ((const struct text_file *)file)->text;
    size_t length = strlen(text), done = 0;
    for (; done < size && offset + done <= length; done++)
        ((char *)bytes)[done] = (char)(offset + done < length ? text[offset + done] : '\n');
    return (long)done;
}

static int refuse(bool writable)
{
    (void)writable;
    return -EACCES;
}

/** With a @p text of NULL, the caller writes the file's numbers. */
static PPL_PRINTF(2) struct text_file *add_file(const char *text, const char *path, ...)
{
    if (file_count == MAX_FILES)
        abort(); /* a table has outgrown the limit */
    struct text_file *added = &files[file_count++];
    *added = (struct text_file){.file = {added->path, .read = read_text},
                                .text = text ? text : added->numbers};
    va_list arguments;
    va_start(arguments, path);
    vsnprintf(added->path, sizeof added->path, path, arguments);
    va_end(arguments);
    return added;
}

static void add_cpumask(const struct ppl_sim_pmu *pmu, const char *folder)
{
    const struct ppl_sim_machine *machine = ppl_sim_machine();
    char *to = add_file(pmu->cpus, "%s/cpumask", folder)->numbers;
    unsigned step =
        pmu->is_per_die ? ppl_sim_cpus_per_die(machine) : ppl_sim_cpus_per_socket(machine);
    for (unsigned cpu = 0; cpu < ppl_sim_cpu_count(machine); cpu += step)
        to = ppl_put_decimal(stpcpy(to, cpu ? "," : ""), cpu);
}

static void add_box(const struct ppl_sim_pmu *pmu, unsigned box)
{
    char folder[PATH_SIZE];
    int length = snprintf(folder, sizeof folder, "/sys/bus/event_source/devices/%s", pmu->name);
    if (pmu->boxes)
        snprintf(folder + length, sizeof folder - (size_t)length, "_%u", box);
    ppl_put_decimal(add_file(NULL, "%s/type", folder)->numbers, pmu->type + box);
    if (pmu->role == PPL_SIM_UNCORE_PMU)
        add_cpumask(pmu, folder);
    else if (pmu->cpus)
        add_file(pmu->cpus, "%s/cpus", folder);
    for (const struct ppl_sim_format *format = pmu->formats; format && format->name; format++)
        add_file(format->bits, "%s/format/%s", folder, format->name);
    for (const struct ppl_sim_alias *alias = pmu->aliases; alias && alias->name; alias++) {
        add_file(alias->terms, "%s/events/%s", folder, alias->name);
        if (alias->scale)
            add_file(alias->scale, "%s/events/%s.scale", folder, alias->name);
        if (alias->unit)
            add_file(alias->unit, "%s/events/%s.unit", folder, alias->name);
    }
}

static void add_tracepoints(const struct ppl_sim_pmus *table)
{
    const char *root = table->tracefs ? table->tracefs : "/sys/kernel/tracing";
    for (size_t i = 0; table->tracepoints && table->tracepoints[i].name; i++) {
        const char *name = table->tracepoints[i].name;
        struct text_file *id = add_file(NULL, "%s/events/%s/id", root, name);
        ppl_put_decimal(id->numbers, i + 1);
        id->file.open = table->tracefs_is_closed ? refuse : NULL;
        add_file("0", "%s/events/%.*s/enable", root, (int)strcspn(name, "/"), name);
    }
    if (table->tracepoints)
        add_file("0", "%s/events/enable", root);
}

static void add_topology(unsigned cpu)
{
    const struct ppl_sim_machine *machine = ppl_sim_machine();
    ppl_put_decimal(
        add_file(NULL, "/sys/devices/system/cpu/cpu%u/topology/physical_package_id", cpu)->numbers,
        ppl_sim_socket_of(cpu));
    ppl_put_decimal(add_file(NULL, "/sys/devices/system/cpu/cpu%u/topology/die_id", cpu)->numbers,
                    cpu / ppl_sim_cpus_per_die(machine) % machine->dies_per_socket);
}

void ppl_sim_use_pmus(const struct ppl_sim_pmus *table)
{
    current = table;
    file_count = 0;
    for (const struct ppl_sim_pmu *pmu = table->pmus; pmu && pmu->name; pmu++)
        for (unsigned box = 0; box == 0 || box < pmu->boxes; box++)
            add_box(pmu, box);
    add_tracepoints(table);
    for (unsigned cpu = 0; table->pmus && cpu < ppl_sim_cpu_count(ppl_sim_machine()); cpu++)
        add_topology(cpu);
    add_file(ppl_sim_cpu()->has_watchdog ? "1" : "0", "/proc/sys/kernel/nmi_watchdog");
    if (table->release)
        add_file(table->release, "/proc/sys/kernel/osrelease");
}

const struct ppl_sim_pmus *ppl_sim_pmus(void)
{
    return current;
}

static void choose_table(void)
{
    static const struct ppl_sim_pmus none;
    const struct ppl_sim_pmus *const *table = ppl_sim_pmu_tables;
    while (*table && strcmp((*table)->machine, ppl_sim_machine()->name) != 0)
        table++;
    ppl_sim_use_pmus(*table ? *table : &none);
}

static const struct ppl_sim_file *file_at(size_t index)
{
    return index < file_count ? &files[index].file : NULL;
}

static const struct ppl_sim_part files_part = {.reset = choose_table, .file = file_at};
PPL_SIM_JOIN(files_part);
