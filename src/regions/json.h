/* Writes JSON in PAPI's layout, where every leaf is a string. Safe in a signal handler. */
#ifndef PPL_REGIONS_JSON_H
#define PPL_REGIONS_JSON_H

#include "common/base.h"

enum {
    PPL_JSON_CHUNK = 64 << 10, /* aligned writes let the kernel use large pages of cache */
    PPL_JSON_LINE = 256        /* the most that is added between two checks for room */
};

struct ppl_json {
    int fd;
    int status; /* the first failure, as a negative errno */
    unsigned depth;
    bool empty;   /* the innermost object or array has nothing in it yet */
    bool in_list; /* it is an array, which stands on one line and holds only leaves */
    size_t used;
    char buffer[PPL_JSON_CHUNK + PPL_JSON_LINE];
};

/** A text that is written many times, and examined only once. */
struct ppl_json_label {
    const char *text;
    size_t length; /* 0 if it is long or needs escapes */
    char plain[48];
};

void ppl_json_label(struct ppl_json_label *label, const char *text);

/** Opens the top-level object. */
void ppl_json_begin(struct ppl_json *json, int fd);

/** Closes it. @return 0 or a negative errno. */
int ppl_json_finish(struct ppl_json *json);

/* A member is a key and then a value. A prefix is short and needs no escapes. */
void ppl_json_key(struct ppl_json *json, const char *key);
void ppl_json_numbered_key(struct ppl_json *json, const char *prefix, long long number);

/* Whole members, quickly. */
void ppl_json_whole_member(struct ppl_json *json, const struct ppl_json_label *key,
                           long long number);
void ppl_json_text_member(struct ppl_json *json, const struct ppl_json_label *key,
                          const struct ppl_json_label *value);

void ppl_json_object(struct ppl_json *json);
void ppl_json_list(struct ppl_json *json);

/** Closes the innermost object or array. */
void ppl_json_close(struct ppl_json *json);

/** Bytes that are not UTF-8 are spelled \xNN, so that different names stay different. */
void ppl_json_text(struct ppl_json *json, const char *text);
void ppl_json_whole(struct ppl_json *json, long long number);
void ppl_json_real(struct ppl_json *json, double number);

#endif
