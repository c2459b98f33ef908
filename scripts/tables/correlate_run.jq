# Where and what was measured.
"Measured on \(map(.device) | unique | join(" and ")), " + (.[0].git_commit
    | if . then "at commit \(.[:12])" else "with version 1.0.0, which gave the card every file in the default layout" end)
+ if any(.git_dirty) then ", with changes." else "." end
