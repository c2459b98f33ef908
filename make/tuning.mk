# For the tuner: the picture of the strategies.

.PHONY: convergence-figure

figures: convergence-figure
convergence-figure:
	jq -L scripts/tables -rsf scripts/tables/convergence.jq results/peers/*scores.jsonl results/tuning/scores.jsonl | \
	    gnuplot -e 'is_svg = 1' plots/style.gp -e 'set output "plots/convergence.svg"' - plots/strategies.gp
