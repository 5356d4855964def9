#include "regions/json.h"

#include "hal/output.h"

#include <stdio.h>

/* No piece is longer: a number, an escape, or a new line with its indentation. */
enum { MAX_PIECE = 32 };

static void flush(struct ppl_json *json)
{
    if (json->status == 0)
        json->status = ppl_hal_output_write(json->fd, json->buffer, json->used);
    json->used = 0;
}

static char *room(struct ppl_json *json)
{
    if (PPL_UNLIKELY(json->used > sizeof json->buffer - MAX_PIECE))
        flush(json);
    return json->buffer + json->used;
}

static void put(struct ppl_json *json, char byte)
{
    *room(json) = byte;
    json->used++;
}

static void new_line(struct ppl_json *json)
{
    memcpy(room(json), "\n                               ", MAX_PIECE);
    json->used += 1 + 2 * (size_t)json->depth;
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

static void put_digits(struct ppl_json *json, long long number)
{
    unsigned long long left = (unsigned long long)number;
    if (number < 0) {
        put(json, '-');
        left = -left;
    }
    char digits[2 * MAX_PIECE], *first = digits + MAX_PIECE;
    do
        *--first = (char)('0' + left % 10);
    while (left /= 10);
    /* Copying a fixed length is faster. */
    memcpy(room(json), first, MAX_PIECE);
    json->used += (size_t)(digits + MAX_PIECE - first);
}

static void begin_key(struct ppl_json *json, const char *text)
{
    separate(json);
    new_line(json);
    put(json, '"');
    put_escaped(json, text);
}

static void end_key(struct ppl_json *json)
{
    put(json, '"');
    put(json, ':');
}

void ppl_json_key(struct ppl_json *json, const char *key)
{
    begin_key(json, key);
    end_key(json);
}

void ppl_json_numbered_key(struct ppl_json *json, const char *prefix, long long number)
{
    begin_key(json, prefix);
    put_digits(json, number);
    end_key(json);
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

static void begin_leaf(struct ppl_json *json)
{
    if (json->in_list)
        separate(json);
    put(json, '"');
}

void ppl_json_text(struct ppl_json *json, const char *text)
{
    begin_leaf(json);
    put_escaped(json, text);
    put(json, '"');
}

void ppl_json_whole(struct ppl_json *json, long long number)
{
    begin_leaf(json);
    put_digits(json, number);
    put(json, '"');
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
    flush(json);
    return json->status;
}
