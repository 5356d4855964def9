/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds and adds the entries of a profile. Keys are whole words. */
#include "profile.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcfile.h>

/* Of paths and cells. The command needs about 200 bytes for each. */
enum { MOST_SPREAD = 1500000 };

struct ppl_store *store_of_profile;

static UInt find_between(UInt first, UInt end, UInt kind, const void *key, SizeT size)
{
    while (first != end) {
        const struct ppl_store_entry *entry = ppl_store_entry(store_of_profile, first);
        if (entry->kind == kind && entry->key_size == size && !VG_(memcmp)(entry->key, key, size))
            return first;
        first = entry->next;
    }
    return 0;
}

static UInt make_entry(UInt kind, const void *key, SizeT size)
{
    struct ppl_store *store = store_of_profile;
    if (store->is_full)
        return 0;
    UInt words = (UInt)((sizeof(struct ppl_store_entry) + size) / sizeof *store->words);
    UInt number = PPL_STORE_FIRST_ENTRY + __atomic_fetch_add(&store->used, words, __ATOMIC_RELAXED);
    if (number + words > PPL_STORE_WORDS) {
        store->is_full = True;
        return 0;
    }
    struct ppl_store_entry *entry = ppl_store_entry(store, number);
    *entry = (struct ppl_store_entry){.kind = (UShort)kind, .key_size = (UShort)size};
    VG_(memcpy)(entry->key, key, size);
    return number;
}

static UInt enter(UInt kind, const void *key, SizeT size, Bool is_limited)
{
    struct ppl_store *store = store_of_profile;
    UInt *bucket = &store->buckets[mix(hash_of(key, size), kind) % PPL_STORE_BUCKETS];
    UInt first = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    UInt found = find_between(first, 0, kind, key, size);
    if (found || (is_limited && store->spread >= MOST_SPREAD))
        return found;
    UInt made = make_entry(kind, key, size);
    if (!made)
        return 0;
    __atomic_fetch_add(&store->spread, is_limited, __ATOMIC_RELAXED);
    /* Another process may add the same key meanwhile. */
    struct ppl_store_entry *entry = ppl_store_entry(store, made);
    do {
        entry->next = first;
        if (__atomic_compare_exchange_n(bucket, &first, made, False, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            return made;
        found = find_between(first, entry->next, kind, key, size);
    } while (!found);
    return found;
}

UInt store_entry(enum ppl_store_kind kind, const void *key, SizeT size)
{
    return enter(kind, key, size, False);
}

UInt store_spread(enum ppl_store_kind kind, const void *key, SizeT size)
{
    return enter(kind, key, size, True);
}

static UInt enter_file(const NSegment *segment, const HChar *path)
{
    static union {
        struct ppl_store_file file;
        HChar room[sizeof(struct ppl_store_file) + VKI_PATH_MAX];
    } key;
    struct vg_stat status = {0};
    VG_(stat)(path, &status);
    key.file = (struct ppl_store_file){segment->ino, status.mtime, status.mtime_nsec};
    VG_(strncpy)(key.file.path, path, VKI_PATH_MAX - 1);
    SizeT size = sizeof key.file + VG_(strlen)(key.file.path) + 1;
    return store_entry(PPL_STORE_FILE, &key, VG_ROUNDUP(size, sizeof(ULong)));
}

/* The inode alone would take a new file for a deleted one. */
static UInt file_of(const NSegment *segment, const HChar *path)
{
    static struct mapping {
        ULong inode;
        UInt file;
    } known[64];
    struct mapping *mapping = &known[segment->ino % COUNT_OF(known)];
    const struct ppl_store_file *file =
        (const void *)ppl_store_entry(store_of_profile, mapping->file)->key;
    if (!mapping->file || mapping->inode != segment->ino || VG_(strcmp)(file->path, path))
        *mapping = (struct mapping){segment->ino, enter_file(segment, path)};
    return mapping->file;
}

UInt site_of(Addr instruction)
{
    const NSegment *segment = store_of_profile ? VG_(am_find_nsegment)(instruction) : NULL;
    const HChar *path = segment ? VG_(am_get_filename)(segment) : NULL;
    UInt file = path ? file_of(segment, path) : 0;
    if (!file)
        return PPL_STORE_NONE;
    struct ppl_store_site site = {file, instruction - segment->start + (ULong)segment->offset};
    return store_entry(PPL_STORE_SITE, &site, sizeof site);
}
