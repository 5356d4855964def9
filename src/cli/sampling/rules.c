#include "cli/sampling/rules.h"

#include "cli/support/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERATIONS = 256, MOST_OPERANDS = 8 };

/* DWARF's operations, and ours. These pop the result of an expression. */
enum { SET_FRAME = DW_OP_hi_user, SET_REGISTER = DW_OP_hi_user - 1 };

struct operation {
    uint32_t atom, reg; /* so wide that there is no padding to compare */
    uint64_t number;
};

struct rules {
    enum step step; /* if they can be applied */
    uint8_t return_register;
    uint16_t count;
    struct operation operations[];
};

struct draft {
    struct operation operations[MOST_OPERATIONS];
    uint16_t count;
    bool is_spoilt;
};

static void emit(struct draft *draft, unsigned atom, uint64_t reg, uint64_t number)
{
    draft->is_spoilt |= draft->count == MOST_OPERATIONS || reg >= REGISTER_NUMBERS;
    if (!draft->is_spoilt)
        draft->operations[draft->count++] = (struct operation){atom, (uint32_t)reg, number};
}

/** @return whether the expression gives a value, and not the address of one. */
static bool emit_expression(struct draft *draft, const Dwarf_Op *operations, size_t count)
{
    for (const Dwarf_Op *each = operations; each < operations + count; each++) {
        unsigned atom = each->atom;
        if (atom == DW_OP_stack_value)
            return true;
        if (atom == DW_OP_regx) {
            emit(draft, DW_OP_bregx, each->number, 0);
            return true;
        }
        if (atom == DW_OP_bregx)
            emit(draft, atom, each->number, each->number2);
        else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
            emit(draft, DW_OP_bregx, atom - DW_OP_breg0, each->number);
        else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
            emit(draft, DW_OP_constu, 0, atom - DW_OP_lit0);
        else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
            emit(draft, DW_OP_constu, 0, each->number);
        else
            emit(draft, atom, 0, each->number);
    }
    return false;
}

/** False if the caller's register has no value at all. Without a rule, it keeps ours. */
static bool emit_register(struct draft *draft, Dwarf_Frame *frame, uint8_t reg)
{
    Dwarf_Op room[3], *operations = NULL;
    size_t count = 0;
    draft->is_spoilt |= libdw.dwarf_frame_register(frame, reg, room, &operations, &count) != 0;
    if (!count)
        return operations == NULL;
    if (!emit_expression(draft, operations, count))
        emit(draft, DW_OP_deref, 0, 0);
    emit(draft, SET_REGISTER, reg, 0);
    return true;
}

static enum step emit_frame(struct draft *draft, Dwarf_Frame *frame, uint8_t *return_register)
{
    bool is_signal;
    Dwarf_Op *operations;
    size_t count;
    int reg = libdw.dwarf_frame_info(frame, NULL, NULL, &is_signal);
    if (reg < 0 || reg >= REGISTER_NUMBERS || libdw.dwarf_frame_cfa(frame, &operations, &count))
        return STEP_FAILED;
    *return_register = (uint8_t)reg;
    emit_expression(draft, operations, count);
    emit(draft, SET_FRAME, 0, 0);
    if (!emit_register(draft, frame, *return_register))
        return STEP_AT_ROOT;
    for (unsigned i = 0; i < sampled_registers.count; i++) {
        uint8_t other = sampled_registers.numbers[i];
        if (other != reg && other != sampled_registers.program_counter)
            emit_register(draft, frame, other);
    }
    return draft->is_spoilt ? STEP_FAILED : is_signal ? STEP_TO_INTERRUPTED : STEP_TO_CALLER;
}

static uint64_t heading_of(const struct rules *rules)
{
    return (uint64_t)rules->count << 16 | (uint64_t)rules->return_register << 8 | rules->step;
}

static int by_content(const void *a, const void *b)
{
    const struct rules *one = a, *two = b;
    int order = CLI_ORDER(heading_of(one), heading_of(two));
    return order ? order
                 : memcmp(one->operations, two->operations, one->count * sizeof *one->operations);
}

const struct rules *rules_compile(struct rule_book *book, Dwarf_Frame *frame, enum step otherwise)
{
    struct draft draft = {.count = 0};
    uint8_t return_register = 0;
    enum step step = frame ? emit_frame(&draft, frame, &return_register) : otherwise;
    size_t size = draft.count * sizeof *draft.operations;
    struct rules *rules = cli_allocate(1, sizeof *rules + size);
    *rules = (struct rules){step, return_register, draft.count};
    memcpy(rules->operations, draft.operations, size);
    const struct rules *const *kept = cli_need(tsearch(rules, &book->tree, by_content));
    if (*kept != rules)
        free(rules);
    return *kept;
}

void rule_book_clear(struct rule_book *book)
{
    tdestroy(book->tree, free);
    book->tree = NULL;
}

static bool load(const struct snapshot *snapshot, uint64_t *word)
{
    uint64_t offset = *word - snapshot->stack_start;
    if (offset >= snapshot->stack_size || snapshot->stack_size - offset < sizeof *word)
        return false;
    memcpy(word, snapshot->stack + offset, sizeof *word);
    return true;
}

/* Those that compilers, linkers and the C library use. */
static bool combine(unsigned atom, uint64_t *left, uint64_t right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left <<= right % 64;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return false;
    }
}

struct machine {
    uint64_t operands[MOST_OPERANDS];
    unsigned depth;
    uint64_t frame;
    bool is_unknown; /* the expression has read outside the copy of the stack */
};

static bool push(struct machine *machine, uint64_t operand)
{
    machine->operands[machine->depth] = operand;
    return ++machine->depth < MOST_OPERANDS;
}

static bool compute(struct machine *machine, const struct operation *operation,
                    const struct snapshot *snapshot)
{
    if (operation->atom == DW_OP_call_frame_cfa)
        return push(machine, machine->frame);
    if (operation->atom == DW_OP_bregx)
        return push(machine, snapshot->registers[operation->reg] + operation->number);
    if (operation->atom == DW_OP_constu)
        return push(machine, operation->number);
    if (!machine->depth)
        return false;
    uint64_t *top = &machine->operands[machine->depth - 1];
    if (operation->atom == DW_OP_plus_uconst)
        *top += operation->number;
    else if (operation->atom == DW_OP_deref)
        machine->is_unknown |= !load(snapshot, top);
    else
        return --machine->depth && combine(operation->atom, top - 1, *top);
    return true;
}

enum step rules_apply(const struct rules *rules, struct snapshot *snapshot)
{
    if (rules->step >= STEP_AT_ROOT)
        return rules->step;
    struct machine machine = {.depth = 0};
    uint64_t caller[REGISTER_NUMBERS];
    memcpy(caller, snapshot->registers, sizeof caller);
    for (const struct operation *each = rules->operations; each < rules->operations + rules->count;
         each++) {
        if (each->atom != SET_FRAME && each->atom != SET_REGISTER) {
            if (!compute(&machine, each, snapshot))
                return STEP_FAILED;
            continue;
        }
        /* An epilogue's rules still point at what it has popped, which is back in its register. */
        bool is_vital = each->atom == SET_FRAME || each->reg == rules->return_register;
        if (!machine.depth || (machine.is_unknown && is_vital))
            return STEP_FAILED;
        uint64_t result = machine.operands[machine.depth - 1];
        if (each->atom == SET_FRAME)
            machine.frame = caller[sampled_registers.stack_pointer] = result;
        else if (!machine.is_unknown)
            caller[each->reg] = result;
        machine.depth = 0;
        machine.is_unknown = false;
    }
    uint64_t target = caller[rules->return_register] & ~sampled_registers.signature;
    if (machine.frame == snapshot->registers[sampled_registers.stack_pointer] &&
        target == snapshot->registers[sampled_registers.program_counter])
        return STEP_FAILED;
    caller[sampled_registers.program_counter] = target;
    memcpy(snapshot->registers, caller, sizeof caller);
    return target ? rules->step : STEP_AT_ROOT;
}
