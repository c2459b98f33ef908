# How often 100 live comparisons raise an alarm.
include "markdown";

(["Processor", ">False alarms", ">Slowdowns caught", ">Their median ratio"] | heading),
(.[] | select(.caught) | [.processor, .false_alarms, .caught, (.planted_ratio | decimals(3))] | row)
