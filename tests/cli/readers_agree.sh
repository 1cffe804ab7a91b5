# shellcheck shell=bash
# Usage: readers_agree.sh PACED [SEED [TRIALS]]
# Runs of randomly chosen commands, then randomly resaved, damaged or mixed with another. Every reader gives the same
# verdict. Unless the run was harmed, that is the gravest of its commands'; if it was, it is no pass.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
. "$here/common.sh"
# shellcheck source=tests/cli/readers.sh
. "$here/readers.sh"
paced=$1 RANDOM=${2:-1} trials=${3:-60}
knn=knn/type=f32/norm=l2/nq=2/nt=3/k=2/len=2,3
sum=sum/type=u8/rows=3/cols=5
declare -A gravity=([passed]=0 [incomplete]=1 [not-conformant]=2 [failed]=3)
printf '%s\n' "$knn" >met.txt
printf '%s\n' "$knn" "$sum" >unmet.txt

# pick WORD...: sets `picked`. A subshell would not advance RANDOM.
pick() {
    shift $((RANDOM % $#))
    picked=$1
}

# add RUN COMMAND: runs it in one of the ways that end well or badly, and raises `expected`.
add() {
    local run=$1 command=$2 words ends=passed
    pick good good good good good wrong lacking listed
    [[ $command != check ]] || pick good wrong lacking lacking listed
    case $command,$picked in
    check,listed) words=(--must-pass met.txt --backend ref) ;;
    check,lacking) words=(--must-pass unmet.txt --backend "$paced") ends=not-conformant ;;
    *,lacking) words=("$knn" "$sum" --backend "$paced" --variant auto) ends=incomplete ;;
    *,wrong) words=("$knn" --backend "$UNRULY" --variant wrong) ends=failed ;;
    *) words=("$knn" --backend ref) ;;
    esac
    case $command in
    check) words+=(--shrink 0) ;;
    bench) words+=(--seconds 0.0001) ;;
    soak) words+=(--minutes 0.001 --seed "$RANDOM") ;;
    esac
    PACED_MENDED=1 PATH=/nowhere exits "${code_of[$ends]}" "$command" "${words[@]}" --out "$run"
    ((gravity[$ends] <= gravity[$expected])) || expected=$ends
}

make_run() {
    local command
    expected=passed
    for command in check bench sweep soak; do
        if [[ $command == soak && ! -e $1 ]] || ((RANDOM % 5 < 3)); then add "$1" "$command"; fi
    done
    [[ $(read_page "$1/verdict.txt") == "$expected" ]] || fail "$1/verdict.txt does not say $expected"
    expected_of[$1]=$expected
}

# What leaves the values as they are. Each takes a file of the run `r`.
keep_untouched() { :; }
keep_sorted() { { head -n 1 "$1" && tail -n +2 "$1" | sort -r; } >saved && mv saved "$1"; }
keep_packed() { [[ $1 == */run.csv ]] || gzip "$1"; }
keep_without_line_end() { truncate -s -1 "$1"; }
# As a German spreadsheet saves it: a mark, semicolons, decimal commas, quotes, capitals, CRLF and 12,00 for 12.
keep_resaved() {
    awk -F '"' -v OFS='"' '{ for (i = 1; i <= NF; i += 2) gsub(/,/, ";", $i) } 1' "$1" |
        sed -E '1s/.*/\xEF\xBB\xBF\U&/; s/^(knn[^;]*);/"\1";/; s/;pass;([0-9]+);/;PASS;\1,00;/; s/;yes$/;TRUE/
            s/;([0-9]+)\.([0-9]+(e-[0-9]+)?);/;\1,\U\2;/g; s/$/\r/' >saved
    mv saved "$1"
}

# What does not. Each takes a table, and may have to leave it as it is.
harm_deleted() { rm "$1"; }
harm_cut() { truncate -s $((RANDOM % $(head -n -1 "$1" | wc -c))) "$1"; }
harm_row_lost() { sed -i "$((2 + RANDOM % ($(wc -l <"$1") - 1)))d" "$1"; }
harm_row_doubled() { sed -i 2p "$1"; }
harm_verdict() { sed -i -E 's/,(fail|unsupported),/,pass,/; t; 2s/,pass,/,waived,/' "$1"; }
harm_time() { [[ $1 != */bench.csv && $1 != */sweep.csv ]] || sed -i -E '2s/,pass,/&1/' "$1"; }
harm_facts_cut() { harm_cut r/run.csv; }
harm_fact_lost() {
    local lines
    mapfile -t lines < <(grep -nE '^[a-z]+\.(started|rows|must_pass|routines|backends|digest\.[a-z]+),' r/run.csv)
    pick "${lines[@]}"
    sed -i "${picked%%:*}d" r/run.csv
}
# A check and a soak have no times, so another run may have the very same values; so may its telemetry.
harm_mixed() {
    local others=(run?/bench.csv run?/sweep.csv)
    pick "${others[@]}"
    [[ $picked == "$source"/* ]] || ! grep -q ,pass, "$picked" || cp "$picked" r
}

# judge IS_HARMED
judge() {
    local reader agreed
    ask verify r
    agreed=$answer
    [[ -n $agreed ]] || fail "the exit code of verify is not its verdict"
    if [[ $1 == yes ]]; then
        [[ $agreed != passed ]] || fail "a harmed run passes"
    else
        [[ $agreed == "${expected_of[$source]}" ]] || fail "it is $agreed, and was ${expected_of[$source]}"
    fi
    for reader in "${readers[@]}" merge; do
        ask "$reader" r
        if [[ $answer == "$agreed" ]]; then
            [[ $reader != merge ]] || all_say "$agreed" merged
            continue
        fi
        [[ $answer == refused ]] || fail "$reader says '$answer', and verify $agreed"
        # A reader may refuse what is harmed, and what it has no form for.
        case $1,$reader in
        yes,*) ;;
        *,gbench) [[ ! -e $source/bench.csv ]] ;;
        *,gha) ! grep -qs ,pass, "$source/bench.csv" ;;
        *,merge) [[ -e $source/soak.csv ]] ;;
        *) false ;;
        esac || fail "$reader refuses a sound run"
    done
    seen[$1,$agreed]=1
}

declare -A expected_of seen
for source in run{0..9}; do make_run "$source"; done
mapfile -t keeps < <(compgen -A function keep_)
mapfile -t harms < <(compgen -A function harm_)
for ((trial = 0, harmed = 0; trial < trials; trial++)); do
    source=run$((RANDOM % 10)) is_harmed=no
    rm -rf r && cp -r "$source" r
    if ((trial % 3 == 0)); then
        for file in r/*.csv; do
            pick "${keeps[@]}"
            echo "trial $trial: $source, $picked $file"
            "$picked" "$file"
        done
    else
        mapfile -t tables < <(find r -name '*.csv' ! -name run.csv -exec grep -lz $'\n.' {} + | sort)
        pick "${tables[@]}"
        harm=${harms[harmed++ % ${#harms[@]}]}
        echo "trial $trial: $source, $harm $picked"
        "$harm" "$picked"
        diff -r "$source" r >/dev/null || is_harmed=yes
    fi
    ((RANDOM % 4)) || truncate -s "<$((RANDOM % 900))" r/verdict.txt
    judge "$is_harmed"
done
echo "harmed, and the verdict: ${!seen[*]}"
for kind in no,{passed,incomplete,not-conformant,failed} yes,{incomplete,failed}; do
    [[ -n ${seen[$kind]:-} ]] || fail "no trial was of the kind $kind; choose another seed"
done
