/* The presets of every real CPU, without libpfm4's events. */
#include "pretend.h"

#include "core/events/derived.h"

/* Not PAPI_get_event_info(), which gives the natives only of what can be counted. */
static struct {
    size_t count;
    const char *name[PAPI_MAX_INFO_TERMS], *note;
    char postfix[PAPI_2MAX_STR_LEN];
} info;

static void take_definition(int code)
{
    const struct ppl_definition *definition;
    assert_ok(ppl_derived_find(code, &definition));
    info.count = definition->count;
    for (size_t i = 0; i < info.count; i++)
        info.name[i] = papillon_event_name(definition->natives[i]);
    info.note = definition->texts[PPL_NOTE];
    ppl_formula_print(&definition->formula, info.postfix, sizeof info.postfix);
}

/** The preset's formula in postfix form, then its natives. */
static const char *definition_of(int code)
{
    static char text[2048];
    take_definition(code);
    int used = sprintf(text, "%s", info.postfix);
    for (unsigned i = 0; i < info.count; i++)
        used += sprintf(text + used, " %s", info.name[i]);
    return text;
}

/** The library has defined it by its best row, and all of that. */
static void assert_defined_by_first_row(int code, const char *cpu)
{
    char operands[2048] = "", wanted[2048];
    const struct ppl_preset_row *row = ppl_perf_preset(code, 0);
    PPL_SET_TEXT(wanted, row->operands);
    bool is_single = row->derivation == PPL_SINGLE;
    take_definition(code);
    for (unsigned i = 0; i < info.count; i++)
        sprintf(operands + strlen(operands), "%s%s", i ? "," : "", info.name[i]);
    if (strcmp(operands, wanted) != 0 || (is_single && info.count != 1))
        fail_msg("%s on %s has '%s' for '%s'", papillon_event_name(code), cpu, operands, wanted);
}

static void every_row_is_the_only_one_and_loads(void **state)
{
    const struct ppl_perf_model *model;
    for (size_t m = 0; (model = ppl_perf_model_at(m))->family != PPL_PERF_SIM; m++) {
        pretend_model(model->pmu);
        pretence.files[0] = model->family == PPL_PERF_ARM ? "armv8_pmuv3/type=8" : NULL;
        pretence.files[1] = "armv8_pmuv3/cpus=0";
        for (int i = 0; i < PAPI_END_idx; i++) {
            struct ppl_perf_search own = ppl_perf_search_model(model, PAPI_PRESET_MASK | i);
            assert_in_range(own.matches, 0, 1);
            if (!own.matches)
                continue;
            assert_string_equal(ppl_perf_preset(own.row.code, 0)->operands, own.row.operands);
            assert_defined_by_first_row(own.row.code, model->pmu);
        }
    }
}

static void every_hybrid_preset_loads_and_counts_each_kind_once(void **state)
{
    static const int alder_and_meteor_lake[] = {151, 170};
    for (size_t m = 0; m < LENGTH(alder_and_meteor_lake); m++) {
        pretend_hybrid(alder_and_meteor_lake[m]);
        for (int i = 0; i < PAPI_END_idx; i++) {
            if (!ppl_perf_preset(PAPI_PRESET_MASK | i, 0))
                continue;
            assert_defined_by_first_row(PAPI_PRESET_MASK | i, "a hybrid CPU");
            for (unsigned n = 0; n < info.count; n++) {
                struct ppl_perf_event event;
                assert_ok(ppl_perf_parse_name(info.name[n], &event));
                bool counts_on_both = event.source == PPL_PERF_GENERIC || event.code_count == 2;
                assert_int_equal(counts_on_both, !strstr(info.name[n], "_glc::") &&
                                                     !strstr(info.name[n], "_grt::") &&
                                                     !strstr(info.name[n], "mtl_"));
            }
        }
    }
}

static void hybrid_presets_are_shared_added_up_or_partial(void **state)
{
    pretend_hybrid(151);
    assert_string_equal(definition_of(PAPI_BR_CN), "N0| BR_INST_RETIRED:COND");
    assert_string_equal(definition_of(PAPI_BR_NTK),
                        "N0|N1|+|N2|-| adl_glc::BR_INST_RETIRED:COND_NTAKEN:own_cores=1"
                        " adl_grt::BR_INST_RETIRED:COND:own_cores=1"
                        " adl_grt::BR_INST_RETIRED:COND_TAKEN:own_cores=1");
    assert_string_equal(definition_of(PAPI_L1_DCM), "N0| adl_glc::L1D:REPLACEMENT");
    assert_contains(info.note, "count too. Efficiency cores cannot count it");
    assert_lacks(definition_of(PAPI_FP_OPS), "own_cores");
    take_definition(PAPI_LD_INS);
    assert_contains(info.note, "On efficiency cores: Micro-operations");

    pretend_hybrid(170);
    assert_contains(definition_of(PAPI_DP_OPS), "N0|2|N1|*|+|4|N2|*|+|N3|+| mtl_rwc::");
    assert_string_equal(info.name[3], "mtl_cmt::FP_FLOPS_RETIRED:FP64:own_cores=1");
}

/* The simulated nodes count through the other weights. */
static void weights_are_those_of_the_vector_lengths_and_clocks(void **state)
{
    pretend_model("arm_v1");
    assert_string_equal(definition_of(PAPI_FP_OPS),
                        "N0|2|N1|*|+| FP_FIXED_OPS_SPEC FP_SCALE_OPS_SPEC");
    pretend_model("arm_a64fx");
    assert_string_equal(definition_of(PAPI_FP_OPS),
                        "N0|4|N1|*|+| FP_FIXED_OPS_SPEC FP_SCALE_OPS_SPEC");
    assert_string_equal(definition_of(PAPI_SP_OPS),
                        "N0|4|N1|*|+| FP_SP_FIXED_OPS_SPEC FP_SP_SCALE_OPS_SPEC");
    assert_string_equal(definition_of(PAPI_DP_OPS),
                        "N0|4|N1|*|+| FP_DP_FIXED_OPS_SPEC FP_DP_SCALE_OPS_SPEC");
    pretend_model("power10");
    assert_string_equal(definition_of(PAPI_L2_DCM),
                        "N0|2|N1|*|+| PM_DATA_FROM_L2MISS PM_L2_ST_MISS");
}

static bool has_preset(const struct ppl_perf_model *model, int code)
{
    bool is_generic = code == PAPI_TOT_CYC || code == PAPI_TOT_INS || code == PAPI_BR_INS ||
                      code == PAPI_BR_MSP ||
                      (code == PAPI_REF_CYC && model->family == PPL_PERF_INTEL);
    return is_generic || ppl_perf_search_model(model, code).matches;
}

/** "| CPU | PMUs | presets | PAPI's | left out |" */
static bool check_row_of_manual(const char *line, const struct ppl_perf_model *model)
{
    char pmus[128], name[64];
    int listed, count = 0, rest = 0;
    snprintf(name, sizeof name, "`%s`", model->pmu);
    if (sscanf(line, "|%*[^|]|%127[^|]| %d |%n", pmus, &listed, &rest) != 2 || !strstr(pmus, name))
        return false;
    for (int i = 0; i < PAPI_END_idx; i++) {
        if (!has_preset(model, PAPI_PRESET_MASK | i))
            continue;
        count++;
        snprintf(name, sizeof name, "`%s`",
                 ppl_derived_name(PAPI_PRESET_MASK | i) + strlen("PAPI_"));
        assert_lacks(line + rest, name);
    }
    if (count != listed)
        fail_msg("%s has %d presets, but %s says %d", model->pmu, count, MANUAL, listed);
    return true;
}

static void the_manual_has_each_model_with_its_presets(void **state)
{
    const struct ppl_perf_model *model;
    for (size_t m = 0; (model = ppl_perf_model_at(m))->family != PPL_PERF_SIM; m++) {
        FILE *manual = fopen(MANUAL, "r");
        assert_non_null(manual);
        int rows = 0;
        for (char line[1024]; fgets(line, sizeof line, manual);)
            rows += check_row_of_manual(line, model);
        fclose(manual);
        assert_int_equal(rows, 1);
    }
}

/* C drops the NUL of a text that fills its array. */
static void every_text_of_an_event_is_terminated(void **state)
{
    const struct ppl_perf_row *const tables[] = {ppl_perf_intel_rows, ppl_perf_amd_rows,
                                                 ppl_perf_arm_rows, ppl_perf_power_rows};
    for (size_t t = 0; t < LENGTH(tables); t++)
        for (const struct ppl_perf_row *row = tables[t]; row->kind; row++)
            assert_false(row->name[sizeof row->name - 1] ||
                         row->description[sizeof row->description - 1]);
}

int test_preset_tables(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_is_the_only_one_and_loads),
        cmocka_unit_test(every_hybrid_preset_loads_and_counts_each_kind_once),
        cmocka_unit_test(hybrid_presets_are_shared_added_up_or_partial),
        cmocka_unit_test(weights_are_those_of_the_vector_lengths_and_clocks),
        cmocka_unit_test(the_manual_has_each_model_with_its_presets),
        cmocka_unit_test(every_text_of_an_event_is_terminated),
    };
    return cmocka_run_group_tests_name("preset tables", tests, NULL, NULL);
}
