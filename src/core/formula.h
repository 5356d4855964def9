/* Formulas over the operands N0, N1, ..., kept in postfix order. */
#ifndef PPL_CORE_FORMULA_H
#define PPL_CORE_FORMULA_H

#include "backends/backend.h"

enum { PPL_MAX_OPERANDS = 8, PPL_MAX_TERMS = 127, PPL_MAX_NESTING = 16 };

/* A term's kind is one of these, or the character of its operator. */
enum { PPL_TERM_OPERAND = 'N', PPL_TERM_NUMBER = '0', PPL_TERM_CLOCK_RATE = '#' };

struct ppl_term {
    char kind;
    uint64_t value; /* the operand's index, the number, or the clock rate in Hz */
};

struct ppl_formula {
    size_t length;
    bool is_sum; /* it only adds and subtracts, which is done exactly, in integers */
    struct ppl_term terms[PPL_MAX_TERMS];
};

/** The formula of a derivation over @p operands; @p text is read for postfix and infix only. */
int ppl_formula_compile(struct ppl_formula *formula, enum ppl_derivation derivation,
                        const char *text, size_t operands);

/** PAPI_EINVAL if the formula is full. */
int ppl_formula_append(struct ppl_formula *formula, char kind, uint64_t value);

/** Writes it as "N0|N1|+|"; false if that does not fit. */
bool ppl_formula_print(const struct ppl_formula *formula, char *text, size_t size);

/** Bit i of @p doubles says that operand i holds the bits of a double. A division by 0 gives 0. */
long long ppl_formula_value(const struct ppl_formula *formula, const long long *operands,
                            unsigned doubles);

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
