/* The machine's files. Parts serve them; /sys holds no others, nor do the
 * statistics in /proc, and the rest are the host's. */
#include "machine/descriptors.h"
#include "machine/faults.h"
#include "machine/file_faults.h"
#include "machine/machine.h"
#include "machine/wrap.h"

#include <errno.h>
#include <limits.h>

enum { SYSFS_FILE_SIZE = 4096 };

/* The files of all parts, in turn. */
#define EACH_FILE(each)      \
    PPL_SIM_EACH_PART (part) \
        for (size_t index = 0; (*part)->file && ((each) = (*part)->file(index)); index++)

/* What follows @p folder in @p path, which is "" for the folder itself; NULL if it is elsewhere. */
static const char *below(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    length -= length > 0 && folder[length - 1] == '/';
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

static bool is_the_machines(const char *path)
{
    return below("/sys", path) || below("/proc", path);
}

static bool is_never_the_hosts(const char *path)
{
    static const char *const own[] = {"/sys",       "/proc/fs",      "/proc/net",
                                      "/proc/stat", "/proc/self/io", "/proc/self/net"};
    for (size_t i = 0; i < PPL_COUNT_OF(own); i++)
        if (below(own[i], path))
            return true;
    return false;
}

static bool is_gone(const struct ppl_sim_file *file)
{
    return ppl_sim_file_fault(file)->state == PAPILLON_SIM_GONE;
}

static const struct ppl_sim_file *find_file(const char *path)
{
    const struct ppl_sim_file *file;
    EACH_FILE(file)
    {
        if (strcmp(file->path, path) == 0)
            return is_gone(file) ? NULL : file;
    }
    return NULL;
}

static int open_simulated(const char *path, bool writable)
{
    const struct ppl_sim_file *file = find_file(path);
    if (!file)
        return -ENOENT;
    int refusal = file->open ? file->open(writable) : 0;
    if (refusal)
        return refusal;
    papillon_sim_file_state_t state = ppl_sim_file_fault(file)->state;
    if (state == PAPILLON_SIM_FORBIDDEN ||
        (writable && (!file->write || state == PAPILLON_SIM_READ_ONLY)))
        return -EACCES;
    return ppl_sim_descriptor_open((struct ppl_sim_descriptor){.file = file, .writable = writable});
}

int __wrap_ppl_hal_file_open(const char *path, bool writable)
{
    int fd = ppl_sim_fault(PAPILLON_SIM_FILE_OPEN);
    if (fd)
        return fd;
    ppl_sim_lock();
    fd = open_simulated(path, writable);
    ppl_sim_unlock();
    if (fd != -ENOENT || is_never_the_hosts(path))
        return fd;
    fd = __real_ppl_hal_file_open(path, writable);
    ppl_sim_lock();
    ppl_sim_descriptor_forget(fd);
    ppl_sim_unlock();
    PPL_SIM_HOLD(descriptors, fd >= 0);
    return fd;
}

/* The machine knows its descriptors by their numbers. */
int __wrap_ppl_hal_file_keep(int fd)
{
    return fd;
}

bool __wrap_ppl_hal_file_is_replayed(const char *path)
{
    (void)path;
    return false;
}

/* The entry of a simulated file, with the lock held; or NULL, without it. */
static const struct ppl_sim_descriptor *lock_file(int fd)
{
    ppl_sim_lock();
    const struct ppl_sim_descriptor *descriptor = ppl_sim_descriptor(fd);
    if (descriptor && descriptor->file)
        return descriptor;
    ppl_sim_unlock();
    return NULL;
}

/* What a file that is open gives instead of being read or written; or 0. */
static int failure_of(const struct ppl_sim_file *file)
{
    return is_gone(file)                                             ? -ENODEV
           : ppl_sim_file_fault(file)->state == PAPILLON_SIM_FAILING ? -ENODATA
                                                                     : 0;
}

static long read_simulated(const struct ppl_sim_file *file, void *bytes, size_t size,
                           uint64_t offset)
{
    const struct ppl_sim_file_fault *fault = ppl_sim_file_fault(file);
    if (fault->has_text)
        return ppl_sim_copy_out(bytes, size, offset, fault->text, strlen(fault->text));
    int failure = failure_of(file);
    return failure ? failure : file->read(file, bytes, size, offset);
}

long __wrap_ppl_hal_file_read(int fd, void *bytes, size_t size, uint64_t offset)
{
    long result = ppl_sim_fault(PAPILLON_SIM_FILE_READ);
    if (result)
        return result;
    size = ppl_sim_read_limit(PAPILLON_SIM_FILE_READ, size);
    const struct ppl_sim_descriptor *open = lock_file(fd);
    if (!open)
        return __real_ppl_hal_file_read(fd, bytes, size, offset);
    result = read_simulated(open->file, bytes, size, offset);
    ppl_sim_unlock();
    return result;
}

long __wrap_ppl_hal_file_write(int fd, const void *bytes, size_t size, uint64_t offset)
{
    long result = ppl_sim_fault(PAPILLON_SIM_FILE_WRITE);
    if (result)
        return result;
    const struct ppl_sim_descriptor *open = lock_file(fd);
    if (!open)
        return __real_ppl_hal_file_write(fd, bytes, size, offset);
    result = open->writable ? failure_of(open->file) : -EBADF;
    if (!result)
        result = open->file->write(open->file, bytes, size, offset);
    ppl_sim_unlock();
    return result;
}

int64_t __wrap_ppl_hal_file_size(int fd)
{
    int64_t result = ppl_sim_fault(PAPILLON_SIM_FILE_SIZE);
    if (result)
        return result;
    const struct ppl_sim_descriptor *open = lock_file(fd);
    if (!open)
        return __real_ppl_hal_file_size(fd);
    result = open->file->size ? open->file->size(open->file) : SYSFS_FILE_SIZE;
    ppl_sim_unlock();
    return result;
}

void __wrap_ppl_hal_file_close(int fd)
{
    ppl_sim_lock();
    if (!ppl_sim_descriptor_close(fd)) {
        __real_ppl_hal_file_close(fd);
        PPL_SIM_HOLD(descriptors, -1);
    }
    ppl_sim_unlock();
}

/* By the calls above, so that it meets their faults. */
long __wrap_ppl_hal_file_text(const char *path, char *text, size_t size)
{
    if (!is_the_machines(path))
        return __real_ppl_hal_file_text(path, text, size);
    int fd = __wrap_ppl_hal_file_open(path, false);
    long length = fd < 0 ? fd : ppl_hal_file_read_all(fd, text, size - 1, 0);
    if (fd >= 0)
        __wrap_ppl_hal_file_close(fd);
    text[length < 0 ? 0 : length] = '\0';
    return length;
}

/* Moves @p name on to the folder's next entry in the alphabet. 0, or why there is none. */
static int next_entry(const char *folder, char name[NAME_MAX + 1])
{
    char least[NAME_MAX + 1] = "", entry[NAME_MAX + 1];
    const struct ppl_sim_file *file;
    ppl_sim_lock();
    int none = find_file(folder) ? -ENOTDIR : -ENOENT;
    EACH_FILE(file)
    {
        const char *rest = below(folder, file->path);
        PPL_SET_TEXT(entry, rest && !is_gone(file) ? rest : "");
        entry[strcspn(entry, "/")] = '\0';
        if (strcmp(entry, name) > 0 && (!least[0] || strcmp(entry, least) < 0))
            PPL_SET_TEXT(least, entry);
    }
    ppl_sim_unlock();
    ppl_copy_text(name, sizeof least, least);
    return least[0] ? 0 : none;
}

/* To the faults it is an open and a read. The host's folder comes first, if it may. */
int __wrap_ppl_hal_folder_list(const char *path, ppl_hal_entry_fn visit, void *argument)
{
    if (!is_the_machines(path))
        return __real_ppl_hal_folder_list(path, visit, argument);
    int result = ppl_sim_fault(PAPILLON_SIM_FILE_OPEN);
    if (!result)
        result = ppl_sim_fault(PAPILLON_SIM_FILE_READ);
    if (result)
        return result;
    result = is_never_the_hosts(path) ? -ENOENT : __real_ppl_hal_folder_list(path, visit, argument);
    if (result != -ENOENT)
        return result;

    char name[NAME_MAX + 1] = "";
    result = next_entry(path, name);
    for (bool has_more = result == 0; has_more; has_more = next_entry(path, name) == 0)
        if (visit(name, argument))
            return 1;
    return result;
}

static int befall(const char *path_part, papillon_sim_file_state_t state, const char *text)
{
    const struct ppl_sim_file *file;
    bool matches = false;
    ppl_sim_lock();
    EACH_FILE(file)
    {
        matches = matches || strstr(file->path, path_part);
    }
    int result = matches ? ppl_sim_add_file_fault(path_part, state, text) : -ENOENT;
    ppl_sim_unlock();
    return result;
}

int papillon_sim_set_files(const char *path_part, papillon_sim_file_state_t state)
{
    return (unsigned)state <= PAPILLON_SIM_GONE ? befall(path_part, state, NULL) : -EINVAL;
}

int papillon_sim_set_text(const char *path_part, const char *text)
{
    return befall(path_part, PAPILLON_SIM_SOUND, text);
}
