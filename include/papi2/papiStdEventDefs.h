/* Programs for PAPI 2 often include this file themselves. */
#include "../papiStdEventDefs.h"
