#ifndef PPL_HAL_SYMBOLS_H
#define PPL_HAL_SYMBOLS_H

/** The address of @p name in any library that is loaded now, RTLD_LOCAL ones too; or NULL. */
void *ppl_hal_find_symbol(const char *name);

#endif
