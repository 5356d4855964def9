/*
 * This is bin packing, with bins that only the kernel can judge. An exhaustive search settles
 * most cases. Where it would take too long, repacking in random orders looks for a better answer.
 */
#include "cli/stat/packing.h"

#include "cli/support/memory.h"

#include <papi.h>
#include <papillon.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>

/* A trial takes some dozens of system calls. */
enum { MOST_TRIALS = 1 << 12, MOST_STEPS = 1 << 19, REPACKINGS = 64 };

struct packing {
    struct stat_load *loads; /* with the best answer so far */
    size_t count, best;
    size_t *order, *pass_of; /* of the attempt; the passes are by place in the order */
    int *codes;              /* of the pass that is being tried */
    void *verdicts;          /* a tree of those that have been tried */
    size_t trials, most_trials, steps;
    unsigned short seed[3];
};

static bool has(const struct stat_load *load, int code)
{
    for (size_t i = 0; i < load->count; i++)
        if (load->codes[i] == code)
            return true;
    return false;
}

void stat_load_add(struct stat_load *load, int code)
{
    if (has(load, code))
        return;
    load->codes = cli_grow(load->codes, load->count, sizeof *load->codes);
    load->codes[load->count++] = code;
}

struct verdict {
    uint64_t key;
    bool fits;
};

static int compare_verdicts(const void *one, const void *two)
{
    uint64_t a = ((const struct verdict *)one)->key, b = ((const struct verdict *)two)->key;
    return (a > b) - (a < b);
}

/* Sums of these tell sets of codes apart. */
static uint64_t scatter(int code)
{
    uint64_t bits = (uint32_t)code;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return bits ^ bits >> 31;
}

static bool holds(const struct stat_load *whole, const struct stat_load *part)
{
    for (size_t i = 0; i < part->count; i++)
        if (!has(whole, part->codes[i]))
            return false;
    return true;
}

/* The events in a pass, from the loads before this place in the order. */
static struct stat_load gather(const struct packing *packing, size_t pass, size_t place)
{
    struct stat_load all = {.codes = packing->codes};
    for (size_t i = 0; i < place; i++) {
        const struct stat_load *load = &packing->loads[packing->order[i]];
        for (size_t j = 0; packing->pass_of[i] == pass && j < load->count; j++)
            if (!has(&all, load->codes[j]))
                all.codes[all.count++] = load->codes[j];
    }
    return all;
}

/* Whether the load at this place fits beside the earlier ones in its pass. */
static bool fits(struct packing *packing, size_t place)
{
    struct stat_load all = gather(packing, packing->pass_of[place], place + 1);
    struct verdict verdict = {0};
    for (size_t i = 0; i < all.count; i++)
        verdict.key += scatter(all.codes[i]);
    struct verdict **known = tfind(&verdict, &packing->verdicts, compare_verdicts);
    if (known)
        return (*known)->fits;
    packing->trials++;
    verdict.fits = papillon_which_fit(PAPI_NULL, all.codes, (int)all.count, NULL) == PAPI_OK;
    struct verdict *kept = cli_allocate(1, sizeof *kept);
    *kept = verdict;
    cli_need(tsearch(kept, &packing->verdicts, compare_verdicts));
    return verdict.fits;
}

static void keep(struct packing *packing, size_t passes)
{
    packing->best = passes;
    for (size_t i = 0; i < packing->count; i++)
        packing->loads[packing->order[i]].pass = packing->pass_of[i];
}

/* So that the passes follow the user's list as far as they can. */
static void renumber(struct stat_load *loads, size_t count)
{
    size_t *numbers = cli_allocate(count, sizeof *numbers), used = 0;
    for (struct stat_load *load = loads; load < loads + count; load++) {
        if (!numbers[load->pass])
            numbers[load->pass] = ++used;
        load->pass = numbers[load->pass] - 1;
    }
    free(numbers);
}

/* Each load goes into the first pass with room. */
static void pack_in_order(struct packing *packing)
{
    size_t passes = 0;
    for (size_t i = 0; i < packing->count; i++) {
        size_t *pass = &packing->pass_of[i];
        for (*pass = 0; *pass < passes && !fits(packing, i);)
            ++*pass;
        passes += *pass == passes;
    }
    if (passes <= packing->best)
        keep(packing, passes);
}

static void shuffle(size_t *items, size_t count, unsigned short seed[3])
{
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)nrand48(seed) % (i + 1);
        items[i] = items[other];
        items[other] = i;
    }
}

/* With the loads of each pass side by side, packing them again never takes more passes. */
static void reorder(struct packing *packing)
{
    size_t *passes = cli_allocate(packing->best, sizeof *passes), *loads = packing->pass_of;
    shuffle(passes, packing->best, packing->seed);
    shuffle(loads, packing->count, packing->seed);
    for (size_t i = 0, placed = 0; i < packing->best; i++)
        for (size_t j = 0; j < packing->count; j++)
            if (packing->loads[loads[j]].pass == passes[i])
                packing->order[placed++] = loads[j];
    free(passes);
}

/* The largest have the fewest places, which ends a hopeless attempt soonest. */
static int compare_sizes(const void *one, const void *two, void *loads)
{
    size_t a = *(const size_t *)one, b = *(const size_t *)two;
    const struct stat_load *all = loads;
    return all[a].count != all[b].count ? (all[a].count < all[b].count ? 1 : -1)
                                        : (a > b) - (a < b);
}

/* Tries every way to place the loads from @p place on. False if it gave up. */
static bool search(struct packing *packing, size_t place, size_t passes)
{
    if (place == packing->count) {
        keep(packing, passes);
        return true;
    }
    /* Where it adds nothing is as good as any other place. */
    for (size_t pass = 0; pass < passes; pass++) {
        struct stat_load all = gather(packing, pass, place);
        packing->pass_of[place] = pass;
        if (holds(&all, &packing->loads[packing->order[place]]))
            return search(packing, place + 1, passes);
    }
    for (size_t pass = 0; pass <= passes && passes + (pass == passes) < packing->best; pass++) {
        if (packing->trials >= packing->most_trials || packing->steps++ >= MOST_STEPS)
            return false;
        packing->pass_of[place] = pass;
        if ((pass == passes || fits(packing, place)) &&
            !search(packing, place + 1, passes + (pass == passes)))
            return false;
    }
    return true;
}

static bool prove(struct packing *packing, size_t most_trials)
{
    packing->most_trials = most_trials;
    packing->steps = 0;
    qsort_r(packing->order, packing->count, sizeof *packing->order, compare_sizes, packing->loads);
    pack_in_order(packing);
    /* If one pass would do, that has found it. */
    return packing->best <= 2 || search(packing, 0, 0);
}

size_t stat_pack(struct stat_load *loads, size_t count, bool *is_proven)
{
    struct packing packing = {loads, count, .best = count,
                              .order = cli_allocate(count, sizeof *packing.order),
                              .pass_of = cli_allocate(count, sizeof *packing.pass_of)};
    size_t codes = 0;
    for (size_t i = 0; i < count; i++) {
        packing.order[i] = i;
        codes += loads[i].count;
    }
    packing.codes = cli_allocate(codes, sizeof *packing.codes);
    *is_proven = prove(&packing, MOST_TRIALS / 4);
    for (int i = 0; !*is_proven && i < REPACKINGS && packing.trials < MOST_TRIALS / 2; i++) {
        reorder(&packing);
        pack_in_order(&packing);
    }
    *is_proven = *is_proven || prove(&packing, MOST_TRIALS);
    renumber(loads, count);
    tdestroy(packing.verdicts, free);
    free(packing.codes);
    free(packing.pass_of);
    free(packing.order);
    return packing.best;
}
