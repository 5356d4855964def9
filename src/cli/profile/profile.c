#include "cli/profile/profile.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct key {
    const struct profile *profile;
    const void *item;
};

static void *allocate(size_t bytes)
{
    return cli_allocate(1, bytes);
}

/** The item's number, which is the index's former count if it is new. */
static uint32_t enter(struct ppl_index *index, struct key key, const void *bytes, size_t size,
                      bool (*is_at)(const void *key, uint32_t position))
{
    uint32_t hash = (uint32_t)XXH3_64bits(bytes, size);
    ppl_index_reserve(index, allocate);
    struct ppl_bucket *bucket = ppl_index_probe(index, hash, is_at, &key);
    if (bucket->position == PPL_VACANT)
        ppl_index_fill(index, bucket, hash, (uint32_t)index->count);
    return bucket->position;
}

static bool is_text_at(const void *wanted, uint32_t position)
{
    const struct key *key = wanted;
    return strcmp(key->profile->texts[position], key->item) == 0;
}

uint32_t profile_text(struct profile *profile, const char *text)
{
    uint32_t number =
        enter(&profile->text_index, (struct key){profile, text}, text, strlen(text), is_text_at);
    if (number == profile->text_count) {
        profile->texts = cli_grow(profile->texts, number, sizeof *profile->texts);
        profile->texts[profile->text_count++] = cli_copy(text);
    }
    return number;
}

static bool is_function_at(const void *wanted, uint32_t position)
{
    const struct key *key = wanted;
    return !memcmp(&key->profile->functions[position], key->item, sizeof(struct profile_function));
}

uint32_t profile_function(struct profile *profile, struct profile_function function)
{
    uint32_t number = enter(&profile->function_index, (struct key){profile, &function}, &function,
                            sizeof function, is_function_at);
    if (number == profile->function_count) {
        profile->functions = cli_grow(profile->functions, number, sizeof function);
        profile->functions[profile->function_count++] = function;
    }
    return number;
}

static bool is_node_at(const void *wanted, uint32_t position)
{
    const struct key *key = wanted;
    const struct profile_node *one = &key->profile->nodes[position], *two = key->item;
    return one->parent == two->parent && one->frame.function == two->frame.function &&
           one->frame.file == two->frame.file && one->frame.line == two->frame.line &&
           one->frame.is_inlined == two->frame.is_inlined;
}

uint32_t profile_node(struct profile *profile, uint32_t parent, struct profile_frame frame)
{
    const struct profile_node node = {parent, frame};
    const uint32_t words[] = {parent, frame.function, frame.line};
    uint32_t number =
        enter(&profile->node_index, (struct key){profile, &node}, words, sizeof words, is_node_at);
    if (number == profile->node_count) {
        size_t row_size = profile->event_count * sizeof *profile->counts;
        profile->nodes = cli_grow(profile->nodes, number, sizeof node);
        profile->nodes[profile->node_count++] = node;
        profile->counts = cli_grow(profile->counts, number, row_size ? row_size : 1);
        memset(profile_counts(profile, number), 0, row_size);
    }
    return number;
}

struct profile *profile_new(struct result *run)
{
    struct profile *profile = cli_allocate(1, sizeof *profile);
    *profile = (struct profile){.run = run, .event_count = run->quantity_count};
    profile_text(profile, "");
    profile_function(profile, (struct profile_function){0});
    profile_node(profile, PPL_VACANT, (struct profile_frame){0});
    return profile;
}

uint64_t profile_total(const struct profile *profile, size_t event)
{
    uint64_t total = 0;
    for (uint32_t node = 0; node < profile->node_count; node++)
        total += profile_counts(profile, node)[event];
    return total;
}

void profile_conclude(struct profile *profile)
{
    EACH_QUANTITY (event, profile->run) {
        papillon_quality_t *quality = &event->quality;
        if (quality->status == PAPILLON_ABSENT)
            *quality = (papillon_quality_t){.origin = profile->run->origin, .share = 1};
        papillon_status_t best = profile->is_sampled ? PAPILLON_SCALED : PAPILLON_EXACT;
        ppl_quality_worsen(quality, &(papillon_quality_t){event->error ? PAPILLON_ABSENT : best,
                                                          profile->run->origin, .share = 1});
    }
}

void profile_drop_tree(struct profile *profile)
{
    free(profile->nodes);
    free(profile->counts);
    ppl_index_clear(&profile->node_index);
    profile->nodes = NULL;
    profile->counts = NULL;
    profile->node_count = 0;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->text_count; i++)
        free(profile->texts[i]);
    free(profile->texts);
    free(profile->functions);
    profile_drop_tree(profile);
    free(profile->threads);
    free(profile->lines);
    ppl_index_clear(&profile->text_index);
    ppl_index_clear(&profile->function_index);
    result_free(profile->run);
    free(profile);
}
