#include "backends/occ/opal.h"
#include "common/error.h"
#include "hal/files.h"

#include <papillon_occ.h>
#include <stdio.h>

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
