#include "cli/symbols/symbols.h"

#include "cli/symbols/names.h"
#include "cli/symbols/numbering.h"

struct code_site {
    uint32_t first_frame, frame_count; /* the latter is 0 until they are worked out */
};

struct symbols {
    struct profile *profile;
    time_t began;
    struct module **modules;
    size_t module_count;

    struct numbering places; /* of the sites: a module and an offset, or 0 and a remark */
    struct code_site *sites;
    struct profile_frame *frames;
    size_t frame_count;

    struct numbering strings; /* of debug information, by their addresses */
    uint32_t *texts;          /* of the profile, for each of those */
};

bool symbols_load(void)
{
    return libdw_load();
}

struct symbols *symbols_new(struct profile *profile)
{
    struct symbols *symbols = cli_allocate(1, sizeof *symbols);
    *symbols = (struct symbols){.profile = profile, .began = time(NULL)};
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->module_count; i++)
        module_close(symbols->modules[i]);
    free(symbols->modules);
    numbering_clear(&symbols->places);
    free(symbols->sites);
    free(symbols->frames);
    numbering_clear(&symbols->strings);
    free(symbols->texts);
    free(symbols);
}

struct module *symbols_module(struct symbols *symbols, const char *path,
                              const struct file_mark *mark)
{
    static const struct file_mark unknown;
    mark = mark ? mark : &unknown;
    for (size_t i = 0; i < symbols->module_count; i++)
        if (module_is(symbols->modules[i], path, mark))
            return symbols->modules[i];
    symbols->modules = cli_grow(symbols->modules, symbols->module_count, sizeof(struct module *));
    return symbols->modules[symbols->module_count++] = module_open(path, mark, symbols->began);
}

static uint32_t add_site(struct symbols *symbols, struct pair place)
{
    size_t count = symbols->places.count;
    uint32_t number = numbering_add(&symbols->places, place);
    if (number == count) {
        symbols->sites = cli_grow(symbols->sites, count, sizeof *symbols->sites);
        symbols->sites[number] = (struct code_site){0};
    }
    return number;
}

uint32_t symbols_site(struct symbols *symbols, struct module *module, uint64_t offset)
{
    return add_site(symbols, (struct pair){(uintptr_t)module, offset});
}

uint32_t symbols_remark(struct symbols *symbols, const char *name)
{
    return add_site(symbols, (struct pair){0, (uintptr_t)name});
}

/* One header is often reached by several ways through "..". */
static char *full_path(const char *name, const char *folder)
{
    bool is_inside = name[0] != '/' && folder && folder[0] == '/';
    char *path = is_inside ? cli_print("%s/%s", folder, name) : cli_copy(name);
    char *real = path[0] == '/' && strstr(path, "./") ? realpath(path, NULL) : NULL;
    if (!real)
        return path;
    free(path);
    return real;
}

static char *function_name(const char *symbol, const char *folder)
{
    (void)folder;
    return readable_name(symbol);
}

/** The text that @p make gives for two strings of debug information, the first time. */
static uint32_t text_for(struct symbols *symbols, const char *string, const char *folder,
                         char *(*make)(const char *string, const char *folder))
{
    if (!string)
        return PROFILE_NO_TEXT;
    size_t count = symbols->strings.count;
    uint32_t number =
        numbering_add(&symbols->strings, (struct pair){(uintptr_t)string, (uintptr_t)folder});
    if (number == count) {
        char *text = make(string, folder);
        symbols->texts = cli_grow(symbols->texts, count, sizeof *symbols->texts);
        symbols->texts[number] = profile_text(symbols->profile, text);
        free(text);
    }
    return symbols->texts[number];
}

static uint32_t file_text(struct symbols *symbols, struct source_file file)
{
    return text_for(symbols, file.name, file.folder, full_path);
}

static void add_frame(struct symbols *symbols, struct profile_function function,
                      const struct scope *scope, bool is_inlined)
{
    function.file = file_text(symbols, scope->defined_in);
    uint32_t file = scope->line ? file_text(symbols, scope->file) : PROFILE_NO_TEXT;
    symbols->frames = cli_grow(symbols->frames, symbols->frame_count, sizeof *symbols->frames);
    symbols->frames[symbols->frame_count++] = (struct profile_frame){
        profile_function(symbols->profile, function), file, file ? scope->line : 0, is_inlined};
}

static void add_frames(struct symbols *symbols, struct module *module, uint64_t offset)
{
    struct scope scopes[LINES_MAX_SCOPES];
    char *name;
    size_t count = module_describe(module, offset, &name, scopes);
    struct profile_function function = {.name = profile_text(symbols->profile, name)};
    free(name);
    if (!module_is_fileless(module))
        function.module = profile_text(symbols->profile, module_path(module));
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            function.name = text_for(symbols, scopes[i].symbol ? scopes[i].symbol : "[inlined]",
                                     NULL, function_name);
        add_frame(symbols, function, &scopes[i], i > 0);
    }
}

static void add_remark(struct symbols *symbols, const char *name)
{
    add_frame(symbols, (struct profile_function){.name = profile_text(symbols->profile, name)},
              &(struct scope){0}, false);
}

const struct profile_frame *symbols_frames(struct symbols *symbols, uint32_t site, size_t *count)
{
    struct code_site *at = &symbols->sites[site];
    if (!at->frame_count) {
        at->first_frame = (uint32_t)symbols->frame_count;
        struct pair place = symbols->places.pairs[site];
        if (place.first)
            add_frames(symbols, (struct module *)(uintptr_t)place.first, place.second);
        else
            add_remark(symbols, (const char *)(uintptr_t)place.second);
        at->frame_count = (uint32_t)symbols->frame_count - at->first_frame;
    }
    *count = at->frame_count;
    return &symbols->frames[at->first_frame];
}

uint32_t symbols_enter(struct symbols *symbols, uint32_t parent, uint32_t site)
{
    size_t count;
    const struct profile_frame *frames = symbols_frames(symbols, site, &count);
    for (size_t i = 0; i < count; i++)
        parent = profile_node(symbols->profile, parent, frames[i]);
    return parent;
}

/** "a, b, c and 2 more", for free(); or NULL. */
static char *modules_that_lack(const struct symbols *symbols, enum lack lack)
{
    enum { MOST_NAMED = 3 };
    char *names = NULL;
    size_t count = 0;
    for (size_t i = 0; i < symbols->module_count; i++) {
        const char *name = basename(module_path(symbols->modules[i]));
        if (module_lack(symbols->modules[i]) != lack || ++count > MOST_NAMED)
            continue;
        if (names)
            cli_append(&names, ", %s", name);
        else
            names = cli_copy(name);
    }
    if (count > MOST_NAMED)
        cli_append(&names, " and %zu more", count - MOST_NAMED);
    return names;
}

void symbols_note(const struct symbols *symbols)
{
    static const struct {
        const char *what, *remedy;
    } hints[] = {
        [LACK_LINES] = {"no line numbers in", "compile with -g"},
        [LACK_SYMBOLS] = {"stripped, so shown by exported names and offsets:",
                          "use an unstripped build with -g, or install the debug package"},
        [LACK_FILE] = {"cannot read the symbols of", "only offsets are shown"},
        [LACK_SAME_FILE] = {"deleted or replaced during the run:", "only offsets are shown"},
    };
    for (enum lack lack = LACK_LINES; lack < CLI_COUNT_OF(hints); lack++) {
        char *names = modules_that_lack(symbols, lack);
        if (names)
            result_note(symbols->profile->run,
                        cli_print("%s %s; %s", hints[lack].what, names, hints[lack].remedy));
        free(names);
    }
}
