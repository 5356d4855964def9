/* Arithmetic with a block's scales and rates. Integer results stop at INT64_MAX. */
#ifndef PPL_OCC_DECIMAL_H
#define PPL_OCC_DECIMAL_H

#include "backends/occ/parser.h"

/** @p count * @p factor, truncated. Exact, however large the product on the way. */
uint64_t ppl_occ_multiply(uint64_t count, struct ppl_occ_decimal factor);

/** @p count / @p divisor, truncated and exact. The divisor is not 0. */
uint64_t ppl_occ_divide(uint64_t count, struct ppl_occ_decimal divisor);

/** @p value * @p factor; for the firmware's factors, the double nearest to the decimal result. */
double ppl_occ_scale(double value, struct ppl_occ_decimal factor);

/** The integer nearest to @p value, which is not negative. */
uint64_t ppl_occ_round(double value);

#endif
