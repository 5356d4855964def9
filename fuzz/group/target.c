/* Any bytes, read as the file of a group. */
#include "fuzz.h"

#include "cli/groups/group.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *error;
    struct group *group = group_read("file", size ? (const char *)data : "", size, &error);
    FUZZ_CHECK(!group != !error);
    for (size_t i = 0; group && i < group->metric_count; i++)
        FUZZ_CHECK(*group->metrics[i].name && group->metrics[i].formula_count);
    group_free(group);
    free(error);
    return 0;
}
