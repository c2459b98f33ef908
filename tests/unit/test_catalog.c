/* Rules that every workload and variant must keep. */
#include <string.h>

#include "harness/base/text.h"
#include "harness/catalog/variant.h"
#include "harness/plan/source.h"
#include "tests/unit/testing.h"

static void versions_sort_as_numbers(void **state)
{
    (void)state;
    assert_true(variant_name_order("v0.9", "v0.10") < 0);
    assert_true(variant_name_order("v0.10", "cpu") < 0);
    assert_true(variant_name_order("cpu", "hybrid") < 0);
}

static void descriptors_are_consistent(void **state)
{
    (void)state;
    struct error error;
    for (const struct variant *const *each = all_variants; *each; each++) {
        const struct variant *variant = *each;
        assert_ptr_equal(variant_find(variant->workload, variant->name, &error), variant);
        assert_true(!variant->parent || variant_find(variant->workload, variant->parent, &error));
        assert_non_null(embedded_text(variant->file));
        for (int p = 0; p < variant_parameter_count(variant); p++) {
            const struct parameter *parameter = variant->parameters[p];
            assert_true(parameter_allows(parameter, parameter->default_value));
            for (int i = 0; i < parameter->swept.count; i++)
                assert_true(parameter_allows(parameter, parameter->swept.values[i]));
        }
    }
}

static bool uses(const char *descriptor, const char *path)
{
    struct source_list sources = source_closure(descriptor);
    for (int i = 0; i < sources.count; i++)
        if (text_equal(sources.files[i]->path, path))
            return true;
    return false;
}

static void a_variant_has_its_own_sources_and_no_others(void **state)
{
    (void)state;
    assert_true(uses("variants/xengine/v0.4.c", "kernels/xengine/v0.4.cu"));
    assert_true(uses("variants/xengine/v0.4.c", "variants/xengine/two_pass.c"));
    assert_true(uses("variants/xengine/v0.4.c", "kernels/prelude.h"));
    assert_false(uses("variants/xengine/v0.4.c", "kernels/xengine/v0.3.cu"));
}

static void a_kernel_is_not_compiled_for_its_length(void **state)
{
    (void)state;
    struct error error;
    struct values constants = {2, {{"antennas", 3, NULL}, {"spectra", 45000, NULL}}};
    char *source = source_assemble("kernels/xengine/correlate_fused.cu", &constants, &error);
    require(source);
    assert_non_null(strstr(source, "#define ANTENNAS 3\n"));
    assert_null(strstr(source, "45000"));
    free(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(versions_sort_as_numbers),
        cmocka_unit_test(descriptors_are_consistent),
        cmocka_unit_test(a_variant_has_its_own_sources_and_no_others),
        cmocka_unit_test(a_kernel_is_not_compiled_for_its_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
