/* Formulas over the operands N0, N1, ..., for presets, user events and metrics. */
#ifndef PPL_COMMON_FORMULA_H
#define PPL_COMMON_FORMULA_H

#include "common/base.h"

#include <papi.h>

enum { PPL_MAX_OPERANDS = 8, PPL_MAX_TERMS = 127, PPL_MAX_NESTING = 16 };

#define PPL_TOO_MANY_TERMS "the formula has more than 127 terms; shorten it"

enum ppl_derivation {
    PPL_SINGLE,
    PPL_ADD,
    PPL_SUB,
    PPL_PS,
    PPL_ADD_PS,
    PPL_CMPD,
    PPL_POSTFIX,
    PPL_INFIX
};

/** As event files and event infos have them. */
extern const char *const ppl_derivation_names[PPL_INFIX + 1];

/* A term's kind is one of these, or one of the characters + - * and /. */
enum {
    PPL_TERM_OPERAND = 'N',
    PPL_TERM_NUMBER = '0',
    PPL_TERM_CLOCK_RATE = '#',
    PPL_TERM_MIN = '<',
    PPL_TERM_MAX = '>'
};

struct ppl_term {
    char kind;
    unsigned char decimals; /* of a number: 2.5 is the value 25 with 1 decimal */
    uint64_t value;         /* the operand's index, the number, or the clock rate in Hz */
};

/** In postfix order. All zero is empty. */
struct ppl_formula {
    size_t length;
    bool is_sum;      /* it only adds and subtracts whole numbers, which can be done exactly */
    bool is_too_long; /* terms were dropped */
    struct ppl_term terms[PPL_MAX_TERMS];
};

struct ppl_formula_flaw {
    char text[352];
};

/** The formula of a derivation over @p operands; @p text is read for postfix and infix only. */
bool ppl_formula_compile(struct ppl_formula *formula, enum ppl_derivation derivation,
                         const char *text, size_t operands, struct ppl_formula_flaw *flaw);

/** Appends the terms of the value at @p at, and gives its end; or NULL if there is none. */
typedef const char *ppl_value_reader(void *context, const char *at, struct ppl_formula *formula);

/** An infix formula whose values are written in the caller's own way. */
bool ppl_formula_compile_with(struct ppl_formula *formula, const char *text, ppl_value_reader *read,
                              void *context, struct ppl_formula_flaw *flaw);

/** The formula of a preset or user event over its natives, with the clock rate as a number. */
void ppl_formula_of_event(struct ppl_formula *formula, const PAPI_event_info_t *info, int max_mhz);

void ppl_formula_append(struct ppl_formula *formula, struct ppl_term term);

static inline bool ppl_term_is_operator(struct ppl_term term)
{
    return term.kind != PPL_TERM_OPERAND && term.kind != PPL_TERM_NUMBER &&
           term.kind != PPL_TERM_CLOCK_RATE;
}

/** Such as "N0", "2.5" or "min". */
struct ppl_term_text {
    char text[24];
} ppl_term_text(struct ppl_term term);

/** Writes it as "N0|N1|+|"; false if that does not fit. */
bool ppl_formula_print(const struct ppl_formula *formula, char *text, size_t size);

enum ppl_formula_shape {
    PPL_WHOLE_MULTIPLES, /* of its operands, added up: it is a count like them */
    PPL_MULTIPLES,       /* the same, but with fractions */
    PPL_NOT_ADDITIVE     /* such as a ratio: its values over two times do not add up */
};

enum ppl_formula_shape ppl_formula_shape(const struct ppl_formula *formula);

/** NaN after a division by 0, and if an operand that it uses is NaN. */
double ppl_formula_value(const struct ppl_formula *formula, const double *operands);

/** The value of a formula that is_sum, modulo 2^64. */
long long ppl_formula_sum(const struct ppl_formula *formula, const long long *operands);

static inline double ppl_double_from_bits(long long bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline long long ppl_double_to_bits(double number)
{
    long long bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

#endif
