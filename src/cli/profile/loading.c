#include "cli/profile/loading.h"

#include "cli/profile/file.h"
#include "cli/profile/rank_notes.h"

bool profile_is_among(const struct sources *sources)
{
    bool found = false;
    for (size_t i = 0; !found && i < sources->count; i++) {
        struct mapping mapping;
        found = !mapping_open(&mapping, sources->files[i].path) && profile_is_saved(&mapping);
        mapping_close(&mapping);
    }
    return found;
}

static struct profile *read_file(struct sources *sources, const char *path)
{
    struct mapping mapping;
    const char *problem = mapping_open(&mapping, path);
    char *error = NULL;
    struct profile *profile = problem ? NULL : profile_read(&mapping, &error);
    mapping_close(&mapping);
    if (!profile)
        sources_reject(sources, path, problem ? problem : error);
    free(error);
    return profile;
}

/* For free(); NULL if they are two ranks of one job. */
static char *why_apart(const struct source *one, const struct source *two)
{
    if (one->header.rank < 0 || strcmp(one->run, two->run) != 0)
        return cli_copy("they are not ranks of one job; 'papillon diff' compares two runs");
    return NULL;
}

/* False, with a message, if the two are not alike. */
static bool merge(struct profile *all, const struct source *first, const struct profile *own,
                  const struct source *source)
{
    char *reason = why_apart(first, source);
    reason = reason ? reason : profile_merge(all, own);
    if (reason)
        cli_warn("cannot merge %s and %s: %s", first->path, source->path, reason);
    free(reason);
    return !reason;
}

/* A launcher that does not name its jobs gives the next one the same key. */
static bool has_rank_twice(const struct sources *sources)
{
    const struct source **by_place = cli_allocate(sources->count, sizeof(struct source *));
    for (size_t i = 0; i < sources->count; i++)
        by_place[sources->files[i].place] = &sources->files[i];
    bool found = false;
    for (size_t i = 1; !found && i < sources->count; i++)
        if ((found = by_place[i]->header.rank == by_place[i - 1]->header.rank))
            cli_warn("cannot merge %s and %s: both are of rank %lld", by_place[i - 1]->path,
                     by_place[i]->path, by_place[i]->header.rank);
    free(by_place);
    return found;
}

struct profile *profile_load(struct sources *sources)
{
    struct profile *all = NULL;
    const struct source *first = NULL;
    bool is_one_run = sources_run_length(sources, 0) == sources->count;
    bool is_alike = !(is_one_run && has_rank_twice(sources));
    size_t merged = 0;
    struct rank_notes notes = {0};
    for (size_t i = 0; is_alike && i < sources->count; i++) {
        const struct source *source = &sources->files[i];
        struct profile *own = read_file(sources, source->path);
        merged += own != NULL;
        if (own)
            rank_notes_take(&notes, own->run, source->header.rank);
        if (own && all) {
            is_alike = merge(all, first, own, source);
            profile_free(own);
        } else if (own) {
            all = own;
            first = source;
        }
    }
    if (!all || !is_alike) {
        rank_notes_put(&notes, NULL, 0);
        profile_free(all);
        return NULL;
    }
    all->run->ranks = first->header.rank < 0 ? 0 : merged;
    size_t start = (size_t)(first - sources->files);
    while (start && strcmp(sources->files[start - 1].run, first->run) == 0)
        start--;
    char *missing = sources_missing_ranks(sources, start, sources_run_length(sources, start));
    if (missing)
        result_note(all->run, cli_print("there is no profile of %s", missing));
    free(missing);
    rank_notes_put(&notes, all->run, merged);
    return all;
}
