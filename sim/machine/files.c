/* The machine's files. Parts serve them; /sys holds no others, and the rest are the host's. */
#include "machine/descriptors.h"
#include "machine/faults.h"
#include "machine/machine.h"
#include "machine/wrap.h"

#include <errno.h>

enum { SYSFS_FILE_SIZE = 4096 };

static int open_simulated(const char *path, bool writable)
{
    const struct ppl_sim_file *file = NULL;
    int result = -ENOENT;
    PPL_SIM_EACH_PART (part)
        if (result == -ENOENT && (*part)->open_file)
            result = (*part)->open_file(path, writable, &file);
    if (result)
        return result;
    if (writable && !file->write)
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
    if (fd != -ENOENT || strncmp(path, "/sys/", strlen("/sys/")) == 0)
        return fd;
    fd = __real_ppl_hal_file_open(path, writable);
    ppl_sim_lock();
    ppl_sim_descriptor_forget(fd);
    ppl_sim_unlock();
    PPL_SIM_HOLD(descriptors, fd >= 0);
    return fd;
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

long __wrap_ppl_hal_file_read(int fd, void *bytes, size_t size, uint64_t offset)
{
    long result = ppl_sim_fault(PAPILLON_SIM_FILE_READ);
    if (result)
        return result;
    size = ppl_sim_read_limit(PAPILLON_SIM_FILE_READ, size);
    const struct ppl_sim_descriptor *open = lock_file(fd);
    if (!open)
        return __real_ppl_hal_file_read(fd, bytes, size, offset);
    result = open->file->read(open->file, bytes, size, offset);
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
    result = open->writable ? open->file->write(open->file, bytes, size, offset) : -EBADF;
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
