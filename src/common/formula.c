#include "common/formula.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

enum { STACK_SIZE = (PPL_MAX_TERMS + 1) / 2, MOST_DECIMALS = 18, FUNCTION_LENGTH = 3 };

const char *const ppl_derivation_names[PPL_INFIX + 1] = {
    [PPL_SINGLE] = "NOT_DERIVED",      [PPL_ADD] = "DERIVED_ADD",       [PPL_SUB] = "DERIVED_SUB",
    [PPL_PS] = "DERIVED_PS",           [PPL_ADD_PS] = "DERIVED_ADD_PS", [PPL_CMPD] = "DERIVED_CMPD",
    [PPL_POSTFIX] = "DERIVED_POSTFIX", [PPL_INFIX] = "DERIVED_INFIX",
};

void ppl_formula_append(struct ppl_formula *formula, struct ppl_term term)
{
    formula->is_too_long = formula->length == PPL_MAX_TERMS;
    formula->is_sum = (formula->length == 0 || formula->is_sum) && !term.decimals &&
                      (!ppl_term_is_operator(term) || term.kind == '+' || term.kind == '-');
    if (!formula->is_too_long)
        formula->terms[formula->length++] = term;
}

static void append(struct ppl_formula *formula, char kind, uint64_t value)
{
    ppl_formula_append(formula, (struct ppl_term){kind, 0, value});
}

/* ---- Parsing. After the first flaw, the text seems to have ended. ---- */

struct parser {
    struct ppl_formula *formula;
    const char *text, *at;
    size_t operands;
    struct ppl_formula_flaw *flaw;
    ppl_value_reader *read; /* or NULL */
    void *context;
};

static char peek(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t");
    return *parser->at;
}

static bool accept(struct parser *parser, char wanted)
{
    bool found = peek(parser) == wanted;
    parser->at += found;
    return found;
}

static void expected(struct parser *parser, const char *what)
{
    if (!parser->flaw->text[0])
        snprintf(parser->flaw->text, sizeof parser->flaw->text,
                 "the formula \"%.200s\" needs %s at character %td", parser->text, what,
                 parser->at - parser->text + 1);
    parser->at += strlen(parser->at);
}

/* By hand, since strtod() follows the locale of the program that the library lives in. */
static void parse_value(struct parser *parser)
{
    if (accept(parser, PPL_TERM_CLOCK_RATE)) {
        append(parser->formula, PPL_TERM_CLOCK_RATE, 0);
        return;
    }
    bool is_operand = *parser->at == 'N' || *parser->at == 'n', has_point = false, fits = true;
    struct ppl_term term = {.kind = is_operand ? PPL_TERM_OPERAND : PPL_TERM_NUMBER};
    const char *first = parser->at + is_operand, *at = first;
    for (; fits && (isdigit((unsigned char)*at) || (*at == '.' && !has_point && !is_operand));
         at++) {
        if (*at == '.') {
            has_point = true;
            continue;
        }
        uint64_t digit = (uint64_t)(*at - '0');
        fits = term.value <= (LLONG_MAX - digit) / 10 && term.decimals < MOST_DECIMALS;
        term.value = 10 * term.value + digit;
        term.decimals = (unsigned char)(term.decimals + has_point);
    }
    for (; term.decimals && term.value % 10 == 0; term.decimals--)
        term.value /= 10;
    ppl_formula_append(parser->formula, term);
    if (at == first + has_point)
        expected(parser, "an operand such as N0, a number or #");
    else if (is_operand && (!fits || term.value >= parser->operands))
        expected(parser, "one of the operands that the line lists, numbered from N0,");
    else if (!fits)
        expected(parser, "a number below 2^63, or of at most 18 digits,");
    else
        parser->at = at;
}

/* The kind of the function whose name comes next, or 0. */
static char function_at(const char *at)
{
    if (strncasecmp(at, "min", FUNCTION_LENGTH) == 0)
        return PPL_TERM_MIN;
    return strncasecmp(at, "max", FUNCTION_LENGTH) == 0 ? PPL_TERM_MAX : '\0';
}

static void parse_postfix(struct parser *parser)
{
    size_t depth = 0;
    while (peek(parser)) {
        char function = function_at(parser->at);
        if (accept(parser, '|'))
            continue;
        if (!function && !strchr("+-*/", *parser->at)) {
            parse_value(parser);
            depth++;
        } else if (depth-- >= 2) {
            append(parser->formula, (char)(function ? function : *parser->at), 0);
            parser->at += function ? FUNCTION_LENGTH : 1;
        } else {
            expected(parser, "two values before the operator");
        }
    }
    if (depth != 1)
        expected(parser, depth ? "another operator" : "a value");
}

/* Loosest first. Operators of one level group from left to right. */
static const char precedence[][3] = {"+-", "*/"};

static void parse_level(struct parser *parser, size_t level, unsigned nesting);

/* False if a function comes next, and not a name that begins like one. */
static bool parse_named_value(struct parser *parser)
{
    const char *after = parser->at + (function_at(parser->at) ? FUNCTION_LENGTH : 0);
    if (after[strspn(after, " \t")] == '(')
        return false;
    const char *end = parser->read(parser->context, parser->at, parser->formula);
    if (end)
        parser->at = end;
    else
        expected(parser, "a name, an {event} or a number of at most 18 digits");
    return true;
}

static void parse_factor(struct parser *parser, unsigned nesting)
{
    bool is_value = peek(parser) != '(' && !function_at(parser->at);
    if (parser->read && parse_named_value(parser))
        return;
    if (is_value) {
        parse_value(parser);
        return;
    }
    char function = function_at(parser->at);
    parser->at += function ? FUNCTION_LENGTH : 0;
    if (nesting == PPL_MAX_NESTING)
        expected(parser, "to nest no more than 16 parentheses deep");
    if (!accept(parser, '('))
        expected(parser, "an opening parenthesis");
    parse_level(parser, 0, nesting + 1);
    if (function && peek(parser) != ',')
        expected(parser, "a comma and a second value");
    while (function && accept(parser, ',')) {
        parse_level(parser, 0, nesting + 1);
        append(parser->formula, function, 0);
    }
    if (!accept(parser, ')'))
        expected(parser, "an operator or a closing parenthesis");
}

static void parse_level(struct parser *parser, size_t level, unsigned nesting)
{
    if (level == PPL_COUNT_OF(precedence)) {
        parse_factor(parser, nesting);
        return;
    }
    parse_level(parser, level + 1, nesting);
    while (peek(parser) && strchr(precedence[level], *parser->at)) {
        char kind = *parser->at++;
        parse_level(parser, level + 1, nesting);
        append(parser->formula, kind, 0);
    }
}

static void append_chain(struct ppl_formula *formula, size_t first, size_t end, char kind)
{
    append(formula, PPL_TERM_OPERAND, first);
    for (size_t i = first + 1; i < end; i++) {
        append(formula, PPL_TERM_OPERAND, i);
        append(formula, kind, 0);
    }
}

static bool compile(struct parser parser, enum ppl_derivation derivation)
{
    struct ppl_formula *formula = parser.formula;
    struct ppl_formula_flaw *flaw = parser.flaw;
    size_t operands = parser.operands;
    formula->length = 0;
    formula->is_too_long = false;
    flaw->text[0] = '\0';
    if (derivation == PPL_POSTFIX) {
        parse_postfix(&parser);
    } else if (derivation == PPL_INFIX) {
        parse_level(&parser, 0, 0);
        if (peek(&parser))
            expected(&parser, "an operator");
    } else if (derivation == PPL_PS || derivation == PPL_ADD_PS) {
        if (operands < 2)
            PPL_SET_TEXT(flaw->text, "a rate needs the cycles and then at least one event");
        append_chain(formula, 1, derivation == PPL_PS ? 2 : operands, '+');
        append(formula, PPL_TERM_CLOCK_RATE, 0);
        append(formula, '*', 0);
        append(formula, PPL_TERM_OPERAND, 0);
        append(formula, '/', 0);
    } else {
        bool is_chain = derivation == PPL_ADD || derivation == PPL_SUB;
        append_chain(formula, 0, is_chain ? operands : 1, derivation == PPL_ADD ? '+' : '-');
    }
    if (formula->is_too_long && !flaw->text[0])
        PPL_SET_TEXT(flaw->text, PPL_TOO_MANY_TERMS);
    return !flaw->text[0];
}

bool ppl_formula_compile(struct ppl_formula *formula, enum ppl_derivation derivation,
                         const char *text, size_t operands, struct ppl_formula_flaw *flaw)
{
    return compile((struct parser){formula, text, text, operands, .flaw = flaw}, derivation);
}

bool ppl_formula_compile_with(struct ppl_formula *formula, const char *text, ppl_value_reader *read,
                              void *context, struct ppl_formula_flaw *flaw)
{
    return compile((struct parser){formula, text, text, 0, flaw, read, context}, PPL_INFIX);
}

void ppl_formula_of_event(struct ppl_formula *formula, const PAPI_event_info_t *info, int max_mhz)
{
    enum ppl_derivation derivation = PPL_POSTFIX;
    while (derivation > PPL_SINGLE && strcmp(info->derived, ppl_derivation_names[derivation]) != 0)
        derivation--;
    struct ppl_formula_flaw none;
    ppl_formula_compile(formula, derivation, info->postfix, info->count, &none);
    for (size_t i = 0; i < formula->length && max_mhz > 0; i++)
        if (formula->terms[i].kind == PPL_TERM_CLOCK_RATE)
            formula->terms[i] = (struct ppl_term){PPL_TERM_NUMBER, 0, (uint64_t)max_mhz * 1000000};
}

/* ---- Printing ---- */

static uint64_t divisor_of(struct ppl_term number)
{
    uint64_t divisor = 1;
    while (number.decimals-- > 0)
        divisor *= 10;
    return divisor;
}

struct ppl_term_text ppl_term_text(struct ppl_term term)
{
    struct ppl_term_text out = {{term.kind}};
    if (term.kind == PPL_TERM_MIN || term.kind == PPL_TERM_MAX)
        PPL_SET_TEXT(out.text, term.kind == PPL_TERM_MIN ? "min" : "max");
    else if (term.kind == PPL_TERM_OPERAND)
        snprintf(out.text, sizeof out.text, "N%" PRIu64, term.value);
    else if (term.kind == PPL_TERM_NUMBER)
        snprintf(out.text, sizeof out.text, term.decimals ? "%" PRIu64 ".%0*" PRIu64 : "%" PRIu64,
                 term.value / divisor_of(term), term.decimals, term.value % divisor_of(term));
    return out;
}

bool ppl_formula_print(const struct ppl_formula *formula, char *text, size_t size)
{
    size_t used = 0;
    for (size_t i = 0; i < formula->length && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, "%s|",
                                 ppl_term_text(formula->terms[i]).text);
    return used < size;
}

/* ---- Evaluating, with the top of the stack in a variable ---- */

enum ppl_formula_shape ppl_formula_shape(const struct ppl_formula *formula)
{
    bool below[STACK_SIZE] = {0}, top = false; /* whether each value has an operand in it */
    bool has_fraction = false;
    size_t depth = 0;
    for (const struct ppl_term *term = formula->terms; term < formula->terms + formula->length;
         term++) {
        has_fraction = has_fraction || term->decimals || term->kind == '/';
        if (!ppl_term_is_operator(*term)) {
            below[depth++] = top;
            top = term->kind == PPL_TERM_OPERAND;
            continue;
        }
        bool left = below[--depth], is_sum = term->kind == '+' || term->kind == '-';
        bool is_multiple = (term->kind == '*' && !(left && top)) || (term->kind == '/' && !top);
        if (is_sum ? left != top : !is_multiple && (left || top))
            return PPL_NOT_ADDITIVE;
        top = top || left;
    }
    return !top ? PPL_NOT_ADDITIVE : has_fraction ? PPL_MULTIPLES : PPL_WHOLE_MULTIPLES;
}

long long ppl_formula_sum(const struct ppl_formula *formula, const long long *operands)
{
    uint64_t below[STACK_SIZE] = {0}, top = 0;
    size_t depth = 0;
    for (size_t i = 0; i < formula->length; i++) {
        const struct ppl_term *term = &formula->terms[i];
        if (ppl_term_is_operator(*term)) {
            top = below[--depth] + (term->kind == '+' ? top : -top);
        } else {
            below[depth++] = top;
            top = term->kind == PPL_TERM_OPERAND ? (uint64_t)operands[term->value] : term->value;
        }
    }
    return (long long)top;
}

static double apply(char kind, double left, double right)
{
    switch (kind) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return right == 0 ? NAN : left / right;
    default:
        return isnan(left) || (kind == PPL_TERM_MIN ? left < right : left > right) ? left : right;
    }
}

double ppl_formula_value(const struct ppl_formula *formula, const double *operands)
{
    double below[STACK_SIZE] = {0}, top = 0;
    size_t depth = 0;
    for (size_t i = 0; i < formula->length; i++) {
        const struct ppl_term *term = &formula->terms[i];
        if (ppl_term_is_operator(*term)) {
            top = apply(term->kind, below[--depth], top);
        } else {
            below[depth++] = top;
            top = term->kind == PPL_TERM_OPERAND ? operands[term->value]
                                                 : (double)term->value / (double)divisor_of(*term);
        }
    }
    return top;
}
