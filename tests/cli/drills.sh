# shellcheck shell=bash source=tests/cli/common.sh
# Each drill catches the faults that it is for, which the case alone does not, and passes right code.
. "$(dirname "$0")/common.sh"
careless=$1
small=convert_to/type=f32/to=f32/cn=1/rows=20/cols=33/alpha=3/beta=1
partner='convert_to/[^ ]*'

# Alone, only the second poison finds anything.
exits 1 check "$small" --backend "$careless" --shrink 0 --out plain
has output '^15 passed, 2 failed'
has plain/check.csv ',zero_times_more,.*,fail,.*nan.*with other poison'
has plain/check.csv ',zero_times_old,.*,fail,.*nan.*with other poison'

# drill NAME VARIANTS: runs the drill on the variants that match, and on two right ones.
drill() {
    exits 0 check "$small/drill=$1" --backend "$careless" --variant auto
    exits 0 check "$small/drill=$1" --backend "$careless" --variant choosy
    exits 1 check "$small/drill=$1" --backend "$careless" --variant "$2" --shrink 0 --out r
    has output '^0 passed'
}

drill sequence 'cached_*'
has r/check.csv ",cached_source,.*drill sequence, $partner/seed=[0-9]+ after this case: dst"
has r/check.csv ",cached_beta,.*drill sequence, $partner on this case's inputs after this case"
has r/check.csv ",cached_pitch,.*drill sequence, $partner/layout=roi"

# Under `portable`, a partner that is wrong by itself is left to its own cases, which a waiver can name.
for name in sequence threads; do
    exits 1 check "$small/drill=$name" --backend "$careless" --variant knows_one_alpha --shrink 0
    exits 0 check "$small/drill=$name" --backend "$careless" --variant knows_one_alpha --profile portable
done
exits 1 check "$small/drill=sequence" --backend "$careless" --variant cached_source --profile portable --shrink 0

drill repeats tires
has r/check.csv 'drill repeats, call 257: .*nothing was written to dst'

drill threads 'global_[ps][rc][er]*'
has r/check.csv ",global_prepared,.*drill threads, this case while one thread also calls $partner"
has r/check.csv ',global_scratch,.*,fail,.*drill threads, .* while other threads call'
# This one is open for nanoseconds, and on a single core one case in 25 misses it.
exits 1 check "$small/seed=1..8/drill=threads" --backend "$careless" --variant global_scale --shrink 0 --out r
has r/check.csv ',fail,.*drill threads, .* while other threads call'

drill refusals '[tpsw][aeir][knli]*'
has r/check.csv ',takes_overlap,.*dst with an address 4 bytes into src: the call was accepted'
has r/check.csv ',takes_any_size,.*args.size = 0: the call was accepted'
has r/check.csv ',writes_first,.*dst with channels = 5: dst: was written to'
has r/check.csv ',silent,.*without a message'
has r/check.csv ',pending_error,.*this case after refusing src with rows = 19'
exits 0 check "$small/drill=refusals" --backend "$careless" --variant silent --profile portable

exits 3 check "$small/drill=late" --backend ref --out r
has r/check.csv ',unsupported,.*needs a stream'
exits 3 check "$small/drill=refusals" --backend ref --bare --out r
has r/check.csv ',unsupported,.*guard bands'
exits 2 check "$small/drill=fire" --backend ref
has output "drill: 'fire' is not one of none, sequence"

# The grids' own picks find every one.
exits 1 check 'convert_to/*drill=*' --backend "$careless" --variant '[gctpsw][laeir]*' --shrink 0 --out r
for variant in global_{scratch,prepared} cached_{source,beta,pitch} takes_{overlap,any_size} tires writes_first \
    silent pending_error; do
    has r/check.csv ",$variant,.*,fail,"
done
