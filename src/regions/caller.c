#include "regions/caller.h"

PPL_THREAD_LOCAL struct ppl_region_caller ppl_region_caller;
