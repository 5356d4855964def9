#include "utilities/utility.h"

static const char help[] = "Usage: papi_mem_info\n\nDescribes the CPU's TLBs and caches.\n";

static const char *kind_of(int type)
{
    switch (PAPI_MH_CACHE_TYPE(type)) {
    case PAPI_MH_TYPE_INST:
        return "Instruction";
    case PAPI_MH_TYPE_DATA:
        return "Data";
    case PAPI_MH_TYPE_UNIFIED:
        return "Unified";
    default:
        return "Other";
    }
}

static void print_associativity(int ways)
{
    if (ways <= 0 || ways == SHRT_MAX)
        printf("  Associativity:    %7s\n\n", ways <= 0 ? "Unknown" : "Full");
    else
        printf("  Associativity:    %7d\n\n", ways);
}

static void print_tlb(int level, const PAPI_mh_tlb_info_t *tlb)
{
    printf("L%d %s TLB:\n", level, kind_of(tlb->type));
    printf("  Page Size:        %7d KB\n", tlb->page_size / 1024);
    printf("  Number of Entries:%7d\n", tlb->num_entries);
    print_associativity(tlb->associativity);
}

static void print_cache(int level, const PAPI_mh_cache_info_t *cache)
{
    printf("L%d %s Cache:\n", level, kind_of(cache->type));
    printf("  Total size:       %7d KB\n", cache->size / 1024);
    printf("  Line size:        %7d B\n", cache->line_size);
    printf("  Number of Lines:  %7d\n", cache->num_lines);
    print_associativity(cache->associativity);
}

static int mem_info(int argc, char **argv)
{
    utility_read_flag(argc, argv, "");
    utility_start_library();
    const PAPI_mh_info_t *memory = &utility_hardware()->mem_hierarchy;
    if (memory->levels == 0)
        return cli_fail("this machine does not describe its caches");
    utility_title("Memory Cache and TLB Hierarchy Information.");
    puts("TLB Information.\n");
    for (int level = 0; level < memory->levels; level++)
        for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++)
            if (memory->level[level].tlb[i].type != PAPI_MH_TYPE_EMPTY)
                print_tlb(level + 1, &memory->level[level].tlb[i]);
    puts("\nCache Information.\n");
    for (int level = 0; level < memory->levels; level++)
        for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++)
            if (memory->level[level].cache[i].type != PAPI_MH_TYPE_EMPTY)
                print_cache(level + 1, &memory->level[level].cache[i]);
    return CLI_OK;
}

const struct cli_command utility_mem_info = {"papi_mem_info", "describe the TLBs and caches", help,
                                             mem_info};
