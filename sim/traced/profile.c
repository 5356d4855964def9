/* Makes the store of a traced profile, and reads it. */
#include "traced/store.h"
#include "traced/traced.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>

static struct ppl_store *store;

int papillon_sim_open_profile(void)
{
    if (!ppl_trace_ledger() || PPL_TRACE_ASK(PPL_TRACE_GET_LEDGER, 0, 0, 0))
        return -ENOTSUP;
    if (store)
        return -EALREADY;
    struct ppl_trace_ledger *ledger = ppl_trace_ledger();
    store =
        ppl_trace_share("papillon-profile", sizeof *store, ledger->profile, sizeof ledger->profile);
    return store ? 0 : -errno;
}

static const void *key_of(uint32_t number)
{
    return ppl_store_entry(store, number)->key;
}

/* The visitor is asked once for each site and path. Its answer plus 1 stays in the entry. */
struct walk {
    const papillon_sim_visitor_t *visitor;
    void *argument;
    uint64_t unfiled_site, roots[PPL_STORE_FIRST_ENTRY];
};

static bool has_changed(const struct ppl_store_file *file)
{
    struct stat now;
    return stat(file->path, &now) || now.st_ino != file->inode ||
           (uint64_t)now.st_mtim.tv_sec != file->changed_s ||
           (uint64_t)now.st_mtim.tv_nsec != file->changed_ns;
}

static papillon_sim_code_t code_of(const struct ppl_store_site *site)
{
    struct ppl_store_entry *entry = ppl_store_entry(store, (uint32_t)site->file);
    const struct ppl_store_file *file = (const void *)entry->key;
    if (!entry->value)
        entry->value = 1 + has_changed(file);
    return (papillon_sim_code_t){file->path, site->offset, (int)entry->value - 1};
}

static uint32_t tag_of_site(struct walk *walk, uint32_t site)
{
    uint64_t *kept = site ? &ppl_store_entry(store, site)->value : &walk->unfiled_site;
    if (!*kept) {
        papillon_sim_code_t code = site ? code_of(key_of(site)) : (papillon_sim_code_t){0};
        *kept = 1 + (uint64_t)walk->visitor->site(walk->argument, &code);
    }
    return (uint32_t)(*kept - 1);
}

static uint32_t tag_of_path(struct walk *walk, uint32_t path)
{
    static const papillon_sim_root_t roots[] = {[PPL_STORE_NONE] = PAPILLON_SIM_THREAD_START,
                                                [PPL_STORE_SIGNAL] = PAPILLON_SIM_SIGNAL_HANDLER,
                                                [PPL_STORE_OTHER] = PAPILLON_SIM_OTHER_PATHS};
    bool is_root = path < PPL_STORE_FIRST_ENTRY;
    uint64_t *kept = is_root ? &walk->roots[path] : &ppl_store_entry(store, path)->value;
    if (!*kept && is_root) {
        *kept = 1 + (uint64_t)walk->visitor->root(walk->argument, roots[path]);
    } else if (!*kept) {
        const struct ppl_store_path *step = key_of(path);
        uint32_t parent = tag_of_path(walk, step->parent), site = tag_of_site(walk, step->site);
        *kept = 1 + (uint64_t)walk->visitor->call(walk->argument, parent, site);
    }
    return (uint32_t)(*kept - 1);
}

static void visit_cell(struct walk *walk, const struct ppl_store_entry *entry)
{
    const struct ppl_store_cell *cell = (const void *)entry->key;
    const struct ppl_store_tally miss = {cell->subject, (uint16_t)cell->activity, 1};
    const struct ppl_store_tally *tally = &miss, *end = &miss + 1;
    if (entry->kind == PPL_STORE_RUNS) {
        tally = key_of(cell->subject);
        end = tally + ppl_store_entry(store, cell->subject)->key_size / sizeof *tally;
    }
    uint32_t path = tag_of_path(walk, cell->path);
    int64_t count = (int64_t)__atomic_load_n(&entry->value, __ATOMIC_RELAXED);
    for (; tally < end; tally++)
        walk->visitor->work(walk->argument, path, tag_of_site(walk, tally->site), tally->activity,
                            count * tally->amount);
}

int papillon_sim_read_profile(const papillon_sim_visitor_t *visitor, void *argument)
{
    if (!store)
        return -ENOENT;
    int gaps = ppl_trace_ledger()->unprofiled ? PAPILLON_SIM_LACKS_PROGRAMS : 0;
    struct walk walk = {.visitor = visitor, .argument = argument};
    for (size_t i = 0; i < PPL_STORE_BUCKETS; i++) {
        for (uint32_t number = __atomic_load_n(&store->buckets[i], __ATOMIC_ACQUIRE); number;) {
            const struct ppl_store_entry *entry = ppl_store_entry(store, number);
            if (entry->kind >= PPL_STORE_RUNS)
                visit_cell(&walk, entry);
            number = entry->next;
        }
    }
    gaps |= store->is_full ? PAPILLON_SIM_LACKS_ROOM : 0;
    ppl_trace_ledger()->profile[0] = '\0';
    munmap(store, sizeof *store);
    store = NULL;
    return gaps;
}
