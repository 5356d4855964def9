/* Writes the fuzz target's seeds into the current folder, from what the generator's OCCs do. */
#include "occ_blockgen/blockgen.h"
#include "script.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static const uint64_t update_ns = UINT64_C(1) << 26;

static struct ppl_blockgen node;
static uint8_t described[sizeof node.image];
static FILE *seed;

static void put(unsigned bytes, size_t number)
{
    while (bytes-- > 0)
        fputc((int)(number >> 8 * bytes & 0xFF), seed);
}

/* Writes each run of bytes that has changed; one command is worth a few that have not. */
static void describe_changes(void)
{
    for (size_t start = 0; start < ppl_blockgen_size(&node); start++) {
        if (described[start] == node.image[start])
            continue;
        size_t end = start + 1;
        for (size_t i = end; i < end + 5 && i - start < UINT8_MAX; i++)
            end = described[i] == node.image[i] ? end : i + 1;
        put(1, WRITE), put(3, start), put(1, end - start);
        fwrite(node.image + start, 1, end - start, seed);
        memcpy(described + start, node.image + start, end - start);
    }
}

static void pass_time(void)
{
    ppl_blockgen_run(&node, update_ns);
    put(1, WAIT), put(1, (size_t)__builtin_ctzll(update_ns));
    describe_changes();
}

static void wrap_tag(struct ppl_blockgen_occ *occ)
{
    ppl_blockgen_occ_find(occ, "PWRVDD")->live.tag = UINT32_MAX - 5;
}

static void restart(struct ppl_blockgen_occ *occ)
{
    occ->chip.firmware = PPL_BLOCKGEN_P10;
    occ->chip.is_master = false;
    ppl_blockgen_restart(&node, 0);
}

static void pause_for_a_second(struct ppl_blockgen_occ *occ)
{
    occ->is_frozen = true;
    ppl_blockgen_run(&node, UINT64_C(1) << 30);
    put(1, WAIT), put(1, 30), put(1, READ), put(1, 0);
    occ->is_frozen = false;
}

static void lose_clock(struct ppl_blockgen_occ *occ)
{
    occ->has_no_clock = true;
}

static void blank_power(struct ppl_blockgen_occ *occ)
{
    occ->blank_types = 0x80;
}

static void rewrite_during_a_short_read(struct ppl_blockgen_occ *occ)
{
    ppl_blockgen_occ_clear_extremes(occ);
    put(1, SHORTEN), put(1, 40), put(1, READ), put(1, 2);
}

static const struct story {
    const char *name;
    unsigned occs;
    const char *sensors;
    void (*mishap)(struct ppl_blockgen_occ *occ);
} stories[] = {
    {"two-sockets", 2, "PWRSYS PWRVDD ", NULL},
    {"tag-wrap", 1, "PWRVDD ", wrap_tag},
    {"restart", 1, "PWRSYS PWRVDD PROCPWRTHROT ", restart},
    {"pause", 1, "CURVDD PWRVDD ", pause_for_a_second},
    {"lost-clock", 1, "PWRVDD PROCPWRTHROT ", lose_clock},
    {"switched-off", 1, "CURVDD PWRVDD ", blank_power},
    {"rewrite", 1, "UTIL PWRVDD ", rewrite_during_a_short_read},
};

static void tell(const struct story *story)
{
    struct ppl_blockgen_setup setup = ppl_blockgen_default_setup;
    setup.occ_count = story->occs;
    setup.chip.only = story->sensors;
    ppl_blockgen_init(&node, &setup);
    node.load = 1;
    memset(described, 0, sizeof described);
    put(1, RESIZE), put(3, ppl_blockgen_size(&node));
    describe_changes();

    static const uint8_t events[EVENTS][3] = {
        {0, 1, ENERGY}, {1, 0, MEAN}, {0, 2, ACCUMULATOR}, {0, 1, LAST_MAXIMUM}};
    put(1, OPEN);
    fwrite(events, 1, sizeof events, seed);
    if (story->mishap)
        story->mishap(&node.occs[0]);
    pass_time();
    put(1, REBASE), put(1, 0);
    pass_time();
    put(1, READ), put(1, 0);
}

int main(void)
{
    for (size_t i = 0; i < PPL_COUNT_OF(stories); i++) {
        seed = fopen(stories[i].name, "wb");
        if (!seed)
            err(EXIT_FAILURE, "cannot create %s", stories[i].name);
        tell(&stories[i]);
        if (fclose(seed) != 0)
            err(EXIT_FAILURE, "cannot write %s", stories[i].name);
    }
    return EXIT_SUCCESS;
}
