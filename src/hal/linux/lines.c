#include "hal/linux/lines.h"

#include "hal/linux/calls.h"

#include <string.h>

int ppl_read_lines(const char *path, ppl_line_fn take, void *data)
{
    int fd = ppl_open(path, O_RDONLY);
    if (fd < 0)
        return fd;
    char chunk[PPL_LINE_SIZE], line[PPL_LINE_SIZE];
    size_t length = 0;
    long got = 0;
    bool goes_on = true;
    while (goes_on && (got = PPL_RETRYING(read(fd, chunk, sizeof chunk))) > 0) {
        for (long i = 0; i < got && goes_on; i++) {
            if (chunk[i] == '\n') {
                line[length] = '\0';
                length = 0;
                goes_on = take(line, data);
            } else if (length < sizeof line - 1) {
                line[length++] = chunk[i];
            }
        }
    }
    close(fd);
    return got < 0 ? (int)got : 0;
}

long ppl_take_text(int fd, char *text, size_t size)
{
    long length = 0, got = fd < 0 ? fd : 1;
    for (; got > 0 && (size_t)length < size - 1; length += got)
        got = PPL_RETRYING(read(fd, text + length, size - 1 - (size_t)length));
    if (fd >= 0)
        close(fd);
    text[got < 0 ? 0 : length] = '\0';
    return got < 0 ? got : length;
}

long ppl_read_text(const char *path, char *text, size_t size)
{
    return ppl_take_text(ppl_open(path, O_RDONLY), text, size);
}

const char *ppl_value_of(const char *line, const char *key)
{
    size_t length = strlen(key);
    if (strncmp(line, key, length) != 0)
        return NULL;
    const char *colon = line + length + strspn(line + length, " \t");
    return *colon == ':' ? colon + 1 + strspn(colon + 1, " \t") : NULL;
}

uint64_t ppl_next_number(const char **cursor)
{
    const char *at = *cursor + strcspn(*cursor, "0123456789");
    uint64_t number = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        number = 10 * number + (uint64_t)(*at - '0');
    *cursor = at;
    return number;
}

static bool take_number(char *line, void *data)
{
    for (const struct ppl_numbered_line *wanted = data; wanted->key; wanted++) {
        const char *value = ppl_value_of(line, wanted->key);
        if (value)
            *wanted->number = (long long)ppl_next_number(&value);
    }
    return true;
}

int ppl_read_numbers(const char *path, struct ppl_numbered_line *wanted)
{
    return ppl_read_lines(path, take_number, wanted);
}
