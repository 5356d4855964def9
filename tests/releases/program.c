/* A program for PAPI 6.0 that marks a region. An argument is a version to ask for instead. */
#include <stdio.h>
#include <stdlib.h>

int PAPI_library_init(int version);
const int *PAPI_get_component_info(int component);
int PAPI_hl_region_begin(const char *name);
int PAPI_hl_region_end(const char *name);

int main(int argc, char **argv)
{
    int version = argc > 1 ? (int)strtol(argv[1], NULL, 16) : 0x6000000;
    if (PAPI_library_init(version) != version || PAPI_hl_region_begin("older"))
        return 1;
    printf("component %d\n", PAPI_get_component_info(2)[644 / sizeof(int)]);
    return PAPI_hl_region_end("older");
}
