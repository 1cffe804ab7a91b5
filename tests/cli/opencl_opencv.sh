# shellcheck shell=bash source=tests/cli/pocl.sh
# OpenCV's OpenCL kernels on PoCL. Each kernel is compiled as it is met, so there is just a case of each routine.
root=$(cd "$(dirname "$0")/../.." && pwd)
. "$(dirname "$0")/pocl.sh"
plugin=(--backend "$1" --profile portable) waivers=$2
export OPENCV_OPENCL_CACHE_ENABLE=0

# A driver for the CPU never stands in for a GPU unasked.
unset OPENCV_OPENCL_DEVICE
exits 77 check flip/rows=9/cols=20 "${plugin[@]}" --out unasked
has output 'no OpenCL GPU'
export OPENCV_OPENCL_DEVICE=:CPU:

size=rows=37/cols=131
cat >sample <<END
match/type=f32/norm=l1/len=16/nq=20/nt=35/fill=uniform,holes
knn/type=f32/norm=l1/len=16/nq=20/nt=35/k=2
radius/type=f32/norm=l1/len=16/nq=9/nt=40/hits=3
set_to/type=u8/cn=4/$size/layout=contiguous,pitched
copy_to/type=u8/$size/mask=random/layout=roi
convert_to/type=f32/to=f64/$size
convert_fp16/type=f32/$size
sum/type=u16/$size/layout=roi
abs_sum/type=s16/$size/mask=random
sqr_sum/type=f32/$size
min_max/type=u8/$size
min_max_loc/type=u8/$size
count_non_zero/type=u8/$size
integral/$size/layout=roi
min/type=u8/$size/in_place=0,1
pow/type=f32/$size/power=2
blend_linear/type=u8/$size
hist_even/type=u8/$size/bins=256
transpose/type=u8/$size/drill=none,refusals,threads,repeats,refill
flip/type=f32/cn=4/$size/axis=both
pyramid_build/type=f32/rows=64/cols=96/layers=2
box_filter/type=f32/$size/size=3/layout=contiguous,roi
filter2d/type=f32/$size/size=3/border=wrap
sep_filter2d/type=f32/rows=9/cols=21/size=3
remap/type=u8/$size/interp=linear
resize/type=u8/$size/interp=linear
warp/type=u8/cn=3/$size/interp=cubic/border=constant/drill=none,refill
convert_color/type=u8/$size
match_template/type=u8/$size/size=3/method=ccoeff
END
exits 0 check --cases sample "${plugin[@]}" --out sampled
lacks sampled/check.csv ',(unsupported|skipped),'
has sampled/run.csv '^toolkit,OpenCL [0-9]'
has output '^PASSED: .*no GPU'
exits 0 bench "transpose/type=u8/$size" "sum/type=u16/$size/layout=roi" "${plugin[@]}" --seconds 0.02 --out sampled
[ "$(grep -c ',opencv-opencl,auto,pass,[0-9]' sampled/bench.csv)" = 2 ] || fail "a case got no time"

# OpenCV answers each of these rightly, and none with its kernels alone.
declined() {
    exits 3 check "$1" "${plugin[@]}" --out "${1%%/*}"
    has "${1%%/*}/check.csv" ",unsupported,.*$2"
}
declined "remap/type=u8/$size/interp=cubic" 'fell back to the CPU'
declined "copy_to/type=u8/$size" 'launched no kernel'
declined sum/type=u16/rows=300/cols=300 'may wrap in 32 bits'
declined "pyramid_build/type=f32/rows=64/cols=96/layers=5" 'fell back to the CPU' # for its last layers

# The docs blame OpenCV and PoCL with cases, which other releases may have mended.
exits 0 info "${plugin[@]:0:2}"
grep -qF 'opencv-opencl 4.6.0' output && grep -qF 'driver 3.1' output || exit 0
# OpenCV remembers that a kernel did not build, and the second case must not pass for its own fall-back.
exits 1 check pow/type=u16/rows=5,6/cols=9/power=3 "${plugin[@]}" --shrink 0 --repeats 0 --out unbuilt
[ "$(grep -c ',crash,.*the driver did not build' unbuilt/check.csv)" = 2 ] || fail "a failed build was excused"
# shellcheck disable=SC2016 # Markdown's backticks
grep -oP '`\K[a-z0-9_]+/[a-z]+=[^`]*' "$root/docs/peers/opencv-opencl.md" >blamed
exits 0 check --cases blamed "flip/type=f32/cn=4/$size/axis=both" "${plugin[@]}" --waivers "$waivers" --out blamed_run
# A race and a read outside need not show on every processor.
while read -r id; do
    grep -F "$id," blamed_run/check.csv | grep -q ,waived, || fail "$id did not fail"
done < <(grep -v -e in_place=1 -e 'interp=linear.*map=special' blamed)
