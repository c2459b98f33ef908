# For the tuner: the expression parser's fuzzer, and the picture of the strategies.

FUZZ_CC      ?= clang
FUZZ_SECONDS ?= 60
EXPRESSION_SOURCES := tests/fuzz/expression.c harness/tune/datum.c $(wildcard harness/tune/expression_*.c) \
                      $(addprefix harness/base/,digest.c error.c files.c json.c text.c)

.PHONY: fuzz-expression convergence-figure

fuzz: fuzz-expression
fuzz-expression: $(BUILD)/fuzz/expression ## fuzz the specs' expressions for FUZZ_SECONDS
	$< -dict=tests/fuzz/expression.dict -max_len=256 -timeout=20 -artifact_prefix=$<- -max_total_time=$(FUZZ_SECONDS)

$(BUILD)/fuzz/expression: $(EXPRESSION_SOURCES) $(wildcard harness/tune/*.h)
	@echo "link $@"
	@mkdir -p $(@D)
	@$(FUZZ_CC) -I. -D_GNU_SOURCE -std=c11 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	    $(EXPRESSION_SOURCES) -lcjson -lcrypto -lm -o $@

figures: convergence-figure
convergence-figure:
	jq -L scripts/tables -rsf scripts/tables/convergence.jq results/tuning/*scores.jsonl | \
	    gnuplot -e 'is_svg = 1' plots/style.gp -e 'set output "plots/convergence.svg"' - plots/strategies.gp
