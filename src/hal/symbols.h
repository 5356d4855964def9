#ifndef PPL_HAL_SYMBOLS_H
#define PPL_HAL_SYMBOLS_H

/** The address of @p name in any library that is loaded now, RTLD_LOCAL ones too; or NULL. */
void *ppl_hal_find_symbol(const char *name);

/**
 * Loads the file @p library for good, from this install's lib folder or else from the loader's
 * path, and gives the address of @p name in it; or NULL.
 */
void *ppl_hal_load_symbol(const char *library, const char *name);

/** Keeps dlclose() from unloading this code, which handles thread exits, signals and exit(). */
void ppl_hal_stay_loaded(void);

#endif
