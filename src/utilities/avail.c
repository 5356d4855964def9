#include "utilities/utility.h"

static const char help[] =
    "Usage: papi_avail [OPTION...]\n"
    "\n"
    "Lists the preset and user-defined events, and says which of them this machine can count.\n"
    "\n"
    "  -a, --avail  list only the available ones\n"
    "  -c, --check  the same: an event is available only if it can be added\n"
    "  -d, --detail show formulas and native events\n"
    "  -e EVENT     describe one event\n"
    "  --br --cache --cnd --fp --idl --ins --l1 --l2 --l3 --mem --msc --tlb\n"
    "               list only the presets in any of these classes\n";

/* The value of a class's option is its bit, moved clear of the letters. */
enum { CLASS_SHIFT = 8 };
#define CLASS(name, bit)                                              \
    {                                                                 \
        name, no_argument, NULL, PAPI_PRESET_BIT_##bit << CLASS_SHIFT \
    }

static const struct option options[] = {
    {"avail", no_argument, NULL, 'a'},
    {"check", no_argument, NULL, 'c'},
    {"detail", no_argument, NULL, 'd'},
    CLASS("br", BR),
    CLASS("cache", CACH),
    CLASS("cnd", CND),
    CLASS("fp", FP),
    CLASS("idl", IDL),
    CLASS("ins", INS),
    CLASS("l1", L1),
    CLASS("l2", L2),
    CLASS("l3", L3),
    CLASS("mem", MEM),
    CLASS("msc", MSC),
    CLASS("tlb", TLB),
    {0},
};

struct listing {
    bool only_available, detailed;
    unsigned classes; /* 0 for all */
    int possible, available, derived;
};

static void print_details(const PAPI_event_info_t *info)
{
    printf("%s\t0x%08x\t%u\t", info->symbol, info->event_code, info->count);
    utility_line("|%s|", info->short_descr);
    utility_line(" |%s|", info->long_descr);
    utility_line(" |%s|", info->note);
    utility_line(" |%s|", info->derived);
    utility_line(" |%s|", info->postfix);
    for (unsigned i = 0; i < info->count; i++)
        utility_line(" Native Code[%u]: 0x%08x |%s|", i, info->code[i], info->name[i]);
}

static void list_event(struct listing *listing, int code)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    if (listing->classes && !(info.event_type & listing->classes))
        return;
    bool available = PAPI_query_event(code) == PAPI_OK;
    listing->possible++;
    listing->available += available;
    listing->derived += available && cli_is_derived(&info);
    if (!available && listing->only_available)
        return;
    if (listing->detailed)
        print_details(&info);
    else
        utility_preset_row(&info, listing->only_available ? NULL : available ? "Yes" : "No");
}

static void list_section(struct listing *listing, const char *heading, int first)
{
    utility_heading(heading);
    if (listing->detailed)
        puts("Symbol       Event Code Count   |Short Description|\n |Long Description|\n"
             " |Developer's Notes|\n |Derived|\n |PostFix|\n Native Code[n]: <hex> |name|");
    else
        printf("    Name        Code    %sDeriv Description (Note)\n",
               listing->only_available ? "" : "Avail ");
    for (int code = first; code; code = cli_next_event(code))
        list_event(listing, code);
}

static void list_events(struct listing *listing)
{
    list_section(listing, "  PAPI Preset Events", cli_first_preset());
    if (cli_first_user_event()) {
        putchar('\n');
        list_section(listing, "  User Defined Events", cli_first_user_event());
    }
    utility_rule('-');
    if (listing->only_available)
        printf("Of %d available events, ", listing->available);
    else
        printf("Of %d possible events, %d are available, of which ", listing->possible,
               listing->available);
    printf("%d %s derived.\n\n", listing->derived, listing->derived == 1 ? "is" : "are");
    if (!listing->available && PAPI_query_event(PAPI_TOT_CYC) != PAPI_OK)
        utility_line("No events detected: %s", papillon_last_error());
}

static void describe_formula(const PAPI_event_info_t *info)
{
    utility_line("%-30s%u", "Number of Native Events:", info->count);
    utility_line("%-29s|%s|", "Short Description:", info->short_descr);
    utility_line("%-29s|%s|", "Long Description:", info->long_descr);
    utility_line("%-29s|%s|", "Developer's Notes:", info->note);
    utility_line("%-29s|%s|", "Derived Type:", info->derived);
    utility_line("%-29s|%s|", "Postfix Processing String:", info->postfix);
    for (unsigned i = 0; i < info->count; i++) {
        PAPI_event_info_t native;
        cli_describe_event((int)info->code[i], &native);
        utility_line(" Native Code[%u]: 0x%08x |%s|", i, info->code[i], info->name[i]);
        puts(" Number of Register Values: 0");
        utility_line(" Native Event Description: |%s|", native.long_descr);
        putchar('\n');
    }
}

static void describe_event(int code)
{
    PAPI_event_info_t info;
    cli_describe_event(code, &info);
    utility_line("%-30s%s", "Event name:", info.symbol);
    utility_line("%-30s0x%08x", "Event Code:", info.event_code);
    if (IS_NATIVE(code)) {
        utility_line("%-30s0", "Number of Register Values:");
        utility_line("%-29s|%s|", "Description:", info.long_descr);
    } else {
        describe_formula(&info);
    }
    if (PAPI_query_event(code) != PAPI_OK) {
        putchar('\n');
        utility_line("%s %s is NOT available on this architecture!",
                     IS_PRESET(code) ? "PRESET event" : "Event", info.symbol);
        utility_line("because: %s", cli_cause_of(papillon_last_error(), info.symbol));
    }
    utility_rule('-');
}

static int avail(int argc, char **argv)
{
    struct listing listing = {0};
    const char *name = NULL;
    for (int option; (option = utility_next_option(argc, argv, "acde:", options)) != -1;) {
        listing.only_available |= option == 'a' || option == 'c';
        listing.detailed |= option == 'd';
        listing.classes |= (unsigned)option >> CLASS_SHIFT;
        name = option == 'e' ? optarg : name;
    }
    utility_start_library();
    utility_banner("Available PAPI preset and user defined events plus hardware information.");
    if (name)
        describe_event(utility_code_of(name));
    else
        list_events(&listing);
    return CLI_OK;
}

const struct cli_command utility_avail = {"papi_avail", "list the preset events", help, avail};
