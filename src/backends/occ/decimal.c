#include "backends/occ/decimal.h"

/* A number of up to 96 bits, as 32-bit hosts have no integer type of that size. */
struct wide {
    uint64_t high; /* bits 32 and up */
    uint32_t low;
};

/* A product that does not fit stays so large that no division by a mantissa brings it back. */
static struct wide times(struct wide number, uint32_t factor)
{
    uint64_t low = (uint64_t)number.low * factor;
    if ((number.high >> 32) * factor >> 28)
        return (struct wide){UINT64_MAX, 0};
    return (struct wide){number.high * factor + (low >> 32), (uint32_t)low};
}

static struct wide over(struct wide number, uint32_t divisor)
{
    uint64_t rest = (number.high % divisor) << 32 | number.low;
    return (struct wide){number.high / divisor, (uint32_t)(rest / divisor)};
}

/* count * numerator * 10^exponent / denominator */
static uint64_t ratio(uint64_t count, uint32_t numerator, int exponent, uint32_t denominator)
{
    struct wide number = times((struct wide){count >> 32, (uint32_t)count}, numerator);
    for (; exponent > 0; exponent--)
        number = times(number, 10);
    for (; exponent < 0; exponent++)
        number = over(number, 10);
    if (denominator > 1)
        number = over(number, denominator);
    return number.high >> 31 ? INT64_MAX : number.high << 32 | number.low;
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
