#include "cli/support/json.h"

#include "cli/support/text.h"

#include <math.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

static void put_string(const struct cli_json *json, const char *text)
{
    char *valid = cli_valid_text(text);
    putc_unlocked('"', json->out);
    for (const unsigned char *at = (unsigned char *)valid; *at; at++) {
        if (*at < ' ' || (*at == '<' && json->is_in_page))
            fprintf(json->out, "\\u%04x", *at);
        else if (*at == '"' || *at == '\\')
            fprintf(json->out, "\\%c", *at);
        else
            putc_unlocked(*at, json->out);
    }
    putc_unlocked('"', json->out);
    free(valid);
}

static void new_line(const struct cli_json *json)
{
    if (!json->is_compact)
        fprintf(json->out, "\n%*s", 2 * (int)json->depth, "");
}

static void put_key(struct cli_json *json, const char *key)
{
    if (json->has_items)
        putc_unlocked(',', json->out);
    json->has_items = true;
    if (json->depth && json->depth == json->line_depth)
        putc_unlocked('\n', json->out);
    if (json->depth)
        new_line(json);
    if (key) {
        put_string(json, key);
        fputs(json->is_compact ? ":" : ": ", json->out);
    }
}

static void open_brackets(struct cli_json *json, const char *key, const char *brackets)
{
    put_key(json, key);
    putc_unlocked(brackets[0], json->out);
    json->closers[json->depth++] = brackets[1];
    json->has_items = false;
}

void cli_json_object(struct cli_json *json, const char *key)
{
    open_brackets(json, key, "{}");
}

void cli_json_list(struct cli_json *json, const char *key)
{
    open_brackets(json, key, "[]");
}

void cli_json_close(struct cli_json *json)
{
    json->depth--;
    if (json->has_items)
        new_line(json);
    putc_unlocked(json->closers[json->depth], json->out);
    json->has_items = true;
}

void cli_json_text(struct cli_json *json, const char *key, const char *text)
{
    put_key(json, key);
    put_string(json, text);
}

void cli_json_number(struct cli_json *json, const char *key, long double number)
{
    put_key(json, key);
    if (fabsl(number) < 0x1p63L && number == truncl(number))
        fprintf(json->out, "%lld", (long long)number);
    else
        fprintf(json->out, isfinite(number) ? "%.15Lg" : "null", number);
}

void cli_json_truth(struct cli_json *json, const char *key, bool truth)
{
    put_key(json, key);
    fputs(truth ? "true" : "false", json->out);
}

struct cli_json cli_json_begin(FILE *out, bool is_compact)
{
    struct cli_json json = {out, .is_compact = is_compact};
    cli_json_object(&json, NULL);
    cli_json_number(&json, "format", FORMAT_VERSION);
    return json;
}

void cli_json_end(struct cli_json *json)
{
    while (json->depth)
        cli_json_close(json);
    putc_unlocked('\n', json->out);
}
