int plugin_answer = 42;

void while_loading(void) __attribute__((weak));

__attribute__((constructor)) static void call_the_program(void)
{
    if (while_loading)
        while_loading();
}
