#include "regions/json.h"

#include "hal/output.h"

#include <endian.h>
#include <stdio.h>

#define GROUP UINT64_C(100000000) /* numbers are spelled eight digits at a time */

/* No piece is longer: a number, an escape, or a new line with its indentation. */
enum { MAX_PIECE = 32 };

__attribute__((noinline)) static void flush(struct ppl_json *json, size_t size)
{
    if (json->status == 0)
        json->status = ppl_hal_output_write(json->fd, json->buffer, size);
    json->used -= size;
    memmove(json->buffer, json->buffer + size, json->used);
}

static inline char *room(struct ppl_json *json)
{
    if (PPL_UNLIKELY(json->used >= PPL_JSON_CHUNK))
        flush(json, PPL_JSON_CHUNK);
    return json->buffer + json->used;
}

static void advance(struct ppl_json *json, const char *end)
{
    json->used = (size_t)(end - json->buffer);
}

static inline void put(struct ppl_json *json, char byte)
{
    *room(json) = byte;
    json->used++;
}

static inline char *spell_new_line(char *to, unsigned depth)
{
    static const char blank_line[MAX_PIECE] = "\n                              ";
    memcpy(to, blank_line, MAX_PIECE);
    return to + 1 + 2 * (size_t)depth;
}

static void new_line(struct ppl_json *json)
{
    advance(json, spell_new_line(room(json), json->depth));
}

static void separate(struct ppl_json *json)
{
    if (!json->empty)
        put(json, ',');
    json->empty = false;
}

/* The length of the UTF-8 sequence that begins here with a byte above 0x7f; 0 if it is invalid. */
static size_t sequence_length(const unsigned char *at)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;
    uint32_t code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

/* Gives the number of bytes that it has used. */
static size_t put_special(struct ppl_json *json, const unsigned char *at)
{
    char *to = room(json);
    size_t length = *at < 0x80 ? 0 : sequence_length(at);
    if (length) {
        memcpy(to, at, length);
        json->used += length;
        return length;
    }
    json->used += (size_t)(*at >= 0x80 ? snprintf(to, MAX_PIECE, "\\\\x%02x", *at)
                           : *at < ' ' ? snprintf(to, MAX_PIECE, "\\u%04x", *at)
                                       : snprintf(to, MAX_PIECE, "\\%c", *at));
    return 1;
}

static bool is_plain(unsigned char byte)
{
    return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

static void put_escaped(struct ppl_json *json, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        char *to = room(json);
        size_t length = 0;
        for (; length < MAX_PIECE && is_plain(at[length]); length++)
            to[length] = (char)at[length];
        json->used += length;
        at += length ? length : put_special(json, at);
    }
}

/*
 * Most of a report is numbers, so their digits are found side by side in one word, the first in
 * its lowest byte: two groups of four, then four of two, then eight. Each multiplication and shift
 * divides every group, by 100 and by 10.
 */
static inline uint64_t eight_digits(uint64_t number)
{
    uint64_t fours = (uint32_t)number / 10000 | (uint64_t)((uint32_t)number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

/* These give the end of the text, and may write up to 7 bytes beyond it. */
static inline char *spell_group(char *to, uint64_t number, bool padded)
{
    uint64_t digits = eight_digits(number);
    unsigned zeros = padded ? 0 : (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    uint64_t text = htole64((digits + UINT64_C(0x3030303030303030)) >> 8 * zeros);
    memcpy(to, &text, sizeof text);
    return to + sizeof text - zeros;
}

static char *spell_groups(char *to, uint64_t size)
{
    if (size >= GROUP * GROUP)
        to = spell_group(to, size / (GROUP * GROUP), false);
    to = spell_group(to, size / GROUP % GROUP, size >= GROUP * GROUP);
    return spell_group(to, size % GROUP, true);
}

__attribute__((always_inline)) static inline char *spell(char *to, long long number)
{
    uint64_t size = (uint64_t)number;
    if (number < 0) {
        *to++ = '-';
        size = -size;
    }
    if (size < 10) {
        *to = (char)('0' + size);
        return to + 1;
    }
    return size < GROUP ? spell_group(to, size, false) : spell_groups(to, size);
}

void ppl_json_key(struct ppl_json *json, const char *key)
{
    separate(json);
    new_line(json);
    ppl_json_text(json, key);
    put(json, ':');
}

void ppl_json_label(struct ppl_json_label *label, const char *text)
{
    size_t length = 0;
    for (; length < sizeof label->plain && is_plain((unsigned char)text[length]); length++)
        label->plain[length] = text[length];
    label->text = text;
    label->length = text[length] ? 0 : length;
}

/* Gives the place after the opening quote of a key. */
static inline char *begin_member(struct ppl_json *json)
{
    char *to = room(json);
    *to = ',';
    to = spell_new_line(to + !json->empty, json->depth);
    json->empty = false;
    *to = '"';
    return to + 1;
}

static inline char *spell_label(char *to, const struct ppl_json_label *label)
{
    /* Copying a fixed length is faster. */
    memcpy(to, label->plain, sizeof label->plain);
    return to + label->length;
}

void ppl_json_numbered_key(struct ppl_json *json, const char *prefix, long long number)
{
    char *to = begin_member(json);
    while (*prefix)
        *to++ = *prefix++;
    advance(json, mempcpy(spell(to, number), "\":", 2));
}

void ppl_json_whole_member(struct ppl_json *json, const struct ppl_json_label *key,
                           long long number)
{
    if (PPL_UNLIKELY(key->length == 0)) {
        ppl_json_key(json, key->text);
        ppl_json_whole(json, number);
        return;
    }
    char *to = spell(mempcpy(spell_label(begin_member(json), key), "\":\"", 3), number);
    *to = '"';
    advance(json, to + 1);
}

void ppl_json_text_member(struct ppl_json *json, const struct ppl_json_label *key,
                          const struct ppl_json_label *value)
{
    if (PPL_UNLIKELY(key->length == 0 || value->length == 0)) {
        ppl_json_key(json, key->text);
        ppl_json_text(json, value->text);
        return;
    }
    char *to = spell_label(mempcpy(spell_label(begin_member(json), key), "\":\"", 3), value);
    *to = '"';
    advance(json, to + 1);
}

void ppl_json_object(struct ppl_json *json)
{
    put(json, '{');
    json->depth++;
    json->empty = true;
}

void ppl_json_list(struct ppl_json *json)
{
    put(json, '[');
    json->in_list = json->empty = true;
}

void ppl_json_close(struct ppl_json *json)
{
    if (!json->in_list) {
        json->depth--;
        new_line(json);
    }
    put(json, json->in_list ? ']' : '}');
    json->in_list = json->empty = false;
}

void ppl_json_text(struct ppl_json *json, const char *text)
{
    if (json->in_list)
        separate(json);
    put(json, '"');
    put_escaped(json, text);
    put(json, '"');
}

void ppl_json_whole(struct ppl_json *json, long long number)
{
    char *to = room(json);
    *to = ',';
    to += json->in_list && !json->empty;
    json->empty = false;
    *to = '"';
    to = spell(to + 1, number);
    *to = '"';
    advance(json, to + 1);
}

void ppl_json_real(struct ppl_json *json, double number)
{
    char text[MAX_PIECE];
    snprintf(text, sizeof text, "%.17g", number);
    /* The program's locale may have a decimal comma. */
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    ppl_json_text(json, text);
}

void ppl_json_begin(struct ppl_json *json, int fd)
{
    json->fd = fd;
    json->status = 0;
    json->depth = 0;
    json->used = 0;
    json->in_list = false;
    ppl_json_object(json);
}

int ppl_json_finish(struct ppl_json *json)
{
    ppl_json_close(json);
    put(json, '\n');
    flush(json, json->used);
    return json->status;
}
