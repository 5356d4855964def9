#include "cli/stat/target.h"

#include "cli/support/base.h"
#include "cli/support/events.h"
#include "cli/support/machine.h"
#include "cli/support/text.h"
#include "common/cpu_list.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <string.h>
#include <unistd.h>

enum { LAST_CPU = 8191, CPU_COMPONENT = 0 };

/* ---- Lists ---- */

static int by_id(const void *a, const void *b)
{
    return CLI_ORDER(*(const long *)a, *(const long *)b);
}

bool stat_ids_include(const struct stat_ids *ids, long id)
{
    return ids->count && bsearch(&id, ids->items, ids->count, sizeof id, by_id);
}

/* What is named twice is counted once. */
static void add_id(struct stat_ids *ids, long id)
{
    if (stat_ids_include(ids, id))
        return;
    ids->items = cli_grow(ids->items, ids->count, sizeof id);
    size_t at = ids->count++;
    for (; at > 0 && ids->items[at - 1] > id; at--)
        ids->items[at] = ids->items[at - 1];
    ids->items[at] = id;
}

/* Blanks part them too, as in the output of pidof and pgrep. */
static bool parse_ids(const char *list, long least, long most, bool has_ranges,
                      struct stat_ids *ids)
{
    static const char between[] = ", \t\n";
    list += strspn(list, between);
    do {
        char *end = (char *)list;
        long first = isdigit((unsigned char)*list) ? strtol(list, &end, 10) : -1, last = first;
        if (has_ranges && *end == '-' && isdigit((unsigned char)end[1]))
            last = strtol(end + 1, &end, 10);
        if (first < least || last < first || last > most || !strchr(between, *end))
            return false;
        for (long id = first; id <= last; id++)
            add_id(ids, id);
        list = end + strspn(end, between);
    } while (*list);
    return true;
}

bool stat_parse_processes(const char *list, struct stat_ids *ids)
{
    if (parse_ids(list, 1, INT_MAX, false, ids))
        return true;
    cli_usage_error("-p needs process ids, such as 1234,1240, not '%s'", list);
    return false;
}

bool stat_parse_cpus(const char *list, struct stat_ids *ids)
{
    if (parse_ids(list, 0, LAST_CPU, true, ids))
        return true;
    cli_usage_error("-C needs CPUs from 0 to %d, such as 0-3,8, not '%s'", LAST_CPU, list);
    return false;
}

/* ---- Processes ---- */

struct account {
    char name[64];
    bool is_ending, has_reaped;
    long threads; /* of its process, with an initial one that has ended */
};

static int open_account(long thread)
{
    char *path = cli_print("/proc/%ld/task/%ld/stat", thread, thread);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    return fd;
}

static struct account read_account(int fd)
{
    enum {
        FLAGS = 9,
        CHILD_FAULTS = 11,
        THREADS = 20,
        EXITING = 4
    }; /* as in proc(5), and PF_EXITING */
    struct account account = {.is_ending = true};
    char text[1024] = "";
    char *name = pread(fd, text, sizeof text - 1, 0) > 0 ? strchr(text, '(') : NULL;
    char *rest = name ? strrchr(name, ')') : NULL;
    if (!rest)
        return account;
    snprintf(account.name, sizeof account.name, "%.*s", (int)(rest - name - 1), name + 1);
    for (int column = 2; rest; column++) {
        long number = strtol(strsep(&rest, " "), NULL, 10);
        account.is_ending = column == FLAGS ? number & EXITING : account.is_ending;
        account.has_reaped |= column == CHILD_FAULTS && number;
        account.threads = column == THREADS ? number : account.threads;
    }
    return account;
}

static struct account account_of(long thread)
{
    int fd = open_account(thread);
    /* Only a thread that is gone has ended, and not one for which we lack a descriptor. */
    if (fd < 0)
        return (struct account){.is_ending = errno == ENOENT || errno == ESRCH};
    struct account account = read_account(fd);
    close(fd);
    return account;
}

char *stat_thread_name(long thread)
{
    return cli_print("%s-%ld", account_of(thread).name, thread);
}

bool stat_thread_has_ended(long thread)
{
    return account_of(thread).is_ending;
}

bool stat_process_has_reaped(long process)
{
    return account_of(process).has_reaped;
}

static bool process_has_ended(int fd)
{
    struct account account = read_account(fd);
    return account.is_ending && account.threads <= 1;
}

bool stat_target_has_ended(const struct stat_target *target)
{
    for (size_t i = 0; target->accounts && i < target->ids.count; i++)
        if (!process_has_ended(target->accounts[i]))
            return false;
    return target->accounts;
}

static long process_of(long thread)
{
    char *path = cli_print("/proc/%ld/status", thread), line[256];
    FILE *file = fopen(path, "re");
    long process = thread;
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, "Tgid:", strlen("Tgid:")) == 0)
            process = strtol(line + strlen("Tgid:"), NULL, 10);
    if (file)
        fclose(file);
    free(path);
    return process;
}

static bool find_process(long id, int *account)
{
    *account = open_account(id);
    if (*account < 0 && errno != ENOENT)
        cli_warn("cannot look at process %ld: %s", id, strerror(errno));
    else if (*account < 0)
        cli_warn("there is no process %ld; name one that 'ps -e' shows", id);
    else if (process_has_ended(*account))
        cli_warn("process %ld has ended; name one that is running", id);
    else if (process_of(id) != id)
        cli_warn("%ld is a thread of process %ld; name that, and add --per-thread", id,
                 process_of(id));
    else
        return true;
    return false;
}

struct stat_ids stat_target_threads(const struct stat_target *target)
{
    struct stat_ids threads = {0};
    for (size_t i = 0; i < target->ids.count; i++) {
        char *path = cli_print("/proc/%ld/task", target->ids.items[i]);
        DIR *folder = opendir(path);
        for (const struct dirent *entry; folder && (entry = readdir(folder));)
            if (*entry->d_name != '.')
                add_id(&threads, strtol(entry->d_name, NULL, 10));
        if (folder)
            closedir(folder);
        free(path);
    }
    return threads;
}

/* ---- CPUs ---- */

static bool find_cpus(struct stat_target *target)
{
    const char *online = target->online = cli_online_cpus();
    for (long cpu = PPL_NO_CPU;
         target->is_whole_node && (cpu = ppl_cpu_list_after(online, cpu)) != PPL_NO_CPU;)
        add_id(&target->ids, cpu);
    for (size_t i = 0; i < target->ids.count; i++) {
        long cpu = target->ids.items[i];
        if (ppl_cpu_list_after(online, cpu - 1) != cpu) {
            cli_warn("CPU %ld is absent or offline; choose among %s", cpu, online);
            return false;
        }
    }
    return true;
}

bool stat_target_has_grown(const struct stat_target *target)
{
    if (!target->is_whole_node)
        return false;
    char *online = cli_online_cpus();
    long cpu = PPL_NO_CPU;
    do
        cpu = ppl_cpu_list_after(online, cpu);
    while (stat_ids_include(&target->ids, cpu));
    free(online);
    return cpu != PPL_NO_CPU;
}

bool stat_cpu_lacks(long cpu, int code)
{
    if (PAPI_get_event_component(code) != CPU_COMPONENT)
        return false;
    if (IS_NATIVE(code))
        return papillon_get_perf_attr(code, PAPI_DOM_USER, (int)cpu,
                                      &(struct perf_event_attr){0}) == PAPI_ENOEVNT;
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    for (size_t i = 0; i < PAPI_MAX_INFO_TERMS && info.code[i]; i++)
        if (stat_cpu_lacks(cpu, (int)info.code[i]))
            return true;
    return false;
}

size_t stat_cpus_lacking(const struct stat_target *target, int code)
{
    size_t count = 0;
    for (size_t i = 0; target->kind == STAT_OF_CPUS && i < target->ids.count; i++)
        count += stat_cpu_lacks(target->ids.items[i], code);
    return count;
}

/* ---- Either ---- */

bool stat_target_find(struct stat_target *target)
{
    if (target->kind != STAT_OF_PROCESSES)
        return target->kind == STAT_OF_COMMAND || find_cpus(target);
    bool are_there = true;
    target->accounts = cli_allocate(target->ids.count, sizeof *target->accounts);
    for (size_t i = 0; i < target->ids.count; i++)
        are_there &= find_process(target->ids.items[i], &target->accounts[i]);
    return are_there;
}

void stat_target_free(struct stat_target *target)
{
    for (size_t i = 0; target->accounts && i < target->ids.count; i++)
        close(target->accounts[i]);
    free(target->accounts);
    free(target->ids.items);
    free(target->online);
}

char *stat_target_name(const struct stat_target *target)
{
    const long *ids = target->ids.items;
    size_t count = target->ids.count;
    if (target->kind == STAT_OF_COMMAND)
        return NULL;
    if (target->is_whole_node)
        return cli_print("all CPUs (%s)", target->online);
    char *name = target->accounts ? cli_copy(count > 1 ? "processes " : "process ")
                                  : cli_copy(count > 1 ? "CPUs " : "CPU ");
    for (size_t i = 0; i < count; i++) {
        if (target->accounts)
            cli_append(&name, "%s%ld (%s)", i ? ", " : "", ids[i], account_of(ids[i]).name);
        else if (!i || ids[i - 1] != ids[i] - 1)
            cli_append(&name, "%s%ld", i ? "," : "", ids[i]);
        else if (i + 1 == count || ids[i + 1] != ids[i] + 1)
            cli_append(&name, "-%ld", ids[i]);
    }
    return name;
}
