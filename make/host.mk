# The table of instruction sets in docs/host.md sets parameters side by side, which no view of the log does.

.PHONY: host-table
table: host-table

host-table: $(HARNESS)
	scripts/host_table.sh >$(BUILD)/host.md
	@cmp -s $(BUILD)/host.md docs/host.md || cp $(BUILD)/host.md docs/host.md
