/* A program with one region, which finds the production library by DT_RPATH. */
#include "kernels.h"

#include <papi.h>
#include <papillon.h>
#include <stdio.h>

int main(void)
{
    double matrix[90 * 90] = {0};
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) {
        fprintf(stderr, "%s\n", papillon_last_error());
        return 3;
    }
    PAPI_hl_region_begin("walk");
    by_columns(90, matrix);
    return PAPI_hl_region_end("walk");
}
