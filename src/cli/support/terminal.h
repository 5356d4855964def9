/* Making text fit the reader's terminal. */
#ifndef CLI_SUPPORT_TERMINAL_H
#define CLI_SUPPORT_TERMINAL_H

#include <stdio.h>

struct cli_screen {
    size_t columns;
    size_t rows; /* 0 unless the text goes straight to a terminal */
};

/** The columns are COLUMNS, or those of the terminal that @p out is or is piped on, or else 80. */
struct cli_screen cli_screen_of(FILE *out);

/** cli_terminal_text() of @p text, with "..." for what of its middle is beyond @p width columns. */
char *cli_cut_text(const char *text, size_t width);

/** As cli_put_line(), in as many lines as @p width needs. */
void cli_put_paragraph(FILE *out, char *text, size_t width);

#endif
