/* libpapi.so is linked with -z nodelete, and on Blue Gene/Q the library is part of the program. */
#include "hal/symbols.h"

void ppl_hal_stay_loaded(void)
{
}
