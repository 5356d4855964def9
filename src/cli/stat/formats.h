#ifndef CLI_STAT_FORMATS_H
#define CLI_STAT_FORMATS_H

#include "cli/stat/results.h"

void stat_print_table(const struct stat_results *results, FILE *out);
void stat_print_csv(const struct stat_results *results, FILE *out);
void stat_print_json(const struct stat_results *results, FILE *out);

/** Says on stderr what the table would have said in words, beside a format for programs. */
void stat_warn(const struct stat_results *results);

#endif
