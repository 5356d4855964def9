/* The files' own records, with every reading of PAPI_hl_read(), which their model does not keep. */
#include "utilities/hl_output_writer/writer.h"

#include <stdlib.h>

static void derive_each_visit(json_t *threads)
{
    json_t *thread, *region;
    const char *thread_id, *region_id;
    json_object_foreach (threads, thread_id, thread) {
        json_t *regions = json_object_get(thread, "regions");
        json_object_foreach (regions, region_id, region)
            json_object_set_new(regions, region_id, writer_derive(json_incref(region)));
    }
}

static json_t *threads_of(struct sources *sources, const struct source *source)
{
    json_error_t error;
    json_t *file = json_load_file(source->path, 0, &error);
    json_t *threads = json_object_get(file, "threads");
    if (!json_is_object(threads)) {
        sources_reject(sources, source->path,
                       file ? "it has no visits of regions; try --type summary" : error.text);
        threads = NULL;
    }
    const char *mode =
        json_string_value(json_object_get(json_object_get(file, "papillon"), "mode"));
    if (mode && strcmp(mode, "detail") != 0)
        cli_warn("%s: each of its records is the sum of a region's visits", source->path);
    json_incref(threads);
    json_decref(file);
    return threads;
}

json_t *writer_detail(struct sources *sources, bool is_derived)
{
    json_t *ranks = json_object();
    for (const struct source *source = sources->files; source < sources->files + sources->count;
         source++) {
        json_t *threads = threads_of(sources, source);
        if (is_derived)
            derive_each_visit(threads);
        /* A process without a rank, or a rank's child, gets a number that is free. */
        long long number = source->header.rank >= 0 ? source->header.rank : source->header.pid;
        char key[24];
        for (number = number < 0 ? 0 : number;
             snprintf(key, sizeof key, "%lld", number) > 0 && json_object_get(ranks, key);)
            number += (long long)sources->count;
        json_object_set_new(ranks, key, json_pack("{so}", "threads", threads));
    }
    return json_pack("{so}", "ranks", ranks);
}
