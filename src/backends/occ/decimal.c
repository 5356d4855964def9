#include "backends/occ/decimal.h"

/* count * numerator * 10^exponent / denominator */
static uint64_t ratio(uint64_t count, uint32_t numerator, int exponent, uint32_t denominator)
{
    unsigned __int128 number = (unsigned __int128)count * numerator;
    /* Past 96 bits, no division by a mantissa brings it back. */
    for (; exponent > 0 && number >> 96 == 0; exponent--)
        number *= 10;
    for (; exponent < 0; exponent++)
        number /= 10;
    if (denominator > 1)
        number /= denominator;
    return number > INT64_MAX ? INT64_MAX : (uint64_t)number;
}

uint64_t ppl_occ_multiply(uint64_t count, struct ppl_occ_decimal factor)
{
    return ratio(count, factor.mantissa, factor.exponent, 1);
}

uint64_t ppl_occ_divide(uint64_t count, struct ppl_occ_decimal divisor)
{
    return ratio(count, 1, -divisor.exponent, divisor.mantissa);
}

double ppl_occ_scale(double value, struct ppl_occ_decimal factor)
{
    double power = 1;
    for (int i = 0; i < factor.exponent || i < -factor.exponent; i++)
        power *= 10;
    /* 0.1 has no exact double but 10 has, so dividing rounds only once. */
    return factor.exponent < 0 ? value * factor.mantissa / power : value * factor.mantissa * power;
}

uint64_t ppl_occ_round(double value)
{
    return value < 0x1p63 ? (uint64_t)(value + 0.5) : INT64_MAX;
}
