/* Users' text, which may hold any bytes, made safe for where it goes. Results are freed with free.
 */
#ifndef CLI_SUPPORT_TEXT_H
#define CLI_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/** A copy that is valid UTF-8: each stray byte becomes U+FFFD. */
char *cli_valid_text(const char *text);

/** A copy that stays on one line: stray bytes and control characters are spelt \xNN. */
char *cli_terminal_text(const char *text);

/** Prints cli_terminal_text() of @p text. */
void cli_put_text(FILE *out, const char *text);

/** The same with a newline. Takes over @p text. */
void cli_put_line(FILE *out, char *text);

/** The columns that a result of cli_terminal_text() takes on a terminal. */
size_t cli_text_width(const char *text);

/** The bytes of as many of its first characters as fit in @p width columns. */
size_t cli_text_span(const char *text, size_t width);

/**
 * Prints one CSV record. A field that a spreadsheet would run as a formula gets an apostrophe in
 * front; numbers stay numbers.
 */
void cli_csv_row(FILE *out, const char *const *fields, size_t count);

/** One field of such a record, in quotes if it needs them or if @p quoted. */
void cli_csv_field(FILE *out, const char *field, bool quoted);

/** Prints text for an element or a quoted attribute of XML or HTML. */
void cli_put_markup(FILE *out, const char *text);

/** Cuts the white space off both ends, in place. */
char *cli_trim(char *text);

/** Prints a result of cli_terminal_text() as Markdown code, in which nothing is a link or a tag. */
void cli_put_code_span(FILE *out, const char *text, bool is_in_table);

/** The words of a command, which end in NULL, as one line that a shell would read back. */
char *cli_shell_text(char *const *words);

#endif
