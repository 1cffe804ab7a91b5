# shellcheck shell=bash
# Sourced by the scripts that run unattended: what they read of a run's folder.

# run_fact RUN KEY: prints a value of run.csv as it is written there, or nothing.
run_fact() {
    [[ -f $1/run.csv ]] || return 0
    LC_ALL=C awk -v start="$2," '
        !quoted && index($0, start) == 1 { sub(/\r$/, ""); print substr($0, length(start) + 1); exit }
        { quoted = (quoted + gsub(/"/, "")) % 2 }' <"$1/run.csv"
}

# table_cases TABLE: prints the id of each row of a table as cvparity wrote it.
table_cases() {
    LC_ALL=C awk -F, 'NR > 1 && !quoted { print $1 } { quoted = (quoted + gsub(/"/, "")) % 2 }' <"$1"
}

# has_finished RUN COMMAND. Exit code 1 does not tell: a run that finds a fault and then breaks off has it too.
has_finished() { [[ $(run_fact "$1" "$2.finished") == yes ]]; }
