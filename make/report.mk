# The report's style sheet and script are built into the program.
EMBEDDED += harness/report/page.css harness/report/page.js
