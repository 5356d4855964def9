#ifndef PPL_HAL_ENVIRONMENT_H
#define PPL_HAL_ENVIRONMENT_H

/** The variable's value, or NULL. */
const char *ppl_hal_env(const char *name);

/** The same for a variable that names a file or folder: NULL if empty, or in a set-uid program. */
const char *ppl_hal_env_path(const char *name);

int ppl_hal_env_set(const char *name, const char *value);

#endif
