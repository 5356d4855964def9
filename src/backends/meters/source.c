#include "backends/meters/source.h"

#include "common/error.h"
#include "hal/files.h"

#include <papi.h>

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r';
}

static const char *after_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

/* NULL if @p line does not begin with it. */
static const char *after_key(const char *line, const char *key)
{
    for (; *key; key++, line++)
        if (*line != *key)
            return NULL;
    return line;
}

/* Counters above 2^63 keep their bits. */
static int parse(const char *text, unsigned column, int64_t *value)
{
    for (text = after_blanks(text); column > 0; column--, text = after_blanks(text))
        while (*text && !is_blank(*text))
            text++;
    bool is_negative = *text == '-';
    const char *digits = text += is_negative;
    uint64_t number = 0;
    for (unsigned digit; (digit = (unsigned)(*text - '0')) <= 9; text++) {
        if (number > (UINT64_MAX - digit) / 10)
            return PPL_NO_NUMBER;
        number = number * 10 + digit;
    }
    if (text == digits || (*text && !is_blank(*text)) || (is_negative && number > INT64_MAX))
        return PPL_NO_NUMBER;
    *value = (int64_t)(is_negative ? 0 - number : number);
    return 0;
}

enum { AWAITED = 1, AWAITED_OR_ZERO = 2 };

/* @return whether any reading still awaits its line. */
static bool take_line(const char *line, bool is_first, struct ppl_reading *readings)
{
    bool awaits = false;
    line = after_blanks(line);
    for (struct ppl_reading *reading = readings; reading; reading = reading->next) {
        const struct ppl_source *source = reading->source;
        if (reading->result < AWAITED)
            continue;
        const char *rest = after_key(line, source->key);
        if (rest)
            reading->result = parse(rest, source->column, &reading->value);
        else if (is_first && source->heading && after_key(line, source->heading))
            reading->result = AWAITED_OR_ZERO;
        awaits |= !rest;
    }
    return awaits;
}

/* Stops at the last line that is wanted, so most files take one system call. */
static long take_lines(int fd, struct ppl_reading *readings)
{
    enum { ROOM = 4096, LONGEST_FILE = 64 << 20 };
    char text[ROOM + 1];
    size_t held = 0;
    bool is_first = true, is_overlong = false;
    for (uint64_t offset = 0; offset < LONGEST_FILE;) {
        long got = ppl_hal_file_read(fd, text + held, ROOM - held, offset);
        if (got < 0)
            return got;
        offset += (uint64_t)got;
        char *line = text, *end = text + held + got;
        if (got == 0)
            *end++ = '\n';
        for (char *stop; (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1) {
            *stop = '\0';
            if (!take_line(is_overlong ? "" : line, is_first, readings))
                return 0;
            is_first = is_overlong = false;
        }
        if (got == 0)
            return 0;
        held = (size_t)(end - line) % ROOM;
        is_overlong |= end - line == ROOM;
        memmove(text, line, held);
    }
    return -EFBIG;
}

void ppl_sources_read(int fd, const char *path, struct ppl_reading *readings)
{
    for (struct ppl_reading *reading = readings; reading; reading = reading->next) {
        reading->result = AWAITED;
        reading->value = 0;
    }
    int used = fd < 0 ? ppl_hal_file_open(path, false) : fd;
    int failure = used < 0 ? used : (int)take_lines(used, readings);
    if (fd < 0 && used >= 0)
        ppl_hal_file_close(used);
    for (struct ppl_reading *reading = readings; reading; reading = reading->next)
        if (reading->result >= AWAITED)
            reading->result = failure ? failure : reading->result == AWAITED ? PPL_NO_LINE : 0;
}

int ppl_source_read(const struct ppl_source *source, int64_t *value)
{
    struct ppl_reading reading = {.source = source};
    ppl_sources_read(-1, source->path, &reading);
    *value = reading.value;
    return reading.result;
}

struct ppl_source ppl_source_beside(const struct ppl_source *source, const char *file)
{
    struct ppl_source beside = *source;
    char *slash = strrchr(beside.path, '/');
    if (slash) /* a path that was too long is empty */
        ppl_copy_text(slash + 1, sizeof beside.path - (size_t)(slash + 1 - beside.path), file);
    return beside;
}

int ppl_source_fail(const char *path, int result, const char *remedy)
{
    switch (result) {
    case -EACCES:
    case -EPERM:
        return ppl_fail(PAPI_EPERM, "this user may not read %s; %s", path,
                        remedy ? remedy : "ask the administrator to make it readable");
    case -ENOMEM:
        return ppl_out_of_memory();
    case -EMFILE:
    case -ENFILE:
        return ppl_fail(PAPI_ESYS, "no descriptor is left for %s; raise 'ulimit -n'", path);
    case -ENOENT:
    case -ENODEV:
    case PPL_NO_LINE:
        return ppl_fail(PAPI_ESYS, "%s does not have this event's device now; leave the event out",
                        path);
    case PPL_NO_NUMBER:
        return ppl_fail(PAPI_ESYS, "%s holds no number; leave the event out", path);
    default:
        return ppl_fail(PAPI_ESYS,
                        "cannot read %s (errno %d); its device may be asleep, so try again or "
                        "leave the event out",
                        path, -result);
    }
}
