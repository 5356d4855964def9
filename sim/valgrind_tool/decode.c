/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "decode.h"

enum map { ONE_BYTE, MAP_0F, MAP_0F38, MAP_0F3A };
enum prefix { NO_PREFIX, PREFIX_66, PREFIX_F3, PREFIX_F2 }; /* as VEX numbers them */

struct encoding {
    enum map map;
    enum prefix prefix;
    Bool is_locked, is_wide, is_256_bits;
    UChar opcode;
    const UChar *modrm; /* if the instruction has one */
};

/* Where a floating-point instruction says what it works on. */
enum shape {
    NOT_FP,
    BY_PREFIX, /* packed single, packed double, scalar single, scalar double */
    SCALAR,    /* double with 66 */
    PACKED,    /* double with 66 */
    PACKED_SINGLE,
    PACKED_DOUBLE,
    PACKED_BY_ODD, /* double if the opcode is odd */
    SCALAR_BY_ODD,
    FUSED,
    X87,
    INTEGER_VECTOR /* only its moves are told apart */
};

/* The rows' operands: a bit for each value of ModRM's middle field, in memory and in a register. */
#define MEMORY(fields) (fields)
#define REGISTER(fields) ((fields) << 8)
#define EITHER(fields) (MEMORY(fields) | REGISTER(fields))

static const struct row {
    UChar map, first, last;
    UChar class; /* an activity, or with a shape the kind of floating-point instruction */
    UChar shape;
    UShort operands; /* 0 for any */
} rows[] = {
// clang-format off
#define IS(activity) PAPILLON_SIM_##activity, NOT_FP
#define FP(kind, shape) PAPILLON_SIM_FP_##kind, shape
#define ROW(map, first, last, what) {map, first, last, what, 0}
    ROW(ONE_BYTE, 0x00, 0x05, IS(INTEGER_ADDS)),
    ROW(ONE_BYTE, 0x08, 0x0d, IS(INTEGER_LOGIC)),
    ROW(ONE_BYTE, 0x10, 0x1d, IS(INTEGER_ADDS)),
    ROW(ONE_BYTE, 0x28, 0x2d, IS(INTEGER_ADDS)),
    ROW(ONE_BYTE, 0x20, 0x35, IS(INTEGER_LOGIC)),
    ROW(ONE_BYTE, 0x38, 0x3d, IS(INTEGER_COMPARES)),
    ROW(ONE_BYTE, 0x69, 0x69, IS(INTEGER_MULTIPLIES)),
    ROW(ONE_BYTE, 0x6b, 0x6b, IS(INTEGER_MULTIPLIES)),
    ROW(ONE_BYTE, 0x50, 0x6a, IS(INTEGER_MOVES)),
    ROW(ONE_BYTE, 0x70, 0x7f, IS(BRANCHES_TAKEN)),
    {ONE_BYTE, 0x80, 0x83, IS(INTEGER_ADDS), EITHER(0x2d)},
    {ONE_BYTE, 0x80, 0x83, IS(INTEGER_LOGIC), EITHER(0x52)},
    ROW(ONE_BYTE, 0x80, 0x85, IS(INTEGER_COMPARES)),
    {ONE_BYTE, 0x86, 0x87, IS(ATOMICS), MEMORY(0xff)},
    ROW(ONE_BYTE, 0x8d, 0x8d, IS(INTEGER_ADDS)),
    ROW(ONE_BYTE, 0x86, 0x8f, IS(INTEGER_MOVES)),
    ROW(ONE_BYTE, 0x91, 0x99, IS(INTEGER_MOVES)),
    ROW(ONE_BYTE, 0xa0, 0xa3, IS(INTEGER_MOVES)),
    ROW(ONE_BYTE, 0xa8, 0xa9, IS(INTEGER_COMPARES)),
    ROW(ONE_BYTE, 0xb0, 0xbf, IS(INTEGER_MOVES)),
    ROW(ONE_BYTE, 0xc0, 0xc1, IS(INTEGER_LOGIC)),
    ROW(ONE_BYTE, 0xc2, 0xc3, IS(RETURNS)),
    ROW(ONE_BYTE, 0xc6, 0xc7, IS(INTEGER_MOVES)),
    ROW(ONE_BYTE, 0xd0, 0xd3, IS(INTEGER_LOGIC)),
    ROW(ONE_BYTE, 0xe0, 0xe3, IS(BRANCHES_TAKEN)),
    ROW(ONE_BYTE, 0xe8, 0xe8, IS(CALLS)),
    ROW(ONE_BYTE, 0xe9, 0xeb, IS(JUMPS)),
    {ONE_BYTE, 0xf6, 0xf7, IS(INTEGER_COMPARES), EITHER(0x03)},
    {ONE_BYTE, 0xf6, 0xf7, IS(INTEGER_LOGIC), EITHER(0x04)},
    {ONE_BYTE, 0xf6, 0xf7, IS(INTEGER_ADDS), EITHER(0x08)},
    {ONE_BYTE, 0xf6, 0xf7, IS(INTEGER_MULTIPLIES), EITHER(0x30)},
    {ONE_BYTE, 0xf6, 0xf7, IS(INTEGER_DIVIDES), EITHER(0xc0)},
    {ONE_BYTE, 0xfe, 0xff, IS(INTEGER_ADDS), EITHER(0x03)},
    {ONE_BYTE, 0xff, 0xff, IS(CALLS), EITHER(0x0c)},
    {ONE_BYTE, 0xff, 0xff, IS(INDIRECT_JUMPS), EITHER(0x30)},
    {ONE_BYTE, 0xff, 0xff, IS(INTEGER_MOVES), EITHER(0x40)},

    /* The x87's even opcodes are its arithmetic, but for the conditional moves. */
    {ONE_BYTE, 0xda, 0xdb, FP(MOVE, X87), REGISTER(0x0f)},
    {ONE_BYTE, 0xda, 0xdb, FP(COMPARE, X87), REGISTER(0x60)},
    {ONE_BYTE, 0xd9, 0xd9, FP(MOVE, X87), MEMORY(0x0d) | REGISTER(0x23)},
    {ONE_BYTE, 0xd9, 0xd9, FP(OTHER, X87), EITHER(0xff)},
    {ONE_BYTE, 0xdb, 0xdb, FP(MOVE, X87), MEMORY(0xa0)},
    {ONE_BYTE, 0xdb, 0xdb, FP(CONVERT, X87), MEMORY(0xff)},
    {ONE_BYTE, 0xdb, 0xdb, FP(OTHER, X87), REGISTER(0xff)},
    {ONE_BYTE, 0xdd, 0xdd, FP(MOVE, X87), EITHER(0x0d)},
    {ONE_BYTE, 0xdd, 0xdd, FP(CONVERT, X87), MEMORY(0x02)},
    {ONE_BYTE, 0xdd, 0xdd, FP(COMPARE, X87), REGISTER(0x30)},
    {ONE_BYTE, 0xdd, 0xdd, FP(OTHER, X87), EITHER(0xff)},
    {ONE_BYTE, 0xdf, 0xdf, FP(CONVERT, X87), MEMORY(0xff)},
    {ONE_BYTE, 0xdf, 0xdf, FP(COMPARE, X87), REGISTER(0x60)},
    {ONE_BYTE, 0xdf, 0xdf, FP(OTHER, X87), REGISTER(0xff)},
    {ONE_BYTE, 0xd8, 0xde, FP(ADD, X87), EITHER(0x31)},
    {ONE_BYTE, 0xd8, 0xde, FP(MULTIPLY, X87), EITHER(0x02)},
    {ONE_BYTE, 0xd8, 0xde, FP(COMPARE, X87), EITHER(0x0c)},
    {ONE_BYTE, 0xd8, 0xde, FP(DIVIDE, X87), EITHER(0xc0)},

    ROW(MAP_0F, 0x0d, 0x0d, IS(PREFETCHES)),
    ROW(MAP_0F, 0x10, 0x11, FP(MOVE, BY_PREFIX)),
    ROW(MAP_0F, 0x14, 0x15, FP(OTHER, PACKED)),
    ROW(MAP_0F, 0x12, 0x17, FP(MOVE, PACKED)),
    ROW(MAP_0F, 0x18, 0x18, IS(PREFETCHES)),
    ROW(MAP_0F, 0x28, 0x29, FP(MOVE, PACKED)),
    ROW(MAP_0F, 0x2b, 0x2b, FP(MOVE, PACKED)),
    ROW(MAP_0F, 0x2a, 0x2d, FP(CONVERT, BY_PREFIX)),
    ROW(MAP_0F, 0x2e, 0x2f, FP(COMPARE, SCALAR)),
    ROW(MAP_0F, 0x40, 0x4f, IS(INTEGER_MOVES)),
    ROW(MAP_0F, 0x51, 0x52, FP(SQRT, BY_PREFIX)),
    ROW(MAP_0F, 0x53, 0x53, FP(DIVIDE, BY_PREFIX)),
    ROW(MAP_0F, 0x50, 0x57, FP(OTHER, PACKED)),
    ROW(MAP_0F, 0x58, 0x58, FP(ADD, BY_PREFIX)),
    ROW(MAP_0F, 0x59, 0x59, FP(MULTIPLY, BY_PREFIX)),
    ROW(MAP_0F, 0x5a, 0x5a, FP(CONVERT, BY_PREFIX)),
    ROW(MAP_0F, 0x5b, 0x5b, FP(CONVERT, PACKED_SINGLE)),
    ROW(MAP_0F, 0x5c, 0x5c, FP(ADD, BY_PREFIX)),
    ROW(MAP_0F, 0x5e, 0x5e, FP(DIVIDE, BY_PREFIX)),
    ROW(MAP_0F, 0x5d, 0x5f, FP(COMPARE, BY_PREFIX)),
    ROW(MAP_0F, 0x6e, 0x6f, FP(MOVE, INTEGER_VECTOR)),
    ROW(MAP_0F, 0x7c, 0x7d, FP(ADD, PACKED)),
    ROW(MAP_0F, 0x7e, 0x7f, FP(MOVE, INTEGER_VECTOR)),
    ROW(MAP_0F, 0x80, 0x8f, IS(BRANCHES_TAKEN)),
    ROW(MAP_0F, 0x90, 0x9f, IS(INTEGER_LOGIC)),
    ROW(MAP_0F, 0xa3, 0xa5, IS(INTEGER_LOGIC)),
    ROW(MAP_0F, 0xab, 0xad, IS(INTEGER_LOGIC)),
    {MAP_0F, 0xae, 0xae, IS(BARRIERS), REGISTER(0xe0)},
    ROW(MAP_0F, 0xaf, 0xaf, IS(INTEGER_MULTIPLIES)),
    ROW(MAP_0F, 0xb0, 0xb1, IS(INTEGER_COMPARES)),
    ROW(MAP_0F, 0xb6, 0xb7, IS(INTEGER_MOVES)),
    ROW(MAP_0F, 0xb3, 0xbd, IS(INTEGER_LOGIC)),
    ROW(MAP_0F, 0xbe, 0xbf, IS(INTEGER_MOVES)),
    ROW(MAP_0F, 0xc0, 0xc1, IS(INTEGER_ADDS)),
    ROW(MAP_0F, 0xc2, 0xc2, FP(COMPARE, BY_PREFIX)),
    ROW(MAP_0F, 0xc3, 0xc3, IS(INTEGER_MOVES)),
    ROW(MAP_0F, 0xc6, 0xc6, FP(OTHER, PACKED)),
    ROW(MAP_0F, 0xc8, 0xcf, IS(INTEGER_LOGIC)),
    ROW(MAP_0F, 0xd0, 0xd0, FP(ADD, PACKED)),
    ROW(MAP_0F, 0xd6, 0xd6, FP(MOVE, INTEGER_VECTOR)),
    ROW(MAP_0F, 0xe6, 0xe6, FP(CONVERT, PACKED_DOUBLE)),
    ROW(MAP_0F, 0xe7, 0xe7, FP(MOVE, INTEGER_VECTOR)),
    ROW(MAP_0F, 0xf0, 0xf0, FP(MOVE, INTEGER_VECTOR)),

    ROW(MAP_0F38, 0x0c, 0x0f, FP(OTHER, PACKED_BY_ODD)),
    ROW(MAP_0F38, 0x13, 0x13, FP(CONVERT, PACKED_SINGLE)),
    ROW(MAP_0F38, 0x14, 0x16, FP(OTHER, PACKED_BY_ODD)),
    ROW(MAP_0F38, 0x18, 0x1a, FP(MOVE, PACKED_BY_ODD)),
    ROW(MAP_0F38, 0x2a, 0x2a, FP(MOVE, INTEGER_VECTOR)),
    ROW(MAP_0F38, 0x2c, 0x2f, FP(MOVE, PACKED_BY_ODD)),
    ROW(MAP_0F38, 0x58, 0x5a, FP(MOVE, INTEGER_VECTOR)),
    ROW(MAP_0F38, 0x78, 0x79, FP(MOVE, INTEGER_VECTOR)),
    ROW(MAP_0F38, 0x8c, 0x93, FP(MOVE, INTEGER_VECTOR)),
    ROW(MAP_0F38, 0x96, 0xbf, FP(FMA, FUSED)),
    ROW(MAP_0F38, 0xf6, 0xf6, IS(INTEGER_ADDS)),
    ROW(MAP_0F38, 0xf0, 0xf7, IS(INTEGER_LOGIC)),

    ROW(MAP_0F3A, 0x08, 0x09, FP(CONVERT, PACKED_BY_ODD)),
    ROW(MAP_0F3A, 0x0a, 0x0b, FP(CONVERT, SCALAR_BY_ODD)),
    ROW(MAP_0F3A, 0x04, 0x0d, FP(OTHER, PACKED_BY_ODD)),
    ROW(MAP_0F3A, 0x1d, 0x1d, FP(CONVERT, PACKED_SINGLE)),
    ROW(MAP_0F3A, 0x40, 0x41, FP(FMA, PACKED_BY_ODD)), /* dot products */
    ROW(MAP_0F3A, 0x4a, 0x4b, FP(OTHER, PACKED_BY_ODD)),
    ROW(MAP_0F3A, 0xf0, 0xf0, IS(INTEGER_LOGIC)),
    // clang-format on
};

static const UChar *read_prefixes(const UChar *at, struct encoding *encoding)
{
    for (;; at++) {
        if (*at == 0xf2 || *at == 0xf3)
            encoding->prefix = *at == 0xf2 ? PREFIX_F2 : PREFIX_F3;
        else if (*at == 0x66)
            encoding->prefix = encoding->prefix ? encoding->prefix : PREFIX_66;
        else if (*at == 0xf0)
            encoding->is_locked = True;
        else if ((*at & 0xe7) != 0x26 && (*at & 0xfc) != 0x64 && (*at & 0xf0) != 0x40)
            return at; /* not a segment, an address size or REX either */
    }
}

static struct encoding read_encoding(const UChar *at)
{
    struct encoding encoding = {0};
    at = read_prefixes(at, &encoding);
    if (*at == 0xc4 || *at == 0xc5) {
        Bool is_long = *at++ == 0xc4;
        encoding.map = is_long ? *at++ & 0x1f : MAP_0F;
        encoding.is_wide = is_long && *at >> 7;
        encoding.is_256_bits = *at >> 2 & 1;
        encoding.prefix = *at++ & 3;
    } else if (*at == 0x0f) {
        at++;
        encoding.map = *at == 0x38 ? MAP_0F38 : *at == 0x3a ? MAP_0F3A : MAP_0F;
        at += encoding.map != MAP_0F;
    }
    encoding.opcode = *at;
    encoding.modrm = at + 1;
    return encoding;
}

static Bool has_opcode(const struct encoding *encoding, enum map map, UChar first, UChar last)
{
    return encoding->map == map && encoding->opcode >= first && encoding->opcode <= last;
}

static UInt operand_bit(UChar modrm)
{
    return (modrm >> 6 == 3 ? REGISTER(1U) : MEMORY(1U)) << (modrm >> 3 & 7);
}

static struct row find_row(const struct encoding *encoding)
{
    /* The two that the table cannot tell from their neighbours: fsqrt and mulx. */
    if (has_opcode(encoding, ONE_BYTE, 0xd9, 0xd9) && *encoding->modrm == 0xfa)
        return (struct row){.class = FP(SQRT, X87), 0};
    if (has_opcode(encoding, MAP_0F38, 0xf6, 0xf6) && encoding->prefix == PREFIX_F2)
        return (struct row){.class = PAPILLON_SIM_INTEGER_MULTIPLIES};
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (has_opcode(encoding, row->map, row->first, row->last) &&
            (!row->operands || row->operands & operand_bit(*encoding->modrm)))
            return *row;
    return (struct row){.class = PAPILLON_SIM_OTHER_INSTRUCTIONS};
}

static Bool is_scalar(enum shape shape, const struct encoding *encoding)
{
    if (shape == BY_PREFIX)
        return encoding->prefix >= PREFIX_F3;
    if (shape == FUSED)
        return (encoding->opcode & 0x09) == 0x09;
    return shape == SCALAR || shape == SCALAR_BY_ODD || shape == X87;
}

static Bool is_double(enum shape shape, const struct encoding *encoding)
{
    switch (shape) {
    case BY_PREFIX:
        return encoding->prefix == PREFIX_66 || encoding->prefix == PREFIX_F2;
    case SCALAR:
    case PACKED:
        return encoding->prefix == PREFIX_66;
    case PACKED_BY_ODD:
    case SCALAR_BY_ODD:
        return encoding->opcode & 1;
    case FUSED:
        return encoding->is_wide;
    default:
        return shape != PACKED_SINGLE;
    }
}

static void classify(struct instruction *instruction, const struct encoding *encoding)
{
    struct row row = find_row(encoding);
    if (row.shape == NOT_FP) {
        instruction->class = row.class;
        instruction->load_class = row.class == PAPILLON_SIM_INTEGER_MOVES ? PAPILLON_SIM_LOADS : 0;
        return;
    }
    Bool scalar = is_scalar(row.shape, encoding);
    Int width = scalar ? PAPILLON_SIM_SCALAR : PAPILLON_SIM_128_BITS + encoding->is_256_bits;
    instruction->class = row.shape == INTEGER_VECTOR
                             ? PAPILLON_SIM_OTHER_INSTRUCTIONS
                             : PAPILLON_SIM_FP(row.class, is_double(row.shape, encoding), width);
    if (row.class == PAPILLON_SIM_FP_MOVE)
        instruction->load_class = scalar ? PAPILLON_SIM_FP_LOADS : PAPILLON_SIM_VECTOR_LOADS;
}

struct instruction decode(const UChar *bytes)
{
    struct encoding encoding = read_encoding(bytes);
    struct instruction instruction = {.class = PAPILLON_SIM_ATOMICS};
    if (!encoding.is_locked)
        classify(&instruction, &encoding);
    Bool is_string =
        has_opcode(&encoding, ONE_BYTE, 0xa4, 0xa7) || has_opcode(&encoding, ONE_BYTE, 0xaa, 0xaf);
    instruction.repeats = is_string && encoding.prefix >= PREFIX_F3;
    instruction.reads_twice = has_opcode(&encoding, ONE_BYTE, 0xa6, 0xa7);
    instruction.is_indirect = instruction.class == PAPILLON_SIM_INDIRECT_JUMPS ||
                              (instruction.class == PAPILLON_SIM_CALLS && encoding.opcode == 0xff);
    instruction.is_system_call = has_opcode(&encoding, MAP_0F, 0x05, 0x05);
    instruction.may_fail = encoding.is_locked && (has_opcode(&encoding, MAP_0F, 0xb0, 0xb1) ||
                                                  has_opcode(&encoding, MAP_0F, 0xc7, 0xc7));
    instruction.is_negated = encoding.opcode < 0xe0 && encoding.opcode & 1;
    return instruction;
}
