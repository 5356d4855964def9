#include "cli/report/mapping.h"

#include "cli/support/base.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_FILE_BYTES (2LL << 30)

/* Files are read more than once, which a pipe cannot be. */
static struct drained {
    struct drained *next;
    const char *path;
    FILE *copy;
} * drained;

static const struct drained *find_drained(const char *path)
{
    const struct drained *pipe = drained;
    while (pipe && strcmp(pipe->path, path) != 0)
        pipe = pipe->next;
    return pipe;
}

void mapping_drain(const char *path)
{
    struct stat status;
    bool is_stdin = strcmp(path, "-") == 0;
    if (find_drained(path) || !(is_stdin || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))))
        return;
    FILE *in = is_stdin ? stdin : fopen(path, "re"), *copy = in ? tmpfile() : NULL;
    char bytes[BUFSIZ];
    for (size_t count;
         copy && ftell(copy) <= MAX_FILE_BYTES && (count = fread(bytes, 1, sizeof bytes, in)) > 0;)
        fwrite(bytes, 1, count, copy);
    if (!copy || ferror(in) || fflush(copy) != 0 || ferror(copy))
        exit(cli_fail("cannot copy %s to a temporary file: %s", path, strerror(errno)));
    if (!is_stdin)
        fclose(in);
    struct drained *pipe = cli_allocate(1, sizeof *pipe);
    *pipe = (struct drained){drained, path, copy};
    drained = pipe;
}

const char *mapping_open(struct mapping *mapping, const char *path)
{
    *mapping = (struct mapping){.bytes = ""};
    const struct drained *pipe = find_drained(path);
    int fd = pipe ? dup(fileno(pipe->copy)) : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return strerror(errno);
    struct stat status;
    const char *problem = NULL;
    if (fstat(fd, &status) < 0 || !S_ISREG(status.st_mode)) {
        problem = "not a regular file";
    } else if (status.st_size > MAX_FILE_BYTES) {
        problem = "larger than the limit of 2 GiB; PAPILLON_REGIONS=aggregate keeps files small";
    } else if (status.st_size > 0) {
        void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (bytes == MAP_FAILED)
            problem = strerror(errno);
        else
            *mapping = (struct mapping){bytes, (size_t)status.st_size, true};
    }
    close(fd);
    return problem;
}

void mapping_close(struct mapping *mapping)
{
    if (mapping->is_of_file)
        munmap((void *)mapping->bytes, mapping->length);
}
