#include "cli/sensors/node_files.h"

#include "cli/support/base.h"
#include "cli/support/manifest.h"

#include <errno.h>
#include <papi.h>
#include <papillon_node.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 16 << 20 };

/* The events of a table come together, so most repeats are of the latest path. */
static void add_path(const char *path, void *argument)
{
    struct node_files *files = argument;
    for (size_t i = files->count; i-- > 0;)
        if (strcmp(files->each[i].path, path) == 0)
            return;
    files->each = cli_grow(files->each, files->count, sizeof *files->each);
    files->each[files->count++] = (struct node_file){.path = cli_copy(path)};
}

/* A tree from someone else must not put this machine's files into the copy. NULL if it is fine. */
static const char *fault_in_replay(const char *path)
{
    const char *folder = manifest_replayed_folder();
    if (!folder)
        return NULL;
    char *moved = cli_print("%s%s", folder, path);
    char *root = realpath(folder, NULL), *real = realpath(moved, NULL);
    const char *fault = NULL;
    struct stat status;
    if (root && real && stat(real, &status) == 0) {
        size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
        if (strncmp(real, root, length) != 0 || real[length] != '/')
            fault = "it is a link that leaves the folder";
        else if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
            fault = "it is not a regular file";
    }
    free(real);
    free(root);
    free(moved);
    return fault;
}

/* A component tries many files that a device need not have. */
static bool is_absence(long result)
{
    return result == -ENOENT || result == -ENOTDIR || result == -EISDIR;
}

static bool copy(struct node_file *file, char *room)
{
    const char *fault = fault_in_replay(file->path);
    long length = fault ? 0 : papillon_read_node_file(file->path, room, LARGEST_FILE + 1);
    if (length > LARGEST_FILE)
        fault = "it is larger than 16 MiB";
    else if (length < 0 && !is_absence(length))
        fault = strerror((int)-length);
    if (fault)
        cli_warn("leaving out %s: %s", file->path, fault);
    if (fault || length < 0)
        return false;
    file->length = (size_t)length;
    file->bytes = memcpy(cli_allocate(file->length + 1, 1), room, file->length);
    return true;
}

bool node_files_read(struct node_files *files)
{
    *files = (struct node_files){0};
    if (papillon_list_node_files(add_path, files) != PAPI_OK) {
        cli_warn("%s", papillon_last_error());
        return false;
    }
    char *room = cli_allocate(LARGEST_FILE + 1, 1);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (copy(&files->each[i], room))
            files->each[kept++] = files->each[i];
        else
            free(files->each[i].path);
    }
    files->count = kept;
    free(room);
    return true;
}

void node_files_free(struct node_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->each[i].path);
        free(files->each[i].bytes);
    }
    free(files->each);
}
