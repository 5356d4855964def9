#include "cli/report/sources.h"

#include "cli/report/command_reader.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* PAPI numbers a serial run's file at random, below a million. Ranks are denser. */
    SPARSEST_RANKS = 16,
    FEWEST_FILES_FOR_PROGRESS = 50,
    MOST_NAMED_GAPS = 8,
    CLOCK_SKEW_SECONDS = 3600, /* between this machine and a file server */
};

static bool progress_shown;

static void show_progress(const char *verb, size_t done, size_t total)
{
    if (total < FEWEST_FILES_FOR_PROGRESS || done % (total / FEWEST_FILES_FOR_PROGRESS) ||
        !isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\r%s %zu of %zu files\033[K", verb, done, total);
    progress_shown = true;
}

void sources_clear_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

void sources_reject(struct sources *sources, const char *path, const char *cause)
{
    sources_clear_progress();
    cli_warn("%s: %s", path, cause);
    sources->failed = true;
}

/* What is wrong with the file comes out when it is loaded. */
static void read_header(struct region_header *header, const char *path)
{
    struct mapping mapping;
    mapping_open(&mapping, path);
    region_file_read_header(header, &mapping);
    mapping_close(&mapping);
}

static void add_file(struct sources *sources, const char *path, const char *tag)
{
    struct source source = {0};
    read_header(&source.header, path);
    if (tag && strcmp(tag, source.header.tag) != 0)
        return;
    source.path = cli_copy(path);
    sources->files = cli_grow(sources->files, sources->count, sizeof source);
    sources->files[sources->count++] = source;
}

/* PAPI 6.0's names have no suffix. */
static int is_json(const struct dirent *entry)
{
    return fnmatch("*.json", entry->d_name, FNM_PERIOD | FNM_CASEFOLD) == 0 ||
           fnmatch("rank_+([0-9])", entry->d_name, FNM_EXTMATCH) == 0;
}

/* Gives the number of .json files, or -1 with errno. */
static int add_folder(struct sources *sources, const char *folder, const char *tag)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_json, NULL);
    size_t first = sources->count;
    for (int i = 0; i < count; i++) {
        show_progress("sorting", (size_t)i, (size_t)count);
        char *path = cli_print("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                               entries[i]->d_name);
        /* A folder holds one run, so one file of another is enough to pass it over. */
        if (!tag || i == 0 || sources->count > first)
            add_file(sources, path, tag);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return count;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void sources_add(struct sources *sources, const char *path)
{
    char *inner = cli_print("%s/" SOURCES_FOLDER, path);
    if (!is_folder(path)) {
        mapping_drain(path);
        add_file(sources, path, NULL);
    } else {
        int count = add_folder(sources, is_folder(inner) ? inner : path, NULL);
        if (count <= 0)
            sources_reject(sources, path,
                           count < 0 ? strerror(errno) : "this folder has no .json files");
    }
    free(inner);
}

void sources_add_tagged(struct sources *sources, const char *parent, const char *tag,
                        long long since)
{
    DIR *folder = opendir(parent);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (strncmp(entry->d_name, SOURCES_FOLDER, strlen(SOURCES_FOLDER)) != 0 ||
            fstatat(dirfd(folder), entry->d_name, &status, 0) < 0 ||
            status.st_mtime < since - CLOCK_SKEW_SECONDS)
            continue;
        char *path = cli_print("%s/%s", parent, entry->d_name);
        add_folder(sources, path, tag);
        free(path);
    }
    closedir(folder);
}

bool sources_peek(const char *path, struct region_header *header)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_json, NULL);
    char *file = count > 0 ? cli_print("%s/%s", path, entries[0]->d_name) : cli_copy(path);
    bool exists = count > 0 || (count < 0 && errno == ENOTDIR);
    read_header(header, file);
    while (count > 0)
        free(entries[--count]);
    free(entries);
    free(file);
    return exists;
}

static int by_rank(const void *a, const void *b)
{
    const struct source *first = a, *second = b;
    const struct region_header *one = &first->header, *two = &second->header;
    int order = strcmp(first->run, second->run);
    order = order ? order : CLI_ORDER(one->rank, two->rank);
    order = order ? order : strcmp(one->host, two->host);
    order = order ? order : CLI_ORDER(one->pid, two->pid);
    return order ? order : CLI_ORDER(one->start_ns, two->start_ns);
}

static int by_host(const void *a, const void *b)
{
    const struct source *first = a, *second = b;
    int order = strcmp(first->run, second->run);
    order = order ? order : strcmp(first->header.host, second->header.host);
    return order ? order : CLI_ORDER(first->place, second->place);
}

static void sort(struct sources *sources, int (*compare)(const void *, const void *))
{
    if (sources->count)
        qsort(sources->files, sources->count, sizeof *sources->files, compare);
}

size_t sources_run_length(const struct sources *sources, size_t first)
{
    size_t end = first;
    while (end < sources->count && strcmp(sources->files[end].run, sources->files[first].run) == 0)
        end++;
    return end - first;
}

/* PAPI's files say nothing of their run, so the folder stands for it at first. */
static void name_run(struct source *source)
{
    if (source->header.run[0]) {
        source->run = cli_copy(source->header.run);
        return;
    }
    char *real = realpath(source->path, NULL);
    source->run = real ? real : cli_copy(source->path);
    char *name = strrchr(source->run, '/');
    if (name && fnmatch("/rank_+([0-9])?(.json)", name, FNM_EXTMATCH) == 0) {
        source->header.rank = strtoll(name + strlen("/rank_"), NULL, 10);
        *name = '\0';
    }
}

static void split_serial_runs(struct sources *sources)
{
    for (size_t first = 0, length; first < sources->count; first += length) {
        length = sources_run_length(sources, first);
        for (struct source *source = &sources->files[first];
             source < &sources->files[first + length]; source++) {
            if (source->header.run[0] || source->header.rank < (long long)length * SPARSEST_RANKS)
                continue;
            char *folder = source->run;
            source->run = cli_print("%s/%s", folder, strchr(folder, '\0') + 1); /* as it was cut */
            source->header.rank = -1;
            free(folder);
        }
    }
}

static void free_source(struct source *source)
{
    free(source->path);
    free(source->run);
}

/* A file that is cut short before it says whose it is must not pass for a copy of another. */
static bool is_copy(const struct source *one, const struct source *two)
{
    return by_rank(one, two) == 0 && (!one->header.run[0] || one->header.start_ns);
}

void sources_sort(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        name_run(&sources->files[i]);
    sort(sources, by_rank);
    split_serial_runs(sources);
    sort(sources, by_rank);

    size_t kept = 0;
    for (size_t i = 0; i < sources->count; i++) {
        struct source *source = &sources->files[i];
        const struct source *before = kept ? &sources->files[kept - 1] : NULL;
        if (before && is_copy(before, source)) {
            sources_clear_progress();
            cli_warn("%s: counted once, since it is from the same process as %s", source->path,
                     before->path);
            free_source(source);
            continue;
        }
        source->place = before && strcmp(before->run, source->run) == 0 ? before->place + 1 : 0;
        sources->files[kept++] = *source;
    }
    sources->count = kept;
    sort(sources, by_host);
}

bool sources_include(const struct sources *sources, const char *path)
{
    struct stat wanted, status;
    if (!path || stat(path, &wanted) < 0)
        return false;
    for (size_t i = 0; i < sources->count; i++)
        if (stat(sources->files[i].path, &status) == 0 && status.st_dev == wanted.st_dev &&
            status.st_ino == wanted.st_ino)
            return true;
    return false;
}

long long sources_earliest_start(const struct sources *sources, size_t first, size_t count)
{
    long long earliest = 0;
    for (const struct source *source = &sources->files[first]; count-- > 0; source++)
        if (source->header.start_ns > 0 && (source->header.start_ns < earliest || !earliest))
            earliest = source->header.start_ns;
    return earliest;
}

char *sources_missing_ranks(const struct sources *sources, size_t first, size_t count)
{
    /* In order, and then the size, which ends the last gap. */
    long long *ranks = cli_allocate(count + 1, sizeof *ranks), latest = -1, missing = 0;
    for (size_t i = first; i < first + count; i++)
        ranks[sources->files[i].place] = sources->files[i].header.rank;
    ranks[count] = sources->files[first].header.ranks;
    char *list = cli_copy("");
    for (size_t i = 0, gaps = 0; i <= count; i++) {
        if (ranks[i] <= latest || ranks[i] > ranks[count])
            continue;
        long long length = ranks[i] - 1 - latest;
        if (length && ++gaps <= MOST_NAMED_GAPS)
            cli_append(&list, length > 1 ? "%s%lld-%lld" : "%s%lld", *list ? ", " : "", latest + 1,
                       ranks[i] - 1);
        else if (length && gaps == MOST_NAMED_GAPS + 1)
            cli_append(&list, " and more");
        missing += length;
        latest = ranks[i];
    }
    char *text = missing ? cli_print("rank%s %s", missing > 1 ? "s" : "", list) : NULL;
    free(list);
    free(ranks);
    return text;
}

bool sources_load(struct sources *sources, const struct source *source, struct region_file *file)
{
    const char *path = source->path;
    show_progress("reading", (size_t)(source - sources->files), sources->count);
    struct mapping mapping;
    const char *problem = mapping_open(&mapping, path);
    if (problem) {
        sources_reject(sources, path, problem);
        return false;
    }
    char *error =
        (source->header.is_of_command ? command_file_read : region_file_read)(file, &mapping);
    mapping_close(&mapping);
    if (!error)
        return true;
    sources_reject(sources, path, error);
    free(error);
    region_file_free(file);
    return false;
}

void source_label(const struct source *source, char *text, size_t size)
{
    const struct region_header *header = &source->header;
    if (header->rank >= 0)
        snprintf(text, size, "rank %lld", header->rank);
    else
        snprintf(text, size, header->pid >= 0 ? "pid %lld" : "process", header->pid);
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free_source(&sources->files[i]);
    free(sources->files);
}
