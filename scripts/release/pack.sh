# shellcheck shell=bash disable=SC2154
# Sourced by scripts/release-run: makes the folder that is stored, from the steps' own, which stay as they are.

most_bytes=7100000 # leaves room under 8 MB for the rest of results/

# store STEP FOLDER: copies what is worth keeping.
store() {
    mkdir -- "$2"
    find "$out/$1" -mindepth 1 -maxdepth 1 ! -name earlier ! -name '.*' -exec cp -R -t "$2" -- {} +
}

# A rehearsal lacks the steps that need a card, and any run may lack PyTorch.
refuse_missing_steps() {
    local name missing=() needed=(check bench sweep grid huge soak)
    [[ -n $rehearsal ]] || needed+=(tiled audit steps modes sanitize)
    [[ ! -e $out/shards/torch-0 ]] || needed+=(torch)
    for name in "${needed[@]}"; do
        [[ $(run_fact "$out/$name" finished) == yes || ($name == sanitize && -d $out/$name) ]] || missing+=("$name")
    done
    ((${#missing[@]} == 0)) || die 3 "nothing is packed, since these steps have not ended: ${missing[*]}"
}

step_pack() {
    local stored=$out/stored.partial list=$must_pass name bytes
    [[ -z $rehearsal ]] || list=$out/sample.txt
    refuse_missing_steps
    say "Packing"
    merge_into "$stored" "$out"/{check,bench,sweep}
    "$program" sweep --draw "$stored" >/dev/null || record 3 figures
    # The others would take a seventh of the room, and `sweep --draw` makes them again.
    find "$stored" -maxdepth 1 -name '*.svg' ! -name winners.svg ! -name '*-by-len.svg' ! -name legacy.svg \
        ! -name roofline.svg -delete
    compress_tables "$stored"
    cp -- "$headline" "$stored"
    judge stored "$stored" --must-pass "$list"
    for name in "${measuring_steps[@]}"; do
        [[ -d $out/$name && ! $name =~ ^(check|bench|sweep)$ ]] || continue
        [[ $name != sanitize ]] || step_sanitize # its pieces have ended, so this only judges them
        store "$name" "$stored/$name"
        judge_attempts "$name"
        [[ $name == sanitize ]] || judge "$name" "$stored/$name"
    done
    for name in opencv-cuda nvidia; do
        [[ $(run_fact "$stored" bench.backends) == *$name* ]] || note "the run has no times of the plug-in $name"
    done
    [[ -d $stored/torch ]] || note "the run has no times of PyTorch"

    bytes=$(du --summarize --bytes -- "$stored" | cut -f 1)
    ((bytes <= most_bytes)) || record 1 "size ($bytes bytes, over $most_bytes)"
    rm -rf -- "$out/stored"
    ((status != 0)) || { mv -- "$stored" "$out/stored" && stored=$out/stored; }
    say "The run is in $stored, and has $bytes bytes"
}
