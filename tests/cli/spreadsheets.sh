# shellcheck shell=bash source=tests/cli/common.sh
# Runs and waivers that a spreadsheet has saved.
. "$(dirname "$0")/common.sh"
cases=knn/type=u8/norm=l1/len=1..4/nq=5/nt=9/k=2

# As a German spreadsheet saves "Unicode text", with a title, capitals, a blank row and no last line end.
resave() {
    local file
    for file; do
        awk -F '"' -v OFS='"' '{ for (i = 1; i <= NF; i += 2) gsub(/,/, "\t", $i) } 1' "$file" |
            sed -E '1s/.*/Nacht, März\n\U&\E\n\t\t/; s/\t([0-9]+)\.([0-9]+(e[-+][0-9]+)?)(\t|$)/\t\1,\U\2\4/g
                s/\tyes$/\tTRUE/; s/(started\t.{10})T(.*)Z/\1 \2/; s/^(toolkit\t13),0/\1/' |
            sed 's/$/\t\r/' |
            head -c -2 | iconv -f UTF-8 -t UTF-16 >saved
        mv saved "$file"
    done
}

for i in 0 1; do
    exits 0 bench "$cases" --backend ref --seconds 0.001 --shard "$i/2" --out "s$i"
    sed -i 's/^toolkit,.*/toolkit,13.0/; $a bench.ceiling.copy,3.051e+12' "s$i/run.csv"
    sed -i -E '2s/,,,$/,0.25,memory,/; 3s/,,,$/,1.125,memory,/' "s$i/bench.csv"
done
exits 0 merge s0 s1 --out plain
has plain/bench.csv ',1.125,memory,'
resave s1/*.csv
exits 0 merge s0 s1 --out mixed
diff -r plain mixed

exits 0 export plain --format gbench --out before
resave plain/*.csv
exits 0 export plain --format gbench --out after
diff -r before after

# spoiled PATTERN FILE SED_SCRIPT
spoiled() {
    rm -rf bad && cp -r s0 bad
    sed -i -E "$3" "bad/$2"
    exits 2 merge bad s1 --out refused
    has output "'bad/$2', line [0-9]+: .*$1"
}
spoiled 'day from month' run.csv 's,^(bench.started.).*,\101/02/2026 23:00,'
spoiled 'made it a date' run.csv 's/^bench.shard,.*/bench.shard,02-Jan/'
spoiled 'rounded as a number' run.csv 's/^commit,.*/commit,1.23457E+11/'
spoiled 'thousands separators' run.csv 's/^bench.rows,.*/bench.rows,"2,000"/'
spoiled 'may part thousands' bench.csv '2s/,pass,[0-9]+/,pass,"5,792"/'
spoiled 'above the header' bench.csv '1{h;d};2G'
cp s0/bench.csv bad && sed -i '2s/[0-9]*$/NaN/' bad/samples.csv
exits 2 export bad --format gbench --out refused
has output "line 2: ns is 'NaN'"

# Rows in cvparity's own form must not be added to those in another.
sweep=(sweep "$cases" --backend ref --out sweep)
exits 0 "${sweep[@]}"
sed -i 's/finished,yes/finished,no/' sweep/run.csv
resave sweep/sweep.csv
cp sweep/sweep.csv kept
exits 2 "${sweep[@]}"
has output 'cannot be resumed'
cmp kept sweep/sweep.csv

printf 'reason,backend,case\nknown,ref,knn\n' >waivers.csv
resave waivers.csv
"$CVPARITY" check "$cases" --backend ref --waivers waivers.csv --out waived >output 2>&1 || true
has output "waiver of 'waivers.csv', line 4 did not fire"
