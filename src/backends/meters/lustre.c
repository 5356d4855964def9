/* The lustre component: what this node has read from and written to each mount. */
#include "backends/meters/backend.h"

static const struct {
    struct ppl_meter_row row;
    const char *keys[2]; /* as releases spell the line */
    unsigned column;
} figures[] = {
    {{"stats_llread", "stats", PPL_COUNTER, "bytes", "Bytes read from Lustre"}, {"read_bytes "}, 5},
    {{"stats_llwrite", "stats", PPL_COUNTER, "bytes", "Bytes written to Lustre"},
     {"write_bytes "},
     5},
    {{"stats_wrong_readahead", "read_ahead_stats", PPL_COUNTER, "pages",
      "Pages read ahead and then discarded"},
     {"read but discarded ", "read_but_discarded "},
     0},
};

/* Under @p prefix, which several mounts may share. */
static void add_mount(struct ppl_catalog *catalog, const char *folder, const char *prefix,
                      bool is_unlisted)
{
    for (size_t i = 0; i < PPL_COUNT_OF(figures); i++) {
        char name[PPL_METER_PATH + PPL_METER_NAME];
        snprintf(name, sizeof name, "%s/%s", prefix, figures[i].row.name);
        struct ppl_meter *meter = ppl_catalog_find_or_add(catalog, &figures[i].row, name);
        for (size_t k = 0; k < PPL_COUNT_OF(figures[i].keys) && figures[i].keys[k]; k++) {
            struct ppl_source *source =
                ppl_catalog_add_source(catalog, meter, folder, figures[i].row.file);
            if (!source)
                return;
            PPL_SET_TEXT(source->key, figures[i].keys[k]);
            source->column = figures[i].column;
            source->heading = "snapshot_time"; /* a line appears only at its first use */
            PPL_SET_TEXT(meter->device, prefix);
            meter->is_unlisted = is_unlisted;
        }
    }
}

static void find_in(struct ppl_catalog *catalog, const char *folder)
{
    PPL_EACH_ENTRY (mount, catalog, folder, "", "*-*") {
        /* After the last dash comes a kernel address, which differs from node to node. */
        char file_system[PPL_METER_PATH];
        ppl_copy_text(file_system, (size_t)(strrchr(mount->name, '-') - mount->name) + 1,
                      mount->name);
        add_mount(catalog, mount->path, mount->name, false);
        add_mount(catalog, mount->path, file_system, true);
    }
}

static void find(struct ppl_catalog *catalog)
{
    /* Most machines close debugfs to users, which says nothing of Lustre. */
    struct ppl_entry *mounts = ppl_catalog_list(catalog, "/sys/fs/lustre", "", "llite");
    bool is_client = mounts != NULL;
    free(mounts);
    find_in(catalog, "/sys/kernel/debug/lustre/llite");
    if (!catalog->first)
        find_in(catalog, "/proc/fs/lustre/llite");
    if (!is_client)
        catalog->refused[0] = '\0';
}

const struct ppl_backend_ops ppl_lustre_backend = {
    PPL_METERS(
        "lustre", find, "no Lustre file system is mounted; count on a node that has one",
        "since Lustre 2.12 the figures are in debugfs, so ask the administrator to open it to you"),
    .description = "Traffic of this node's Lustre client",
    .bare_names = "*/stats_*",
};
