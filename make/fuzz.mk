# libFuzzer on the readers of recordings and of tables, and on the specs' expressions.

FUZZ_CC      ?= clang
FUZZ_SECONDS ?= 60
FUZZERS      := $(BUILD)/fuzz/readers $(BUILD)/fuzz/expression $(BUILD)/fuzz/tables

.PHONY: fuzz fuzz-expression fuzz-tables

fuzz: $(HARNESS) $(BUILD)/fuzz/readers fuzz-expression fuzz-tables ## fuzz each reader for FUZZ_SECONDS; what it finds is kept in build/fuzz/
	tests/fuzz/run.sh $(BUILD) $(BUILD)/fuzz -max_total_time=$(FUZZ_SECONDS)

fuzz-expression: $(BUILD)/fuzz/expression ## fuzz the specs' expressions for FUZZ_SECONDS
	$< -dict=tests/fuzz/expression.dict -max_len=256 -timeout=20 -artifact_prefix=$<- -max_total_time=$(FUZZ_SECONDS)

$(BUILD)/fuzz/readers: FUZZ_FLAGS := -fopenmp -lcrypto
$(BUILD)/fuzz/readers: $(filter-out %/writer.c,$(wildcard harness/recording/*.[ch])) \
    $(addprefix harness/base/,date.c declared.c digest.c files.c leftovers.c output.c)

fuzz-tables: $(BUILD)/fuzz/tables ## fuzz the readers of points and arrays for FUZZ_SECONDS
	$< -dict=tests/fuzz/tables.dict -max_len=256 -len_control=0 -timeout=20 -artifact_prefix=$<- -max_total_time=$(FUZZ_SECONDS)

# Its dictionary has the words; tracing each comparison with them would only slow it.
$(BUILD)/fuzz/tables: FUZZ_FLAGS := -fno-sanitize-coverage=trace-cmp -lcjson -lcrypto
$(BUILD)/fuzz/tables: $(wildcard harness/apps/sdh/points* harness/apps/correlate/array* harness/base/*.h harness/base/table*.c) \
    harness/apps/correlate/earth.c reference/sdh_points.c $(addprefix harness/base/,$(addsuffix .c,csv declared digest files \
    heading json leftovers npy numeral output ranks warnings))

$(BUILD)/fuzz/expression: FUZZ_FLAGS := -lcjson -lcrypto
$(BUILD)/fuzz/expression: $(wildcard harness/space/*.h harness/space/expression_*.c) harness/space/datum.c \
    $(addprefix harness/base/,declared.c digest.c files.c json.c leftovers.c output.c)

$(FUZZERS): $(BUILD)/fuzz/%: tests/fuzz/%.c harness/base/error.c harness/base/text.c
	@echo "link $@"
	@mkdir -p $(@D)
	@$(FUZZ_CC) -I. -D_GNU_SOURCE -std=c11 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	    $(filter %.c,$^) $(FUZZ_FLAGS) -lm -o $@

ifneq ($(shell command -v $(FUZZ_CC)),)
test-programs: $(BUILD)/fuzz/readers
endif
