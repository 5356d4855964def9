#include "cli/report/ending.h"

#include "cli/support/child.h"
#include "cli/support/output.h"

#include <dirent.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>

#define ENDED "\"ended\":"
#define BY_EXIT ENDED "\"exit\""
#define RANK_FILE "%s/rank_%06ld.json"

static bool look_at_file(const char *folder, long rank, struct stat *file)
{
    char *path = cli_print(RANK_FILE, folder, rank);
    bool exists = stat(path, file) == 0;
    free(path);
    return exists;
}

void ending_prepare(struct ending *ending, const char *directory, time_t start)
{
    ending->directory = directory;
    ending->folder = cli_print("%s/" SOURCES_FOLDER, directory);
    ending->start = start;
    look_at_file(ending->folder, ending->job.rank, &ending->before);
}

/* Takes over @p remark, on an earlier report; it may be NULL. */
static void say_missing(const struct ending *ending, char *remark)
{
    char *who =
        ending->job.is_parallel ? cli_print("rank %ld", ending->job.rank) : cli_copy("the command");
    int signal = cli_signal_of(ending->status);
    char *cause = !ending->has_started ? cli_copy("it did not start")
                  : signal ? cli_print("signal %d ended it before one was saved", signal)
                           : cli_copy("it marked no region, could not write, or ended by _exit or "
                                      "exec; 'papillon stat' counts a whole program");
    if (ending->has_started || remark)
        cli_warn("%s left no region report%s (%s)", who, remark ? remark : "", cause);
    free(who);
    free(cause);
    free(remark);
}

/* Puts @p members, which it takes over, in the place of the first @p mark in a file that has one.
 */
static bool amend(const char *path, const char *mark, char *members)
{
    struct mapping mapping;
    mapping_open(&mapping, path);
    const char *at = memmem(mapping.bytes, mapping.length, mark, strlen(mark));
    struct cli_output output;
    bool is_done = !at;
    if (at && cli_output_open(&output, path)) {
        size_t before = (size_t)(at - mapping.bytes);
        fwrite(mapping.bytes, 1, before, output.stream);
        fputs(members, output.stream);
        fwrite(at + strlen(mark), 1, mapping.length - before - strlen(mark), output.stream);
        is_done = cli_output_commit(&output);
    }
    mapping_close(&mapping);
    free(members);
    return is_done;
}

static bool note_status(const char *path, int status)
{
    int signal = cli_ending_signal(status);
    if (signal)
        return amend(path, BY_EXIT, cli_print(ENDED "\"signal %d\"", signal));
    return !status || amend(path, BY_EXIT, cli_print(BY_EXIT ",\"command_status\":\"%d\"", status));
}

static bool note_gaps(const char *path, const struct cli_gaps *gaps)
{
    if (!*gaps->uncounted)
        return true;
    json_t *text = json_string(gaps->uncounted);
    char *quoted = cli_need(json_dumps(text, JSON_ENCODE_ANY));
    bool is_noted = amend(path, ENDED, cli_print("\"uncounted\":%s," ENDED, quoted));
    free(quoted);
    json_decref(text);
    return is_noted;
}

/* Under the library's name for it, which is taken if another process has been quicker. */
static bool move_aside(const char *folder, const struct region_header *earlier, bool is_rank,
                       char **remark)
{
    struct stat status = {0};
    stat(folder, &status);
    char *names[] = {cli_print("%s-%s", folder, earlier->run),
                     cli_print("%s-%llu", folder, (unsigned long long)status.st_ino)};
    bool is_named = *earlier->run && !strchr(earlier->run, '/');
    size_t choice = !is_named;
    bool is_moved = rename(folder, names[choice]) == 0 ||
                    (is_named && !is_rank && rename(folder, names[++choice]) == 0);
    bool is_gone = is_moved || errno == ENOENT || (is_rank && errno == ENOTEMPTY);
    if (is_moved)
        *remark = cli_print("; the earlier one is now in %s", names[choice]);
    else if (!is_gone)
        *remark = cli_print(", and the earlier one cannot be moved out of %s: %s; remove it",
                            folder, strerror(errno));
    free(names[0]);
    free(names[1]);
    return is_gone;
}

bool ending_of_run(const struct ending *ending, const struct sources *files)
{
    for (size_t first = 0, count; first < files->count; first += count) {
        count = sources_run_length(files, first);
        char *missing = sources_missing_ranks(files, first, count);
        if (missing)
            cli_warn("there is no region report of %s", missing);
        free(missing);
    }
    if (files->count)
        return note_status(files->files->path, ending->status) &&
               note_gaps(files->files->path, &ending->gaps);
    struct region_header earlier;
    char *remark = NULL;
    bool is_clear = !sources_peek(ending->folder, &earlier) ||
                    move_aside(ending->folder, &earlier, false, &remark);
    say_missing(ending, remark);
    return is_clear;
}

static bool is_new(const struct ending *ending, const struct stat *file)
{
    return file->st_ino != ending->before.st_ino || file->st_mtime != ending->before.st_mtime;
}

/* A job that ends at the same time may have moved this one's folder. */
static bool has_file_aside(const struct ending *ending)
{
    DIR *parent = opendir(ending->directory);
    bool found = false;
    for (const struct dirent *entry; parent && !found && (entry = readdir(parent));) {
        char *folder = cli_print("%s/%s", ending->directory, entry->d_name);
        struct stat file;
        found = strstr(entry->d_name, SOURCES_FOLDER "-") &&
                look_at_file(folder, ending->job.rank, &file) && is_new(ending, &file) &&
                file.st_mtime >= ending->start;
        free(folder);
    }
    if (parent)
        closedir(parent);
    return found;
}

bool ending_of_rank(const struct ending *ending)
{
    struct stat now;
    bool has_file = look_at_file(ending->folder, ending->job.rank, &now);
    bool is_here = has_file && is_new(ending, &now);
    char *own_file = cli_print(RANK_FILE, ending->folder, ending->job.rank), *remark = NULL;
    if (is_here || has_file_aside(ending)) {
        bool is_noted = is_here ? note_gaps(own_file, &ending->gaps) : !*ending->gaps.uncounted;
        free(own_file);
        return is_noted;
    }
    struct region_header earlier;
    bool is_in_the_way = sources_peek(has_file ? own_file : ending->folder, &earlier) &&
                         (has_file || earlier.rank < 0);
    free(own_file);
    bool is_clear = !is_in_the_way || move_aside(ending->folder, &earlier, true, &remark);
    say_missing(ending, remark);
    return is_clear;
}
