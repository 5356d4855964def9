#ifndef SYMBOLS_H
#define SYMBOLS_H

/** The function that holds @p address or, failing that, its file. The text lasts until exit. */
const char *function_at(const void *address);

#endif
