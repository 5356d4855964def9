/*
 * An input is a script, so that a few hundred bytes describe a large file and how it changes while
 * it is read. Each command is a byte, taken modulo their number, followed by its arguments. Numbers
 * are big-endian, and bytes past the end of the input are 0.
 */
#ifndef FUZZ_OCC_SCRIPT_H
#define FUZZ_OCC_SCRIPT_H

enum command {
    /* What happens to the file: */
    WRITE,   /* offset (3 bytes), length (1), the bytes */
    WAIT,    /* n (1): 2^n nanoseconds pass */
    RESIZE,  /* size (3) */
    SHORTEN, /* n (1): from now on reads give at most 16 + n bytes */

    /* What the program does: */
    OPEN,   /* for each of EVENTS events its OCC (1), sensor (1) and qualifier (1); and starts */
    READ,   /* n (1): the next commands for the file take effect before the nth file read */
    REBASE, /* the same, and a new interval begins */
    COMMANDS
};

enum { EVENTS = 4 };

enum qualifier { SAMPLE, MINIMUM, LAST_MAXIMUM, ACCUMULATOR, VALUE, MEAN, ENERGY, QUALIFIERS };

#endif
