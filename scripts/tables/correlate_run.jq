# Where and what was measured.
"Measured on \(map(.device) | unique | join(" and ")), at commit \(.[0].git_commit[:12])."
