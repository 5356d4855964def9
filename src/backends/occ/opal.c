#include "backends/occ/opal.h"

#include "common/error.h"
#include "hal/environment.h"
#include "hal/system.h"
#include "hal/task.h"

#include <errno.h>
#include <papillon_occ.h>
#include <stdio.h>

#define ASK_FOR_ACCESS                                                                           \
    "permission denied; run as root, or have root give your group access with chgrp and chmod, " \
    "which lasts until the next boot"

static const struct refusal {
    int errnum, code;
    const char *text;
} refusals[] = {
    {ENOENT, PAPI_ENOSUPP,
     "no such file; only bare-metal POWER9 and later nodes have it, so elsewhere simulate power9, "
     "or point PAPILLON_SYSROOT at a folder that 'papillon capture' made"},
    {EACCES, PAPI_EPERM, ASK_FOR_ACCESS},
    {EPERM, PAPI_EPERM, ASK_FOR_ACCESS},
    {EIO, PAPI_ESYS, "I/O error, as when the OCC is down; try again once it has restarted"},
    {EMFILE, PAPI_ESYS, "no file descriptors left; raise 'ulimit -n'"},
    {EISDIR, PAPI_ESYS, "it is a folder; capture the node again"},
};

/* "" unless the files come from a capture. */
static const char *replayed_folder(void)
{
    const char *folder = ppl_hal_env_path("PAPILLON_SYSROOT");
    return folder && ppl_hal_origin() == PAPILLON_MEASURED ? folder : "";
}

int ppl_opal_fail(const char *action, const char *path, long error)
{
    const char *root = replayed_folder();
    if (*root && (error == -ENOENT || error == -ENOTDIR))
        return ppl_fail(PAPI_ENOSUPP,
                        "cannot %s %s%s: no such file; point PAPILLON_SYSROOT at a capture that "
                        "has it, or unset that to read this machine",
                        action, root, path);
    for (size_t i = 0; i < PPL_COUNT_OF(refusals); i++) {
        if (refusals[i].errnum == -error)
            return ppl_fail(refusals[i].code, "cannot %s %s%s: %s", action, root, path,
                            refusals[i].text);
    }
    return ppl_fail(PAPI_ESYS, "cannot %s %s%s: errno %d; see the kernel's log", action, root, path,
                    (int)-error);
}

int ppl_opal_open(struct ppl_opal_file *file, const char *path)
{
    int fd = ppl_hal_file_open(path, false);
    if (fd < 0)
        return ppl_opal_fail("open", path, fd);
    *file = (struct ppl_opal_file){path, fd, ppl_hal_task_id(), ppl_hal_file_identify(fd)};
    return PAPI_OK;
}

static bool is_still_open(const struct ppl_opal_file *file)
{
    struct ppl_hal_file_id id = ppl_hal_file_identify(file->fd);
    return id.device == file->id.device && id.inode == file->id.inode;
}

void ppl_opal_close(const struct ppl_opal_file *file)
{
    if (is_still_open(file))
        ppl_hal_file_close(file->fd);
}

int ppl_opal_check(const struct ppl_opal_file *file)
{
    /* The thread that opened it is in no forked child, and is spared the system call. */
    if (ppl_hal_task_id() == file->opener || is_still_open(file))
        return PAPI_OK;
    return ppl_fail(PAPI_ESYS,
                    "cannot read %s: the program has closed the library's descriptor; call "
                    "PAPI_shutdown() and PAPI_library_init()",
                    file->path);
}

void ppl_opal_set_capabilities(PAPI_component_info_t *info, int event_count)
{
    info->num_native_events = info->num_cntrs = event_count;
    ppl_covers_whole_system(info);
}

long papillon_read_opal_file(const char *name, void *bytes, size_t size)
{
    char path[PAPI_2MAX_STR_LEN];
    if (!name || !bytes ||
        (size_t)snprintf(path, sizeof path, PPL_OPAL_FOLDER "%s", name) >= sizeof path)
        return ppl_fail(PAPI_EINVAL, "an argument is NULL or the name is too long; pass a buffer "
                                     "and a name such as exports/occ_inband_sensors");
    int fd = ppl_hal_file_open(path, false);
    if (fd < 0)
        return ppl_opal_fail("open", path, fd);
    long length = ppl_hal_file_read_all(fd, bytes, size, 0);
    ppl_hal_file_close(fd);
    return length < 0 ? ppl_opal_fail("read", path, length) : length;
}
