#include "hal/environment.h"

#include <errno.h>
#include <stdlib.h>

#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 17
#define secure_getenv __secure_getenv
#endif

const char *ppl_hal_env(const char *name)
{
    return getenv(name);
}

const char *ppl_hal_env_path(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

int ppl_hal_env_set(const char *name, const char *value)
{
    return setenv(name, value, 1) ? -errno : 0;
}
