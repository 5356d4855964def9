#include "cli/support/terminal.h"

#include "cli/support/memory.h"
#include "cli/support/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80, FEWEST_COLUMNS = 40 };

#define ELLIPSIS "..."
#define HANGING_INDENT "  "

struct cli_screen cli_screen_of(FILE *out)
{
    struct winsize own = {0}, beside = {0};
    struct stat file;
    ioctl(fileno(out), TIOCGWINSZ, &own);
    /* As with a pager. */
    if (fstat(fileno(out), &file) == 0 && S_ISFIFO(file.st_mode))
        ioctl(STDERR_FILENO, TIOCGWINSZ, &beside);
    const char *chosen = getenv("COLUMNS");
    const long choices[] = {chosen ? strtol(chosen, NULL, 10) : 0, own.ws_col, beside.ws_col,
                            USUAL_COLUMNS};
    const long *columns = choices;
    while (*columns <= 0)
        columns++;
    return (struct cli_screen){*columns < FEWEST_COLUMNS ? FEWEST_COLUMNS : (size_t)*columns,
                               own.ws_row};
}

char *cli_cut_text(const char *text, size_t width)
{
    char *safe = cli_terminal_text(text);
    size_t whole = cli_text_width(safe);
    if (whole <= width)
        return safe;
    /* Long names often differ only at their end. */
    size_t room = width > strlen(ELLIPSIS) ? width - strlen(ELLIPSIS) : 0, tail = room / 3;
    const char *end = safe + cli_text_span(safe, whole - tail);
    if (cli_text_width(end) > tail)
        end = safe + cli_text_span(safe, whole - tail + 1);
    char *cut = cli_print("%.*s" ELLIPSIS "%s", (int)cli_text_span(safe, room - tail), safe, end);
    free(safe);
    return cut;
}

void cli_put_paragraph(FILE *out, char *text, size_t width)
{
    char *safe = cli_terminal_text(text);
    const char *indent = "";
    for (const char *rest = safe; *rest; indent = HANGING_INDENT) {
        size_t length = cli_text_span(rest, width - strlen(indent));
        const char *blank = rest[length] ? memrchr(rest, ' ', length + 1) : NULL;
        length = blank ? (size_t)(blank - rest) : length;
        fprintf(out, "%s%.*s\n", indent, (int)length, rest);
        rest += length + strspn(rest + length, " ");
    }
    free(safe);
    free(text);
}
