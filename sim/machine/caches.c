#include "machine/caches.h"

#include "hal/linux/lines.h"

#include <ctype.h>
#include <strings.h>

enum { KIB = 1024, MOST_KIB = 1024 * 1024, MOST_L1_KIB = 1024, MOST_WAYS = 64, USUAL_WAYS = 16 };

static struct ppl_sim_cache cache_of(uint64_t kib, uint64_t ways, uint64_t line_bytes)
{
    bool is_line = line_bytes >= 32 && line_bytes <= 256 && !(line_bytes & (line_bytes - 1));
    if (!is_line || !kib || kib > MOST_KIB)
        return (struct ppl_sim_cache){.bytes = -1};
    /* Linux gives 0 ways both for a fully associative cache and where it does not know. */
    return (struct ppl_sim_cache){
        (int)kib * KIB, ways && ways <= MOST_WAYS ? (int)ways : USUAL_WAYS, (int)line_bytes};
}

static const char *host_text(int index, const char *file, char text[PPL_LINE_SIZE])
{
    char path[96];
    char *end = stpcpy(path, "/sys/devices/system/cpu/cpu0/cache/index");
    stpcpy(stpcpy(ppl_put_decimal(end, (uint64_t)index), "/"), file);
    ppl_read_text(path, text, PPL_LINE_SIZE);
    return text;
}

static uint64_t host_number(int index, const char *file)
{
    char text[PPL_LINE_SIZE];
    const char *cursor = host_text(index, file, text);
    return ppl_next_number(&cursor);
}

static void read_host(struct ppl_sim_cache *caches)
{
    uint64_t level;
    for (int index = 0; (level = host_number(index, "level")) >= 1 && level <= 3; index++) {
        char type[PPL_LINE_SIZE];
        bool is_for_code = level == 1 && *host_text(index, "type", type) == 'I';
        caches[is_for_code ? PPL_SIM_L1I : PPL_SIM_L1D + level - 1] =
            cache_of(host_number(index, "size"), host_number(index, "ways_of_associativity"),
                     host_number(index, "coherency_line_size"));
    }
}

/* Moves past it, and past the blanks around it. */
static bool takes(const char **cursor, char letter)
{
    *cursor += strspn(*cursor, " ");
    if (toupper((unsigned char)**cursor) != letter)
        return false;
    *cursor += 1 + strspn(*cursor + 1, " ");
    return true;
}

/* 0 unless a number of a sane length is next. */
static uint64_t take_number(const char **cursor)
{
    *cursor += strspn(*cursor, " ");
    size_t digits = strspn(*cursor, "0123456789");
    return digits && digits < 10 ? ppl_next_number(cursor) : 0;
}

static bool read_list(const char *cursor, int line_bytes, struct ppl_sim_cache *caches)
{
    for (int i = 0; i < PPL_SIM_CACHES && (!i || takes(&cursor, ',')); i++) {
        uint64_t kib = take_number(&cursor);
        kib *= takes(&cursor, 'K') ? 1 : takes(&cursor, 'M') ? KIB : 0;
        uint64_t ways = takes(&cursor, '/') ? take_number(&cursor) : 0;
        if (!ways || ways > MOST_WAYS)
            return false;
        caches[i] = cache_of(kib, ways, (uint64_t)line_bytes);
    }
    return !cursor[strspn(cursor, " ")];
}

/* A cache has whole sets. A first-level one has a power of two of them, and ways for the rest. */
static bool fit(struct ppl_sim_cache *cache, enum ppl_sim_cache_name name)
{
    if (cache->bytes <= 0)
        return !cache->bytes && name == PPL_SIM_L3;
    int lines = cache->bytes / cache->line_bytes, sets = lines / cache->ways;
    if (!sets || (name <= PPL_SIM_L1D && cache->bytes > MOST_L1_KIB * KIB))
        return false;
    if (name <= PPL_SIM_L1D) {
        while (sets > PPL_SIM_MOST_L1_SETS || sets & (sets - 1))
            sets--;
        cache->ways = lines / sets;
    }
    cache->bytes = sets * cache->ways * cache->line_bytes;
    return true;
}

static void name_caches(struct ppl_sim_machine *machine)
{
    char *end = machine->other_caches;
    for (int i = 0; i < PPL_SIM_CACHES && machine->caches[i].bytes; i++) {
        uint64_t kib = ((uint64_t)machine->caches[i].bytes + KIB / 2) / KIB;
        end = ppl_put_decimal(stpcpy(end, i ? "," : ""), kib % KIB ? kib : kib / KIB);
        end = stpcpy(end, kib % KIB ? "K/" : "M/");
        end = ppl_put_decimal(end, (uint64_t)machine->caches[i].ways);
    }
    *end = '\0';
}

#define LIST_OF_CACHES                                                     \
    "the size and ways of L1 for code, L1 for data, L2 and any L3, as in " \
    "32K/8,48K/12,2M/16,60M/15"

const char *ppl_sim_replace_caches(struct ppl_sim_machine *machine, const char *setting)
{
    struct ppl_sim_cache caches[PPL_SIM_CACHES] = {0};
    bool is_host = strcasecmp(setting, "host") == 0;
    if (is_host)
        read_host(caches);
    bool fits = is_host || read_list(setting, machine->caches[PPL_SIM_L1D].line_bytes, caches);
    for (int i = 0; i < PPL_SIM_CACHES; i++)
        fits = fits && fit(&caches[i], (enum ppl_sim_cache_name)i);
    if (!fits && is_host)
        return "PAPILLON_SIM_CACHES is host, but /sys/devices/system/cpu/cpu0/cache describes no "
               "caches that can be modelled; set it to " LIST_OF_CACHES;
    if (!fits)
        return "PAPILLON_SIM_CACHES must be host, or " LIST_OF_CACHES
               "; a cache may have 64 ways and 1024M, or 1M at the first level";
    memcpy(machine->caches, caches, sizeof caches);
    name_caches(machine);
    return NULL;
}
