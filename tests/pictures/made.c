#include "made.h"

#include <locale.h>

struct profile *profile;
static char *folder;

int make_profile(void **state)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    setenv("COLUMNS", "200", 1);
    empty_the_folder(state);
    assert_runs("printf %%s \"$PWD\"");
    folder = strdup(last.out);
    struct result *run = result_new(RESULT_OF_CODE);
    run->command = strdup("./program");
    run->origin = PAPILLON_TRACED;
    result_add(run, ROLE_EVENT, "E1", "");
    result_add(run, ROLE_EVENT, "perf::E-2", "");
    profile = profile_new(run);
    return 0;
}

int free_profile(void **state)
{
    profile_free(profile);
    free(folder);
    return 0;
}

const char *here(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    uint32_t text = profile_text(profile, path);
    return profile->texts[text];
}

uint32_t call(uint32_t parent, const char *function, const char *file, uint32_t line)
{
    uint32_t path = profile_text(profile, file);
    struct profile_function called = {profile_text(profile, function),
                                      profile_text(profile, here("program")), path};
    return profile_node(profile, parent,
                        (struct profile_frame){profile_function(profile, called), path, line});
}

uint32_t work(uint32_t node, uint64_t first, uint64_t second)
{
    profile_counts(profile, node)[0] += first;
    profile_counts(profile, node)[1] += second;
    return node;
}

void draw(picture_writer *writer, size_t event, size_t limit)
{
    FILE *out = fopen(here("printed"), "w");
    assert_non_null(out);
    writer(
        &(struct picture){out, profile, event, limit, "Title\nOrigin\nTotal\nNote: </SCRIPT>\n"});
    fclose(out);
    assert_runs("cat printed");
}
