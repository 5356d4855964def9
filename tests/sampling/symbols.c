/* Names and lines for the code of a library, as it is built, stripped, split and replaced. */
#include "cli/symbols/symbols.h"
#include "support/shell.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/auxv.h>

static struct profile *profile;
static struct symbols *symbols;

static int begin(void **state)
{
    struct result *run = result_new(RESULT_OF_COMMAND);
    result_add(run, ROLE_EVENT, "work", "");
    profile = profile_new(run);
    symbols = symbols_new(profile);
    return empty_the_folder(state);
}

static int end(void **state)
{
    symbols_free(symbols);
    profile_free(profile);
    return 0;
}

static int enter(void **state)
{
    return enter_scratch_folder(state) || !symbols_load();
}

/** The address in the library of the byte of this index that @p function gives. */
static uint64_t landmark(const char *function, int index)
{
    char *bytes[3];
    Dl_info library;
    void (*call)(char **) = (void (*)(char **))dlsym(dlopen(LANDMARKS, RTLD_NOW), function);
    call(bytes);
    assert_true(dladdr(bytes[index], &library));
    return (uint64_t)(bytes[index] - (char *)library.dli_fbase);
}

static int line_of(const char *comment)
{
    assert_runs("grep -n '/. %s ./' " LANDMARKS_SOURCE, comment);
    return atoi(last.out);
}

static struct module *module_here(const char *name, const struct file_mark *mark)
{
    static char path[4096];
    assert_runs("pwd -P | tr -d '\\n'");
    snprintf(path, sizeof path, "%s/%s", last.out, name);
    return symbols_module(symbols, path, mark);
}

/** Such as "main:3 > inlined:7". */
static const char *frames_at(struct module *module, uint64_t address)
{
    static char text[1024];
    size_t count, length = 0;
    uint32_t site = symbols_site(symbols, module, module_offset(module, address));
    const struct profile_frame *frames = symbols_frames(symbols, site, &count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(frames[i].is_inlined, i > 0);
        length += (size_t)sprintf(text + length, "%s%s:%u", i ? " > " : "",
                                  profile->texts[profile->functions[frames[i].function].name],
                                  frames[i].line);
    }
    return text;
}

#define assert_frames(module, address, ...)                        \
    do {                                                           \
        char expected[256];                                        \
        snprintf(expected, sizeof expected, __VA_ARGS__);          \
        assert_string_equal(frames_at(module, address), expected); \
    } while (0)

static void assert_noted(const char *text)
{
    symbols_note(symbols);
    assert_int_equal(profile->run->note_count, text != NULL);
    if (text && !strstr(profile->run->notes[0], text))
        fail_msg("%s", profile->run->notes[0]);
}

static void assert_inlining_is_known(struct module *module)
{
    assert_frames(module, landmark("inlining", 0), "inlining:%d > between:%d > innermost:%d",
                  line_of("in inlining"), line_of("in between"), line_of("in innermost"));
}

static void inlined_functions_are_frames_outermost_first(void **state)
{
    struct module *module = symbols_module(symbols, LANDMARKS, NULL);
    assert_ptr_equal(symbols_module(symbols, LANDMARKS, NULL), module);
    assert_inlining_is_known(module);

    uint32_t site = symbols_site(symbols, module, module_offset(module, landmark("inlining", 0)));
    uint32_t node = symbols_enter(symbols, PROFILE_ROOT, site);
    struct profile_frame frame = profile->nodes[node].frame;
    assert_int_equal(site, 0);
    assert_int_equal(profile->node_count, 4);
    assert_string_equal(profile->texts[frame.file], LANDMARKS_SOURCE);
    assert_string_equal(profile->texts[profile->functions[frame.function].file], LANDMARKS_SOURCE);
    assert_string_equal(profile->texts[profile->functions[frame.function].module], LANDMARKS);
    assert_noted(NULL);
}

static void without_debug_information_names_are_still_demangled(void **state)
{
    assert_runs("strip -g -o plain.so " LANDMARKS);
    struct module *module = module_here("plain.so", NULL);
    assert_frames(module, landmark("mangling", 0), "grid::relax(char**):0");
    assert_frames(module, landmark("hiding", 0), "hidden:0");
    assert_noted("no line numbers in plain.so; compile with -g");
}

static void a_stripped_file_gives_the_offset_of_each_function(void **state)
{
    assert_runs("strip -o bare.so " LANDMARKS);
    struct module *module = module_here("bare.so", NULL);
    assert_frames(module, landmark("inlining", 0), "inlining:0");
    for (int call = 0; call < 2; call++)
        assert_frames(module, landmark("hiding", call), "bare.so+0x%lx:0", landmark("hiding", 2));
    assert_frames(module, 1, "bare.so+0x1:0");
    assert_noted("bare.so; use an unstripped build");
}

static void a_linked_debug_file_is_used_only_if_it_matches(void **state)
{
    assert_runs("objcopy -R .note.gnu.build-id " LANDMARKS " no_id.so && cp " LANDMARKS " id.so &&"
                "mkdir .debug && for f in id no_id; do"
                "  objcopy --only-keep-debug $f.so .debug/$f.dbg &&"
                "  objcopy -S --add-gnu-debuglink=.debug/$f.dbg $f.so; "
                "done && mkdir stale && cp id.so no_id.so stale &&"
                "cp .debug/id.dbg stale/no_id.dbg && cp .debug/no_id.dbg stale/id.dbg");
    assert_inlining_is_known(module_here("id.so", NULL));
    assert_inlining_is_known(module_here("no_id.so", NULL));
    assert_noted(NULL);
    assert_frames(module_here("stale/id.so", NULL), landmark("inlining", 0), "inlining:0");
    assert_frames(module_here("stale/no_id.so", NULL), landmark("inlining", 0), "inlining:0");
    assert_noted("id.so, no_id.so");
}

static void a_stub_is_named_for_what_it_calls(void **state)
{
    assert_runs("objdump -d " LANDMARKS " | grep '<getppid@plt>:'");
    assert_frames(symbols_module(symbols, LANDMARKS, NULL), strtoull(last.out, NULL, 16) + 1,
                  "getppid@plt:0");
}

static void the_vdso_has_names_and_other_memory_has_one(void **state)
{
    void *vdso = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);
    char *call = vdso ? dlsym(vdso, "__vdso_clock_getres") : NULL;
    if (call)
        assert_frames(symbols_module(symbols, "[vdso]", NULL),
                      (uintptr_t)call - getauxval(AT_SYSINFO_EHDR), "clock_getres:0");
    assert_frames(symbols_module(symbols, "", NULL), 5, "[code made at run time]:0");
    assert_frames(symbols_module(symbols, "//anon", NULL), 5, "[code made at run time]:0");
    assert_noted(NULL);
}

static void a_file_that_is_no_longer_the_mapped_one_lends_no_names(void **state)
{
    uint64_t address = landmark("inlining", 0);
    assert_runs("for f in inode id overwritten; do cp " LANDMARKS " $f.so; done");
    struct module *modules[] = {
        module_here("inode.so", &(struct file_mark){.inode = 1}),
        module_here("id.so", &(struct file_mark){.build_id_size = 20}),
        module_here("overwritten.so", NULL),
        module_here("absent.so", NULL),
    };
    assert_runs(": >overwritten.so");
    for (size_t i = 0; i < CLI_COUNT_OF(modules); i++)
        assert_frames(modules[i], address, "%s+0x%lx:0", basename(module_path(modules[i])),
                      module_offset(modules[i], address));
    assert_noted("replaced during the run: inode.so, id.so, overwritten.so and 1 more");
}

static void a_file_that_is_deleted_once_it_is_open_keeps_its_names(void **state)
{
    assert_runs("cp " LANDMARKS " brief.so");
    struct module *module = module_here("brief.so", NULL);
    assert_runs("rm brief.so");
    assert_inlining_is_known(module);
    assert_noted(NULL);
}

static void other_kinds_of_file_give_offsets(void **state)
{
    assert_runs("echo text >text && mkfifo pipe");
    assert_frames(module_here("text", NULL), 16, "text+0x10:0");
    assert_frames(module_here("pipe", NULL), 16, "pipe+0x10:0");
    assert_noted("cannot read the symbols of text, pipe");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)
    const struct CMUnitTest tests[] = {
        TEST(inlined_functions_are_frames_outermost_first),
        TEST(without_debug_information_names_are_still_demangled),
        TEST(a_stripped_file_gives_the_offset_of_each_function),
        TEST(a_linked_debug_file_is_used_only_if_it_matches),
        TEST(a_stub_is_named_for_what_it_calls),
        TEST(the_vdso_has_names_and_other_memory_has_one),
        TEST(a_file_that_is_no_longer_the_mapped_one_lends_no_names),
        TEST(a_file_that_is_deleted_once_it_is_open_keeps_its_names),
        TEST(other_kinds_of_file_give_offsets),
    };
    return cmocka_run_group_tests(tests, enter, leave_scratch_folder);
}
