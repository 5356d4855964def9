#include "cli/support/output.h"

#include "cli/support/base.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool cli_output_is_stdout(const char *path)
{
    return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

static bool cannot_write(const char *path)
{
    cli_warn("cannot write %s: %s", path, strerror(errno));
    return false;
}

static bool is_written_in_place(const char *path)
{
    /* These may lead to a file, but one that somebody holds open. */
    if (!strcmp(path, "/dev/stderr") || !strncmp(path, "/dev/fd/", 8) ||
        !strncmp(path, "/proc/", 6))
        return true;
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* The file that a link leads to is replaced, not the link. */
static char *resolve(const char *path)
{
    char *target = realpath(path, NULL);
    return target ? target : cli_copy(path);
}

static bool is_writable(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (is_written_in_place(path))
        return access(path, W_OK) == 0;
    if (access(path, W_OK) != 0 && (errno != ENOENT || !*path || path[strlen(path) - 1] == '/'))
        return false;
    char *target = resolve(path);
    bool writable = access(dirname(target), W_OK | X_OK) == 0;
    free(target);
    return writable;
}

bool cli_output_check(const char *path)
{
    return cli_output_is_stdout(path) || is_writable(path) || cannot_write(path);
}

static mode_t mode_for(const char *target)
{
    struct stat status;
    if (stat(target, &status) == 0)
        return status.st_mode & ACCESSPERMS;
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static FILE *open_draft(struct cli_output *output)
{
    output->target = resolve(output->name);
    char *folder = cli_copy(output->target);
    output->draft = cli_print("%s/.papillon-XXXXXX", dirname(folder));
    free(folder);
    int fd = mkostemp(output->draft, O_CLOEXEC);
    if (fd < 0)
        return NULL;
    fchmod(fd, mode_for(output->target));
    return cli_need(fdopen(fd, "w"));
}

static void forget(struct cli_output *output)
{
    free(output->target);
    free(output->draft);
    *output = (struct cli_output){0};
}

bool cli_output_open(struct cli_output *output, const char *path)
{
    *output = (struct cli_output){.name = path};
    if (!cli_output_check(path))
        return false;
    if (cli_output_is_stdout(path))
        output->stream = stdout;
    else
        output->stream = is_written_in_place(path) ? fopen(path, "ae") : open_draft(output);
    if (output->stream)
        return true;
    cannot_write(path);
    forget(output);
    return false;
}

bool cli_output_open_live(struct cli_output *output, const char *path)
{
    if (cli_output_is_stdout(path) || is_written_in_place(path))
        return cli_output_open(output, path);
    *output = (struct cli_output){fopen(path, "we"), .name = path};
    return output->stream || cannot_write(path);
}

bool cli_output_commit(struct cli_output *output)
{
    /* cli_dispatch() reports what went wrong with stdout. */
    if (output->stream == stdout)
        return fflush(stdout) == 0 && !ferror(stdout);
    bool written = !ferror(output->stream);
    written = fclose(output->stream) == 0 && written;
    if (written && output->draft)
        written = rename(output->draft, output->target) == 0;
    if (!written) {
        cannot_write(output->name);
        if (output->draft)
            unlink(output->draft);
    }
    forget(output);
    return written;
}

void cli_output_discard(struct cli_output *output)
{
    if (output->stream != stdout)
        fclose(output->stream);
    if (output->draft)
        unlink(output->draft);
    forget(output);
}
