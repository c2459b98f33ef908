# Where and what was measured.
(.[0].git_commit // "" | .[:12] | if . == "" then "an unrecorded commit" else "commit \(.)" end) as $commit
| "Measured at \($commit)\(if any(.git_dirty) then ", with changes," else "" end) on \(map(.device) | unique | join(" and "))."
