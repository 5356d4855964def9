/* The text, numbers and tables that all commands share. */
#include "support/test.h"

#include "cli/support/table.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

#include <locale.h>
#include <math.h>

static char printed[512];

static FILE *capture(void)
{
    memset(printed, 0, sizeof printed);
    return fmemopen(printed, sizeof printed, "w");
}

static void assert_text(char *text, const char *expected)
{
    assert_string_equal(text, expected);
    free(text);
}

static void terminal_text_cannot_control_the_terminal(void **state)
{
    assert_text(cli_terminal_text("größe 漢"), "größe 漢");
    assert_text(cli_terminal_text("a\033[2J\nb"), "a\\x1b[2J\\x0ab");
    assert_text(cli_terminal_text("\xc2\x9b"), "\\xc2\\x9b");
    assert_text(cli_terminal_text("\xe2\x80\xae!\xe2\x80\xac"), "\\xe2\\x80\\xae!\\xe2\\x80\\xac");
    assert_text(cli_terminal_text("\xff\xc3"), "\\xff\\xc3");
}

static void stray_bytes_become_replacement_characters(void **state)
{
    assert_text(cli_valid_text("é\n\xff"), "é\n�");
    assert_text(cli_valid_text("\xc0\x80"), "��");           /* overlong */
    assert_text(cli_valid_text("\xed\xa0\x80"), "���");      /* a surrogate */
    assert_text(cli_valid_text("\xf4\x90\x80\x80"), "����"); /* past U+10FFFF */
}

static void csv_keeps_text_as_text_and_numbers_as_numbers(void **state)
{
    const char *fields[] = {"=1+1", " @x", "-1+1", "-inf", "-1.5e+3", "a,\"b\"", "", "x;=1"};
    FILE *out = capture();
    cli_csv_row(out, fields, LENGTH(fields));
    fclose(out);
    assert_string_equal(printed, "'=1+1,' @x,'-1+1,'-inf,-1.5e+3,\"a,\"\"b\"\"\",,\"x;=1\"\n");
}

static void markup_and_shell_words_are_escaped(void **state)
{
    FILE *out = capture();
    cli_put_markup(out, "<a b=\"'\">&\001");
    fclose(out);
    assert_string_equal(printed, "&lt;a b=&quot;&#39;&quot;&gt;&amp;\\x01");
    assert_text(cli_shell_text((char *[]){"sh", "-c", "it's $x", "", NULL}),
                "sh -c 'it'\\''s $x' ''");
}

static void tables_align_wide_characters_and_drop_empty_columns(void **state)
{
    static const char *const cells[] = {"漢字", "", "1", "x", "a", "", "1000", ""};
    struct cli_table *table = cli_table_new("<id|<unused|>n");
    cli_table_column(table, "note", CLI_LEFT);
    for (size_t i = 0; i < LENGTH(cells); i++)
        cli_table_cell(table, "%s", cells[i]);
    FILE *out = capture();
    cli_table_finish(table, out);
    fclose(out);
    assert_string_equal(printed, "id       n  note\n漢字     1  x\na     1000\n");
}

static void quantities_get_a_unit_that_suits_them(void **state)
{
    static const struct {
        long double value;
        const char *unit, *expected;
    } cases[] = {
        {1234567, "", "1,234,567 "},
        {-1234, "cycles", "-1,234 cycles"},
        {0, "ns", "0 ns"},
        {1500000, "ns", "1.500 ms"},
        {7.2e12, "ns", "7,200 s"},
        {0.25, "s", "250.0 ms"},
        {26024000, "uJ", "26.02 J"},
        {3 << 20, "bytes", "3.000 MiB"},
        {0.0012345678, "", "0.001235 "},
        {NAN, "ns", "- ns"},
        {1e30, "", "1e+30 "},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct cli_number number = cli_quantity(cases[i].value, cases[i].unit);
        snprintf(printed, sizeof printed, "%s %s", number.text, number.unit);
        assert_string_equal(printed, cases[i].expected);
    }
    assert_string_equal(cli_plain(INT64_MAX).text, "9223372036854775807");
}

int main(void)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        skip_program("there is no C.UTF-8 locale");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terminal_text_cannot_control_the_terminal),
        cmocka_unit_test(stray_bytes_become_replacement_characters),
        cmocka_unit_test(csv_keeps_text_as_text_and_numbers_as_numbers),
        cmocka_unit_test(markup_and_shell_words_are_escaped),
        cmocka_unit_test(tables_align_wide_characters_and_drop_empty_columns),
        cmocka_unit_test(quantities_get_a_unit_that_suits_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
