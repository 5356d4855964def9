#include "regions/folder.h"

#include "hal/ending.h"
#include "hal/environment.h"
#include "hal/files.h"
#include "hal/output.h"
#include "hal/process.h"
#include "hal/task.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#define LATEST "papi_hl_output"

enum {
    /* A run id is the time of the run's first file and the run's key. */
    RUN_SIZE = sizeof PPL_BLANK_RUN_ID,
    STAMP_LENGTH = sizeof "20000101-000000-000000" - 1,
    NAME_ROOM = 400, /* for what is appended to the parent's path */
    FILE_NUMBERS = 1000000,
    MAX_ATTEMPTS = 100,
    /* How long a late rank may join a folder that has moved, or whose job has no name. */
    LATE_START_SECONDS = 10,
    /* How a rank waits for the others. In a larger job, all would flood the file system. */
    PATIENCE_MS = 3000,
    GLANCE_MS = 20,
    MOST_WATCHED_RANKS = 256,
    NOT_OURS = 1 /* beside 0 and negative errnos */
};

/* A folder of reports, as it was found. */
struct sighting {
    char path[PATH_MAX];
    struct ppl_hal_path_info info;
    char run[RUN_SIZE]; /* "" if the files are not Papillon's */
};

PPL_PRINTF(2) static char *make_path(char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    return path;
}

/* In UTC, and by hand because gmtime_r() takes a lock. */
static void make_run_id(char *run, uint64_t ns, uint32_t key)
{
    static const unsigned char month_days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    uint64_t seconds = ns / PPL_NS_PER_SECOND;
    unsigned day = (unsigned)(seconds / 86400), time = (unsigned)(seconds % 86400), month = 0;
    for (;; month++) {
        /* Every fourth year is a leap year until 2100. */
        unsigned length = month_days[month % 12] + (month % 48 == 2 * 12 + 1 ? 1U : 0U);
        if (day < length)
            break;
        day -= length;
    }
    char text[2 * RUN_SIZE];
    snprintf(text, sizeof text, "%04u%02u%02u-%02u%02u%02u-%06u-%08x", 1970 + month / 12,
             month % 12 + 1, day + 1, time / 3600, time / 60 % 60, time % 60,
             (unsigned)(ns % PPL_NS_PER_SECOND / 1000), key);
    ppl_copy_text(run, RUN_SIZE, text);
}

static bool is_run_id(const char *text)
{
    return strlen(text) == RUN_SIZE - 1 && strspn(text, "0123456789abcdef-") == RUN_SIZE - 1;
}

static bool has_our_key(const struct ppl_folder *folder, const char *run)
{
    char ours[RUN_SIZE];
    make_run_id(ours, 0, folder->identity->key);
    return is_run_id(run) && strcmp(run + STAMP_LENGTH, ours + STAMP_LENGTH) == 0;
}

/* Whether the run began after this process was loaded, or at most so long before. */
static bool began_in_our_time(const char *run, uint64_t seconds)
{
    char loaded[RUN_SIZE];
    make_run_id(loaded, ppl_hal_ancestor().loaded_ns - seconds * PPL_NS_PER_SECOND, 0);
    return strncmp(run, loaded, STAMP_LENGTH) >= 0;
}

static int make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ppl_hal_folder_make(path);
        *slash = '/';
    }
    int status = ppl_hal_folder_make(path);
    return status < 0 && status != -EEXIST ? status : ppl_hal_folder_check(path);
}

int ppl_folder_prepare(struct ppl_folder *folder, const struct ppl_identity *identity)
{
    const char *chosen = ppl_hal_env_path("PAPI_OUTPUT_DIRECTORY");
    char working[PATH_MAX];
    folder->identity = identity;
    /* Absolute, since the program may change its folder before it exits. */
    if (ppl_hal_working_folder(working, sizeof working) < 0)
        PPL_SET_TEXT(working, ".");
    if (chosen && chosen[0] != '/')
        make_path(folder->parent, "%s/%s", working, chosen);
    else
        make_path(folder->parent, "%s", chosen ? chosen : working);
    return strlen(folder->parent) > PATH_MAX - NAME_ROOM ? -ENAMETOOLONG
                                                         : make_folders(folder->parent);
}

int ppl_folder_draft(struct ppl_folder *folder)
{
    if (strlen(folder->parent) > PATH_MAX - NAME_ROOM)
        return -ENAMETOOLONG;
    if (ppl_hal_folder_check(folder->parent) < 0)
        make_folders(folder->parent);
    /* Not among the reports, where PAPI's script would stumble over it. */
    make_path(folder->draft, "%s/.papi_hl_draft-%s-%ld-%llu", folder->parent,
              folder->identity->host, ppl_hal_process_id(),
              (unsigned long long)ppl_hal_calendar_ns());
    return ppl_hal_output_create(folder->draft);
}

static int set_run(struct ppl_folder *folder, const char *run)
{
    memmove(folder->run, run, RUN_SIZE);
    return ppl_hal_output_patch(folder->draft, strlen(PPL_REPORT_START), run, RUN_SIZE - 1);
}

static bool has_inode(const char *path, uint64_t inode)
{
    struct ppl_hal_path_info info;
    return ppl_hal_path_describe(path, &info) == 0 && info.inode == inode;
}

static bool find_report(const char *name, void *found)
{
    ppl_copy_text(found, NAME_MAX + 1, name);
    return strncmp(name, "rank_", strlen("rank_")) == 0;
}

/* It needs only one descriptor at a time. */
static bool look(const struct ppl_folder *folder, const char *name, struct sighting *seen)
{
    char report[NAME_MAX + 1], path[PATH_MAX], start[sizeof PPL_REPORT_START - 1 + RUN_SIZE] = "";
    seen->run[0] = '\0';
    make_path(seen->path, "%s/%s", folder->parent, name);
    if (ppl_hal_path_describe(seen->path, &seen->info) < 0)
        return false;
    if (ppl_hal_folder_list(seen->path, find_report, report) > 0)
        ppl_hal_file_text(make_path(path, "%s/%s", seen->path, report), start, sizeof start);
    const char *run = start + strlen(PPL_REPORT_START);
    if (strncmp(start, PPL_REPORT_START, strlen(PPL_REPORT_START)) == 0 && is_run_id(run))
        PPL_SET_TEXT(seen->run, run);
    return true;
}

static bool is_rank(const struct ppl_folder *folder)
{
    return folder->identity->rank >= 0 && ppl_hal_ancestor().pid == ppl_hal_process_id();
}

/* For a process without a rank of its own. In a parallel job it keeps clear of the ranks. */
static long spare_number(const struct ppl_folder *folder)
{
    long pid = ppl_hal_process_id() % FILE_NUMBERS;
    return folder->identity->rank < 0 ? pid : 1000L * FILE_NUMBERS + pid;
}

static char *name_file(char *path, const char *directory, long number)
{
    return make_path(path, "%s/rank_%06ld.json", directory, number);
}

static int link_as(struct ppl_folder *folder, const struct sighting *seen, long number)
{
    int status = ppl_hal_path_publish(folder->draft, name_file(folder->file, seen->path, number));
    if (has_inode(seen->path, seen->info.inode))
        return status;
    /* Another run has taken the folder's place since we looked. */
    if (status == 0 && has_inode(folder->file, folder->inode))
        ppl_hal_path_remove(folder->file);
    else if (status == 0)
        return 0;
    return -EAGAIN;
}

static int join(struct ppl_folder *folder, const struct sighting *seen)
{
    const struct ppl_identity *identity = folder->identity;
    uint64_t last_call_ns = seen->info.modified_ns + LATE_START_SECONDS * PPL_NS_PER_SECOND;
    if (!has_our_key(folder, seen->run) ||
        (identity->ambiguous && last_call_ns < ppl_hal_ancestor().loaded_ns))
        return NOT_OURS;
    int status = set_run(folder, seen->run);
    if (status < 0)
        return status;

    if (is_rank(folder)) {
        status = link_as(folder, seen, identity->rank);
        if (status != -EEXIST)
            return status;
        if (identity->ambiguous)
            return NOT_OURS;
    }
    /* A job may run one program after another. Only those that overlap are one run. */
    if (identity->parallel && !began_in_our_time(seen->run, 0))
        return NOT_OURS;
    long number = spare_number(folder);
    while ((status = link_as(folder, seen, number)) == -EEXIST)
        number++;
    return status;
}

struct search {
    struct ppl_folder *folder;
    int status;
};

/* Another run may have moved our folder aside while we were still at work. */
static bool join_if_moved(const char *name, void *argument)
{
    struct search *search = argument;
    struct sighting seen;
    if (strncmp(name, LATEST "-", sizeof LATEST) != 0)
        return false;
    const char *run = name + sizeof LATEST;
    uint64_t slack = search->folder->identity->ambiguous ? 0 : LATE_START_SECONDS;
    if (has_our_key(search->folder, run) && began_in_our_time(run, slack) &&
        look(search->folder, name, &seen))
        search->status = join(search->folder, &seen);
    return search->status != NOT_OURS;
}

static char *name_aside(char *path, const struct ppl_folder *folder, const char *run)
{
    return make_path(path, "%s/" LATEST "-%s", folder->parent, run);
}

static int move_aside(const struct ppl_folder *folder, const struct sighting *seen)
{
    char path[PATH_MAX], run[RUN_SIZE];
    if (seen->run[0] && ppl_hal_path_move(seen->path, name_aside(path, folder, seen->run)) == 0)
        return 0;
    if (!has_inode(seen->path, seen->info.inode))
        return -EAGAIN;
    /* PAPI's own folder, or a copy of one that has been moved aside already. */
    make_run_id(run, seen->info.modified_ns, (uint32_t)seen->info.inode);
    int status = ppl_hal_path_move(seen->path, name_aside(path, folder, run));
    return status == -ENOENT || status == -ENOTEMPTY || status == -EEXIST ? -EAGAIN : status;
}

static int begin_run(struct ppl_folder *folder)
{
    char run[RUN_SIZE], nest[PATH_MAX], inside[PATH_MAX], latest[PATH_MAX];
    long number = is_rank(folder) ? folder->identity->rank : spare_number(folder);
    make_run_id(run, ppl_hal_calendar_ns(), folder->identity->key);
    name_file(inside, make_path(nest, "%s.d", folder->draft), number);
    name_file(folder->file, make_path(latest, "%s/" LATEST, folder->parent), number);

    int status = set_run(folder, run);
    if (status == 0)
        status = ppl_hal_folder_make(nest);
    if (status == 0)
        status = ppl_hal_path_move(folder->draft, inside);
    if (status == 0)
        status = ppl_hal_path_move(nest, latest);
    if (status < 0) {
        ppl_hal_path_move(inside, folder->draft);
        ppl_hal_path_remove(nest);
    }
    return status == -ENOTEMPTY || status == -EEXIST ? -EAGAIN : status;
}

static bool is_entry(const char *name, void *argument)
{
    (void)name, (void)argument;
    return true;
}

static int try_to_publish(struct ppl_folder *folder)
{
    struct sighting seen;
    bool exists = look(folder, LATEST, &seen);
    struct search search = {folder, exists ? join(folder, &seen) : NOT_OURS};
    if (search.status == NOT_OURS)
        ppl_hal_folder_list(folder->parent, join_if_moved, &search);
    if (search.status != NOT_OURS)
        return search.status;

    bool empty = !exists || (ppl_hal_folder_check(seen.path) == 0 &&
                             ppl_hal_folder_list(seen.path, is_entry, NULL) <= 0);
    int status = empty ? 0 : move_aside(folder, &seen);
    return status < 0 ? status : begin_run(folder);
}

static bool replace_earlier(struct ppl_folder *folder, uint64_t earlier_inode)
{
    if (!has_inode(folder->file, earlier_inode)) {
        char aside[PATH_MAX], moved[PATH_MAX];
        make_path(moved, "%s%s", name_aside(aside, folder, folder->run),
                  strrchr(folder->file, '/'));
        PPL_SET_TEXT(folder->file, moved);
    }
    return has_inode(folder->file, earlier_inode) && set_run(folder, folder->run) == 0 &&
           ppl_hal_path_move(folder->draft, folder->file) == 0;
}

int ppl_folder_publish(struct ppl_folder *folder)
{
    struct ppl_hal_path_info draft;
    int status = ppl_hal_path_describe(folder->draft, &draft);
    if (status < 0)
        return status;
    uint64_t earlier_inode = folder->inode;
    folder->inode = draft.inode;
    if (folder->file[0] && replace_earlier(folder, earlier_inode))
        return 0;

    status = -EAGAIN;
    for (int attempt = 0; attempt < MAX_ATTEMPTS && status == -EAGAIN; attempt++)
        status = try_to_publish(folder);
    if (status == 0)
        ppl_hal_path_remove(folder->draft);
    else
        folder->file[0] = '\0';
    return status;
}

void ppl_folder_await_ranks(const struct ppl_folder *folder)
{
    char directory[PATH_MAX], path[PATH_MAX];
    struct ppl_hal_path_info own, other;
    long size = folder->identity->size, saved = 0;
    if (!is_rank(folder) || size < 2 || ppl_hal_path_describe(folder->file, &own) < 0)
        return;
    PPL_SET_TEXT(directory, folder->file);
    *strrchr(directory, '/') = '\0';
    for (int waited = 0; waited < PATIENCE_MS; waited += GLANCE_MS) {
        /* An older file was saved at an interval, or on an earlier signal. */
        while (size <= MOST_WATCHED_RANKS &&
               ppl_hal_path_describe(name_file(path, directory, saved), &other) == 0 &&
               other.modified_ns + PPL_NS_PER_SECOND >= own.modified_ns)
            if (++saved == size)
                return;
        ppl_hal_linger(GLANCE_MS);
    }
}
