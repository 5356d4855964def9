#include "tree.h"

#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[PATH_MAX];

int empty_tree(void **state)
{
    strcpy(root, "/tmp/papillon-tree-XXXXXX");
    assert_non_null(mkdtemp(root));
    assert_ok(chdir(root));
    assert_ok(setenv("PAPILLON_SYSROOT", root, 1));
    return start_library(state);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

int remove_tree(void **state)
{
    stop_library(state);
    assert_ok(chdir("/"));
    return nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void put(const char *path, const char *format, ...)
{
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, S_IRWXU);
    }
    FILE *file = fopen("new", "w");
    assert_non_null(file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    assert_ok(fclose(file));
    assert_ok(rename("new", path));
}

const char *line_of(const char *path)
{
    static char line[256];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    line[strcspn(line, "\n")] = '\0';
    return line;
}

const char *listing_of(const char *component)
{
    static char names[1 << 17];
    const PAPI_component_info_t *info = component_named(component);
    char *end = names;
    int code = PAPI_NATIVE_MASK, count = 0;
    *end = '\0';
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, info->CmpIdx) == PAPI_OK;
         step = PAPI_ENUM_EVENTS, count++)
        end = stpcpy(stpcpy(end, strstr(papillon_event_name(code), ":::") + 3), " ");
    assert_int_equal(count, info->num_native_events);
    return names;
}
