/* A library that tells where its code is. The tests find its lines by their comments. */
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

static __attribute__((noinline)) char *calling_byte(void)
{
    return (char *)__builtin_return_address(0) - 1;
}

static inline __attribute__((always_inline)) void innermost(char **byte)
{
    *byte = calling_byte(); /* in innermost */
}

static inline __attribute__((always_inline)) void between(char **byte)
{
    innermost(byte); /* in between */
}

EXPORTED void inlining(char **bytes);
void inlining(char **bytes)
{
    between(bytes); /* in inlining */
}

static __attribute__((noinline)) void hidden(char **bytes)
{
    bytes[0] = calling_byte(); /* in hidden */
    bytes[1] = calling_byte();
    bytes[2] = __extension__(char *) hidden;
}

EXPORTED void hiding(char **bytes);
void hiding(char **bytes)
{
    hidden(bytes);
    getppid();
}

static __attribute__((noinline)) void
clone_of_method(char **bytes) __asm__("_ZN4grid5relaxEPPc.isra.0");
static void clone_of_method(char **bytes)
{
    *bytes = calling_byte();
}

EXPORTED void mangling(char **bytes);
void mangling(char **bytes)
{
    void (*volatile call)(char **) = clone_of_method;
    call(bytes);
}

EXPORTED void calling_back(void (*call)(void));
void calling_back(void (*call)(void))
{
    call();
}
