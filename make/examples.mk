# `harness init` writes this ladder.
EMBEDDED += $(wildcard examples/transpose/*)
