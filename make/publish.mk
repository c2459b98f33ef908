# The published figures: measuring them, and the tables and pictures that show them.

.PHONY: measure table figures plots check-published

measure: $(HARNESS) ## run the experiments behind results/, resumably; ONLY=PATTERN chooses among its files
	@git diff --quiet HEAD -- . ':!results' ':!plots' ':!*.md' 2>/dev/null || [ ! -e .git ] || \
	    { echo "measure: commit your changes first, so that the rows name the sources that ran" >&2 && exit 2; }
	@scripts/measure.sh $(HARNESS) '$(ONLY)'

table: $(HARNESS) ## rewrite the tables in the README, docs/ and results/PERFORMANCE.md from results/
	scripts/publish.sh $(HARNESS) table

figures: $(HARNESS) ## redraw the committed pictures from results/
	scripts/publish.sh $(HARNESS) figures

plots: $(HARNESS) ## draw your log and the committed measurements into plots/local/
	scripts/publish.sh $(HARNESS) plots

check-published: $(HARNESS) ## check that each published row is current, and names a commit of this history
	@scripts/check_published.sh $(HARNESS)
