#include "cli/groups/catalog.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *text;
} sources[] = {
#include "groups.inc"
};

/* The built-in ones first. */
static struct group **groups;
static size_t group_count;

static const struct group *add_group(const char *name, const char *bytes, size_t length)
{
    char *error;
    struct group *group = group_read(name, bytes, length, &error);
    if (!group) {
        cli_warn("%s", error);
        free(error);
        return NULL;
    }
    group->is_built_in = group_count < CLI_COUNT_OF(sources);
    groups = cli_grow(groups, group_count, sizeof(struct group *));
    return groups[group_count++] = group;
}

const struct group *catalog_at(size_t index)
{
    for (size_t i = group_count; i < CLI_COUNT_OF(sources); i++)
        if (!add_group(sources[i].name, sources[i].text, strlen(sources[i].text)))
            exit(CLI_FAILURE);
    return index < CLI_COUNT_OF(sources) ? groups[index] : NULL;
}

const struct group *catalog_group(const char *name)
{
    const struct group *group;
    for (size_t i = 0; (group = catalog_at(i)) && strcasecmp(group->name, name) != 0;)
        i++;
    return group;
}

static const struct group *open_file(const char *path)
{
    FILE *file = fopen(path, "re");
    char *bytes = cli_allocate(GROUP_MAX_BYTES + 1, 1), *names = cli_copy("");
    size_t length = file ? fread(bytes, 1, GROUP_MAX_BYTES + 1, file) : 0;
    int error = !file || ferror(file) ? errno : 0;
    for (size_t i = 0; i < CLI_COUNT_OF(sources); i++)
        cli_append(&names, "%s%s", i ? ", " : "", sources[i].name);
    if (error)
        cli_warn("'%s' is none of the groups %s, nor a file that can be read: %s", path, names,
                 strerror(error));
    const struct group *group = error ? NULL : add_group(path, bytes, length);
    if (file)
        fclose(file);
    free(names);
    free(bytes);
    return group;
}

const struct group *catalog_open(const char *name)
{
    const struct group *group = catalog_group(name);
    for (size_t i = 0; !group && i < group_count; i++)
        if (strcmp(groups[i]->name, name) == 0)
            group = groups[i];
    return group ? group : open_file(name);
}

const struct group_metric *catalog_metric(const char *name, const struct group_metric *user)
{
    const struct group *own = user ? user->group : NULL, *group;
    for (size_t i = 0; own && &own->metrics[i] != user; i++)
        if (strcmp(own->metrics[i].name, name) == 0)
            return &own->metrics[i];
    for (size_t i = 0; (group = catalog_at(i)) != own && group; i++)
        for (size_t k = 0; k < group->metric_count; k++)
            if (!group_metric_is_helper(&group->metrics[k]) &&
                strcmp(group->metrics[k].name, name) == 0)
                return &group->metrics[k];
    return NULL;
}
