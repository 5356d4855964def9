#include "core/formula.h"

#include "common/error.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { STACK_SIZE = (PPL_MAX_TERMS + 1) / 2 };

struct parser {
    struct ppl_formula *formula;
    const char *text, *at;
    size_t operands;
};

static bool is_operator(char kind)
{
    return kind == '+' || kind == '-' || kind == '*' || kind == '/';
}

int ppl_formula_append(struct ppl_formula *formula, char kind, uint64_t value)
{
    if (formula->length == PPL_MAX_TERMS)
        return ppl_fail(PAPI_EINVAL, "the formula has more than %d terms; shorten it",
                        PPL_MAX_TERMS);
    formula->is_sum = (formula->length == 0 || formula->is_sum) && kind != '*' && kind != '/';
    formula->terms[formula->length++] = (struct ppl_term){kind, value};
    return PAPI_OK;
}

static char peek(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t");
    return *parser->at;
}

static int expected(const struct parser *parser, const char *what)
{
    return ppl_fail(PAPI_EINVAL, "the formula \"%.200s\" needs %s at character %td", parser->text,
                    what, parser->at - parser->text + 1);
}

static int parse_value(struct parser *parser)
{
    char first = peek(parser);
    if (first == PPL_TERM_CLOCK_RATE) {
        parser->at++;
        return ppl_formula_append(parser->formula, PPL_TERM_CLOCK_RATE, 0);
    }
    bool is_operand = first == 'N' || first == 'n';
    const char *digits = parser->at + is_operand;
    if (*digits < '0' || *digits > '9')
        return expected(parser, "an operand such as N0, a whole number or #");

    char *end = NULL;
    uint64_t value = strtoull(digits, &end, 10);
    if (is_operand && value >= parser->operands)
        return expected(parser, "one of the operands that the line lists, numbered from N0,");
    if (value > LLONG_MAX)
        return expected(parser, "a number below 2^63");
    if (*end == '.')
        return expected(parser, "a whole number (write 0.5 as a division by 2)");
    parser->at = end;
    return ppl_formula_append(parser->formula, is_operand ? PPL_TERM_OPERAND : PPL_TERM_NUMBER,
                              value);
}

static int parse_postfix(struct parser *parser)
{
    size_t depth = 0;
    for (char next; (next = peek(parser)) != '\0';) {
        int result = PAPI_OK;
        if (next == '|') {
            parser->at++;
        } else if (!is_operator(next)) {
            result = parse_value(parser);
            depth++;
        } else if (depth-- >= 2) {
            result = ppl_formula_append(parser->formula, *parser->at++, 0);
        } else {
            result = expected(parser, "two values before the operator");
        }
        if (result != PAPI_OK)
            return result;
    }
    return depth == 1 ? PAPI_OK : expected(parser, depth ? "another operator" : "a value");
}

/* Loosest first. Operators of one level group from left to right. */
static const char precedence[][3] = {"+-", "*/"};

static int parse_level(struct parser *parser, size_t level, unsigned nesting);

static int parse_factor(struct parser *parser, unsigned nesting)
{
    if (peek(parser) != '(')
        return parse_value(parser);
    if (nesting == PPL_MAX_NESTING)
        return ppl_fail(PAPI_EINVAL, "the formula nests more than %d parentheses deep; flatten it",
                        PPL_MAX_NESTING);
    parser->at++;
    int result = parse_level(parser, 0, nesting + 1);
    if (result != PAPI_OK)
        return result;
    if (peek(parser) != ')')
        return expected(parser, "an operator or a closing parenthesis");
    parser->at++;
    return PAPI_OK;
}

static int parse_level(struct parser *parser, size_t level, unsigned nesting)
{
    if (level == PPL_COUNT_OF(precedence))
        return parse_factor(parser, nesting);
    int result = parse_level(parser, level + 1, nesting);
    while (result == PAPI_OK && peek(parser) && strchr(precedence[level], *parser->at)) {
        char kind = *parser->at++;
        result = parse_level(parser, level + 1, nesting);
        if (result == PAPI_OK)
            result = ppl_formula_append(parser->formula, kind, 0);
    }
    return result;
}

static int parse_infix(struct parser *parser)
{
    int result = parse_level(parser, 0, 0);
    return result == PAPI_OK && peek(parser) ? expected(parser, "an operator") : result;
}

static void append_chain(struct ppl_formula *formula, size_t first, size_t end, char kind)
{
    ppl_formula_append(formula, PPL_TERM_OPERAND, first);
    for (size_t i = first + 1; i < end; i++) {
        ppl_formula_append(formula, PPL_TERM_OPERAND, i);
        ppl_formula_append(formula, kind, 0);
    }
}

int ppl_formula_compile(struct ppl_formula *formula, enum ppl_derivation derivation,
                        const char *text, size_t operands)
{
    struct parser parser = {formula, text, text, operands};
    formula->length = 0;
    switch (derivation) {
    case PPL_POSTFIX:
        return parse_postfix(&parser);
    case PPL_INFIX:
        return parse_infix(&parser);
    case PPL_PS:
    case PPL_ADD_PS:
        if (operands < 2)
            return ppl_fail(PAPI_EINVAL, "a rate needs the cycles and then at least one event");
        append_chain(formula, 1, derivation == PPL_PS ? 2 : operands, '+');
        ppl_formula_append(formula, PPL_TERM_CLOCK_RATE, 0);
        ppl_formula_append(formula, '*', 0);
        ppl_formula_append(formula, PPL_TERM_OPERAND, 0);
        return ppl_formula_append(formula, '/', 0);
    case PPL_ADD:
    case PPL_SUB:
        append_chain(formula, 0, operands, derivation == PPL_ADD ? '+' : '-');
        return PAPI_OK;
    default:
        return ppl_formula_append(formula, PPL_TERM_OPERAND, 0);
    }
}

bool ppl_formula_print(const struct ppl_formula *formula, char *text, size_t size)
{
    size_t used = 0;
    for (size_t i = 0; i < formula->length && used < size; i++) {
        const struct ppl_term *term = &formula->terms[i];
        if (term->kind == PPL_TERM_OPERAND || term->kind == PPL_TERM_NUMBER)
            used += (size_t)snprintf(text + used, size - used, "%s%" PRIu64 "|",
                                     term->kind == PPL_TERM_OPERAND ? "N" : "", term->value);
        else
            used += (size_t)snprintf(text + used, size - used, "%c|", term->kind);
    }
    return used < size;
}

/* Both evaluators keep the top of the stack in a variable. */
static long long sum_exactly(const struct ppl_formula *formula, const long long *operands)
{
    uint64_t below[STACK_SIZE] = {0}, top = 0;
    size_t depth = 0;
    for (size_t i = 0; i < formula->length; i++) {
        const struct ppl_term *term = &formula->terms[i];
        if (is_operator(term->kind)) {
            top = below[--depth] + (term->kind == '+' ? top : -top);
        } else {
            below[depth++] = top;
            top = term->kind == PPL_TERM_OPERAND ? (uint64_t)operands[term->value] : term->value;
        }
    }
    return (long long)top;
}

static long long truncate_to_range(double number)
{
    const double limit = 0x1p63;
    if (number > -limit && number < limit)
        return (long long)number;
    return number > 0 ? LLONG_MAX : number < 0 ? LLONG_MIN : 0;
}

static double operand_as_double(const long long *operands, unsigned doubles, uint64_t index)
{
    return doubles >> index & 1 ? ppl_double_from_bits(operands[index]) : (double)operands[index];
}

long long ppl_formula_value(const struct ppl_formula *formula, const long long *operands,
                            unsigned doubles)
{
    if (formula->is_sum && !doubles)
        return sum_exactly(formula, operands);

    double below[STACK_SIZE] = {0}, top = 0;
    size_t depth = 0;
    for (size_t i = 0; i < formula->length; i++) {
        const struct ppl_term *term = &formula->terms[i];
        switch (term->kind) {
        case '+':
            top = below[--depth] + top;
            break;
        case '-':
            top = below[--depth] - top;
            break;
        case '*':
            top = below[--depth] * top;
            break;
        case '/':
            if (top == 0)
                return 0;
            top = below[--depth] / top;
            break;
        default:
            below[depth++] = top;
            top = term->kind == PPL_TERM_OPERAND ? operand_as_double(operands, doubles, term->value)
                                                 : (double)term->value;
        }
    }
    return truncate_to_range(top);
}
