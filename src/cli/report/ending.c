#include "cli/report/ending.h"

#include "cli/support/child.h"
#include "cli/support/output.h"

#include <errno.h>
#include <stdlib.h>

#define BY_EXIT "\"ended\":\"exit\""

bool ending_note(const struct sources *run, int status)
{
    int signal = cli_ending_signal(status);
    struct mapping mapping;
    mapping_open(&mapping, run->files->path);
    const char *at = memmem(mapping.bytes, mapping.length, BY_EXIT, strlen(BY_EXIT));
    struct cli_output output;
    bool is_noted = !at || !(status || signal);
    if (!is_noted && cli_output_open(&output, run->files->path)) {
        size_t before = (size_t)(at - mapping.bytes);
        fwrite(mapping.bytes, 1, before, output.stream);
        fprintf(output.stream,
                signal ? "\"ended\":\"signal %d\"" : BY_EXIT ",\"command_status\":\"%d\"",
                signal ? signal : status);
        fwrite(at + strlen(BY_EXIT), 1, mapping.length - before - strlen(BY_EXIT), output.stream);
        is_noted = cli_output_commit(&output);
    }
    mapping_close(&mapping);
    return is_noted;
}

/* Under the library's name for it, which is taken if another process has been quicker. */
static bool move_aside(const char *folder, const struct region_header *earlier, bool is_rank)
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
        cli_warn("the command left no region report; the earlier one is now in %s", names[choice]);
    else if (!is_gone)
        cli_warn("the command left no region report, and the earlier one cannot be moved out of "
                 "%s: %s; remove it",
                 folder, strerror(errno));
    free(names[0]);
    free(names[1]);
    return is_gone;
}

bool ending_clear(const char *folder)
{
    struct region_header earlier;
    return !sources_peek(folder, &earlier) || move_aside(folder, &earlier, false);
}

bool ending_clear_for_rank(const char *folder, const char *own_file, const struct stat *before)
{
    struct stat now;
    struct region_header earlier;
    bool has_file = stat(own_file, &now) == 0;
    if (has_file && (now.st_ino != before->st_ino || now.st_mtime != before->st_mtime))
        return true;
    return !sources_peek(has_file ? own_file : folder, &earlier) ||
           (!has_file && earlier.rank >= 0) || move_aside(folder, &earlier, true);
}
