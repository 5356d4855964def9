/* The HAL of the fuzz target: one file and a clock, which follow a script. */
#ifndef FUZZ_OCC_SCRIPTED_FILE_H
#define FUZZ_OCC_SCRIPTED_FILE_H

#include "common/base.h"

/** Begins with a file of one block of zeros. */
void script_begin(const uint8_t *data, size_t size);
bool script_has_ended(void);
uint32_t script_take(unsigned bytes);

/** Carries out the next commands, as long as they are for the file. */
void script_change_file(void);

/** Puts that off until the @p nth file read from now; 0 for never. */
void script_change_file_during(unsigned nth);

bool script_file_is_open(void);

#endif
